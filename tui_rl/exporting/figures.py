"""Figures for a report. They use no pyplot, so they need no display and any thread may draw."""

import io
import math
import textwrap
import warnings

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from tui_rl.analysis.estimates import DIVERGED
from tui_rl.analysis.judging import judge_table
from tui_rl.analysis.verdict_text import charted_return, describe_discount, describe_verdict
from tui_rl.comparing.comparison import Comparison
from tui_rl.comparing.tally import smoothed_curves
from tui_rl.exporting.policy_map import AS_TYPED, draw_policy
from tui_rl.exporting.process_map import draw_values
from tui_rl.learning.history import HIGHEST, LOWEST, RETURN
from tui_rl.runs.run import Run
from tui_rl.settings.choices import written_value
from tui_rl.support.arrays import moving_average
from tui_rl.support.text import counted, printable

DOTS_PER_INCH = 200
AVERAGED_EPISODES = 100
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


def run_figure(run: Run) -> Figure:
    """The returns, and beside them a map of the policy for each agent."""
    map, settings, agents = run.problem.map, run.settings, run.problem.world.space.agents
    verdict = judge_table(run.problem, run.q, known=[])
    map_width = min(max(4.2 * map.cols / map.rows, 3.5), 7.0) + 0.8 if map.has_picture else 6.0
    size = (6 + agents * map_width, 5)
    figure = Figure(figsize=size, layout="compressed" if map.has_picture else "constrained")
    returns, *policies = figure.subplots(1, 1 + agents, width_ratios=[6] + [map_width] * agents)
    exploring = "temperature" if settings.explore == "softmax" else "epsilon"
    values = ", ".join(
        f"{name} {written_value(name, getattr(settings, name))}"
        for name in ("alpha", "gamma", exploring, "seed")
    )
    learner = f"{run.problem.learner.title}, {values}"
    footer = " ".join([describe_verdict(verdict), *describe_discount(verdict)])
    caption(figure, map.title or map.name, learner, footer)
    _draw_returns(returns, run)
    for agent, axes in enumerate(policies):
        if map.has_picture:
            draw_policy(axes, run, verdict.route, agent)
        else:
            draw_values(axes, run.problem.world, run.q.max(axis=1), verdict.policy, "max Q")
            axes.set_title("Values and greedy policy", fontsize=10)
    return figure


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


def _draw_returns(axes: Axes, run: Run) -> None:
    ends, buckets = run.history.summary(run.position.episodes)
    size = 1 << run.history.shift
    if size == 1:
        axes.plot(ends, buckets[:, RETURN], color="C0", alpha=0.3, lw=0.7, label="each episode")
    else:
        low, high = buckets[:, LOWEST], buckets[:, HIGHEST]
        axes.fill_between(ends, low, high, color="C0", alpha=0.25, lw=0, label="lowest to highest")
    window = math.ceil(AVERAGED_EPISODES / size)
    average = moving_average(ends, buckets[:, RETURN], window)
    axes.plot(ends, average, color="C0", label=f"average of {counted(window * size, 'episode')}")
    if math.isfinite(best := run.problem.optimum.performance.expected_return):
        axes.axhline(best, color="0.2", ls="--", lw=1, label="optimal policy")
    label = "Return of agent @" if run.problem.world.competing else "Return"
    label_episodes(axes, ": ".join(filter(None, [label, charted_return(run.problem)])))
    axes.legend(loc="lower right", fontsize=9)


def label_episodes(axes: Axes, label: str) -> None:
    axes.set(xlabel="Episode", ylabel=label)
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.margins(x=0.01)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
