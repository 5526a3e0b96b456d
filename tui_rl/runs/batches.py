"""Cuts training into batches of about the same short time, whatever the learner's speed."""

import time
from collections.abc import Callable

MOST_STEPS_A_SECOND = 2e8


class Batches:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._size = 64

    def run[Result](self, advance: Callable[[int], Result], most: int) -> Result:
        """Calls `advance` with the size of one batch, or with `most` if that is less."""
        began, size = time.perf_counter(), min(self._size, most)
        result = advance(size)
        if size == self._size:
            # Bounded both ways, since one batch may also hold a slow check, or end early.
            ratio = self._seconds / max(time.perf_counter() - began, 1e-9)
            fitting = int(size * min(max(ratio, 0.5), 4.0)) + 1
            self._size = max(1, min(fitting, int(self._seconds * MOST_STEPS_A_SECOND)))
        return result
