"""Figures for a report. They use no pyplot, so they need no display and any thread may draw."""

import io
import re
import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from tui_rl.comparing.charts import chart_of
from tui_rl.comparing.comparison import Comparison
from tui_rl.drawing.chart import Chart, Series, tick_label
from tui_rl.exporting.line_labels import Interval, label_lines
from tui_rl.exporting.policy_map import AS_TYPED, missing_glyphs_unreported
from tui_rl.exporting.wrapping import evenly_wrapped
from tui_rl.settings.choices import public_name
from tui_rl.settings.declarations import SETTINGS
from tui_rl.support.text import number, printable, sentence, some
from tui_rl.worlds.dynamics import Floats

DOTS_PER_INCH = 200
# Dark enough to write a line's name in.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#b8509a", "#222222"),
    *("#c28a00", "#2fa4d9", "#6a3d9a", "#6b8e23", "#c0223b"),
)
# Each colour in two kinds of line. More than that cannot be told apart.
MOST_LINES = 2 * len(COLOURS)
SYMBOLS = frozendict(
    {"alpha": "α", "gamma": "γ", "epsilon": "ε", "lambda": "λ", "kappa": "κ", "n-steps": "n"}
)
_SETTING = re.compile(rf"(?:^|(?<=, ))({'|'.join(SYMBOLS)}) ")
MARGIN, FARTHEST = 0.03, 1e100


def rendered(figure: Figure, format: str) -> bytes:
    """In memory, since Matplotlib's writers do not all survive a full disk."""
    content = io.BytesIO()
    with missing_glyphs_unreported():
        figure.savefig(content, format=format, dpi=DOTS_PER_INCH)
    return content.getvalue()


def comparison_figure(comparison: Comparison) -> Figure:
    """Its curves or its parameter study, between what was run and what came of it."""
    map = comparison.plan.maps[0]
    figure = Figure(figsize=(8, 5.6), layout="constrained")
    caption(figure, map.title or map.name, comparison.plan.describe(), comparison.conclusion())
    draw_comparisons(figure.subplots(), comparison)
    return figure


def draw_comparisons(axes: Axes, *comparisons: Comparison) -> None:
    draw_chart(axes, chart_of(*comparisons, most=MOST_LINES))


def draw_chart(axes: Axes, chart: Chart) -> None:
    """With its lines named, and its notes below. The axes' own title is left to the caller."""
    colours = ["0.35" if n is None else COLOURS[n % len(COLOURS)] for n in chart.colours]
    lines = [
        _draw_series(axes, chart, each, colour, each.dashed or (n or 0) >= len(COLOURS))
        for each, colour, n in zip(chart.series, colours, chart.colours, strict=True)
    ]
    _draw_axes(axes, chart)
    for x, _ in chart.marks:
        axes.axvline(x, color="0.5", ls=(0, (4, 4)), lw=0.8, zorder=1)
    for label, x in {label: x for x, label in reversed(chart.marks)}.items():
        place = (x, 1), (4, -2), axes.get_xaxis_transform(), "offset points"
        axes.annotate(printable(label), *place, va="top", size=9, color="0.35", **AS_TYPED)
    drawn = list(zip(lines, chart.series, strict=True))
    names = {line: _with_symbols(printable(each.label)) for line, each in drawn if each.label}
    intervals = [interval for each in chart.series if (interval := _interval(chart, each))]
    label_lines(axes, names, intervals)
    inches = axes.bbox.width / axes.figure.dpi
    notes = evenly_wrapped(" ".join(map(sentence, _notes(axes, chart))), int(inches * 15))
    axes.annotate(
        notes, (0.5, 0), (0, -3), axes.xaxis.label, "offset points",
        ha="center", va="top", size=8, color="0.35", **AS_TYPED,
    )  # fmt: skip


def _draw_series(axes: Axes, chart: Chart, series: Series, colour: str, dashed: bool) -> Line2D:
    x, y, points = chart.placed(series.x), _bounded(series.y), chart.points
    if interval := _interval(chart, series):
        if points:
            axes.vlines(*interval, color=colour, lw=1)
        else:
            axes.fill_between(*interval, color=colour, alpha=min(0.18, 1 / len(chart.series)), lw=0)
    style = ":" if series.reference else "--" if dashed else "-"
    has_dots = (points and not series.reference) or not series.joined or len(x) == 1
    (line,) = axes.plot(
        x, y, color=colour, ls=style if series.joined else "", lw=1.3,
        marker="o" if has_dots else "", ms=2.8, label=printable(series.label),
    )  # fmt: skip
    return line


def _interval(chart: Chart, series: Series) -> Interval | None:
    band = chart.band(series) if len(series.x) else None
    return band and (chart.placed(series.x), _bounded(band[0]), _bounded(band[1]))


def _bounded(values: Floats) -> Floats:
    """Matplotlib leaves out what is infinite, and overflows on what nearly is."""
    return np.clip(values, -FARTHEST, FARTHEST)


def _draw_axes(axes: Axes, chart: Chart) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_ylabel(printable(_capitalised(chart.y_title)), **AS_TYPED)
    is_setting = chart.x_title in map(public_name, SETTINGS)
    x_title = chart.x_title if is_setting else _capitalised(chart.x_title)
    axes.set_xlabel(printable(SYMBOLS.get(x_title, x_title)), **AS_TYPED)
    low, high = map(float, _bounded(np.array(chart.y_range)))
    margin = MARGIN * (high - low) or abs(high) / 10 or 1.0
    # A line along zero must not hide under the axis.
    starts_at_zero = low == 0 and all((each.y > 0).all() for each in chart.series)
    axes.set_ylim(0 if starts_at_zero else low - margin, high + margin)
    if chart.percent:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    else:
        axes.ticklabel_format(axis="y", useOffset=False)
    if chart.log_x:
        axes.set_xscale("log")
        axes.minorticks_off()
    axes.margins(x=0.02)
    if ticks := chart.x_ticks():
        axes.set_xticks(chart.placed(list(ticks)), list(map(printable, ticks.values())), **AS_TYPED)
    elif len(xs := chart.xs):
        is_whole = bool(xs[-1] >= 2 and (not chart.points or (xs % 1 == 0).all()))
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=is_whole, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(lambda x, _: tick_label(x))
        if not chart.points and xs[0] >= 0:
            axes.set_xlim(0, 1.01 * max(xs[-1], chart.x_end) or 1)


def _notes(axes: Axes, chart: Chart) -> list[str]:
    notes = list(chart.notes)
    if any(each.low is not None for each in chart.series):
        notes.insert(0, "bars: 95% intervals" if chart.points else "shaded: 95% bands")
    values, (low, high) = np.concatenate([[], *(each.y for each in chart.series)]), axes.get_ylim()
    for side, off in (("below", values[values < low]), ("above", values[values > high])):
        if len(off):
            farthest = off.min() if side == "below" else off.max()
            reach = f"{farthest:.0%}" if chart.percent else number(farthest, 3)
            notes.append(f"off the scale {side}, to {reach}")
    unseen = [
        _with_symbols(each.label)
        for each in chart.series
        if len(each.y) and (each.y.min() > high or each.y.max() < low)
    ]
    notes += [f"wholly off it: {some(unseen)}"] * bool(unseen)
    return notes + ["log axis"] * chart.log_x


def _with_symbols(label: str) -> str:
    return _SETTING.sub(lambda found: f"{SYMBOLS[found[1]]} = ", label)


def _capitalised(title: str) -> str:
    """Greek letters are symbols, and keep their case."""
    return title[:1].upper() + title[1:] if title[:1].isascii() else title


def caption(figure: Figure, title: str, subtitle: str, footer: str) -> None:
    width = int(figure.get_figwidth() * 10)
    heading = textwrap.wrap(printable(title), width, max_lines=2) + textwrap.wrap(subtitle, width)
    figure.suptitle("\n".join(heading), fontsize=11, **AS_TYPED)
    figure.supxlabel(evenly_wrapped(printable(footer), int(1.2 * width)), fontsize=10, **AS_TYPED)


def label_episodes(axes: Axes, label: str) -> None:
    axes.set(xlabel="Episode", ylabel=label)
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.margins(x=0.01)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
