"""What kernels need and Numba lacks. `compiler` has the compiled form of each."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

# In place of -inf, since compiled code takes every value to be finite.
FLOOR = -1e200
# Compiled, `int` leaves an unsigned number so, and its sum with a signed one can be a float.
signed = cast(Callable[[Any], int], np.int64)


def fixed(values: Any, indices: tuple[int, ...] | None, floor: float | None) -> Any:
    """`values` as a tuple, with none below `floor`. With no `indices` they stay an array.

    A tuple's length is part of its type, so loops over it are unrolled.
    """
    if indices is None:
        return values
    return tuple(values[i] if floor is None else max(values[i], floor) for i in indices)


def entry(row: Any, index: int) -> float:
    """Of a row from `fixed`. One that stayed an array gets its floor here."""
    value: float = max(row[index], FLOOR)
    return value


def prefetch(array: Any, index: Any) -> None:
    """Asks the processor to begin loading `array[index]`. It changes no result."""
