"""Draws a chart on a Picture: its legend and axes, its bands, and through plotext its lines."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from rich.cells import cell_len
lazy import plotext

from tui_rl.drawing.picture import Display, Picture, Span, clipped, width_of, wrapped
from tui_rl.drawing.scale import LogScale, Scale, round_up, scale_for
from tui_rl.drawing.styles import Style, on_band
from tui_rl.support.text import brief, number
from tui_rl.worlds.dynamics import Floats

# Styles pass through plotext as colours of its 256, from this one on.
FIRST_COLOUR = 16
_COLOURED = re.compile(r"\x1b\[38;5;(\d+)m([^\x1b]*)|\x1b\[[\d;]*m|([^\x1b]+)")
# For the titles of the axes.
MARGIN = 7
BAND, BELOW, ABOVE, RULE = "░", "↓", "↑", "┆"
TICK_WIDTH = 8
# In lines. A narrower band would show only as blotches.
WIDE_BAND = 2
# In columns, from one marker on a line of dots to the next.
MARKER_SPACING = 5
# By series, to tell solid lines apart where colour cannot.
MARKERS = "*+ox#%@&=$"


class Kind(Enum):
    """With its symbol in a legend."""

    SOLID = "─"
    DOTTED = "┄"
    POINTS = "⠡"


class Line(NamedTuple):
    """A solid line has the style of a series."""

    x: np.ndarray
    y: Floats
    style: int
    label: str
    kind: Kind = Kind.SOLID


class Band(NamedTuple):
    """`style` is that of a series. It shades each character that it touches.

    One that is `exact` shades those whose middle it covers, and none if it is narrow for
    most of its length.
    """

    x: np.ndarray
    low: Floats
    high: Floats
    style: int
    label: str = ""
    exact: bool = False


class Mark(NamedTuple):
    """On the horizontal axis, and if it is `ruled` all the way up."""

    x: float
    symbol: str
    label: str
    ruled: bool = False


class Plot(NamedTuple):
    """Later lines cover earlier ones. The scale holds `low` and `high`, and may hold more.

    `x_ticks` replace the round numbers, and `unit` follows each number on the vertical axis.
    """

    title: str
    lines: Sequence[Line]
    low: float
    high: float
    bands: Sequence[Band] = ()
    x_title: str = "episode"
    x_ticks: Mapping[float, str] | None = None
    unit: str = ""
    is_log: bool = False
    legend_title: str = ""


class PlotArea(NamedTuple):
    """Where the plotted area lies in the picture, and the values that it spans."""

    left: int
    top: int
    width: int
    scale: Scale | LogScale
    last: float
    # The part of the legend that found no room above it.
    left_over: list[list[Span]]

    @property
    def cells(self) -> tuple[slice, slice]:
        return np.s_[self.top : self.top + self.scale.height, self.left : self.left + self.width]

    def position(self, x: Any) -> Any:
        """In columns, from the left edge of the first."""
        return 0.5 + x / self.last * (self.width - 1)

    def column(self, x: float) -> int:
        return self.left + int(self.position(x))

    def x_at(self, column: int) -> float:
        return (column - self.left) / (self.width - 1) * self.last


def draw_plot(
    picture: Picture,
    plot: Plot,
    last: float,
    options: Display,
    marks: Sequence[Mark] = (),
    legend_lines: int | None = None,
) -> PlotArea | None:
    """The horizontal axis runs to `last`. Nothing is drawn where there is no room."""
    markers = line_markers(plot.lines, options)
    most_lines = 1 + min(picture.height // 12, 2) if legend_lines is None else legend_lines
    heading, left_over = _heading(plot, markers, picture.width, most_lines)
    # In a low pane the episodes' numbers go on the axis itself, which leaves a line more.
    has_long_title = cell_len(plot.x_title) > MARGIN
    below = 1 + (picture.height >= 12) + has_long_title
    if (height := picture.height - len(heading) - below) < 2:
        return None
    scale = (LogScale if plot.is_log else scale_for)(plot.low, plot.high, height)
    left = 1 + max([MARGIN, *(len(label + plot.unit) for label in scale.ticks().values())])
    area = PlotArea(left, len(heading), picture.width - left - 1, scale, last, left_over)
    if area.width < 2:
        return None

    for y, spans in enumerate(heading):
        picture.spans(0, y, spans)
    _draw_y_axis(picture, area, plot.unit)
    _draw_x_axis(picture, area, plot, marks, picture.height - 1 - has_long_title)
    x = left + (area.width - cell_len(plot.x_title)) // 2 if has_long_title else 0
    picture.text(max(x, 0), picture.height - 1, plot.x_title.rjust(MARGIN), Style.BOLD)
    for band in plot.bands:
        _draw_band(picture, area, band)
    for column in (area.column(mark.x) for mark in marks if mark.ruled):
        for y in range(area.top, area.top + height):
            _put(picture, column, y, RULE, Style.FAINT)
    _draw_lines(picture, area, plot.lines, markers if options.ascii_only else [""] * len(markers))
    if not options.ascii_only:
        _draw_markers(picture, area, plot.lines, markers)
    return area


def plot_notes(plot: Plot, area: PlotArea | None, marks: Sequence[Mark] = ()) -> list[list[Span]]:
    """For the border: how far the data goes off scale, the marks, and the rest of the legend."""
    edges = [edge for band in plot.bands if not band.exact for edge in (band.low, band.high)]
    values = np.concatenate([*(line.y for line in plot.lines), *edges, []])
    notes = []
    if area:
        rows = area.scale.position(values)
        for arrow, off in ((BELOW, values[rows < 0]), (ABOVE, values[rows >= area.scale.height])):
            if len(off):
                farthest = off.min() if arrow == BELOW else off.max()
                reach = f", to {number(farthest, 3)}{plot.unit}" if np.isfinite(farthest) else ""
                notes.append(f"{arrow} off scale{reach}")
    notes += sorted({f"{mark.symbol} {mark.label}" for mark in marks})
    entries: list[list[Span]] = [[(note, Style.DIM)] for note in notes]
    return entries + area.left_over if area else entries


def line_markers(lines: Sequence[Line], options: Display) -> list[str]:
    """The character that tells each line from the others, or nothing where its colour does."""
    solid = [line.kind == Kind.SOLID for line in lines]
    marks_solid = options.ascii_only or (options.few_colours and sum(solid) > 1)
    return [
        MARKERS[line.style - Style.SERIES] * marks_solid
        if is_solid
        else ("-" if line.kind == Kind.DOTTED else ".") * options.ascii_only
        for line, is_solid in zip(lines, solid, strict=True)
    ]


def _heading(
    plot: Plot, markers: list[str], width: int, most_lines: int
) -> tuple[list[list[Span]], list[list[Span]]]:
    """The lines with the title and the legend, and those of the legend that are too many."""
    room = width - MARGIN - 1
    keys: list[list[Span]] = [[(plot.legend_title, Style.DIM)]] if plot.legend_title else []
    keys += [[(clipped(text, room), style)] for text, style in _keys(plot, markers)]
    legend = wrapped(keys, room)
    title: list[Span] = [(plot.title.rjust(MARGIN), Style.BOLD), (" ", Style.PLAIN)]
    indent: list[Span] = [(" " * (MARGIN + 1), Style.PLAIN)]
    if (excess := width_of(title) - MARGIN - 1) > 0:
        # A long title has the legend beside it only if all of it fits there.
        title.append((" ", Style.PLAIN))
        if len(legend) > 1 or width_of(legend[0]) + excess >= room:
            legend, most_lines = [[], *legend], most_lines + 1
    shown, left_over = legend[:most_lines], legend[most_lines:]
    return [(indent if y else title) + spans for y, spans in enumerate(shown)], left_over


def _keys(plot: Plot, markers: list[str]) -> list[Span]:
    keys: list[Span] = [
        (f"{marker or kind.value} {label}", Style.DIM if style == Style.FAINT else style)
        for (_, _, style, label, kind), marker in zip(plot.lines, markers, strict=True)
        if label
    ]
    return keys[::-1] + [(f"{BAND} {band.label}", band.style) for band in plot.bands if band.label]


def _draw_y_axis(picture: Picture, area: PlotArea, unit: str) -> None:
    ticks = {row: label + unit for row, label in area.scale.ticks().items()}
    for row in range(area.scale.height):
        picture.text(0, area.top + row, ticks.get(row, "").rjust(area.left - 1), Style.DIM)
        picture.text(area.left - 1, area.top + row, "┤" if row in ticks else "│", Style.FAINT)


def _draw_x_axis(
    picture: Picture, area: PlotArea, plot: Plot, marks: Sequence[Mark], numbers: int
) -> None:
    """`numbers` is the line for the ticks' labels, which may be that of the axis."""
    axis, free = area.top + area.scale.height, 0
    picture.text(area.left - 1, axis, "└" + "─" * area.width, Style.FAINT)
    marked = {area.column(mark.x): mark.symbol for mark in marks}
    step = max(1.0, round_up(area.last / max(1, area.width // TICK_WIDTH)))
    rounded = np.arange(0, area.last + step / 1000, step).tolist()
    for tick, label in (plot.x_ticks or {each: brief(each) for each in rounded}).items():
        column, width = area.column(tick), cell_len(label)
        first = min(column - width // 2, picture.width - width)
        if plot.x_ticks and (first := max(first, area.left)) < free:
            continue
        picture.text(column, axis, "┬", Style.FAINT)
        free = first + width + 1
        # Half of a number would read as another number.
        if numbers != axis or marked.keys().isdisjoint(range(first, first + width)):
            # The space keeps the axis from reading as a minus sign.
            gap = " " * (tick > 0)
            picture.text(first - len(gap), numbers, gap + label, Style.DIM)
    for column, symbol in marked.items():
        picture.text(column, axis, symbol, Style.KEY)


def _draw_band(picture: Picture, area: PlotArea, band: Band) -> None:
    low = _by_column(area, band.x, band.low, np.fmin, joined=True)
    high = _by_column(area, band.x, band.high, np.fmax, joined=True)
    bottoms = np.arange(area.scale.height)[::-1, None]
    is_inside = (high >= bottoms) & (low < bottoms + 1)
    if band.exact:
        is_inside = (high >= bottoms + 0.5) & (low < bottoms + 0.5)
        is_inside &= np.count_nonzero(high - low >= WIDE_BAND) > np.count_nonzero(high >= low) / 4
    picture.chars[area.cells][is_inside] = BAND
    picture.styles[area.cells][is_inside] = on_band(band.style, None)
    if not band.exact:
        _mark_off_scale(picture, area, low, high, Style.FAINT)


def _draw_lines(
    picture: Picture, area: PlotArea, lines: Sequence[Line], markers: list[str]
) -> None:
    for y, text in enumerate(_rendered(lines, area, markers).split("\n")[: area.scale.height]):
        x = area.left
        for colour, coloured, plain in _COLOURED.findall(text):
            for char in coloured or plain:
                if char != " ":
                    _put(picture, x, area.top + y, char, int(colour or FIRST_COLOUR) - FIRST_COLOUR)
                x += 1
    for line in lines:
        joined = line.kind != Kind.POINTS
        low, high = (_by_column(area, line.x, line.y, each, joined) for each in (np.fmin, np.fmax))
        _mark_off_scale(picture, area, low, high, line.style)


def _draw_markers(
    picture: Picture, area: PlotArea, lines: Sequence[Line], markers: list[str]
) -> None:
    """Now and then along each line. No two lines have theirs in the same column."""
    spacing = max(MARKER_SPACING, len(lines))
    for index, (line, marker) in enumerate(zip(lines, markers, strict=True)):
        across, up = _positions(area, line.x, line.y)
        if not (marker and len(up)):
            continue
        columns = np.arange(int(across[0]), int(across[-1]) + 1)
        columns = columns[
            (columns % spacing == index * spacing // len(lines)) | (len(columns) < spacing)
        ]
        for column, row in zip(
            columns.tolist(), np.interp(columns + 0.5, across, up).tolist(), strict=True
        ):
            if 0 <= row < area.scale.height:
                y = area.top + area.scale.height - 1 - int(row)
                _put(picture, area.left + column, y, marker, line.style)


def _put(picture: Picture, x: int, y: int, char: str, style: int) -> None:
    """Keeps the shade of a band that is there."""
    picture.chars[y, x], picture.styles[y, x] = char, on_band(picture.styles.item(y, x), style)


def _mark_off_scale(
    picture: Picture, area: PlotArea, low: Floats, high: Floats, style: int
) -> None:
    height = area.scale.height
    for row, is_off, arrow in ((height - 1, low < 0, BELOW), (0, high >= height, ABOVE)):
        for x in (area.left + np.flatnonzero(is_off)).tolist():
            # Stray episodes must not hide the lines.
            if style != Style.FAINT or picture.chars[area.top + row, x] in (" ", BAND):
                _put(picture, x, area.top + row, arrow, style)


def _by_column(area: PlotArea, x: np.ndarray, y: Floats, extreme: np.ufunc, joined: bool) -> Floats:
    """The extreme position in each column, or NaN. A line fills the columns between points."""
    across, up = _positions(area, x, y)
    found = np.full(area.width, np.nan)
    if joined and len(up):
        found = np.interp(np.arange(area.width) + 0.5, across, up, np.nan, np.nan)
    extreme.at(found, across.astype(np.intp), up)
    return found


def _positions(area: PlotArea, x: np.ndarray, y: Floats) -> tuple[Floats, Floats]:
    """In characters from the lower left corner. Infinity is merely very far."""
    known = ~np.isnan(y)
    return area.position(x[known]), np.clip(area.scale.position(y[known]), -1e9, 1e9)


def _rendered(lines: Sequence[Line], area: PlotArea, markers: list[str]) -> str:
    figure, height = plotext.figure, area.scale.height
    plotext.terminal.limit(False, False)
    figure.clear()
    figure.plot_size(area.width, height)
    figure.theme("colorless")
    figure.axes(False)
    for axis, size in (("x", area.width), ("y", height)):
        figure.ruler(axis).frequency(0).alignment(lim="edge").lim(0, size)
    for line, marker in zip(lines, markers, strict=True):
        x, y = _positions(area, line.x, line.y)
        if line.kind == Kind.DOTTED and len(x):
            across: Floats = np.arange(int(x[0]), int(x[-1]) + 1, dtype=np.float64) + 0.25
            x, y = across, np.interp(across, x, y)
        if line.kind == Kind.SOLID:
            x, y, breaks = _clipped(*_outline(x, y), height)
        else:
            x, y, breaks = x[is_in := (y >= 0) & (y < height)], y[is_in], []
        if len(x):
            colour = plotext.pixel(foreground=FIRST_COLOUR + line.style)
            # plotext aborts the process on a NaN, or on a point far outside its limits.
            points = x.tolist(), np.clip(y, 1e-3, height - 1e-3).tolist()
            signal = figure.signal(*points, marker=plotext.marker(marker or "braille", colour))
            signal.lines(line.kind == Kind.SOLID)
            for index in breaks:
                signal.line(index, False)
            figure.draw(signal)
    return str(figure.build().string())


def _outline(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Both ends, and the lowest and highest point in each column of dots. plotext is slow."""
    if not len(x):
        return x, y
    dots = (2 * x).astype(np.intp)
    firsts = np.flatnonzero(np.diff(dots, prepend=-1))
    ends = np.concatenate([firsts, np.append(firsts[1:], len(x)) - 1])
    kept = np.union1d([0, len(x) - 1], np.lexsort((y, dots))[ends])
    # A lone point is a line of no length.
    kept = np.resize(kept, max(len(kept), 2))
    return x[kept], y[kept]


def _clipped(x: Floats, y: Floats, height: int) -> tuple[Floats, Floats, list[int]]:
    """The line's parts within the scale, and the numbers of the points at which they start."""
    ends = np.stack([np.arange(len(x) - 1), np.arange(1, len(x))], axis=1)
    ends = ends[(y[ends].max(axis=1) >= 0) & (y[ends].min(axis=1) < height)]
    x, y, inside = x[ends], y[ends], np.clip(y[ends], 0, height)
    slope = np.divide(np.diff(x), np.diff(y), out=np.zeros((len(x), 1)), where=np.diff(y) != 0)
    x = x + slope * (inside - y)
    # A segment needs a start of its own only where the line begins, or comes back onto the scale.
    is_kept = np.ones(x.shape, bool)
    is_kept[1:, 0] = inside[1:, 0] != y[1:, 0]
    is_start = np.broadcast_to([True, False], x.shape)
    return x[is_kept], inside[is_kept], np.flatnonzero(is_start[is_kept]).tolist()
