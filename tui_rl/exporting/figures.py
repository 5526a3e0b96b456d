"""Figures for a report. They use no pyplot, so they need no display and any thread may draw."""

import io
import textwrap
import warnings

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from tui_rl.analysis.estimates import DIVERGED
from tui_rl.comparing.comparison import Comparison
from tui_rl.comparing.tally import smoothed_curves
from tui_rl.exporting.policy_map import AS_TYPED
from tui_rl.support.text import counted, printable

DOTS_PER_INCH = 200
# Ten colours in two kinds of line. More curves than that cannot be told apart.
MOST_CURVES = 20


def rendered(figure: Figure, format: str) -> bytes:
    """In memory, since Matplotlib's writers do not all survive a full disk."""
    content = io.BytesIO()
    with warnings.catch_warnings():
        # The box drawn in a letter's place says as much, and a warning would land on the app.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(content, format=format, dpi=DOTS_PER_INCH)
    return content.getvalue()


def comparison_figure(comparison: Comparison) -> Figure:
    """The first episodes' losses dwarf the later differences, so those get a panel of their own."""
    map, rows = comparison.plan.maps[0], comparison.rows()
    figure = Figure(figsize=(12, 5), layout="constrained")
    whole, later = figure.subplots(1, 2)
    caption(figure, map.title or map.name, comparison.plan.describe(), comparison.conclusion())
    metric, shown = comparison.plan.metric, sorted(rows[:MOST_CURVES], key=lambda row: row.index)
    window, curves = smoothed_curves(shown)
    if metric.lower_wins or any(len(curve.episodes) < 2 for curve in curves):
        window, curves = 1, [row.curve for row in shown]
    means = f"\nMeans of {counted(window, 'episode')}" * (window > 1)
    for place, (row, curve) in enumerate(zip(shown, curves, strict=True)):
        colour, style = f"C{place % 10}", "-" if place < 10 else "--"
        for axes, first in ((whole, 0), (later, len(curve.mean) // 5)):
            episodes, mean, low, high = (part[first:] for part in curve)
            axes.fill_between(episodes, low, high, color=colour, alpha=0.2, lw=0)
            axes.plot(episodes, mean, color=colour, ls=style, lw=1.1, label=row.label)
    for axes, title in ((whole, "All episodes"), (later, "After the first fifth")):
        if metric.lower_wins:
            title += _leave_out_diverged(axes)
        label_episodes(axes, f"{metric.title}, with its 95% band{means}")
        axes.set_title(title, fontsize=10)
    if rows:
        note = f"The best {MOST_CURVES} of {len(rows)}" if len(rows) > MOST_CURVES else None
        later.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, title=note, fontsize=9)
    return figure


def _leave_out_diverged(axes: Axes) -> str:
    """Or else such an error would flatten every other curve. Returns a note for the title."""
    peaks = [float(np.asarray(line.get_ydata()).max(initial=0)) for line in axes.lines]
    least = min(filter(None, peaks), default=0.0)
    sound = [peak for peak in peaks if peak <= DIVERGED * least]
    if len(sound) == len(peaks):
        return ""
    axes.set_ylim(0, 1.5 * max(sound))
    return f", with {counted(len(peaks) - len(sound), 'curve')} off the scale"


def caption(figure: Figure, title: str, subtitle: str, footer: str) -> None:
    width = int(figure.get_figwidth() * 10)
    heading = textwrap.wrap(printable(title), width, max_lines=2) + textwrap.wrap(subtitle, width)
    figure.suptitle("\n".join(heading), fontsize=11, **AS_TYPED)
    figure.supxlabel(textwrap.fill(printable(footer), width), fontsize=10, **AS_TYPED)


def label_episodes(axes: Axes, label: str) -> None:
    axes.set(xlabel="Episode", ylabel=label)
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.margins(x=0.01)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
