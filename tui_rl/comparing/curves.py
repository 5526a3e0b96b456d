"""A metric's curve over the seeds of one combination."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.analysis.reports import Report, finite
from tui_rl.comparing.moments import Moments, Shares
from tui_rl.comparing.scoring import Outcome
from tui_rl.runs.measuring import Points
from tui_rl.runs.metrics import Metric
from tui_rl.worlds.dynamics import Floats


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

    def report(self) -> Report:
        return {name: list(map(finite, each.tolist())) for name, each in self._asdict().items()}


NO_CURVE = Curve(np.zeros(0, np.int64), *np.zeros((3, 0)))


class Curves:
    """They go as far as every run went. A copy stays as it is when more runs are added.

    A band cannot be smoothed afterwards. So a metric that is a mean is also kept over wider
    windows, each twice the one before.
    """

    def __init__(self, metric: Metric, points: Points) -> None:
        self._metric, self._points = metric, points
        self._seeds, self._reached = 0, len(points.at)
        self._by_window: dict[int, Moments | Shares] = {}

    def add(self, outcomes: Sequence[Outcome]) -> None:
        self._seeds += len(outcomes)
        self._reached = size = min(self._reached, *(len(each.values) for each in outcomes))
        values = np.array([each.values[:size] for each in outcomes])
        levels: list[tuple[int, tuple[Floats, ...]]] = [(1, (values,))]
        if self._metric.is_mean:
            counts = np.array([each.counts[:size] for each in outcomes if each.counts is not None])
            windows, sums = zip(*self._by_windows(values), strict=True) if size else ((), ())
            counted = [each for _, each in self._by_windows(counts)]
            if self._metric.is_share:
                levels = list(zip(windows, zip(sums, counted, strict=True), strict=True))
            else:
                means = list(map(_means, sums, counted, strict=True))
                if in_hand := [
                    each.in_hand[:size] for each in outcomes if each.in_hand is not None
                ]:
                    self._count_in_hand(means, counted, np.array(in_hand))
                levels = [(window, (each,)) for window, each in zip(windows, means, strict=True)]
        kind, before, self._by_window = (
            Shares if self._metric.is_share else Moments,
            self._by_window,
            {},
        )
        for window, samples in levels:
            moments = copy(before.get(window)) or kind(samples[0].shape[1])
            moments.add(*samples)
            self._by_window[window] = moments

    @property
    def windows(self) -> list[int]:
        """Those that cover the whole curve, the narrowest first. A level has none."""
        return [each for each in self._by_window if self._metric.is_mean and each >= self._stride]

    def curve(self, window: int | None = None) -> Curve:
        """A point with no value is left out. `window` is one of `windows`."""
        stride, is_mean = window or self._stride, self._metric.is_mean
        if not self._reached or not (moments := self._by_window.get(stride if is_mean else 1)):
            return NO_CURVE
        mean, margin = moments.mean, moments.margin
        if is_mean:
            x = np.minimum(stride * np.arange(1, len(mean) + 1), self._length)
        else:
            x = self._points.at[1 : len(mean) + 1]
        is_kept = ((x % stride == 0) | (x == self._points.length)) & (moments.count == self._seeds)
        with np.errstate(invalid="ignore"):
            low, high = mean - margin, mean + margin
        if self._metric.is_share:
            low, high = low.clip(0, 1), high.clip(0, 1)
        is_kept &= ~np.isnan(low + high) | np.isinf(margin)
        return Curve(x[is_kept], mean[is_kept], low[is_kept], high[is_kept])

    @property
    def _length(self) -> int:
        return int(self._points.at[self._reached]) if self._seeds else 0

    @property
    def _stride(self) -> int:
        return self._points.stride(self._length)

    def _count_in_hand(self, means: list[Floats], counts: list[Floats], in_hand: Floats) -> None:
        """A run that is stuck must not keep the value of its last good episode.

        So once the episode in hand is the longer, what it has come to counts, where that is worse.
        """
        ended, *own = in_hand.transpose(2, 0, 1)
        parts = (self._by_windows(ended), *(self._by_windows(each, last=True) for each in own))
        for mean, count, (_, lengths), (_, steps), (_, so_far) in zip(
            means, counts, *parts, strict=True
        ):
            is_overdue = (count == 0) & (steps > _means(lengths, count))
            mean[is_overdue] = self._metric.worse(mean, so_far)[is_overdue]

    def _by_windows(self, values: Floats, last: bool = False) -> Iterator[tuple[int, Floats]]:
        """For each window, the sums over it or its `last` values, as far as the points allow."""
        most, window = self._points.most, self._points.stride(0)
        sums, later = values[:, :most], values[:, most:]
        while sums.shape[1]:
            yield window, sums
            paired = 2 * min(sums.shape[1] // 2, self._length // (2 * window))
            earlier = 0.0 if last else sums[:, 0:paired:2]
            sums, window = earlier + sums[:, 1:paired:2], 2 * window
            if later.size:
                sums, later = np.hstack([sums, later[:, : most // 2]]), later[:, most // 2 :]


def _means(sums: Floats, counts: Floats) -> Floats:
    """Where no episode has ended, the mean stays as it was. Before the first, there is none."""
    if counts.all():
        return sums / counts
    with np.errstate(invalid="ignore"):
        means = sums / counts
    latest = np.maximum.accumulate(np.where(counts > 0, np.arange(counts.shape[1]), 0), axis=1)
    return np.take_along_axis(means, latest, axis=1)
