"""What kernels need and Numba lacks. `compiler` has the compiled form of each."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

# In place of -inf, since compiled code takes every value to be finite.
FLOOR = -1e200
# Compiled, `int` leaves an unsigned number so, and its sum with a signed one can be a float.
signed = cast(Callable[[Any], int], np.int64)


def fixed(values: Any, indices: tuple[int, ...] | None, floor: float | None) -> tuple[float, ...]:
    """`values` as a tuple, with none below `floor`.

    A tuple's length is part of its type, so loops over it are unrolled. With no `indices`,
    compiled code keeps the array instead, which only `entry` and `width` can then read.
    """
    plain = values.tolist()
    return tuple(plain if floor is None else [max(value, floor) for value in plain])


def entry(row: tuple[float, ...], index: int) -> float:
    return row[index]


def width(row: tuple[float, ...]) -> int:
    return len(row)


def call(kernel: Any, arguments: tuple[Any, ...]) -> bool:
    """Calls a kernel that returns a bool, by its `address`. Its code is not compiled again."""
    return bool(kernel(*arguments))


def guessed(value: int, guess: int) -> int:
    """`value`. The processor runs ahead with `guess`, and turns back if the two differ."""
    return value


def prefetch(array: Any, index: Any) -> None:
    """Asks the processor to begin loading `array[index]`. It changes no result."""
