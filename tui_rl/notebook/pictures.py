"""A card's pictures. Each has a white ground of its own, so it can be read on any theme."""

import io
from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from tui_rl.comparing.comparison import Comparison
from tui_rl.exporting.captions import captioned, image_of, wrapped
from tui_rl.exporting.figures import draw_comparisons
from tui_rl.exporting.grid_views import (
    GridView,
    Panel,
    grid_view,
    map_view,
    panels_of,
    table_view,
    where_updated,
    with_route,
)
from tui_rl.exporting.pictures import (
    Size,
    blank_canvas,
    draw_panels,
    draw_truth,
    plain_style,
    process_size,
    size_for,
)
from tui_rl.exporting.policy_map import draw_stretch, limits_of, mark_wrong, write_values
from tui_rl.exporting.process_map import draw_values
from tui_rl.exporting.run_curve import draw_curve
from tui_rl.maps.model import Map
from tui_rl.notebook.cards import Card, Values
from tui_rl.runs.metrics import EPISODE, default_metric
from tui_rl.runs.run import Run

# In inches.
COMPARISON_SIZE, CURVE_SIZE = (7.2, 4.4), (4.8, 2.8)
# With more cells a side than this, a cell would be less than a pixel.
MOST_CELLS = 600
MOST_LINES = 6


def pictures_of(card: Card) -> list[Image.Image]:
    """None where a table says more: of a process's rows, or of a policy that has no values."""
    with plain_style():
        match card.subject:
            case Comparison() as comparison if comparison.rows():
                return [_chart(COMPARISON_SIZE, lambda axes: draw_comparisons(axes, comparison))]
            case Map() as map if map.has_picture:
                return [_grid([map_view(map)], "", lambda axes, index: None)]
            case Values() as shown if shown.world.map.has_picture:
                first = _of_grid(shown)
            case Values() as shown if shown.values is not None:
                first = _chart(process_size(shown.world), lambda axes: _draw_process(axes, shown))
            case _:
                return []
        if run := card.run:
            return [first, _chart(CURVE_SIZE, lambda axes: _draw_learning(axes, run))]
        return [first]


def picture_of_figure(draw: Callable[[], Figure]) -> Image.Image:
    with plain_style():
        canvas = FigureCanvasAgg(draw())
        canvas.draw()  # type: ignore[no-untyped-call]
    return image_of(canvas)


def with_verdict(pictures: Sequence[Image.Image], card: Card) -> Image.Image:
    """All of them, one above the other, between the title and the verdict."""
    width = max(each.width for each in pictures)
    whole, top = Image.new("RGB", (width, sum(each.height for each in pictures)), "white"), 0
    for picture in pictures:
        whole.paste(picture, ((width - picture.width) // 2, top))
        top += picture.height
    return captioned(whole, wrapped(card.title, width, 1), wrapped(card.verdict, width, MOST_LINES))


def as_png(picture: Image.Image) -> bytes:
    content = io.BytesIO()
    picture.save(content, "PNG")
    return content.getvalue()


def _of_grid(shown: Values) -> Image.Image:
    world, route = shown.world, shown.route
    panels = panels_of(route) if route else [Panel(0, 0, 0)]
    states = [
        route.states[each.first] if route else int(world.dynamics.starts[0]) for each in panels
    ]

    values = None if shown.values is None else where_updated(shown.values, shown.visits)

    def view(state: int, panel: Panel) -> GridView:
        if shown.q is not None:
            found = table_view(world, state, shown.q, route, shown.visits)
        else:
            found = grid_view(
                world, state, values, shown.policy if shown.best is None else shown.best
            )
        return with_route(found, route, panel, values) if route and world.has_goal else found

    def draw_more(axes: Axes, index: int) -> None:
        write_values(axes, views[index])
        if route and world.has_goal:
            draw_stretch(axes, route, panels[index])
        if shown.wrong is not None:
            places = world.space.place(shown.wrong.astype(np.int64))
            is_here = world.space.with_place(states[index], places) == shown.wrong
            mark_wrong(axes, world.map, places[is_here])

    views = [view(*pair).shrunk(MOST_CELLS) for pair in zip(states, panels, strict=True)]
    return _grid(views, shown.label, draw_more)


def _grid(views: list[GridView], label: str, draw_more: Callable[[Axes, int], None]) -> Image.Image:
    canvas, limits = blank_canvas(size_for(views)), limits_of(view.values for view in views)
    for index, axes in enumerate(draw_panels(canvas.figure, views, label, limits)):
        draw_more(axes, index)
    canvas.draw()  # type: ignore[no-untyped-call]
    return image_of(canvas)


def _draw_process(axes: Axes, shown: Values) -> None:
    assert shown.values is not None
    values = where_updated(shown.values, shown.visits)
    draw_values(axes, shown.world, values, shown.policy, shown.label, best=shown.best)
    if shown.truth is not None:
        draw_truth(axes, shown.world, shown.truth)


def _draw_learning(axes: Axes, run: Run) -> None:
    draw_curve(axes, run, default_metric(run.problem.prediction is not None), EPISODE)


def _chart(size: Size, draw: Callable[[Axes], None]) -> Image.Image:
    canvas = blank_canvas(size, laid_out=True)
    draw(canvas.figure.add_subplot())
    canvas.draw()  # type: ignore[no-untyped-call]
    return image_of(canvas)
