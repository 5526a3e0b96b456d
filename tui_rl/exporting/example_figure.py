"""One figure for an example, with panels for each of its parts."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tui_rl.analysis.planning import Stage
from tui_rl.analysis.verdict_text import describe_verdict
from tui_rl.comparing.charts import chart_of
from tui_rl.comparing.comparison import Comparison
from tui_rl.examples.catalogue import TEXTBOOK, Example, Part
from tui_rl.exporting.grid_views import GridView, changes_situation, map_view, panels_of, with_route
from tui_rl.exporting.policy_map import (
    AS_TYPED,
    Limits,
    draw_grid,
    draw_stretch,
    limits_of,
    number_steps,
    policy_view,
)
from tui_rl.exporting.view_figure import (
    CHART_SIZE,
    AxisTitles,
    Column,
    Panel,
    chart_panel,
    panel_figure,
    view_columns,
)
from tui_rl.exporting.views import plan_views, read_wanted, run_views
from tui_rl.exporting.wrapping import evenly_wrapped
from tui_rl.runs.run import Run
from tui_rl.solving.route import Route

# In inches.
VERDICT = 0.3

type Work = Stage | Run | Comparison


def example_figure(example: Example, works: Sequence[Work]) -> Figure:
    groups: list[tuple[Part, list[Work]]] = []
    for part, work in zip(example.parts, works, strict=True):
        if not part.overlaid:
            groups.append((part, []))
        groups[-1][1].append(work)
    titles = AxisTitles(example.x_title, example.y_title)
    routes = {
        index: work
        for index, (part, (work, *_)) in enumerate(groups)
        if isinstance(work, Run) and "show" not in part.options
    }
    # Routes share one scale of colours, which stands beside the last of a row.
    limits = limits_of(_route_view(run, run.judge().route).values for run in routes.values())
    columns: list[Column] = []
    for index, (part, group) in enumerate(groups):
        if index in routes:
            has_scale = index + 1 not in routes or groups[index + 1][0].below
            found = [[_route_panel(routes[index], part.caption, limits, has_scale)]]
        else:
            found = _columns(part, group, titles, is_alone=len(groups) == 1)
        for column in found:
            columns.append(columns.pop() + column if part.below else column)
    return panel_figure(columns, _title(example), "", example.lesson)


def _title(example: Example) -> str:
    kind, _, number = example.name.partition("-")
    if example.group != TEXTBOOK:
        return example.title
    return f"{example.title}, after {TEXTBOOK}'s {kind} {number}"


def _columns(part: Part, works: list[Work], titles: AxisTitles, is_alone: bool) -> list[Column]:
    work = works[0]
    if isinstance(work, Comparison):
        chart = chart_of(*(each for each in works if isinstance(each, Comparison)))
        return [[chart_panel(chart._replace(limits=part.limits or chart.limits), part.caption)]]
    wanted = read_wanted(part.options["show"])
    views = plan_views(work, wanted) if isinstance(work, Stage) else run_views(work, wanted)
    columns = view_columns(views, titles)
    if is_alone:
        return columns
    return [[_captioned(panel, part.caption) for panel in column] for column in columns]


def _captioned(panel: Panel, caption: str) -> Panel:
    def draw(axes: Axes) -> None:
        panel.draw(axes)
        # A chain's chart says on its axis that it has values.
        title = f"{caption}\n{axes.get_title()}".removesuffix("\nValues")
        axes.set_title(title, fontsize=11, **AS_TYPED)

    return panel._replace(draw=draw)


def _route_view(run: Run, route: Route) -> GridView:
    """Where others move meanwhile, no one picture has the values, so it has the moves alone."""
    world, stretches = route.world, panels_of(route)
    if not changes_situation(route, stretches[0]):
        return policy_view(run, route, stretches[0])
    view = map_view(world.map)._replace(
        chosen=np.zeros((*world.map.grid.shape, len(world.actions)), bool), actions=world.actions
    )
    for stretch in stretches:
        view = with_route(view, route, stretch, None)
    return view


def _route_panel(run: Run, caption: str, limits: Limits, has_scale: bool) -> Panel:
    verdict = run.judge()
    route, view = verdict.route, _route_view(run, verdict.route)
    map, (width, height) = route.world.map, CHART_SIZE
    across = min(height * map.cols / map.rows + 1, width)

    def draw(axes: Axes) -> None:
        draw_grid(axes, view, "max Q" * has_scale, limits)
        for stretch in panels_of(route):
            draw_stretch(axes, route, stretch)
        if view.values is None:
            number_steps(axes, route)
        axes.set_title(caption, fontsize=11, **AS_TYPED)
        axes.annotate(
            evenly_wrapped(describe_verdict(verdict), int(across * 11)),
            (0.5, 0), (0, -3), axes.xaxis.label, "offset points",
            ha="center", va="top", size=9, **AS_TYPED,
        )  # fmt: skip

    return Panel(draw, (across, min(height, across * map.rows / map.cols + 0.6) + VERDICT))
