"""What the runs of one combination come to."""

import math
from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tui_rl.comparing.curves import Curve, Curves
from tui_rl.comparing.moments import Moments
from tui_rl.comparing.pairs import Difference
from tui_rl.comparing.scoring import Figures, Outcome
from tui_rl.runs.measuring import Points
from tui_rl.runs.metrics import Metric
from tui_rl.settings.declarations import Settings

# Past so many different ones, the episodes of which a median is taken are rounded up.
MOST_DISTINCT = 4096

Interval = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Row:
    """One combination so far. A mean is over the runs that have that figure, and NaN if none has.

    `scored` runs have a score. `final` is the metric at the end, unless it is a mean.
    `versus_best` is its score less that of the first row, on the same seeds.
    `ended_in` counts the runs by the step of the last change that they met, which is 0 for none.
    `lengths` are those of the shortest run and the longest, in what the curve goes `by`.
    A prediction has the `rms_error` that its runs ended with, and nothing about a greedy policy.
    """

    index: int
    label: str
    seeds: int
    scored: int
    score: float
    score_ci: Interval
    versus_best: Difference
    final: float
    final_ci: Interval
    mean_return: float
    mean_return_ci: Interval
    mean_return_last_100: float
    mean_steps: float
    greedy_return: float | None
    greedy_return_sd: float | None
    optimal_share: float | None
    episodes_to_optimal: float | None
    rms_error: float | None
    rms_error_ci: Interval | None
    ended_in: dict[int, int]
    lengths: tuple[float, float] = field(repr=False)
    fall_share: float = field(repr=False)
    metric: Metric = field(repr=False)
    by: str = field(repr=False)
    settings: Settings = field(repr=False)
    curves: Curves = field(repr=False)

    @cached_property
    def curve(self) -> Curve:
        return self.curves.curve()

    @property
    def difference(self) -> float:
        return self.versus_best.mean

    @property
    def difference_ci(self) -> Interval:
        return self.versus_best.interval


class Tally:
    """Rounding depends on the order of the runs, so they must be added in order of seed."""

    def __init__(
        self, index: int, label: str, settings: Settings, metric: Metric, by: str, points: Points
    ) -> None:
        self._index, self._label, self._settings = index, label, settings
        self._metric, self._by = metric, by
        self.seeds = 0
        self._figures, self._curves = Moments(len(Figures._fields)), Curves(metric, points)
        self._optimal_since, self._ended_in = Median(), Counter[int]()
        self._lengths = (math.inf, 0.0)

    def add(self, outcomes: Sequence[Outcome]) -> None:
        self.seeds += len(outcomes)
        self._figures.add(np.array([each.figures for each in outcomes]))
        self._ended_in.update(each.changed_at for each in outcomes)
        lengths = [each.figures.length for each in outcomes]
        self._lengths = min(self._lengths[0], *lengths), max(self._lengths[1], *lengths)
        for outcome in outcomes:
            if outcome.episodes_to_optimal is not None:
                self._optimal_since.add(outcome.episodes_to_optimal)
        if scored := [each for each in outcomes if not math.isnan(each.figures.score)]:
            self._curves.add(scored)

    @property
    def score(self) -> float:
        return Figures(*self._figures.mean.tolist()).score

    def row(self, versus_best: Difference) -> Row:
        moments = self._figures
        mean, margin = moments.mean, moments.margin
        with np.errstate(invalid="ignore"):
            columns = (mean, mean - margin, mean + margin, moments.deviation, moments.count)
        means, low, high, deviations, counts = (Figures(*each.tolist()) for each in columns)
        predicts = counts.rms_error > 0
        return Row(
            self._index,
            self._label,
            self.seeds,
            int(counts.score),
            means.score,
            (low.score, high.score),
            versus_best,
            means.final,
            (low.final, high.final),
            means.mean_return,
            (low.mean_return, high.mean_return),
            means.mean_return_last_100,
            means.mean_steps,
            None if predicts else means.greedy_return,
            None if predicts else deviations.greedy_return,
            None if predicts else self._optimal_since.count / self.seeds,
            self._optimal_since.value(),
            means.rms_error if predicts else None,
            (low.rms_error, high.rms_error) if predicts else None,
            dict(sorted(self._ended_in.items())),
            self._lengths,
            means.fall_share,
            self._metric,
            self._by,
            self._settings,
            copy(self._curves),
        )


class Median:
    """Of whole numbers, in bounded memory."""

    def __init__(self) -> None:
        self.count, self._grain = 0, 1
        self._counts: Counter[int] = Counter()

    def add(self, value: int) -> None:
        self.count += 1
        self._counts[self._rounded(value)] += 1
        while len(self._counts) > MOST_DISTINCT:
            finer, self._counts, self._grain = self._counts, Counter(), 2 * self._grain
            for each, count in finer.items():
                self._counts[self._rounded(each)] += count

    def value(self) -> float | None:
        if not self.count:
            return None
        values, counts = np.array(sorted(self._counts.items())).T
        middle = counts.cumsum().searchsorted([(self.count - 1) // 2, self.count // 2], "right")
        return float(values[middle].mean())

    def _rounded(self, value: int) -> int:
        return -(-value // self._grain) * self._grain
