"""The differences between the scores of every two combinations, seed by seed."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tui_rl.comparing.moments import Moments
from tui_rl.worlds.dynamics import Floats

# Scores that differ by less than this share of their size are equal but for rounding.
ROUNDING = 1e-12
DIFFERENCES_AT_ONCE = 2**16
# With fewer seeds, luck alone too often makes all the differences alike.
FEWEST_ALIKE = 4
# Luck alone puts so many seeds all on one side less than once in a hundred.
FEWEST_ONE_SIDED = 8


class Difference(NamedTuple):
    """One row's score less another's, over the `seeds` that both have.

    On `above` of them it was higher, and on `below` of them lower.
    """

    mean: float = math.nan
    margin: float = 0.0
    seeds: int = 0
    above: int = 0
    below: int = 0

    @property
    def interval(self) -> tuple[float, float]:
        return self.mean - self.margin, self.mean + self.margin

    @property
    def is_none(self) -> bool:
        """Whether the two had the same score on every seed."""
        return self.seeds > 0 and not (self.above or self.below)

    @property
    def clear_sign(self) -> int:
        """0 where luck could explain it.

        A run that has diverged widens an interval without end, so the seeds' signs count too.
        """
        are_alike = self.margin <= math.sqrt(ROUNDING) * abs(self.mean)
        is_apart = abs(self.mean) > self.margin and (self.seeds >= FEWEST_ALIKE or not are_alike)
        if is_apart or FEWEST_ONE_SIDED <= self.seeds == max(self.above, self.below):
            return 1 if self.mean > 0 else -1
        return 0


class Pairs:
    """A seed's scores are kept only until every combination has one."""

    def __init__(self, rows: int) -> None:
        self._rows = rows
        self._waiting: dict[int, dict[int, float]] = {}
        self._differences = Moments(rows * rows)
        self._above = np.zeros((rows, rows), np.int64)

    def add(self, row: int, seeds: Iterable[int], scores: Iterable[float]) -> None:
        """Each row's seeds must come in order, so that rounding is always the same."""
        complete = []
        for seed, score in zip(seeds, scores, strict=False):
            known = self._waiting.setdefault(seed, {})
            known[row] = score
            if len(known) == self._rows:
                complete.append(seed)
        self._take(complete)

    def close(self) -> None:
        """After a stop, takes the seeds that only some combinations have."""
        self._take(sorted(self._waiting))

    def against(self, other: int) -> list[Difference]:
        """For each row."""
        moments = self._differences
        columns = (each[other :: self._rows] for each in (moments.mean, moments.margin))
        counts = moments.count[other :: self._rows].astype(np.int64)
        parts = (*columns, counts, self._above[:, other], self._above[other])
        return list(map(Difference, *(part.tolist() for part in parts), strict=True))

    def _take(self, seeds: list[int]) -> None:
        rows, at_once = range(self._rows), max(1, DIFFERENCES_AT_ONCE // self._rows**2)
        for first in range(0, len(seeds), at_once):
            known = map(self._waiting.pop, seeds[first : first + at_once])
            self._add(np.array([[each.get(row, math.nan) for row in rows] for each in known]))

    def _add(self, scores: Floats) -> None:
        one, other = scores[:, :, None], scores[:, None, :]
        with np.errstate(invalid="ignore"):
            differences = one - other
        differences[(one == other) | (np.abs(differences) < ROUNDING * np.abs(one))] = 0.0
        self._above += (differences > 0).sum(axis=0)
        self._differences.add(differences.reshape(len(scores), -1))
