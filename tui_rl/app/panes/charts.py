"""What the Reward pane can plot. A chart is a function from a snapshot, and a row of CHARTS."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tui_rl.app.panes.plot import Series, round_up, thinned
from tui_rl.app.styles import Style
from tui_rl.session.snapshot import Curves, Snapshot
from tui_rl.support.text import brief, number
from tui_rl.worlds.dynamics import Floats

LONGEST_AVERAGE = 100
# The worst episodes of all are drawn at the edge, so that they do not flatten the rest.
OUTLIERS = 0.01


class EpisodeAxis(NamedTuple):
    """It runs to episode `last`, across `width` characters."""

    last: float
    width: int

    def points(
        self, curves: Curves, values: Floats, reduce: np.ufunc = np.add
    ) -> tuple[np.ndarray, Floats]:
        bins = int(2 * self.width * curves.episodes[-1] / self.last) if len(values) else 1
        return thinned(curves.episodes, values, bins, reduce)


class Plot(NamedTuple):
    series: list[Series]
    low: float
    high: float


class Chart(NamedTuple):
    draw: Callable[[Snapshot, EpisodeAxis], Plot]
    help: str


def _average(curves: Curves, column: str) -> tuple[Floats, int]:
    """A moving one, and the number of episodes that it spans, which grows with the run."""
    if not len(values := getattr(curves, column)):
        return values, 1
    bucket, episodes = int(curves.episodes[0]), int(curves.episodes[-1])
    window = max(1, int(min(LONGEST_AVERAGE, round_up(max(episodes / 25, 5)))) // bucket)
    sums = np.convolve(values, np.ones(window))[: len(values)]
    return sums / np.minimum(np.arange(1, len(values) + 1), window), window * bucket


def _lines(
    snapshot: Snapshot,
    axis: EpisodeAxis,
    column: str,
    label: str = "average of {}",
    best: float = math.nan,
    shares: tuple[float, float] = (0, 1),
    averaged: bool = True,
) -> Plot:
    """A column of the curves, over the reference's and the optimum, between two quantiles."""
    known = [best] if math.isfinite(best) else []
    ends, optimal = np.array([0, axis.last]), "optimal {}".format
    series = [
        Series(ends, np.full(2, each), Style.GOOD, optimal(number(each, 3)), marker="┄")
        for each in known
    ]
    values = np.zeros(0)
    for curves, style, name in (
        (snapshot.reference, Style.SERIES + 3, "to come" if snapshot.rewound else "before"),
        (snapshot.curves, Style.SERIES, label),
    ):
        if curves:
            y, window = _average(curves, column) if averaged else (getattr(curves, column), 1)
            series.append(Series(*axis.points(curves, y), style, name.format(brief(window))))
            values = np.concatenate([values, getattr(curves, column)])
    if len(values):
        known.append(float(np.quantile(values, shares[0], method="higher")))
        known.append(float(np.quantile(values, shares[1], method="lower")))
    return Plot(series, min(known, default=0.0), max(known, default=1.0))


def _with_dots(plot: Plot, axis: EpisodeAxis, curves: Curves, low: Floats, high: Floats) -> Plot:
    lowest = Series(*axis.points(curves, low, np.minimum), Style.FAINT, joined=False)
    highest = Series(*axis.points(curves, high, np.maximum), Style.FAINT, "episodes", joined=False)
    return plot._replace(series=[lowest, highest, *plot.series])


def returns(snapshot: Snapshot, axis: EpisodeAxis) -> Plot:
    curves, best = snapshot.curves, snapshot.problem.optimum.performance.expected_return
    lines = _lines(snapshot, axis, "returns", best=best, shares=(OUTLIERS, 1))
    return _with_dots(lines, axis, curves, curves.lowest, curves.highest)


def steps(snapshot: Snapshot, axis: EpisodeAxis) -> Plot:
    curves, best = snapshot.curves, snapshot.problem.optimum.performance.steps
    lines = _lines(snapshot, axis, "steps", best=best, shares=(0, 1 - OUTLIERS))
    return _with_dots(lines, axis, curves, curves.steps, curves.steps)


def epsilon(snapshot: Snapshot, axis: EpisodeAxis) -> Plot:
    series, _, high = _lines(snapshot, axis, "epsilon", "epsilon", averaged=False)
    return Plot(series, 0.0, high or 1.0)


def greedy_policy(snapshot: Snapshot, axis: EpisodeAxis) -> Plot:
    checks, best = snapshot.checks, snapshot.problem.optimum.performance.expected_return
    series, low, high = _lines(snapshot, axis, "returns", "exploring", best, (OUTLIERS, 1))
    x = np.repeat([*(check.episodes for check in checks), snapshot.position.episodes], 2)[1:-1]
    y = np.repeat([check.expected_return for check in checks], 2)
    return Plot([*series, Series(x, y, Style.SERIES + 1, "greedy")], low, high)


CHARTS = {
    "return": Chart(returns, "Each episode's return, its average and the optimum"),
    "steps": Chart(steps, "The length of each episode"),
    "epsilon": Chart(epsilon, "The chance of exploring, or the temperature"),
    "greedy policy": Chart(
        greedy_policy, "The greedy policy's exact expected return, beside the score while exploring"
    ),
}
