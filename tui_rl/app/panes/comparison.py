"""A comparison's charts: its curves or its study, the scores, and their differences."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from tui_rl.comparing.charts import chart_of
from tui_rl.comparing.comparison import Comparison
from tui_rl.comparing.plan import number_of
from tui_rl.comparing.tally import Row
from tui_rl.drawing.chart import Chart, finite_range
from tui_rl.drawing.chart_picture import draw_chart, series_keys
from tui_rl.drawing.picture import Display, Picture, Span, clipped, width_of, wrapped
from tui_rl.drawing.plot import RULE
from tui_rl.drawing.scale import round_up
from tui_rl.drawing.styles import Style
from tui_rl.support.text import number

STUDY, CURVES, INTERVALS, DIFFERENCES = "study", "curves", "intervals", "differences"
TICK_WIDTH = 12
LOWEST_CHART = 8
NO_KEY: Span = (" ", Style.PLAIN)


class Drawn(NamedTuple):
    """`caption` says what the chart is. Each row has the key of the line that it is drawn on."""

    caption: list[Span]
    keys: Mapping[Row, Span]


def chart_names(comparison: Comparison) -> list[str]:
    plan = comparison.plan
    return [STUDY] * bool(plan.study) + [CURVES, INTERVALS] + [DIFFERENCES] * (len(plan.maps) > 1)


def draw_comparison(
    picture: Picture,
    name: str,
    comparison: Comparison,
    rows: Sequence[Row],
    chosen: Row,
    display: Display,
) -> Drawn:
    """Of more lines than there are colours it draws the best, and that of the `chosen` row."""
    labels = comparison.plan.line_labels if name == STUDY else comparison.plan.labels
    chart = chart_of(comparison, keep=labels[chosen.index], curves=name != STUDY)
    if name == STUDY and (studied := comparison.plan.study):
        chart = chart._replace(marks=[(number_of(getattr(chosen.settings, studied)), chosen.label)])
    by_label = series_keys(chart, display)
    keys = {row: by_label.get(labels[row.index], NO_KEY) for row in rows}
    if name == INTERVALS:
        scores = {row: (row.score, *row.score_ci) for row in rows}
        _draw_intervals(picture, scores, chosen, keys, "score")
        caption = "● mean over the whole run  ├─┤ its 95% interval"
    elif name == DIFFERENCES:
        differences = {row: (row.difference, *row.difference_ci) for row in rows[1:]}
        _draw_intervals(picture, {rows[0]: (0, 0, 0)} | differences, chosen, keys, "difference", 0)
        caption = "● less the first row, on the same seeds  ├─┤ 95% interval"
    else:
        return Drawn(_draw_with_notes(picture, chart, display, labels[chosen.index]), keys)
    return Drawn([(caption, Style.DIM)], keys)


def _draw_with_notes(picture: Picture, chart: Chart, display: Display, on_top: str) -> list[Span]:
    """Returns the notes for the border. Those that have no room there go below the chart."""
    if not chart.series:
        picture.centred(picture.height // 2, "No point has been measured", Style.DIM)
    room = picture.width - 4
    first, *more = wrapped(draw_chart(picture, chart, display, on_top=on_top), room)
    if more and picture.height - len(more) >= LOWEST_CHART:
        upper = Picture(picture.width, picture.height - len(more))
        *above, first = wrapped(draw_chart(upper, chart, display, on_top=on_top), room)
        picture.paste(0, 0, Picture(picture.width, picture.height))
        picture.paste(0, 0, upper)
        for y, spans in enumerate(above, upper.height):
            picture.spans(picture.width - 2 - width_of(spans), y, spans)
    return first


def _draw_intervals(
    picture: Picture,
    estimates: Mapping[Row, tuple[float, float, float]],
    chosen: Row,
    keys: Mapping[Row, Span],
    title: str,
    rule: float | None = None,
) -> None:
    """A mean and its interval for each row that has room, on one axis."""
    finite = [row for row, each in estimates.items() if np.isfinite(each).all()]
    with_room = sorted(finite, key=lambda row: row is not chosen)[: max(picture.height - 2, 0)]
    if not (shown := [row for row in finite if row in with_room]):
        return
    low, high = finite_range([np.array(estimates[row]) for row in shown])
    longest = max(map(cell_len, [title, *(row.label for row in shown)]))
    left = 2 + min(longest, picture.width // 3)
    width = picture.width - left - TICK_WIDTH // 2
    step = round_up(((high - low) or abs(high) or 1) / max(1, width // TICK_WIDTH - 1))
    lowest = math.floor(low / step)
    ticks = [step * each for each in range(lowest, max(math.ceil(high / step), lowest + 1) + 1)]

    def column(value: float) -> int:
        return left + round((value - ticks[0]) / (len(ticks) - 1) / step * (width - 1))

    def name(y: int, text: str, style: int) -> None:
        text = clipped(text, left - 2)
        picture.text(left - 2 - cell_len(text), y, text, style)

    gap = 1 + (picture.height > 2 * len(shown) + 2)
    top = max(0, (picture.height - gap * len(shown) - 2) // 2)
    axis = top + gap * len(shown)
    if rule is not None and ticks[0] <= rule <= ticks[-1]:
        for y in range(top, axis):
            picture.text(column(rule), y, RULE, Style.FAINT)
    for y, row in zip(range(top, axis, gap), shown, strict=True):
        (middle, first, last), style = map(column, estimates[row]), keys[row][1]
        name(y, row.label, style)
        picture.text(first, y, f"├{'─' * (last - first - 1)}┤" if last > first else "", style)
        picture.text(middle, y, "●", style)
    picture.text(left, axis, "─" * width, Style.FAINT)
    name(axis, title, Style.BOLD)
    digits = 2 + max(0, math.ceil(math.log10(max(map(abs, ticks)) / step)))
    for tick in ticks:
        picture.text(column(tick), axis, "┬", Style.FAINT)
        label = number(tick, digits)
        picture.text(column(tick) - len(label) // 2, axis + 1, label, Style.DIM)
