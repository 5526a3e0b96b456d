"""Copying, naming, checking and averaging arrays, alone or in nested named tuples."""

from collections.abc import Iterator
from typing import Any, TypeVar, cast

import numpy as np

Nest = TypeVar("Nest")
# Far above any sum of rewards, and far below where arithmetic overflows.
LARGEST_VALUE = 1e150


def named_arrays(name: str, nest: Any) -> Iterator[tuple[str, np.ndarray]]:
    if isinstance(nest, np.ndarray):
        yield name, nest
    for field in getattr(nest, "_fields", ()):
        yield from named_arrays(f"{name}.{field}", getattr(nest, field))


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


def copied(nest: Nest) -> Nest:
    if isinstance(nest, tuple):
        return type(nest)(*map(copied, nest))
    return cast(Nest, nest.copy()) if isinstance(nest, np.ndarray) else nest
