"""Names each line beside it, as a textbook does. Where that cannot be done, a legend does it."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import FillBetweenPolyCollection
from matplotlib.lines import Line2D
from matplotlib.text import Text

from tui_rl.exporting.policy_map import AS_TYPED
from tui_rl.worlds.dynamics import Floats

FONT_SIZE = 9.5
MOST_INSIDE = 10
# In points: from a label to its line, and the least and the most room worth having round it.
GAPS, LEAST_ROOM, AMPLE_ROOM = (3.0, 9.0, 20.0), 2.0, 30.0
# What a label loses for each corner or side that lies on a band.
ON_BAND = 3.0
SAMPLES, PLACES = 300, 40
SIDES = np.array([side for side in product((0, 1, -1), (1, -1, 0)) if any(side)])


def label_lines(axes: Axes, lines: Sequence[Line2D], labels: Sequence[str]) -> None:
    is_inside = len(lines) <= MOST_INSIDE
    legend = axes.legend(
        lines,
        labels,
        loc="best" if is_inside else "upper left",
        bbox_to_anchor=None if is_inside else (1, 1),
        ncols=2 if 5 < len(lines) <= MOST_INSIDE else 1,
        edgecolor="none",
        fontsize=9,
    )
    for text in legend.get_texts():
        text.set(**AS_TYPED)
    if is_inside:
        texts = [
            axes.text(0, 0, label, color=line.get_color(), size=FONT_SIZE, **AS_TYPED)
            for line, label in zip(lines, labels, strict=True)
        ]
        for text in texts:
            text.set(transform=axes.transAxes, in_layout=False, ha="center", va="center")
        axes.add_artist(_Placer(axes, lines, texts, legend))


class _Placer(Artist):
    """It draws nothing. It acts as the axes are drawn, since only then is their size known."""

    def __init__(
        self, axes: Axes, lines: Sequence[Line2D], texts: Sequence[Text], legend: Artist
    ) -> None:
        super().__init__()
        self._frame, self._lines, self._texts, self._legend = axes, lines, texts, legend
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        for text in self._texts:
            text.set_visible(True)
        fits = self._place(renderer)
        self._legend.set_visible(not fits)
        for text in self._texts:
            text.set_visible(fits)

    def _place(self, renderer: RendererBase) -> bool:
        axes, point = self._frame, float(np.asarray(renderer.points_to_pixels(1.0)))
        frame = axes.bbox.get_points() / point
        traces = {line: _trace(line, frame, point) for line in axes.lines}
        bands = [
            each.get_transform().transform_path(path)
            for each in axes.collections
            if isinstance(each, FillBetweenPolyCollection)
            for path in each.get_paths()
        ]
        choices = []
        for line, text in zip(self._lines, self._texts, strict=True):
            half = text.get_window_extent(renderer).size / point / 2
            others = np.vstack([np.empty((0, 2)), *(traces[o] for o in traces if o is not line)])
            centres, merits = _places(half, traces[line], others, frame)
            for band, side in product(bands, SIDES):
                merits -= ON_BAND * band.contains_points((centres + side * half) * point)
            choices.append((text, half, centres, merits))
        taken: list[tuple[Floats, Floats]] = []
        # The line with the fewest places chooses first.
        for text, half, centres, merits in sorted(choices, key=lambda choice: len(choice[2])):
            is_free = np.ones(len(centres), bool)
            for centre, size in taken:
                is_free &= (np.abs(centres - centre) > half + size + LEAST_ROOM).any(axis=1)
            if not is_free.any():
                return False
            taken.append((centre := centres[is_free][merits[is_free].argmax()], half))
            across, up = (centre - frame[0]) / (frame[1] - frame[0])
            text.set_position((across, up))
        return True


def _trace(line: Line2D, frame: Floats, point: float) -> Floats:
    """Evenly spaced places along the part of the line that shows, in points."""
    corners = line.get_transform().transform(np.asarray(line.get_xydata())) / point
    corners = corners[np.isfinite(corners).all(axis=1)]
    if not len(corners):
        return corners
    # What is far outside would take all the samples.
    size = frame[1] - frame[0]
    corners = np.clip(corners, frame[0] - size, frame[1] + size)
    along = np.append(0, np.hypot(*np.diff(corners, axis=0).T).cumsum())
    spaced = np.linspace(0, along[-1], SAMPLES)
    places = np.column_stack([np.interp(spaced, along, part) for part in corners.T])
    inside: Floats = places[((places >= frame[0]) & (places <= frame[1])).all(axis=1)]
    return inside


def _places(half: Floats, own: Floats, others: Floats, frame: Floats) -> tuple[Floats, Floats]:
    """The middles at which a label is nearest to its own line, and how good each one is."""
    anchors = own[:: max(1, len(own) // PLACES)]
    offsets = np.vstack([SIDES * (half + gap / np.hypot(*SIDES.T)[:, None]) for gap in GAPS])
    centres = (anchors[:, None] + offsets).reshape(-1, 2)
    centres = centres[((centres - half > frame[0]) & (centres + half < frame[1])).all(axis=1)]

    def distance(to: Floats) -> Floats:
        gaps = np.maximum(np.abs(centres[:, None] - to) - half, 0)
        least: Floats = np.sqrt((gaps**2).sum(axis=2).min(axis=1, initial=np.inf))
        return least

    gap, room = distance(own), distance(others)
    is_clear = (gap > LEAST_ROOM) & (room > gap)
    off_middle = np.abs(centres[:, 0] - frame[:, 0].mean()) / np.ptp(frame[:, 0])
    merits = np.minimum(room, AMPLE_ROOM) - gap / 2 - GAPS[0] * off_middle
    return centres[is_clear], merits[is_clear]
