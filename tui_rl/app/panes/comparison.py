"""A comparison's charts: its curves or its study, and the scores with their intervals."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.comparing.charts import chart_of
from tui_rl.comparing.comparison import Comparison
from tui_rl.comparing.tally import Row
from tui_rl.drawing.chart_picture import draw_chart, series_keys
from tui_rl.drawing.picture import Display, Picture, Span, clipped, width_of, wrapped
from tui_rl.drawing.scale import round_up
from tui_rl.drawing.styles import Style
from tui_rl.support.text import number

STUDY, CURVES, INTERVALS = "study", "curves", "intervals"
TICK_WIDTH = 12
LOWEST_WITH_NOTES = 8
NO_KEY: Span = (" ", Style.PLAIN)


class Drawn(NamedTuple):
    """`caption` says what the chart is. Each row has the key of the line that it is drawn on."""

    caption: list[Span]
    keys: Mapping[Row, Span]


def chart_names(comparison: Comparison) -> list[str]:
    return [STUDY] * bool(comparison.plan.study) + [CURVES, INTERVALS]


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
    by_label = series_keys(chart, display)
    keys = {row: by_label.get(labels[row.index], NO_KEY) for row in rows}
    if name == INTERVALS:
        return Drawn(draw_intervals(picture, rows, chosen, keys), keys)
    notes = draw_chart(picture, chart, display, on_top=labels[chosen.index])
    first, *more = wrapped(notes, picture.width - 4)
    if more and picture.height > LOWEST_WITH_NOTES:
        # The border holds one line, and smoothing and cutting must not go unsaid.
        upper = Picture(picture.width, picture.height - len(more))
        *above, first = wrapped(
            draw_chart(upper, chart, display, on_top=labels[chosen.index]), picture.width - 4
        )
        picture.paste(0, 0, Picture(picture.width, picture.height))
        picture.paste(0, 0, upper)
        for y, spans in enumerate(above, upper.height):
            picture.spans(picture.width - 2 - width_of(spans), y, spans)
    return Drawn(first, keys)


def draw_intervals(
    picture: Picture, rows: Sequence[Row], chosen: Row, keys: Mapping[Row, Span]
) -> list[Span]:
    """A line for each row that has room, on one axis. Returns what they are."""
    styles = {row: style for row, (_, style) in keys.items()}
    finite = [row for row in rows if np.isfinite(row.score_ci).all()]
    best = sorted(finite, key=lambda row: row is not chosen)[: max(picture.height - 2, 0)]
    shown = [row for row in finite if row in best]
    if not shown:
        return []
    low = min(row.score_ci[0] for row in shown)
    high = max(row.score_ci[1] for row in shown)
    left = 2 + min(max(len(row.label) for row in shown), picture.width // 3)
    width = picture.width - left - TICK_WIDTH // 2
    step = round_up(((high - low) or abs(high) or 1) / max(1, width // TICK_WIDTH - 1))
    ticks = step * np.arange(math.floor(low / step), math.floor(high / step) + 2)

    def column(value: float) -> int:
        return left + round((value - ticks.item(0)) / (len(ticks) - 1) / step * (width - 1))

    gap = 1 + (picture.height > 2 * len(shown) + 2)
    top = max(0, (picture.height - gap * len(shown) - 2) // 2)
    for y, row in zip(range(top, picture.height - 2, gap), shown, strict=False):
        first, last = map(column, row.score_ci)
        picture.text(0, y, clipped(row.label, left - 2).rjust(left - 2), styles[row])
        picture.text(first, y, f"├{'─' * (last - first - 1)}┤" if last > first else "", styles[row])
        picture.text(column(row.score), y, "●", styles[row])
    axis = min(top + gap * len(shown), picture.height - 2)
    picture.text(left, axis, "─" * width, Style.FAINT)
    picture.text(0, axis, clipped(shown[0].metric.noun, left - 2).rjust(left - 2), Style.BOLD)
    digits = 2 + max(0, math.ceil(math.log10(np.abs(ticks).max() / step)))
    for tick in ticks.tolist():
        picture.text(column(tick), axis, "┬", Style.FAINT)
        label = number(tick, digits)
        picture.text(column(tick) - len(label) // 2, axis + 1, label, Style.DIM)
    return [("● mean over the whole run  ├─┤ its 95% interval", Style.DIM)]
