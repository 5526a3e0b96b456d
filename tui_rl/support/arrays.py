"""Copying, naming, writing, checking and averaging arrays, alone or in nested named tuples."""

import io
import math
from collections.abc import Iterator
from typing import IO, Any, cast

import numpy as np

from tui_rl.support.progress import pieces

# Far above any sum of rewards, and far below where arithmetic overflows.
LARGEST_VALUE = 1e150
BYTES_AT_ONCE = 2**20


def named_arrays(name: str, nest: Any) -> Iterator[tuple[str, np.ndarray]]:
    if isinstance(nest, np.ndarray):
        yield name, nest
    for field in getattr(nest, "_fields", ()):
        yield from named_arrays(f"{name}.{field}", getattr(nest, field))


def write_npy(file: IO[bytes], array: np.ndarray) -> None:
    # `numpy.save` writes past `file`, and misses a full disk when the array is small.
    array = np.asarray(array, order="C")
    np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
    content = array.reshape(-1).view(np.uint8)
    for piece in pieces(len(content), BYTES_AT_ONCE):
        file.write(content[piece].data)


def read_npy(saved: bytes) -> np.ndarray | None:
    """Made from the bytes that are there: nothing is unpickled, or taken on a header's word."""
    npy, file = np.lib.format, io.BytesIO(saved)
    try:
        is_short = npy.read_magic(file) == (1, 0)
        header = npy.read_array_header_1_0 if is_short else npy.read_array_header_2_0
        shape, by_column, dtype = header(file)
        flat = np.frombuffer(saved, dtype, math.prod(shape), file.tell())
        return flat.reshape(shape, order="F" if by_column else "C")
    except Exception:  # NumPy lets several of its parser's errors through.
        return None


def are_below(indices: np.ndarray, limit: int) -> bool:
    """Whether each is from 0 up to `limit`."""
    return indices.size == 0 or (int(indices.min()) >= 0 and int(indices.max()) < limit)


def are_numbers(values: np.ndarray, largest: float = LARGEST_VALUE) -> bool:
    """Whether none is NaN or further than `largest` from 0."""
    return -largest <= float(values.min(initial=0)) and float(values.max(initial=0)) <= largest


def is_q_table(q: np.ndarray, allowed: np.ndarray | None) -> bool:
    """Whether it has -inf for each action that is not allowed, and a number for each other."""
    if allowed is None or allowed.all():
        return are_numbers(q)
    return are_numbers(q[allowed]) and bool(np.isneginf(q[~allowed]).all())


def moving_average(ends: np.ndarray, means: np.ndarray, window: int) -> np.ndarray:
    """Over the last `window` buckets, each of which has the mean of the items up to its end."""
    if window == 1 or not len(ends):
        return means
    # Running totals would let one huge early value round away all the later ones.
    sizes, kernel = np.diff(ends, prepend=0), np.ones(window)
    averages: np.ndarray = np.convolve(means * sizes, kernel) / np.convolve(sizes, kernel)
    return averages[: len(ends)]


def copied[Nest](nest: Nest, spare: Any = None) -> Nest:
    """It reuses the arrays of a `spare` like it, since fresh memory is several times slower."""
    if isinstance(nest, tuple):
        return type(nest)(*map(copied, nest, spare or [None] * len(nest), strict=True))
    if not isinstance(nest, np.ndarray):
        return nest
    if spare is None:
        return cast(Nest, nest.copy())
    np.copyto(spare, nest)
    return cast(Nest, spare)
