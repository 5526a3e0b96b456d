"""Walks over the arrays in a nest of named tuples, which is how a run holds its state."""

from collections.abc import Iterator
from typing import Any, TypeVar, cast

import numpy as np

Nest = TypeVar("Nest")


def named_arrays(name: str, nest: Any) -> Iterator[tuple[str, np.ndarray]]:
    if isinstance(nest, np.ndarray):
        yield name, nest
    for field in getattr(nest, "_fields", ()):
        yield from named_arrays(f"{name}.{field}", getattr(nest, field))


def copied(nest: Nest) -> Nest:
    if isinstance(nest, tuple):
        return type(nest)(*map(copied, nest))
    return cast(Nest, nest.copy()) if isinstance(nest, np.ndarray) else nest
