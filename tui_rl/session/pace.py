"""How many steps are due by now."""

import math
import time

RATES = (1, 2, 5, 10, 20, 50, 100, 300, 1e3, 3e3, 1e4, 1e5, 1e6, 1e7, math.inf)
FIRST_RATE = 8.0
RAMP_SECONDS = 14.0
FASTEST_FINITE = 3e7
FRAME_SECONDS = 0.1


class Pace:
    """With no `chosen` rate it starts slowly, and grows so as to pass `expected` steps on time."""

    def __init__(self, chosen: float | None) -> None:
        self.chosen = chosen
        self.begin(10_000)

    def begin(self, expected: float) -> None:
        self._growth = math.log(max(expected, 2000) / 2 / FIRST_RATE) / RAMP_SECONDS
        self._elapsed = 0.0
        self.resume()

    def resume(self) -> None:
        self._then, self._owed = time.monotonic(), 0.0

    @property
    def rate(self) -> float:
        if self.chosen is not None:
            return self.chosen
        rate = FIRST_RATE * math.exp(min(self._growth * self._elapsed, 50))
        return rate if rate < FASTEST_FINITE else math.inf

    def choose_max(self) -> None:
        self.chosen = math.inf

    def shift(self, direction: int) -> None:
        rate = self.rate
        faster, slower = (
            [each for each in RATES if each > rate],
            [each for each in RATES if each < rate],
        )
        self.chosen = min(faster, default=math.inf) if direction > 0 else max(slower, default=rate)

    def due(self) -> float:
        """Steps that may be taken now. What the machine could not keep up with is forgiven."""
        now, rate = time.monotonic(), self.rate
        passed, self._then = now - self._then, now
        self._elapsed += min(passed, 1.0)
        if math.isinf(rate):
            return rate
        self._owed = min(self._owed + rate * passed, 1 + 2 * FRAME_SECONDS * rate)
        return self._owed

    def spend(self, steps: int) -> float:
        """Returns how long to rest."""
        rate = self.rate
        self._owed = max(0.0, self._owed - steps)
        return (
            0.0
            if math.isinf(rate) or self._owed >= 1
            else max(FRAME_SECONDS, (1 - self._owed) / rate)
        )
