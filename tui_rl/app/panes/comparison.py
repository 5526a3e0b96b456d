"""A comparison's charts: the learning curves, and the scores with their intervals."""

import math

import numpy as np

from tui_rl.app.scene import ViewOptions
from tui_rl.comparing.tally import Row, smoothed_curves
from tui_rl.drawing.picture import Picture, Span, wrapped
from tui_rl.drawing.plot import Band, Line, Plot, draw_plot, plot_notes
from tui_rl.drawing.scale import round_up
from tui_rl.drawing.styles import SERIES_COUNT, Style
from tui_rl.support.text import brief, number, shortened

# The first episodes are so poor that they would flatten the differences.
OUTLIERS = 0.05
DIVERGED = 3
TICK_WIDTH = 12


def row_styles(rows: list[Row], chosen: int) -> dict[Row, int]:
    """Of the rows that are drawn: the best few, and last the chosen one. No two are alike."""
    shown = [
        *[row for row in rows if row is not rows[chosen]][: SERIES_COUNT - 1][::-1],
        rows[chosen],
    ]
    # Among a few, a row keeps its colour however the ranking changes.
    is_few = all(row.index < SERIES_COUNT for row in rows)
    in_order = sorted(shown, key=lambda row: row.index)
    return {row: Style.SERIES + (row.index if is_few else in_order.index(row)) for row in shown}


def draw_curves(picture: Picture, rows: list[Row], chosen: int, options: ViewOptions) -> list[Span]:
    """Returns what the curves are."""
    shown = row_styles(rows, chosen)
    _, curves = smoothed_curves(list(shown))
    if any(len(curve.episodes) < 2 for curve in curves):
        curves = [row.curve for row in shown]
    bands, lines = [], []
    for (row, style), (x, mean, low, high) in zip(shown.items(), curves, strict=True):
        lines += [Line(x, mean, style, row.label)] * bool(len(x))
        bands += [Band(x, low, high, style)] * (len(x) > 0 and row.seeds > 1)
    if not lines:
        return []
    last = max(float(line.x[-1]) for line in lines)
    values = np.concatenate([line.y for line in lines])
    least = min(float(np.quantile(values, OUTLIERS)), *(float(line.y[-1]) for line in lines))
    most = max(float(each.max()) for each in [values, *(band.high for band in bands)])
    metric = rows[0].metric
    if metric.lower_wins:
        # A run that has diverged must not flatten the rest.
        least, most = 0.0, min(most, DIVERGED * min(float(line.y.max()) for line in lines) or most)
    plot = Plot(metric.noun, lines, least, most, bands)
    area = draw_plot(picture, plot, last, options)
    spans = " or ".join(map(brief, sorted({int(line.x[0]) for line in lines})))
    notes = [f"means of {spans} episodes"] * (spans != "1") + ["shaded: 95% band"] * bool(bands)
    entries: list[list[Span]] = [[(note, Style.DIM)] for note in notes]
    return wrapped(entries + plot_notes(plot, area), picture.width - 4)[0]


def draw_intervals(
    picture: Picture, rows: list[Row], chosen: int, options: ViewOptions
) -> list[Span]:
    """A line for each row, on one axis. Returns what they are."""
    styles = row_styles(rows, chosen)
    shown = [row for row in rows if row in styles and math.isfinite(row.score)]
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
        picture.text(0, y, shortened(row.label, left - 2).rjust(left - 2), styles[row])
        picture.text(first, y, f"├{'─' * (last - first - 1)}┤" if last > first else "", styles[row])
        picture.text(column(row.score), y, "●", styles[row])
    axis = min(top + gap * len(shown), picture.height - 2)
    picture.text(left, axis, "─" * width, Style.FAINT)
    picture.text(0, axis, shortened(shown[0].metric.noun, left - 2).rjust(left - 2), Style.BOLD)
    digits = 2 + max(0, math.ceil(math.log10(np.abs(ticks).max() / step)))
    for tick in ticks.tolist():
        picture.text(column(tick), axis, "┬", Style.FAINT)
        label = number(tick, digits)
        picture.text(column(tick) - len(label) // 2, axis + 1, label, Style.DIM)
    return [("● mean over the whole run  ├─┤ its 95% interval", Style.DIM)]
