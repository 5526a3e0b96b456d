"""Figures of many panels: values as heat maps, policies with all their ties, and charts."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import batched, compress
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from tui_rl.analysis.accuracy import has_choice
from tui_rl.drawing.chart import Chart
from tui_rl.exporting.figures import caption, draw_chart
from tui_rl.exporting.grid_views import LARGEST_WITH_ARROWS, NO_UPDATE, grid_view
from tui_rl.exporting.hazards import label_wind
from tui_rl.exporting.policy_map import (
    AS_TYPED,
    VALUE_COLOURS,
    Limits,
    add_scale,
    draw_cells,
    frame_grid,
    limits_of,
    stamp,
    write,
)
from tui_rl.exporting.process_map import draw_values
from tui_rl.exporting.view_shapes import (
    Grid,
    acting,
    action_key,
    action_marks,
    action_numbers,
    chain_charts,
    grids_of,
    is_chain,
    number_form,
    titled,
)
from tui_rl.exporting.views import View, shown_values
from tui_rl.worlds.world import World

# In inches.
CHART_SIZE, WIDEST, NARROWEST, CAPTIONS = (6.5, 4.2), 16.0, 8.0, 1.3
SMALL_GRID, LARGE_GRID, PADDING, TITLE = 3.3, 4.4, 0.1, 0.5
# In cells a side. Past this, numbers would be specks.
LARGEST_WITH_NUMBERS = 13
MOST_LABELS, MOST_IN_A_ROW = 11, 3
ACTION_COLOURS = ListedColormap(colormaps["RdBu_r"](np.linspace(0.27, 0.73, 255)))


class Panel(NamedTuple):
    draw: Callable[[Axes], None]
    size: tuple[float, float]


class AxisTitles(NamedTuple):
    """What a grid's columns and rows count, or a chain's states and actions."""

    x: str = ""
    y: str = ""


type Column = list[Panel]


def panel_figure(columns: Sequence[Column], title: str, subtitle: str, footer: str) -> Figure:
    """A long row of single panels is wrapped."""
    is_wrapped = len(columns) > MOST_IN_A_ROW and all(len(column) == 1 for column in columns)
    if is_wrapped:
        across = math.ceil(len(columns) / math.ceil(len(columns) / MOST_IN_A_ROW))
        rows = list(batched((panel for (panel,) in columns), across, strict=False))
        columns = [[row[at] for row in rows if at < len(row)] for at in range(across)]
    widths = [max(panel.size[0] for panel in column) for column in columns]
    height = max(sum(panel.size[1] for panel in column) for column in columns)
    shrink = min(1.0, WIDEST / sum(widths))
    size = max(sum(widths) * shrink, NARROWEST), height * shrink + CAPTIONS
    figure = Figure(figsize=size, layout=ConstrainedLayoutEngine(h_pad=PADDING, w_pad=PADDING))
    caption(figure, title, subtitle, footer)
    places = figure.add_gridspec(max(map(len, columns)), len(columns), width_ratios=widths)
    for col, column in enumerate(columns):
        for row, panel in enumerate(column):
            is_whole = len(column) == 1 and not is_wrapped
            panel.draw(figure.add_subplot(places[:, col] if is_whole else places[row, col]))
    return figure


def chart_panel(chart: Chart, title: str = "") -> Panel:
    def draw(axes: Axes) -> None:
        draw_chart(axes, chart)
        if title:
            axes.set_title(title, fontsize=11, **AS_TYPED)

    return Panel(draw, CHART_SIZE)


def view_columns(views: Sequence[View], titles: AxisTitles) -> list[Column]:
    """A grid's values share one scale of colours."""
    world = views[0].world
    if is_chain(world):
        return [[_chain_panel(chart, titles)] for chart in chain_charts(views)]
    views = list(map(_blanked, views))
    if not (grids := grids_of(world)):
        return [[Panel(partial(_draw_by_name, view), CHART_SIZE)] for view in views]
    limits = limits_of(shown_values(view) for view in views if view.values is not None)

    def columns_of(view: View) -> list[Column]:
        draws: list[Callable[..., None]] = [partial(_draw_values, limits=limits), _draw_policy]
        return [
            [Panel(partial(draw, view, grid, titles), _size(grid)) for grid in grids]
            for draw in compress(draws, (view.values is not None, view.actions is not None))
        ]

    by_view = list(map(columns_of, views))
    if len(grids) > 1 or len(views) == 1 or any(len(each) == 1 for each in by_view):
        return [column for each in by_view for column in each]
    # Each moment's policy goes below its values, or beside them if the grid is wide.
    pairs = [values + policy for values, policy in by_view]
    rows, cols = grids[0].states.shape
    return list(map(list, zip(*pairs, strict=True))) if cols > 2 * rows else pairs


def _blanked(view: View) -> View:
    """With nothing in the states that have had no update."""
    world, updated = view.world, view.updated
    if updated is None or updated[acting(world)].all():
        return view
    values, hidden = (
        None if each is None else np.where(updated, each, np.nan)
        for each in (view.values, view.hidden_values)
    )
    actions = None if view.actions is None else view.actions & updated[:, None]
    return view._replace(values=values, hidden_values=hidden, actions=actions)


def _chain_panel(chart: Chart, titles: AxisTitles) -> Panel:
    chart = chart._replace(x_title=titles.x or chart.x_title)
    if chart.series[0].joined:
        return chart_panel(chart, "Values")
    (dots,) = chart.series
    chart = chart._replace(y_title=titles.y or chart.y_title, series=[dots._replace(label="")])
    return chart_panel(chart, dots.label.capitalize())


def _size(grid: Grid) -> tuple[float, float]:
    rows, cols = grid.states.shape
    side = SMALL_GRID if max(rows, cols) <= 6 else LARGE_GRID
    stretch = min(max(cols / rows, 0.5), 3) ** 0.5
    return side * stretch, min(side / stretch, side * stretch * rows / cols + TITLE)


def _draw_by_name(view: View, axes: Axes) -> None:
    """It always has values."""
    values = view.hidden_values if view.values is None else view.values
    assert values is not None
    draw_values(axes, view.world, values, best=view.actions)
    axes.set_title(view.actions_title if view.values is None else view.title, fontsize=11)


def _draw_values(view: View, grid: Grid, titles: AxisTitles, axes: Axes, limits: Limits) -> None:
    world, values, scale = view.world, shown_values(view), Normalize(*limits)
    by_cell = np.where(grid.states >= 0, values[grid.states], np.nan)
    if world.map.has_picture:
        picture = grid_view(world, int(world.dynamics.starts[0]), values)
        assert picture.values is not None
        draw_cells(axes, picture, limits)
        by_cell = picture.values
    else:
        axes.imshow(by_cell, cmap=VALUE_COLOURS, norm=scale)
    states = grid.states[grid.states >= 0]
    has_blanks = view.updated is not None and (acting(world) & ~view.updated)[states].any()
    note = f"\n{NO_UPDATE.strip()}" if has_blanks else ""
    _draw_frame(axes, world, grid, titled(view.title, grid) + note, titles)
    if max(by_cell.shape) > LARGEST_WITH_NUMBERS or world.map.junctions:
        add_scale(axes, ScalarMappable(scale, VALUE_COLOURS), "value")
        return
    form, cells = number_form(values), np.argwhere(~np.isnan(by_cell)).tolist()
    texts = [format(by_cell[row, col], form).replace("-", "−") for row, col in cells]
    size = min(12.0, _cell_points(axes, grid) * 1.28 / max(map(len, [*texts, "0.0"])))
    for (row, col), text in zip(cells, texts, strict=True):
        write(axes, (row, col), text, size)


def _draw_policy(view: View, grid: Grid, titles: AxisTitles, axes: Axes) -> None:
    world = view.world
    if world.map.has_picture:
        # The palest colour, wherever there is an arrow.
        assert view.actions is not None
        pale = np.where(has_choice(world) & view.actions.any(axis=1), 0.0, np.nan)
        start = int(world.dynamics.starts[0])
        draw_cells(axes, grid_view(world, start, pale, view.actions), (0, 1))
    else:
        key = _draw_actions(view, grid, axes)
        titles = titles._replace(x=f"{titles.x}\n{key}".strip())
    _draw_frame(axes, world, grid, titled(view.actions_title, grid), titles)


def _draw_actions(view: View, grid: Grid, axes: Axes) -> str:
    """Each has a colour and a mark. Returns what the marks stand for."""
    world, numbers = view.world, action_numbers(view.world)
    assert view.actions is not None
    flags = (
        view.actions[grid.states] & (world.playable[grid.states] & (grid.states >= 0))[..., None]
    )
    levels, acts = np.array(numbers or range(len(world.actions))), flags.any(axis=2)
    by_cell = np.where(acts, levels[flags.argmax(axis=2)], np.nan)
    axes.imshow(by_cell, cmap=ACTION_COLOURS, vmin=levels.min(), vmax=levels.max())
    if max(grid.states.shape) > LARGEST_WITH_ARROWS:
        return ""
    marks = [str(each).replace("-", "−") for each in numbers] if numbers else action_marks(world)
    size = min(12.0, _cell_points(axes, grid) * 0.58)
    for tied in np.unique(flags[acts], axis=0):
        text = " ".join(compress(marks, tied))
        stamp(axes, np.argwhere((flags == tied).all(axis=2)), text, size / tied.sum() ** 0.5)
    return "" if numbers else action_key([view], marks)


def _draw_frame(axes: Axes, world: World, grid: Grid, title: str, titles: AxisTitles) -> None:
    axes.set_title(title, fontsize=11, **AS_TYPED)
    axes.set_xlabel(titles.x, fontsize=9, **AS_TYPED)
    axes.set_ylabel(titles.y, fontsize=9, **AS_TYPED)
    if world.map.has_picture:
        frame_grid(axes, world.map)
        if max(grid.states.shape) > LARGEST_WITH_NUMBERS:
            return
    sides = zip((axes.yaxis, axes.xaxis), grid[2:], grid.states.shape, strict=True)
    for axis, labels, count in sides:
        step = 1 if count <= MOST_LABELS else 5 * math.ceil(count / MOST_LABELS / 5)
        axis.set_ticks(range(len(labels))[::step], labels[::step], fontsize=8, **AS_TYPED)
        if count <= LARGEST_WITH_NUMBERS and not world.map.junctions:
            axis.set_ticks(np.arange(count - 1) + 0.5, minor=True)
    axes.grid(which="minor", color="0.55", lw=0.5)
    axes.tick_params(which="both", length=0)
    label_wind(axes, world.map)


def _cell_points(axes: Axes, grid: Grid) -> float:
    """Roughly, since the layout is not yet known."""
    place, figure = axes.get_subplotspec(), axes.get_figure(root=True)
    assert place
    assert figure
    across = figure.get_figwidth() / place.get_gridspec().ncols
    room = min(across, _size(grid)[0]) - 0.6 * any(grid.row_labels) - 0.1
    return float(72 * room / grid.states.shape[1])
