"""One figure for an example, with panels for each of its parts."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tui_rl.analysis.planning import Stage
from tui_rl.comparing.charts import chart_of
from tui_rl.comparing.comparison import Comparison
from tui_rl.examples.catalogue import TEXTBOOK, Example, Part
from tui_rl.exporting import grid_views
from tui_rl.exporting.policy_map import AS_TYPED, draw_policy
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
from tui_rl.runs.run import Run
from tui_rl.solving.route import Route
from tui_rl.worlds.dynamics import Floats

type Work = Stage | Run | Comparison


def example_figure(example: Example, works: Sequence[Work]) -> Figure:
    groups: list[tuple[Part, list[Work]]] = []
    for part, work in zip(example.parts, works, strict=True):
        if not part.overlaid:
            groups.append((part, []))
        groups[-1][1].append(work)
    titles = AxisTitles(example.x_title, example.y_title)
    columns: list[Column] = []
    for part, group in groups:
        for column in _columns(part, group, titles):
            columns.append(columns.pop() + column if part.below else column)
    return panel_figure(columns, _title(example), "", example.lesson)


def _title(example: Example) -> str:
    kind, _, number = example.name.partition("-")
    if example.group != TEXTBOOK:
        return example.title
    return f"{example.title}, after {TEXTBOOK}'s {kind} {number}"


def _columns(part: Part, works: list[Work], titles: AxisTitles) -> list[Column]:
    work, typed = works[0], part.options.get("show")
    if isinstance(work, Comparison):
        chart = chart_of(*(each for each in works if isinstance(each, Comparison)))
        return [[chart_panel(chart._replace(limits=part.limits or chart.limits), part.caption)]]
    if isinstance(work, Stage):
        return view_columns(plan_views(work, read_wanted(typed)), titles)
    if typed:
        return view_columns(run_views(work, read_wanted(typed)), titles)
    route = work.judge().route
    return [
        [_route_panel(work.q, route, each, part.caption)] for each in grid_views.panels_of(route)
    ]


def _route_panel(q: Floats, route: Route, stretch: grid_views.Panel, caption: str) -> Panel:
    def draw(axes: Axes) -> None:
        draw_policy(axes, q, route, stretch)
        _, *situation = axes.get_title().split("\n")
        axes.set_title("\n".join([caption, *situation]), fontsize=11, **AS_TYPED)

    map, (width, height) = route.world.map, CHART_SIZE
    across = min(height * map.cols / map.rows + 1, width)
    return Panel(draw, (across, min(height, across * map.rows / map.cols + 0.6)))
