"""Draws a grid with values, actions and a route on it."""

import textwrap
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import ListedColormap, Normalize, to_rgba_array
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import TextPath
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D, IdentityTransform

from tui_rl.exporting.grid_views import (
    LARGEST_WITH_ARROWS,
    NO_UPDATE,
    GridView,
    Panel,
    by_block,
    table_view,
    visits_of,
    with_route,
)
from tui_rl.exporting.hazards import PATROL_COLOUR, draw_patrols, draw_wind, label_wind
from tui_rl.maps.model import STRAIGHT, Cell, Map, Role
from tui_rl.runs.run import Run
from tui_rl.solving.route import Route
from tui_rl.support.text import number, number_within, printable
from tui_rl.worlds.dynamics import Flags, Floats

# Users' text is neither mathtext nor TeX.
AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}
ROLE_COLOURS = {
    Role.FLOOR: "white",
    Role.WALL: "#30343b",
    Role.GOAL: "#f2c14e",
    Role.HOLE: "#b9a0c9",
    Role.CLIFF: "#c9a88e",
}
DOOR_COLOUR, WRONG_COLOUR = "#b9854f", "#c0223b"
ROUTE_COLOUR, AGENT_COLOUR = "#e4572e", "#1d4fa3"
# The light part of the scale, on which dark arrows can be read.
VALUE_COLOURS = ListedColormap(colormaps["GnBu"](np.linspace(0.05, 0.7, 256)))
MOST_MARKERS, MOST_ROUTE_POINTS, SITUATION_WIDTH = 100, 50_000, 44
# A cell, in points.
SMALLEST_WITH_NUMBERS = 36
# What lies on the route is drawn above this.
ROUTE_LAYER = 2
FAINT, MOST_NUMBERED_STEPS = 0.35, 24

Limits = tuple[float, float]


def policy_view(run: Run, route: Route, panel: Panel) -> GridView:
    view = table_view(route.world, route.states[panel.first], run.q, route, visits_of(run))
    return with_route(view, route, panel, run.q)


def draw_policy(axes: Axes, run: Run, route: Route, panel: Panel) -> None:
    """A table's values, its greedy actions and their route."""
    view = policy_view(run, route, panel)
    draw_grid(axes, view, "max Q")
    draw_stretch(axes, route, panel)
    shown = "Greedy route" if view.chosen is None else "Greedy policy and route"
    axes.set_title(f"{shown}\n{situation_of(view)}".strip(), fontsize=10, **AS_TYPED)


@contextmanager
def missing_glyphs_unreported() -> Iterator[None]:
    """The box drawn in a letter's place says as much, and a warning would land on the app."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def situation_of(view: GridView) -> str:
    return textwrap.fill(printable(view.situation), SITUATION_WIDTH, max_lines=2, placeholder="…")


def limits_of(values: Iterable[Floats | None]) -> Limits:
    """The lowest and the highest that are finite, and never the same."""
    finite = [part for each in values if each is not None if (part := each[np.isfinite(each)]).size]
    low = float(min((each.min() for each in finite), default=0))
    high = float(max((each.max() for each in finite), default=0))
    return (low, high) if high - low > 1e-12 * abs(high) else (low, low + (abs(low) or 1))


def draw_grid(axes: Axes, view: GridView, label: str, limits: Limits | None = None) -> None:
    """`label` says what the values are, and `limits` are the ends of their scale.

    With no label, no scale is drawn.
    """
    limits = limits or limits_of([view.values])
    draw_cells(axes, view, limits)
    frame_grid(axes, view.map)
    if view.values is not None and label:
        label += NO_UPDATE * view.has_blanks
        add_scale(axes, ScalarMappable(Normalize(*limits), VALUE_COLOURS), label)


def frame_grid(axes: Axes, map: Map) -> None:
    axes.set(xlim=(-0.5, map.cols - 0.5), ylim=(map.rows - 0.5, -0.5), aspect=_aspect(map))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.tick_params(length=0, labelsize=8, labelleft=not map.junctions)
    axes.tick_params(labelbottom=not map.junctions)
    label_wind(axes, map)


def draw_cells(axes: Axes, view: GridView, limits: Limits) -> None:
    """All that lies inside the frame."""
    map, side = view.map, max(view.map.grid.shape)
    _draw_colours(axes, view, limits)
    if view.block == 1:
        _draw_thin_walls(axes, map, min(2.5, 60 / side))
    if side <= LARGEST_WITH_ARROWS:
        if view.chosen is not None:
            _draw_actions(axes, view, view.chosen)
        if (view.values is None or view.has_blanks) and not map.junctions:
            _draw_lines(axes, map)
        if view.values is None:
            draw_wind(axes, map)
        draw_patrols(axes, map)
        _draw_roads(axes, map, _letter_size(axes, map))
        _draw_letters(axes, view)
        return
    for cells, marker in ((map.starts, "o"), (map.goals, "*")):
        rows, cols = np.reshape(cells[:MOST_MARKERS], (-1, 2)).T
        colour = ROLE_COLOURS[Role.GOAL]
        axes.plot(cols, rows, marker, ms=9, mfc=colour, mec="black", clip_on=False, zorder=5)


def cell_size(axes: Axes, map: Map) -> float:
    """In points."""
    width, height = np.multiply(axes.get_position(original=True).size, axes.figure.bbox.size)
    return float(72 / axes.figure.dpi * min(width / map.cols, height / map.rows))


def _letter_size(axes: Axes, map: Map) -> float:
    return min(13.0, 0.56 * cell_size(axes, map))


def _aspect(map: Map) -> Any:
    return "equal" if max(map.grid.shape) <= 20 * min(map.grid.shape) else "auto"


def _draw_colours(axes: Axes, view: GridView, limits: Limits) -> None:
    map, block = view.map, view.block
    names = [DOOR_COLOUR if tile.needs else ROLE_COLOURS[tile.role] for tile in map.tiles]
    colours = (to_rgba_array(names) * 255).round().astype(np.uint8)
    if map.junctions:
        colours[Role.WALL] = colours[Role.FLOOR]
    image = colours[map.grid if block == 1 else by_block(np.minimum, map.grid, block)]
    if view.values is not None:
        has_value = ~np.isnan(view.values)
        image[has_value] = VALUE_COLOURS(Normalize(*limits)(view.values[has_value]), bytes=True)
    rows, cols = np.multiply(image.shape[:2], block) - 0.5
    axes.imshow(image[..., :3], aspect=_aspect(map), extent=(-0.5, cols, rows, -0.5))


def add_scale(axes: Axes, colours: ScalarMappable, label: str) -> None:
    bar = axes.figure.colorbar(colours, cax=axes.inset_axes((1.03, 0, 0.04, 1)), label=label)
    bar.ax.tick_params(labelsize=8)


def _draw_lines(axes: Axes, map: Map) -> None:
    """Or else the cells of a bare floor could not be counted."""
    rows, cols = np.arange(map.rows + 1) - 0.5, np.arange(map.cols + 1) - 0.5
    axes.hlines(rows, cols[0], cols[-1], "0.8", lw=0.5, zorder=1)
    axes.vlines(cols, rows[0], rows[-1], "0.8", lw=0.5, zorder=1)


def _draw_thin_walls(axes: Axes, map: Map, width: float) -> None:
    if map.thin_walls is None:
        return
    # Both neighbours hold a wall, so the right and the lower edges are all of them.
    for side in (1, 2):
        rows, cols = np.nonzero(map.thin_walls & (1 << side))
        down, right = STRAIGHT[side].down / 2, STRAIGHT[side].right / 2
        ends = np.array([-1, 1, np.nan])
        xs, ys = (cols + right)[:, None] + ends * down, (rows + down)[:, None] + ends * right
        colour = ROLE_COLOURS[Role.WALL]
        axes.plot(xs.ravel(), ys.ravel(), color=colour, lw=width, rasterized=len(rows) > 20_000)


def draw_stretch(axes: Axes, route: Route, panel: Panel) -> None:
    """The rest of the route follows another situation's arrows, so it is faint."""
    draw_route(axes, route, panel)
    if route.world.holdings and route.world.space.agents == 1:
        draw_route(axes, route, Panel(0, 0, route.steps), FAINT)
    mark_loop(axes, route, panel.last)


def mark_loop(axes: Axes, route: Route, step: int) -> None:
    """Where it closes, once `step` is the last. A route that stays put would not show at all."""
    world = route.world
    if route.outcome != "loop" or step != route.steps or not world.has_goal:
        return
    row, col = world.layout.cell(route.states[-1])
    size = max(0.85 * cell_size(axes, world.map), 12.0)
    ring: dict[str, Any] = {"mfc": "none", "mec": WRONG_COLOUR, "mew": 2.5, "clip_on": False}
    axes.plot(col, row, "o", ms=size, zorder=5, **ring)
    side = 1 if col < world.map.cols / 2 else -1
    axes.annotate(
        "loop", (col, row), (side * (size / 2 + 5), 0), textcoords="offset points",
        ha="left" if side > 0 else "right", va="center", color=WRONG_COLOUR, weight="bold",
        bbox={"fc": "white", "lw": 0, "pad": 1.5}, zorder=5, in_layout=False,
    )  # fmt: skip


def number_steps(axes: Axes, route: Route) -> None:
    """The steps after which an agent is in each cell, and those of the patrols above them."""
    map, agents = route.world.map, route.world.space.agents
    if route.steps > MOST_NUMBERED_STEPS:
        return
    times: dict[tuple[str, float, float], list[str]] = defaultdict(list)
    for step, (row, col) in enumerate(route.cells):
        if step or agents == 1:
            times["black", row + 0.35, col].append(str(step))
        for row_now, col_now in {each.cells[step % len(each.cells)] for each in map.patrols}:
            times[PATROL_COLOUR, row_now - 0.35, col_now + 0.15].append(str(step))
    for (colour, down, right), steps in times.items():
        box = {"fc": "white", "lw": 0, "pad": 1}
        size = 0.75 * _letter_size(axes, map)
        write(axes, (down, right), ", ".join(steps), size, color=colour, bbox=box)


def draw_route(axes: Axes, route: Route, panel: Panel, alpha: float = 0.8) -> None:
    """The panel's agent's moves, from its first step to its last."""
    world, side = route.world, max(route.world.map.grid.shape)
    start = world.space.place(route.states[panel.first])
    cells = np.append(start, route.places[1 + panel.first : 1 + panel.last : world.space.agents])
    if len(cells) > MOST_ROUTE_POINTS:
        cells = cells[np.linspace(0, len(cells) - 1, MOST_ROUTE_POINTS).astype(int)]
    rows, cols = np.divmod(cells, world.map.cols)
    style: dict[str, Any] = {"alpha": alpha, "solid_capstyle": "round", "zorder": ROUTE_LAYER}
    axes.plot(cols, rows, color=ROUTE_COLOUR, lw=max(2.0, min(5.0, 70 / side)), **style)


def write_values(axes: Axes, view: GridView) -> None:
    """In a corner of each cell, where they are large enough."""
    if view.values is not None and cell_size(axes, view.map) >= SMALLEST_WITH_NUMBERS:
        for row, col in np.argwhere(~np.isnan(view.values)).tolist():
            text = number_within(view.values[row, col], 5)
            write(axes, (row + 0.38, col + 0.47), text, 7).set_horizontalalignment("right")


def mark_wrong(axes: Axes, map: Map, cells: np.ndarray) -> None:
    """A cross in the corner of each of these flat `cells`, unless they would hide the map."""
    if max(map.grid.shape) <= LARGEST_WITH_ARROWS:
        rows, cols = np.divmod(cells, map.cols)
        size = 0.55 * _letter_size(axes, map)
        axes.plot(cols + 0.3, rows - 0.3, "x", color=WRONG_COLOUR, ms=size, mew=size / 4, zorder=4)


def _draw_actions(axes: Axes, view: GridView, chosen: Flags) -> None:
    # A junction's name has the middle of its cell, so arrows leave from there, as tied ones do.
    on_roads = bool(view.map.junctions)
    radiates = (chosen.sum(axis=2, keepdims=True) > 1) | on_roads
    rows, cols, taken = np.nonzero(chosen)
    steps = np.array([(action.down, action.right) for action in view.actions])[taken]
    moves = steps.any(axis=1)
    for action in np.unique(taken[~moves]).tolist():
        cells, size = np.argwhere(chosen[..., action]), _letter_size(axes, view.map)
        stamp(axes, cells, printable(view.actions[action].arrow), size)
    for pivot, length, where in (("middle", 0.5, ~radiates), ("tail", 0.4, radiates)):
        if (drawn := moves & where[rows, cols, 0]).any():
            down, right = (steps[drawn] / np.hypot(*steps[drawn].T)[:, None]).T
            axes.quiver(
                cols[drawn],
                rows[drawn],
                right,
                down,
                angles="xy",
                units="xy",
                scale_units="xy",
                scale=1 / length,
                width=0.025 if on_roads else 0.045 if pivot == "middle" else 0.035,
                headwidth=4.5,
                pivot=pivot,
                zorder=3,
            )


def _draw_roads(axes: Axes, map: Map, letter_size: float) -> None:
    if not map.junctions:
        return
    lengths: dict[tuple[Cell, ...], dict[float, None]] = {}
    for road in map.roads:
        lengths.setdefault(tuple(sorted((road.origin, road.destination))), {})[road.length] = None
    segments = [[cell[::-1] for cell in ends] for ends in lengths]
    axes.add_collection(LineCollection(segments, colors="0.45", linewidths=1, zorder=1.5))
    for ends, both_ways in lengths.items():
        row, col = np.mean(ends, axis=0)
        text = "/".join(number(length) for length in both_ways)
        write(axes, (row, col), text, letter_size * 0.7, bbox={"fc": "white", "lw": 0, "pad": 1})
    for cell, name in map.junctions.items():
        shown = textwrap.fill(printable(name), 10, max_lines=2, placeholder="…")
        size = letter_size * (0.9 if len(name) <= 3 else 0.55)
        write(axes, cell, shown, size, bbox={"boxstyle": "round", "fc": "white", "lw": 0.8})


def _draw_letters(axes: Axes, view: GridView) -> None:
    """Special tiles are named, and a corner shows the starts and whatever else moves."""
    map, size = view.map, _letter_size(axes, view.map)
    corners: dict[Cell, str] = dict.fromkeys(view.starts, "start" if map.junctions else "S")
    for cell, actor in view.actors:
        corners[cell] = corners.get(cell, "") + actor.value
    places: dict[tuple[str, float], list[tuple[float, float]]] = defaultdict(list)
    for row, col in np.argwhere((map.grid != Role.FLOOR) & (map.roles != Role.WALL)).tolist():
        tile = map.tiles[map.grid[row, col]]
        has_arrow = view.chosen is not None and view.chosen[row, col].any()
        has_arrow |= view.values is not None and not np.isnan(view.values[row, col])
        if map.junctions:
            corners[row, col] = tile.role.name.lower()
        elif has_arrow or (row, col) in corners:
            corners[row, col] = printable(tile.symbol) + corners.get((row, col), "")
        else:
            places[printable(tile.symbol), size].append((row, col))
    for (down, right), text in corners.items():
        if view.values is None and view.chosen is None and not map.junctions:
            places[text, size].append((down, right))
        else:
            places[text, size * 0.75].append((down - 0.3, right - 0.27))
    for (text, points), cells in places.items():
        stamp(axes, np.array(cells), text, points, "bold")


def stamp(axes: Axes, cells: np.ndarray, text: str, size: float, weight: str = "normal") -> None:
    """Writes one text in many cells, far more quickly than `write` would."""
    if not text.strip():
        return
    font = FontProperties(weight=weight)
    outline = TextPath((0, 0), text.replace("$", r"\$"), size, font)
    middle = (outline.vertices.min(axis=0) + outline.vertices.max(axis=0)) / 2
    letters = PathCollection(
        [outline.transformed(Affine2D().translate(*-middle))],
        sizes=[1],
        offsets=cells[:, ::-1],
        offset_transform=axes.transData,
        transform=IdentityTransform(),
        facecolors="black",
        linewidths=0,
        zorder=4,
        label=f"_{text}",
    )
    axes.add_collection(letters, autolim=False)


def write(axes: Axes, at: tuple[float, float], text: str, size: float, **style: Any) -> Text:
    style |= AS_TYPED | {"ha": "center", "va": "center", "zorder": 4, "in_layout": False}
    return axes.text(at[1], at[0], text, fontsize=size, **style)
