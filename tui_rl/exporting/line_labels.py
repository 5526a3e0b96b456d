"""Names each line beside it, as a textbook does. Those with no clear place go in a legend."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text
from scipy import ndimage

from tui_rl.exporting.policy_map import AS_TYPED
from tui_rl.worlds.dynamics import Floats

Interval = tuple[Floats, Floats, Floats]
"""x, low and high."""

FONT_SIZE = 9.5
MOST_INSIDE, MOST_IN_A_COLUMN = 10, 5
# The axes are cut into squares, with sides of so many points.
SQUARE = 2.0
# In squares: from a label to its line, and from a label to any other, beyond which is no better.
LEAST_GAP, MOST_GAP, AMPLE_ROOM = 1.5, 12.0, 12.0
# What it costs, in squares of room, to lie at the far left or right.
OFF_CENTRE = 2.0


def label_lines(axes: Axes, names: Mapping[Line2D, str], intervals: Sequence[Interval]) -> None:
    if len(names) > MOST_INSIDE:
        axes.add_artist(_legend(axes, names, loc="upper left", bbox_to_anchor=(1, 1))).set_clip_on(
            False
        )
    else:
        axes.add_artist(LineLabels(axes, names, intervals))


class LineLabels(Artist):
    """It places the labels as it is drawn, since only then is the size of the axes known."""

    zorder = Legend.zorder

    def __init__(
        self, axes: Axes, names: Mapping[Line2D, str], intervals: Sequence[Interval]
    ) -> None:
        super().__init__()
        self.set_in_layout(False)
        self._frame, self._names, self._intervals = axes, names, intervals
        self.texts = {
            line: Text(0, 0, name, color=line.get_color(), size=FONT_SIZE, **AS_TYPED)
            for line, name in names.items()
        }
        for text in self.texts.values():
            text.set(figure=axes.figure, transform=axes.transAxes, ha="center", va="center")
        self.placed: list[Line2D] = []

    def draw(self, renderer: RendererBase) -> None:
        placed = self._place(renderer)
        # Names in two places are worth it only where a legend of them all would be long.
        count = len(self._names)
        self.placed = placed if len(placed) >= min(count, MOST_IN_A_COLUMN + 1) else []
        for line in self.placed:
            self.texts[line].draw(renderer)
        if rest := {line: name for line, name in self._names.items() if line not in self.placed}:
            columns = 1 + (len(rest) > MOST_IN_A_COLUMN)
            legend = _legend(self._frame, rest, loc="best", ncols=columns)
            legend.draw(renderer)

    def _place(self, renderer: RendererBase) -> list[Line2D]:
        axes, side = self._frame, float(np.asarray(renderer.points_to_pixels(SQUARE)))
        shape = np.maximum(np.divide(axes.bbox.size, side), 1).astype(int)

        def squares(pixels: Floats) -> Floats:
            return np.asarray((pixels - axes.bbox.p0) / side)

        distances = {
            line: _distances(
                squares(line.get_transform().transform(line.get_xydata())), line, shape
            )
            for line in axes.lines
        }
        shaded, across, up = np.zeros(shape, bool), np.arange(shape[0]), np.arange(shape[1])
        for x, *edges in self._intervals:
            corners = (squares(axes.transData.transform(np.column_stack([x, y]))) for y in edges)
            low, high = (
                np.interp(across[:, None], at[:, 0], at[:, 1], np.nan, np.nan) for at in corners
            )
            shaded[(up >= low) & (up <= high)] = True
        off_centre = np.abs(2 * across / shape[0] - 1)[:, None]

        choices = []
        for line, text in self.texts.items():
            extent = np.divide(text.get_window_extent(renderer).size, side)
            # An odd number of squares has a middle one.
            size = tuple(np.ceil(extent).astype(int) | 1)
            others = [each for other, each in distances.items() if other is not line]
            gap, room = (
                # Beyond the axes the distance counts as none, which keeps a label inside them.
                ndimage.minimum_filter(each, size, mode="constant")
                for each in (distances[line], np.min([np.full(shape, np.inf), *others], axis=0))
            )
            merits = np.minimum(room, AMPLE_ROOM) - gap - OFF_CENTRE * off_centre
            is_clear = (gap >= LEAST_GAP) & (gap <= MOST_GAP) & (room > gap)
            is_clear &= ~ndimage.maximum_filter(shaded, size)
            choices.append((line, size, is_clear, merits))

        placed, taken = [], np.zeros(shape, bool)
        # The line with the fewest places chooses first.
        for line, size, is_clear, merits in sorted(choices, key=lambda choice: choice[2].sum()):
            if (is_free := is_clear & ~ndimage.maximum_filter(taken, size)).any():
                best = np.unravel_index(np.where(is_free, merits, -np.inf).argmax(), taken.shape)
                taken |= np.outer(
                    *(
                        abs(at - middle) <= length / 2 + 1
                        for at, middle, length in zip((across, up), best, size, strict=True)
                    )
                )
                self.texts[line].set_position(tuple((np.array(best) + 0.5) * side / axes.bbox.size))
                placed.append(line)
        return placed


def _legend(axes: Axes, names: Mapping[Line2D, str], **placing: Any) -> Legend:
    legend = Legend(
        axes, list(names), list(names.values()), edgecolor="none", fontsize=9, **placing
    )
    for text in legend.get_texts():
        text.set(**AS_TYPED)
    return legend


def _distances(corners: Floats, line: Line2D, shape: np.ndarray) -> Floats:
    """From each square to the nearest part of the line that shows."""
    # What is far outside would take too many samples.
    places = np.clip(corners[np.isfinite(corners).all(axis=1)], -shape, 2 * shape)
    if len(places) and line.get_linestyle() != "None":
        along = np.append(0, np.hypot(*np.diff(places, axis=0).T).cumsum())
        spaced = np.linspace(0, along[-1], int(along[-1]) + 2)
        places = np.column_stack([np.interp(spaced, along, part) for part in places.T])
    inside = places[((places >= 0) & (places < shape)).all(axis=1)].astype(int)
    if not len(inside):
        return np.full(shape, np.inf)
    is_empty = np.ones(shape, bool)
    is_empty[*inside.T] = False
    distances: Floats = ndimage.distance_transform_edt(is_empty)
    return distances
