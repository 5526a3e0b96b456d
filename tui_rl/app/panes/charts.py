"""What the Reward pane can plot. A chart is a function from a snapshot, and a row of CHARTS."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tui_rl.drawing.plot import Band, Kind, Line, Plot
from tui_rl.drawing.scale import round_up
from tui_rl.drawing.styles import Style
from tui_rl.session.snapshot import Curves, Snapshot
from tui_rl.support.arrays import moving_average
from tui_rl.support.text import brief, number
from tui_rl.worlds.dynamics import Floats
lazy from tui_rl.problems.problem import Problem
lazy from tui_rl.solving.evaluation import Performance

LONGEST_AVERAGE = 100
# The worst episodes of all may be off the scale, so that they do not flatten the rest.
OUTLIERS = 0.01
# Past this many episodes for each column, their dots would hide the lines.
MOST_DOTS = 4
# A return is a crash if it lies this many times further below the rest than they are apart.
CRASH_GAP = 20
# A cap of this many mean lengths cuts hardly any episode.
WHOLE_LENGTHS = 10


class EpisodeAxis(NamedTuple):
    """It runs to episode `last`, across about `width` characters."""

    last: float
    width: int

    @property
    def window(self) -> int:
        """The episodes in a moving average: never fewer than lie in one column of dots."""
        usual = min(LONGEST_AVERAGE, round_up(max(self.last / 25, 5)))
        return int(max(usual, round_up(self.last / max(2 * self.width, 1))))


class Chart(NamedTuple):
    draw: Callable[[Snapshot, EpisodeAxis], Plot]
    help: str


def _bucket(curves: Curves | None) -> int:
    return int(curves.episodes[0]) if curves and len(curves.episodes) else 1


def _moving_median(values: Floats, window: int) -> Floats:
    if not len(values):
        return values
    padded = np.pad(values, (window - 1, 0), constant_values=np.nan)
    # NaN sorts last, so the first windows are merely shorter.
    ordered = np.sort(np.lib.stride_tricks.sliding_window_view(padded, window))
    rows = np.arange(len(values))
    last = np.minimum(rows, window - 1)
    medians: Floats = (ordered[rows, last // 2] + ordered[rows, (last + 1) // 2]) / 2
    return medians


def _above_crashes(returns: Floats, best: float) -> Floats | None:
    """The better half or more, where the others are so far below as to flatten them."""
    ordered = np.sort(returns)
    if len(ordered) < 3 or not math.isfinite(best):
        return None
    gaps = np.diff(ordered[: len(ordered) // 2 + 1])
    rest = ordered[gaps.argmax() + 1 :]
    span = max(rest[-1], best) - min(rest[0], best)
    return rest if 0 < CRASH_GAP * span < gaps.max() else None


def _lines(
    snapshot: Snapshot, column: str, window: int, prefix: str = "", by_median: bool = False
) -> list[Line]:
    """A moving average of this run, over the same of the reference."""
    curves, reference = snapshot.curves, snapshot.reference
    # One window for both, so that a shared past is one line.
    bucket = max(_bucket(curves), _bucket(reference))
    window = math.ceil(window / bucket) * bucket

    def averaged(curves: Curves) -> Floats:
        if by_median:
            return _moving_median(getattr(curves, column), window)
        return moving_average(curves.episodes, getattr(curves, column), window // _bucket(curves))

    average = "median" if by_median else "mean"
    label = f"{prefix}{average} of {brief(window)}" if window > 1 else "each episode"
    lines = [Line(curves.episodes, averaged(curves), Style.SERIES, label)]
    if reference:
        shown = reference.episodes >= snapshot.position.episodes * snapshot.rewound
        name = "to come" if snapshot.rewound else "before"
        x, y = reference.episodes[shown], averaged(reference)[shown]
        lines.insert(0, Line(x, y, Style.SERIES + 3, name))
    return lines


def _learning_curve(
    snapshot: Snapshot, axis: EpisodeAxis, title: str, column: str, best: float, prefix: str = ""
) -> Plot:
    """The scale holds the optimum, the present average, and all but the worst few episodes.

    Crashes are left off it too. They would take a mean with them, so the average is then a median.
    """
    runs = [curves for curves in (snapshot.curves, snapshot.reference) if curves]
    values = np.concatenate([getattr(curves, column) for curves in runs])
    # A bucket of several episodes has only their mean.
    has_episodes = column == "returns" and all(_bucket(curves) == 1 for curves in runs)
    rest = _above_crashes(values, best) if has_episodes else None
    lines = _lines(snapshot, column, axis.window, prefix, by_median=rest is not None)
    held = [float(y) for line in lines for y in line.y[-1:]]
    if rest is not None:
        values, held = rest, []
    if len(values):
        least, most = (0, 1 - OUTLIERS) if column == "steps" else (OUTLIERS, 1)
        held += [
            np.quantile(values, least, method="higher"),
            np.quantile(values, most, method="lower"),
        ]
    if math.isfinite(best):
        whose = "expected" if snapshot.problem.prediction else "optimal"
        ends, name = np.array([0, axis.last]), f"{whose} {number(best, 3)}"
        lines.insert(0, Line(ends, np.full(2, best), Style.GOOD, name, Kind.DOTTED))
        held.append(best)
    return Plot(title, lines, min(held, default=0.0), max(held, default=1.0))


def _with_episodes(plot: Plot, axis: EpisodeAxis, x: np.ndarray, low: Floats, high: Floats) -> Plot:
    # With many episodes off the scale, as crashes are, their range would shade all of it.
    is_cut = np.array_equal(low, high) and np.count_nonzero(low < plot.low) > 5 * OUTLIERS * len(x)
    if axis.last > MOST_DOTS * axis.width and not is_cut:
        return plot._replace(bands=[Band(x, low, high, Style.SERIES, "range")])
    return plot._replace(lines=[Line(x, low, Style.FAINT, "episodes", Kind.POINTS), *plot.lines])


def _expected(problem: Problem) -> Performance:
    """Of the optimal policy, or of the one that is given, where max-steps leaves that whole."""
    truth = problem.optimum
    if not problem.prediction:
        return truth.performance
    is_whole = problem.settings.max_steps >= WHOLE_LENGTHS * truth.length
    return (
        truth.uncapped
        if is_whole
        else truth.uncapped._replace(expected_return=math.nan, steps=math.nan)
    )


def returns(snapshot: Snapshot, axis: EpisodeAxis) -> Plot:
    curves, best = snapshot.curves, _expected(snapshot.problem).expected_return
    plot = _learning_curve(snapshot, axis, "return", "returns", best)
    return _with_episodes(plot, axis, curves.episodes, curves.lowest, curves.highest)


def steps(snapshot: Snapshot, axis: EpisodeAxis) -> Plot:
    curves, best = snapshot.curves, _expected(snapshot.problem).steps
    plot = _learning_curve(snapshot, axis, "steps", "steps", best)
    if _bucket(curves) > 1:
        # A bucket keeps only the mean of its episodes' lengths.
        return plot
    return _with_episodes(plot, axis, curves.episodes, curves.steps, curves.steps)


def epsilon(snapshot: Snapshot, axis: EpisodeAxis) -> Plot:
    lines = _lines(snapshot, "epsilon", 1)
    high = max(float(line.y.max(initial=0)) for line in lines)
    return Plot("T" if snapshot.problem.settings.explore == "softmax" else "ε", lines, 0, high or 1)


def greedy_policy(snapshot: Snapshot, axis: EpisodeAxis) -> Plot:
    checks, best = snapshot.checks, snapshot.problem.optimum.performance.expected_return
    plot = _learning_curve(snapshot, axis, "return", "returns", best, "training, ")
    x = np.repeat([*(check.episodes for check in checks), snapshot.position.episodes], 2)[1:-1]
    y = np.repeat([check.expected_return for check in checks], 2).astype(np.float64)
    return plot._replace(lines=[*plot.lines, Line(x, y, Style.SERIES + 1, "greedy")])


def error(snapshot: Snapshot, axis: EpisodeAxis) -> Plot:
    """The scale leaves out a reference that has diverged."""
    assert snapshot.curves.errors
    lines = [Line(*snapshot.curves.errors, Style.SERIES, "RMS error")]
    high = float(lines[0].y.max())
    if snapshot.reference and snapshot.reference.errors:
        x, y = snapshot.reference.errors
        shown = x >= snapshot.position.episodes * snapshot.rewound
        name = "to come" if snapshot.rewound else "before"
        lines.insert(0, Line(x[shown], y[shown], Style.SERIES + 3, name))
        high = max(high, min(float(y.max()), 2 * high))
    return Plot("error", lines, 0, high or 1)


CHARTS = {
    "return": Chart(returns, "Each episode's return, its average and the optimum"),
    "steps": Chart(steps, "The length of each episode"),
    "epsilon": Chart(epsilon, "The chance of exploring, or the temperature"),
    "greedy policy": Chart(
        greedy_policy, "The greedy policy's exact expected return, beside the score while exploring"
    ),
}
PREDICTION_CHARTS = {
    "error": Chart(error, "The RMS error of the estimates against the policy's true values"),
    "episodes": Chart(returns, "Each episode's return, its average and its expected value"),
    "steps": CHARTS["steps"],
}


def charts_of(snapshot: Snapshot) -> dict[str, Chart]:
    return PREDICTION_CHARTS if snapshot.problem.prediction else CHARTS


def chart_shown(snapshot: Snapshot, wanted: str) -> str:
    """The first stands in for one that this kind of run lacks."""
    charts = charts_of(snapshot)
    return wanted if wanted in charts else next(iter(charts))
