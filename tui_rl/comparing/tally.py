"""Means and 95% intervals over seeds, taken one run at a time."""

import math
import statistics
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from tui_rl.comparing.trial import Outcome
from tui_rl.runs.metrics import RETURN, Metric
from tui_rl.settings.declarations import Settings
from tui_rl.worlds.dynamics import Floats

# In the longest and the shortest of the smoothed curves.
MOST_POINTS, FEWEST_POINTS = 64, 4


class Curve(NamedTuple):
    """The metric's mean over the seeds and its 95% band, after `x` episodes or steps."""

    x: NDArray[Any]
    mean: Floats
    low: Floats
    high: Floats

    @property
    def episodes(self) -> NDArray[Any]:
        """`x`, for a curve by episode."""
        return self.x


@dataclass(frozen=True, eq=False)
class Row:
    """One combination so far. Its score and returns are NaN while no run has finished an episode.

    A prediction has the `rms_error` that its runs ended with, and no `optimal_share`.
    """

    index: int
    label: str
    seeds: int
    score: float
    score_ci: tuple[float, float]
    mean_return: float
    mean_return_ci: tuple[float, float]
    mean_return_last_100: float
    optimal_share: float | None
    episodes_to_optimal: float | None
    rms_error: float | None
    rms_error_ci: tuple[float, float] | None
    metric: Metric = field(repr=False)
    settings: Settings = field(repr=False)
    curve: Curve = field(repr=False)
    # The seeds' means over each window of so many episodes. A band cannot be smoothed afterwards.
    windows: Mapping[int, Moments] = field(repr=False)


def smoothed_curves(rows: Sequence[Row]) -> tuple[int, list[Curve]]:
    """One window for all the rows, in episodes, and each row's means over it with their band.

    A row with fewer episodes than that has an empty curve.
    """
    drawn = [row for row in rows if row.windows]
    lengths = [int(row.curve.x[-1]) for row in drawn] or [0]
    window = max((min(row.windows) for row in drawn), default=1)
    while max(lengths) > MOST_POINTS * window and min(lengths) >= FEWEST_POINTS * 2 * window:
        window *= 2
    means = [row.windows.get(window, Moments(0)) for row in rows]
    return window, [each.curve(window * np.arange(1, len(each.mean) + 1)) for each in means]


class Moments:
    """Welford's running mean and variance, for each element of a vector.

    No array is changed in place, so a shallow copy stays as it is.
    """

    def __init__(self, size: int) -> None:
        self.count = 0
        self.mean, self._squares = np.zeros(size), np.zeros(size)

    def add(self, values: Floats) -> None:
        """Fewer values than before drop the elements past them."""
        self.count += 1
        gap = values - self.mean[: len(values)]
        self.mean = self.mean[: len(values)] + gap / self.count
        self._squares = self._squares[: len(values)] + gap * (values - self.mean)

    @property
    def margin(self) -> Floats:
        """Half the width of Student's 95% interval. One sample has none."""
        if self.count < 2:
            return np.zeros_like(self.mean)
        error = np.sqrt(self._squares / (self.count - 1) / self.count)
        return float(stdtrit(self.count - 1, 0.975)) * error

    def interval(self, index: int) -> tuple[float, tuple[float, float]]:
        """One element's mean, and its 95% interval."""
        mean, margin = (
            float(self.mean[index]) if self.count else math.nan,
            float(self.margin[index]),
        )
        return mean, (mean - margin, mean + margin)

    def curve(self, episodes: NDArray[np.int64]) -> Curve:
        margin = self.margin
        return Curve(episodes.copy(), self.mean.copy(), self.mean - margin, self.mean + margin)


class Tally:
    """Rounding depends on the order of the runs, so they must be added in order of seed."""

    def __init__(self, index: int, label: str, settings: Settings, metric: Metric = RETURN) -> None:
        self._index, self._label, self._settings, self._metric = index, label, settings, metric
        self.seeds = 0
        self._optimal_since: list[int] = []
        self._means, self._errors = Moments(3), Moments(1)
        self._ends = np.zeros(0, np.int64)
        self._curve = Moments(0)
        self._windows: dict[int, Moments] = {}

    def add(self, outcome: Outcome) -> None:
        self.seeds += 1
        if outcome.episodes_to_optimal is not None:
            self._optimal_since.append(outcome.episodes_to_optimal)
        if not math.isnan(outcome.rms_error):
            self._errors.add(np.array([outcome.rms_error]))
        if not len(outcome.ends):
            return
        if not self._curve.count:
            self._ends, self._curve = outcome.ends, Moments(len(outcome.ends))
        means = (outcome.score, outcome.mean_return, outcome.mean_return_last_100)
        self._means.add(np.array(means))
        self._curve.add(values := self._aligned(outcome))
        if self._metric == RETURN:
            self._add_to_windows(values)

    def row(self) -> Row:
        predicts = self._errors.count > 0
        error, error_ci = self._errors.interval(0) if predicts else (None, None)
        return Row(
            self._index,
            self._label,
            self.seeds,
            *self._means.interval(0),
            *self._means.interval(1),
            self._means.interval(2)[0],
            None if predicts else len(self._optimal_since) / self.seeds,
            statistics.median(self._optimal_since) if self._optimal_since else None,
            error,
            error_ci,
            self._metric,
            self._settings,
            self._curve.curve(self._ends),
            {size: copy(moments) for size, moments in self._windows.items()},
        )

    def _add_to_windows(self, returns: Floats) -> None:
        bucket, episodes = int(self._ends[0]), int(self._ends[-1])
        if not self._windows:
            # A history's buckets double in size, so every row can have these windows.
            sizes = (bucket << doublings for doublings in range((episodes // bucket).bit_length()))
            self._windows = {size: Moments(episodes // size) for size in sizes}
        returns = returns[: episodes // bucket]
        for moments in self._windows.values():
            moments.add(returns)
            returns = (returns[:-1:2] + returns[1::2]) / 2

    def _aligned(self, outcome: Outcome) -> Floats:
        """Runs of so many steps differ in episodes. The curve keeps those that all have reached."""
        if outcome.ends[-1] == self._ends[-1] and len(outcome.ends) == len(self._ends):
            return outcome.values
        self._ends = self._ends[: max(1, np.searchsorted(self._ends, outcome.ends[-1], "right"))]
        if self._metric != RETURN:
            return np.interp(self._ends, outcome.ends, outcome.values)
        edges, wanted = np.append(0, outcome.ends), np.append(0, self._ends)
        wanted[-1] = min(wanted[-1], edges[-1])
        totals = np.append(0.0, np.cumsum(outcome.values * np.diff(edges)))
        means: Floats = np.diff(np.interp(wanted, edges, totals)) / np.diff(wanted)
        return means
