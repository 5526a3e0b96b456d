"""A world's values and policy, as a picture of bounded size for a screen."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from matplotlib import rcParams, style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from tui_rl.exporting.grid_views import GridView, arrangement
from tui_rl.exporting.policy_map import (
    AS_TYPED,
    Limits,
    draw_grid,
    missing_glyphs_unreported,
    situation_of,
)
from tui_rl.worlds.dynamics import Floats
from tui_rl.worlds.placement import Shape
from tui_rl.worlds.world import World

DOTS_PER_INCH = 100
# In inches: a picture, and what a panel's ticks, its scale and its title take.
WIDEST, HIGHEST, NARROWEST = 9.6, 6.4, 5.6
LEFT, RIGHT, ABOVE, BELOW, TITLE = 0.5, 1.3, 0.2, 0.3, 0.25
WIND = 0.2
CELL, SMALLEST_SIDE, USUAL_SIDE = 0.65, 1.0, 4.2
PROCESS_WIDTH, PROCESS_HEIGHT, GRAPH_ROW = 7.2, 4.4, 1.1
# More values a side than this would be less than two pixels each.
MOST_VALUES = 256

Size = tuple[float, float]


def size_for(views: Sequence[GridView]) -> Size:
    map, (rows, cols), above = views[0].map, arrangement(len(views)), _above(views)
    below = _below(views)
    side = USUAL_SIDE if max(map.grid.shape) <= 16 else HIGHEST
    width, height = WIDEST / cols - LEFT - RIGHT, min(side, HIGHEST / rows - above - below)
    cell = min(CELL * (1.5 if map.junctions else 1), width / map.cols, height / map.rows)
    width, height = (max(SMALLEST_SIDE, cell * count) for count in (map.cols, map.rows))
    return max(NARROWEST, cols * (LEFT + width + RIGHT)), rows * (above + height + below)


def process_size(world: World) -> Size:
    rows = len(world.placement.places) + 1 if world.placement.kind == Shape.GRAPH else math.inf
    return PROCESS_WIDTH, min(PROCESS_HEIGHT, GRAPH_ROW * rows)


def _above(views: Sequence[GridView]) -> float:
    return ABOVE + TITLE * any(view.situation for view in views)


def _below(views: Sequence[GridView]) -> float:
    return BELOW + WIND * (views[0].map.wind is not None)


@contextmanager
def plain_style() -> Iterator[None]:
    """Dark on white, whatever theme the user has given Matplotlib. Their fonts stay."""
    fonts = {name: value for name, value in rcParams.items() if name.startswith("font.")}
    with style.context(["default", fonts | {"font.size": 10}]), missing_glyphs_unreported():
        yield


def blank_canvas(size: Size, laid_out: bool = False) -> FigureCanvasAgg:
    """Pyplot never hears of it, so a notebook does not show it twice."""
    layout = ConstrainedLayoutEngine(w_pad=0.2, h_pad=0.08) if laid_out else None
    return FigureCanvasAgg(Figure(size, DOTS_PER_INCH, layout=layout))


def draw_panels(
    figure: Figure, views: Sequence[GridView], label: str, limits: Limits
) -> list[Axes]:
    """With fixed margins, so that every picture of one map has its cells in the same place."""
    (rows, cols), whole, above = arrangement(len(views)), figure.get_size_inches(), _above(views)
    room, panels = whole / (cols, rows), []
    left = (LEFT + RIGHT) / 2 if views[0].values is None else LEFT
    for index, view in enumerate(views):
        corner = room * (index % cols, rows - 1 - index // cols) + (left, _below(views))
        size = room - (LEFT + RIGHT, above + _below(views))
        axes = figure.add_axes((*corner / whole, *size / whole))
        draw_grid(axes, view, label, limits)
        axes.set_title(situation_of(view), fontsize=10, y=1, **AS_TYPED)
        panels.append(axes)
    return panels


def draw_truth(axes: Axes, world: World, truth: Floats) -> None:
    """Beside the estimates that `draw_values` has drawn, where those are a line."""
    if world.placement.kind == Shape.CHAIN:
        states = world.placement.places[0]
        heights = np.where(world.playable[states], truth[states], np.nan)
        axes.plot(heights, "--", color="0.2", label="true value")
        axes.legend(loc="upper left", fontsize=9)
