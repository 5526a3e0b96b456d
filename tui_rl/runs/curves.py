"""One run's curve of a metric, as far as the run's own records give it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.learning.history import RETURN, STEPS
from tui_rl.learning.position import Position
from tui_rl.problems.problem import Problem
from tui_rl.runs.checks import Check
from tui_rl.runs.metrics import (
    EPISODE,
    METRICS,
    Metric,
    Readings,
    default_metric,
    parse_axis,
    parse_metric,
)
from tui_rl.runs.moments import so_far
from tui_rl.runs.run import Run
from tui_rl.support.errors import InputError
from tui_rl.worlds.dynamics import Floats

# The metrics of the table that a check may hold.
CHECKED: dict[str, Callable[[Check], float | None]] = {
    "greedy-return": lambda check: (
        check.expected_return if check.capped_return is None else check.capped_return
    ),
    "error": lambda check: check.error,
    "start-value": lambda check: check.start_value,
}


class Curve(NamedTuple):
    """The metric is `y` after `x` episodes, or steps."""

    x: NDArray[np.int64]
    y: Floats


class Trace(NamedTuple):
    """A curve in the making. With `counts`, its `values` are sums since the point before."""

    x: NDArray[np.int64]
    values: Floats
    counts: Floats | None = None

    @property
    def stride(self) -> int:
        """Of a mean: the episodes or steps from one point to the next."""
        return int(self.x[0]) if len(self.x) else 1

    def curve(self, window: int = 1) -> Curve:
        """A mean spans that many points, and is left out where they have nothing to count."""
        if self.counts is None or not len(self.x):
            return Curve(self.x, self.values)
        sums, counts = (
            np.convolve(each, np.ones(window))[: len(each)] for each in (self.values, self.counts)
        )
        return Curve(self.x[counts > 0], sums[counts > 0] / counts[counts > 0])


class Record(NamedTuple):
    """What a run has kept of its past. `readings` and `steps` are by bucket of episodes."""

    at: Position
    readings: Readings
    steps: NDArray[np.int64]
    total_reward: float
    checks: tuple[Check, ...]
    # Of a prediction, by episode.
    errors: Curve | None

    @classmethod
    def of(cls, run: Run) -> Record:
        at, past = run.position, run.past_worlds
        ends = run.history.summary(at.episodes)[0].astype(np.float64)
        returns, lengths = run.history.buckets[: len(ends)].T[[RETURN, STEPS]]
        lost = np.array([(0, 0), *((each.lost_steps, each.lost_reward) for each in past)], float)
        lost = lost.cumsum(axis=0)
        lost_steps, lost_reward = lost[np.searchsorted([each.episodes for each in past], ends)].T
        ended, totals = np.diff(ends, prepend=0), returns.cumsum() + lost_reward
        return cls(
            at,
            Readings(ended, returns, lengths, episodes=ends, total_reward=totals),
            (lengths.cumsum() + lost_steps).astype(np.int64),
            returns.sum() + lost[-1, 1] + at.episode_return,
            tuple(run.checks),
            Curve(*run.error_curve()) if run.problem.prediction else None,
        )

    def ends(self, by: str) -> NDArray[np.int64]:
        """Where each bucket of episodes ends."""
        return self.readings.episodes.astype(np.int64) if by == EPISODE else self.steps

    def trace(self, metric: Metric, by: str, problem: Problem) -> Trace:
        """A metric of the table is known only at the checks, if at all."""
        if metric.reads_q:
            return self._at_checks(metric, by)
        gauge, x, readings = metric.gauge(problem), self.ends(by), self.readings
        if gauge.counts:
            return Trace(x, gauge.values(readings), gauge.counts(readings))
        x, episodes, total = (
            np.append(0, each) for each in (x, readings.episodes, readings.total_reward)
        )
        if by != EPISODE and self.at.steps > x[-1]:
            x, episodes = np.append(x, self.at.steps), np.append(episodes, self.at.episodes)
            total = np.append(total, self.total_reward)
        return Trace(x, gauge.values(Readings(episodes=episodes, total_reward=total)))

    def _at_checks(self, metric: Metric, by: str) -> Trace:
        if self.errors and (metric.name, by) == ("error", EPISODE):
            return Trace(*self.errors)
        known = {so_far(check, by): CHECKED[metric.name](check) for check in self.checks}
        known = {x: y for x, y in known.items() if y is not None}
        return Trace(np.array([*known], np.int64), np.array([*known.values()], np.float64))


def parse_curve(metric: str | None, by: str | None, problem: Problem) -> tuple[Metric, str]:
    """With None, the usual one."""
    chosen = default_metric(bool(problem.prediction)) if metric is None else parse_metric(metric)
    require_curve(chosen, problem)
    return chosen, EPISODE if by is None else parse_axis(by)


def require_curve(metric: Metric, problem: Problem) -> None:
    metric.gauge(problem)
    if problem.author and metric.argument:
        raise InputError(problem.author.refusal(f"The curve of {metric.name}"))


def needs_replay(metric: Metric, problem: Problem) -> bool:
    """Only our own learners can be replayed, and a prediction has kept its error."""
    is_kept = not (metric.reads_q or metric.argument)
    return not (is_kept or problem.author or (problem.prediction and metric.name == "error"))


def with_estimates(check: Check, run: Run) -> Check:
    """For a run that cannot be replayed, and so must keep them."""
    error, start = (
        METRICS[name].gauge(run.problem).of_table(run.q) for name in ("error", "start-value")
    )
    check = check._replace(error=error, start_value=start)
    if run.problem.prediction:
        return check
    return check._replace(capped_return=METRICS["greedy-return"].gauge(run.problem).of_table(run.q))
