"""Means and 95% intervals over seeds, in memory that does not grow with them.

No array is changed in place, so a shallow copy stays as it is.
"""

import numpy as np
from scipy.special import stdtrit

from tui_rl.worlds.dynamics import Floats


class Moments:
    """For each element of a vector. A NaN is a sample that is missing.

    The sums are of the distances from an element's first sample, so that little cancels. They are
    taken one sample after another, so it does not matter how many are added at once.
    """

    def __init__(self, size: int) -> None:
        self.count, self._origin = np.zeros(size), np.full(size, np.nan)
        self._sums, self._squares, self._infinite = np.zeros((3, size))
        self._has_origins = False

    def add(self, samples: Floats) -> None:
        """A row for each seed. Fewer elements than before drop those past them."""
        size, finite = samples.shape[1], np.isfinite(samples)
        count, origin, infinite = self.count[:size], self._origin[:size], self._infinite[:size]
        if not self._has_origins:
            first = samples[finite.argmax(axis=0), np.arange(size)]
            origin = np.where(np.isfinite(origin), origin, first)
            self._has_origins = bool(np.isfinite(origin).all())
        with np.errstate(invalid="ignore", over="ignore"):
            gaps = samples - origin
            if finite.all():
                count = count + len(samples)
            else:
                gaps[~finite], count = 0.0, count + (~np.isnan(samples)).sum(axis=0)
                infinite = infinite + samples.sum(axis=0, where=np.isinf(samples))
            self._squares = _added(self._squares[:size], np.square(gaps))
            self._sums = _added(self._sums[:size], gaps)
        self.count, self._origin, self._infinite = count, origin, infinite

    @property
    def mean(self) -> Floats:
        with np.errstate(invalid="ignore"):
            mean = self._origin + self._sums / self.count
        return np.where(self._infinite == 0, mean, self._infinite)

    @property
    def deviation(self) -> Floats:
        """Of the samples themselves. It is 0 for fewer than two, and where the mean is infinite."""
        with np.errstate(invalid="ignore", over="ignore"):
            squares = self._squares - self._sums * (self._sums / np.maximum(self.count, 1))
            variance = np.fmin(squares, np.inf).clip(min=0) / np.maximum(self.count - 1, 1)
        return np.where(self._infinite == 0, np.sqrt(variance), 0.0)

    @property
    def margin(self) -> Floats:
        return _margin(self.deviation, self.count)


class Shares:
    """Each element's parts over its wholes, of all the seeds together. Both are whole numbers.

    A mean of each seed's own share would give too much weight to a seed with few choices. The
    interval is that of a ratio estimator (the delta method).
    """

    def __init__(self, size: int) -> None:
        self._seeds, self._sums = 0, np.zeros((5, size))

    def add(self, parts: Floats, wholes: Floats) -> None:
        pairs = ((parts, parts), (parts, wholes), (wholes, wholes))
        sums = [parts.sum(axis=0), wholes.sum(axis=0), *(np.einsum("sp,sp->p", *p) for p in pairs)]
        self._seeds, self._sums = self._seeds + len(parts), self._sums[:, : parts.shape[1]] + sums

    @property
    def count(self) -> Floats:
        return np.where(self._sums[1] > 0, float(self._seeds), 0.0)

    @property
    def mean(self) -> Floats:
        with np.errstate(invalid="ignore"):
            mean: Floats = self._sums[0] / self._sums[1]
        return mean

    @property
    def margin(self) -> Floats:
        (_, wholes, squares, products, whole_squares), share = self._sums, self.mean
        left = (squares - 2 * share * products + share**2 * whole_squares).clip(min=0)
        deviation = np.sqrt(left / max(self._seeds - 1, 1)) * self._seeds / np.maximum(wholes, 1)
        return _margin(deviation, self.count)


def _added(total: Floats, rows: Floats) -> Floats:
    """`rows` are used up. NumPy's `sum` would choose its own order."""
    rows[0] += total
    last: Floats = np.add.accumulate(rows, axis=0, out=rows)[-1].copy()
    return last


def _margin(deviation: Floats, count: Floats) -> Floats:
    """Half the width of Student's 95% interval. One sample has none."""
    counts, which = np.unique(np.maximum(count, 2), return_inverse=True)
    margin: Floats = (stdtrit(counts - 1, 0.975) / np.sqrt(counts))[which] * deviation
    return margin
