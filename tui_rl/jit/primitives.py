"""What kernels need and Numba lacks. `compiler` has the compiled form of each."""

from typing import Any


def fixed(values: Any, indices: tuple[int, ...], floor: float | None) -> tuple[float, ...]:
    """`values` as a tuple, with none below `floor`.

    A tuple's length is part of its type, so loops over it are unrolled.
    """
    return tuple(values[i] if floor is None else max(values[i], floor) for i in indices)


def prefetch(array: Any, index: Any) -> None:
    """Asks the processor to begin loading `array[index]`. It changes no result."""
