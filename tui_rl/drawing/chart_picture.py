"""Draws a Chart in characters."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from tui_rl.drawing.chart import Chart, finite_range, tick_label
from tui_rl.drawing.picture import Display, Picture, Span, clipped
from tui_rl.drawing.plot import (
    BAND,
    MARGIN,
    TICK_WIDTH,
    Band,
    Kind,
    Line,
    Mark,
    Plot,
    draw_plot,
    line_markers,
    plot_notes,
)
from tui_rl.drawing.scale import round_up
from tui_rl.drawing.styles import SERIES_COUNT, Style

LONGEST_NAME = 12
LEAST_LOG_RATIO = 10


def series_keys(chart: Chart, display: Display) -> dict[str, Span]:
    """By label, the symbol and the style that stand for each series."""
    lines = _lines(chart)
    return {
        line.label: (marker or "●", line.style)
        for line, marker in zip(lines, line_markers(lines, display), strict=True)
    }


def _lines(chart: Chart) -> list[Line]:
    return [
        Line(
            each.x,
            each.y,
            Style.FAINT if colour is None else Style.SERIES + colour % SERIES_COUNT,
            each.label,
            Kind.POINTS if not each.joined else Kind.DOTTED if each.reference else Kind.SOLID,
        )
        for each, colour in zip(chart.series, chart.colours, strict=True)
    ]


def draw_chart(
    picture: Picture,
    chart: Chart,
    display: Display,
    legend_lines: int | None = None,
    on_top: str | None = None,
) -> list[list[Span]]:
    """Returns the notes that belong with it. The series called `on_top` covers the others."""
    if not len(chart.xs):
        return []
    across, last, ticks = _x_axis(chart, picture.width)
    factor, unit = (100, "%") if chart.percent else (1, "")
    shared = _shared_word(chart)
    lines, bands = [], []
    for each, line in reversed(list(zip(chart.series, _lines(chart), strict=True))):
        x, label = across(each.x), each.label.removeprefix(f"{shared} " * bool(shared))
        lines.append(line._replace(x=x, y=factor * each.y, label=label))
        if band := chart.band(each):
            bands.append(Band(x, factor * band[0], factor * band[1], line.style, exact=True))
    # Drawn once more and unnamed, it keeps its place in the legend.
    below = zip(chart.series[::-1], lines[:-1], strict=False)
    again = [line._replace(label="") for each, line in below if each.label == on_top]
    lines.sort(key=lambda line: line.kind != Kind.DOTTED)
    low, high = (factor * limit for limit in chart.y_range)
    least, _ = finite_range([line.y for line in lines])
    is_log = chart.log_if_coarse and 0 < LEAST_LOG_RATIO * least <= high
    plot = Plot(
        chart.y_title, lines + again, least if is_log else low, high, bands, chart.x_title,
        ticks, unit, is_log, shared and f"{shared}:",
    )  # fmt: skip
    marks = [Mark(across(x), "▲", label, ruled=True) for x, label in chart.marks]
    marks = [mark for mark in marks if 0 <= mark.x <= last]
    if not (area := draw_plot(picture, plot, last, display, marks, legend_lines)):
        return []
    notes = [*["log scale"] * is_log, *chart.notes, *["log axis"] * chart.log_x]
    if bands and (picture.chars[area.cells] == BAND).any():
        notes.append("shaded: 95% band, if wide")
    entries: list[list[Span]] = [[(note, Style.DIM)] for note in notes]
    # What was done to the data matters more than the rest of the legend.
    return plot_notes(plot, area._replace(left_over=[]), marks) + entries + area.left_over


def _shared_word(chart: Chart) -> str:
    """The setting's name, where three or more labels are it and a value. It need be said once."""
    words = [each.label.split(" ") for each in chart.series if not each.reference]
    is_shared = len(words) > 2 and all(len(each) == 2 and each[0] == words[0][0] for each in words)
    return words[0][0] if is_shared else ""


def _x_axis(chart: Chart, width: int) -> tuple[Callable[[Any], Any], float, dict[float, str]]:
    """A plot's axis runs from zero. Returns where an x lies on it, its end, and any own ticks."""

    def warp(x: Any) -> Any:
        return np.log(chart.placed(x)) if chart.log_x else x

    first, last = map(float, warp(chart.xs[[0, -1]]))
    ticks = chart.x_ticks()
    if first == last:
        first, last = first - 1, last + 1
    elif not (ticks or chart.points or first < 0 or last < 1):
        first, last = 0.0, max(last, chart.x_end)
    elif not ticks:
        step = round_up((last - first) / max(2, (width - MARGIN) // TICK_WIDTH))
        step = max(step, 1.0) if (chart.xs % 1 == 0).all() else step
        steps = range(math.floor(first / step + 1e-9), math.floor(last / step + 1e-9) + 1)
        first, ticks = min(first, steps[0] * step), {step * n: tick_label(step * n) for n in steps}

    def across(x: Any) -> Any:
        return warp(x) - first

    labels = {float(across(x)): clipped(label, LONGEST_NAME) for x, label in ticks.items()}
    return across, last - first, labels
