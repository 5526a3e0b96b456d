"""When a run is measured: after how many episodes, or steps."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A prediction's error: every episode up to 2 ** this, and then half as many for each doubling.
DENSE_BITS = 7
FEWEST_POINTS, MOST_POINTS = 32, 2048
# Past the end of any run.
UNMET = 2**62


def next_measure(episodes: int) -> int:
    """The first count of episodes after this one at which a prediction's error is measured."""
    stride = 1 << max(0, episodes.bit_length() - DENSE_BITS)
    return (episodes // stride + 1) * stride


class Points(NamedTuple):
    """Where a comparison's runs are measured. `at` begins with 0, and ends with UNMET.

    A curve has the `most` or fewer that are a power of two apart. Where the `length` is not known
    beforehand, those of every length are among them.
    """

    at: NDArray[np.int64]
    most: int
    length: int | None

    def stride(self, length: int) -> int:
        """Of the curve of runs that went so far."""
        return stride_for(self.length or length, self.most)


@cache
def points_for(length: int | None, most: int = MOST_POINTS) -> Points:
    """`most` is a power of two."""
    if length is None:
        later = np.arange(most // 2 + 1, most + 1)
        doublings = range(1, (UNMET // most).bit_length() - 1)
        parts = [np.arange(most + 1), *(later << each for each in doublings)]
    else:
        parts = [np.arange(0, length, stride_for(length, most)), np.array([length])]
    return Points(np.append(np.concatenate(parts), UNMET), most, length)


def affordable_points(effort: int, allowed: int, most: int = MOST_POINTS) -> int:
    """A power of two, where each point costs `effort` and all together are `allowed` so much."""
    return min(1 << max(allowed // max(effort, 1), FEWEST_POINTS).bit_length() - 1, most)


def stride_for(length: int, most: int) -> int:
    """A power of two, so that a longer run keeps every other point."""
    return 1 << (max(length - 1, 0) // most).bit_length()
