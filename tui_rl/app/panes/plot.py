"""Lines and points, plotted by plotext onto a Picture."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.app.picture import Picture
from tui_rl.app.styles import Style
from tui_rl.support.text import brief, number_within
from tui_rl.worlds.dynamics import Floats

# Styles pass through plotext as colours of its 256, from this one on.
FIRST_COLOUR = 16
_COLOURED = re.compile(r"\x1b\[38;5;(\d+)m([^\x1b]*)|\x1b\[[\d;]*m|([^\x1b]+)")
LABEL_WIDTH = 7


class Series(NamedTuple):
    """`marker` is a character, or else as fine a line as the terminal can draw."""

    x: np.ndarray
    y: Floats
    style: int
    label: str = ""
    joined: bool = True
    marker: str = ""


class PlotArea(NamedTuple):
    """Where the plotted area lies in the picture, and the episodes that it spans."""

    left: int
    top: int
    width: int
    height: int
    last: float

    def column(self, x: float) -> int:
        return self.left + round(x / self.last * (self.width - 1))

    def x_at(self, column: int) -> float:
        return (column - self.left) / max(self.width - 1, 1) * self.last


def round_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value)


def thinned(
    x: np.ndarray, y: Floats, bins: int, reduce: np.ufunc = np.add
) -> tuple[np.ndarray, Floats]:
    """At most `bins` points: the mean of each run of them, or with `reduce` its extreme."""
    size = math.ceil(len(x) / max(bins, 1))
    if size <= 1:
        return x, y
    firsts = np.arange(0, len(x), size)
    counts = np.diff(firsts, append=len(x))
    return x[firsts + counts - 1], reduce.reduceat(y, firsts) / (counts if reduce is np.add else 1)


def plot(
    picture: Picture,
    series: Sequence[Series],
    last: float,
    low: float,
    high: float,
    ascii_only: bool,
) -> PlotArea:
    """Later series cover earlier ones. A legend goes above, and the axes' numbers outside."""
    if high - low < 1e-9 * max(abs(low), abs(high), 1e-200):
        low, high = low - max(1.0, abs(low) / 10), high + max(1.0, abs(high) / 10)
    # In a low pane the episodes' numbers go on the axis itself, which leaves a line more.
    below = 1 if picture.height < 12 else 2
    area = PlotArea(
        LABEL_WIDTH, 1, picture.width - LABEL_WIDTH - 1, picture.height - 1 - below, last
    )
    if area.width < 2 or area.height < 2:
        return area
    for y, line in enumerate(
        _rendered(series, area, low, high, ascii_only).split("\n")[: area.height]
    ):
        x = area.left
        for colour, coloured, plain in _COLOURED.findall(line):
            x = picture.text(
                x, area.top + y, coloured or plain, int(colour or FIRST_COLOUR) - FIRST_COLOUR
            )
    _draw_axes(picture, area, low, high)
    x = 1
    for each in reversed(series):
        key = f"{each.marker or ('*' if ascii_only else '─' if each.joined else '⠡')} {each.label}"
        if each.label and x + len(key) <= picture.width:
            x = picture.text(x, 0, key, Style.DIM if each.style == Style.FAINT else each.style) + 2
    return area


def _rendered(
    series: Sequence[Series], area: PlotArea, low: float, high: float, ascii_only: bool
) -> str:
    import plotext

    figure = plotext.figure
    plotext.terminal.limit(False, False)
    figure.clear()
    figure.plot_size(area.width, area.height)
    figure.theme("colorless")
    figure.axes(False)
    for axis in "xy":
        figure.ruler(axis).frequency(0)
        figure.ruler(axis).lim(0, 1)
    for each in series:
        # plotext aborts the process on a NaN, or on a point far outside its limits.
        known = ~np.isnan(each.y)
        x = np.clip(each.x[known] / area.last, 0, 1)
        y = np.clip((each.y[known] - low) / (high - low), 0, 1)
        if len(x):
            fine = ("*" if each.joined else ".") if ascii_only else "braille"
            marker = plotext.marker(
                each.marker or fine, plotext.pixel(foreground=FIRST_COLOUR + each.style)
            )
            figure.draw(figure.signal(x.tolist(), y.tolist(), marker=marker).lines(each.joined))
    return str(figure.build().string())


def _draw_axes(picture: Picture, area: PlotArea, low: float, high: float) -> None:
    bottom = area.top + area.height
    picture.text(area.left - 1, bottom, "└" + "─" * area.width, Style.FAINT)
    ticked = np.linspace(0, area.height - 1, min(5, max(2, area.height // 3 + 1))).round().tolist()
    for line in range(area.height):
        picture.text(area.left - 1, area.top + line, "┤" if line in ticked else "│", Style.FAINT)
        if line in ticked:
            value = high - (high - low) * line / (area.height - 1)
            digits = 1 - math.floor(math.log10(high - low))
            label = number_within(round(value, max(digits, 0)), LABEL_WIDTH - 1)
            picture.text(0, area.top + line, label.rjust(LABEL_WIDTH - 1), Style.DIM)
    step = max(1.0, round_up(area.last / max(1, area.width // 9)))
    for tick in np.arange(0, area.last + step / 1000, step).tolist():
        column, label = area.column(tick), brief(tick)
        picture.text(column, bottom, "┬", Style.FAINT)
        picture.text(
            min(column - len(label) // 2, picture.width - len(label)),
            picture.height - 1,
            label,
            Style.DIM,
        )
