"""One run's curve of a metric, in a figure."""

import math

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from tui_rl.analysis.verdict_text import charted_return
from tui_rl.exporting.figures import label_episodes
from tui_rl.exporting.policy_map import AS_TYPED
from tui_rl.learning.history import HIGHEST, LOWEST
from tui_rl.runs.curves import Trace
from tui_rl.runs.events import Edit, Scripted
from tui_rl.runs.metrics import EPISODE, Metric
from tui_rl.runs.moments import so_far
from tui_rl.runs.optima import levels, stretches
from tui_rl.runs.run import Run
from tui_rl.runs.tracing import trace_of
from tui_rl.support.text import counted

AVERAGED_EPISODES = 100
# Of its run, the most that an average spans; and what a share does.
AVERAGED_SHARE = 0.04


def draw_curve(axes: Axes, run: Run, metric: Metric, by: str) -> None:
    """With the optimum of each world that the run has been in, and a line at each change."""
    trace, problem = trace_of(run, metric, by), run.problem
    if metric.argument:
        _draw_share(axes, trace, by)
    elif metric.is_mean:
        _draw_episodes(axes, run, trace, metric)
    else:
        axes.plot(*trace.curve(), color="C0")
    if metric.name == "error":
        axes.set_ylim(bottom=0)

    label = "expected" if problem.prediction else "optimal policy"
    parts = stretches(run.events[: run.applied], run.past_worlds, problem)
    for begin, end, value in levels(parts, metric.name, by, so_far(run.position, by)):
        axes.plot([begin, end], [value] * 2, color="0.2", ls="--", lw=1, label=label)
        label = ""
    label = "the map changes"
    for logged in run.events[: run.applied]:
        if isinstance(logged.event, Edit | Scripted):
            axes.axvline(so_far(logged, by), color="0.5", ls=":", lw=1, label=label)
            label = ""

    label_episodes(axes, "")
    axes.set_xlabel(by.title())
    axes.set_ylabel(_title(run, metric), **AS_TYPED)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="lower right" if metric.name == "return" else "best", fontsize=9)


def _draw_episodes(axes: Axes, run: Run, trace: Trace, metric: Metric) -> None:
    episodes, size = run.position.episodes, 1 << run.history.shift
    if size == 1:
        axes.plot(*trace.curve(), color="C0", alpha=0.3, lw=0.7, label="each episode")
    elif metric.name == "return":
        low, high = run.history.summary(episodes)[1].T[[LOWEST, HIGHEST]]
        axes.fill_between(
            trace.x, low, high, color="C0", alpha=0.25, lw=0, label="lowest to highest"
        )
    # The lengths of a short run fall within a few episodes, which a long average would hide.
    spanned = AVERAGED_EPISODES if metric.name == "return" else max(AVERAGED_SHARE * episodes, 5)
    window = math.ceil(min(spanned, AVERAGED_EPISODES) / size)
    label = f"average of {counted(window * size, EPISODE)}"
    axes.plot(*trace.curve(window), color="C0", label=label)


def _draw_share(axes: Axes, trace: Trace, by: str) -> None:
    window = max(5, round(AVERAGED_SHARE * len(trace.x)))
    axes.plot(*trace.curve(window), color="C0", label=f"over {counted(window * trace.stride, by)}")
    axes.set_ylim(-0.02, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _title(run: Run, metric: Metric) -> str:
    title = "RMS error" if metric.name == "error" else metric.noun[0].upper() + metric.noun[1:]
    if metric.name not in ("return", "greedy-return"):
        return title
    title += " of agent @" * run.problem.world.competing
    return ": ".join(filter(None, [title, charted_return(run.problem)]))
