"""A chart's vertical scale, chosen so that round numbers fall in the middle of a row."""

import math
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from tui_rl.support.text import brief, number

# A finer scale would need labels of more than five figures.
FINEST_SHARE = 1e-4
# In rows, the farthest that a log scale's tick may be from its number.
OFF_MIDDLE = 0.3


class Scale(NamedTuple):
    """A tick comes every `rows_per_step` rows. The top row's middle is `top` rows above zero."""

    height: int
    step: float
    rows_per_step: int
    top: int

    def position(self, value: Any) -> Any:
        """In rows, from the lower edge of the lowest."""
        return value / self.step * self.rows_per_step - self.top + self.height - 0.5

    def ticks(self) -> dict[int, str]:
        """Labels by row, from the top."""
        rows = range(self.top % self.rows_per_step, self.height, self.rows_per_step)
        return {row: _label((self.top - row) // self.rows_per_step * self.step) for row in rows}


class LogScale(NamedTuple):
    """`low` and `high` are the middles of the outer rows."""

    low: float
    high: float
    height: int

    def position(self, value: Any) -> Any:
        above = np.log(np.maximum(value, self.low / 1e9) / self.low)
        return 0.5 + above / math.log(self.high / self.low) * (self.height - 1)

    def ticks(self) -> dict[int, str]:
        """The roundest numbers that lie near the middle of a row, with room between them."""
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
        ticks: dict[int, str] = {}
        for value in (float(f"{digit}e{power}") for digit in "1253" for power in powers):
            row = round(exact := self.height - 0.5 - self.position(value))
            has_room = all(abs(row - each) > (self.height > 4) for each in ticks)
            if 0 <= row < self.height and abs(exact - row) <= OFF_MIDDLE and has_room:
                ticks[row] = _label(value)
        ends = {0: self.high, self.height - 1: self.low}
        return ticks if len(ticks) > 1 else {row: number(each, 2) for row, each in ends.items()}


def scale_for(low: float, high: float, height: int) -> Scale:
    """The finest that holds `low` and `high`, and has at least two ticks."""
    largest = max(abs(low), abs(high))
    if high - low <= FINEST_SHARE * largest or largest < 1e-200:
        margin = largest / 10 if largest >= 1e-200 else 1.0
        low, high = low - margin, high + margin
    spacings = (1, 2) if height < 5 else (2, 3, 4) if height < 12 else (3, 4, 5)
    finest = max((high - low) / height, FINEST_SHARE * largest)
    scales = [
        next(
            fitting
            for step in _round_steps(finest)
            if (fitting := _fit(low, high, height, step, rows))
        )
        for rows in spacings
        if rows < height
    ]
    return min(scales, key=lambda scale: scale.step / scale.rows_per_step)


def _fit(low: float, high: float, height: int, step: float, rows_per_step: int) -> Scale | None:
    lowest, highest = (math.floor(value / step * rows_per_step + 0.5) for value in (low, high))

    def merit(scale: Scale) -> tuple[bool, int, float]:
        crosses_zero = (scale.top - height < -1 and low >= 0) or (scale.top > 0 and high <= 0)
        off_centre = abs(2 * scale.top - height + 1 - lowest - highest)
        return not crosses_zero, len(scale.ticks()), -off_centre

    scales = (Scale(height, step, rows_per_step, top) for top in range(highest, lowest + height))
    return max((scale for scale in scales if len(scale.ticks()) > 1), key=merit, default=None)


def round_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    return next(_round_steps(value))


def _round_steps(least: float) -> Iterator[float]:
    for power in count(math.floor(math.log10(least))):
        yield from (step for digit in "125" if (step := float(f"{digit}e{power}")) >= least)


def _label(value: float) -> str:
    is_short = 1e4 <= abs(value) < 1e18 and math.isclose(value, float(f"{value:.3g}"), rel_tol=1e-9)
    return brief(value) if is_short else number(value, 6)
