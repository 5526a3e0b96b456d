"""Rows of names and numbers, from any source, gathered into numbered columns."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import chain, count
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import Transitions
from tui_rl.maps.processes.limits import excess
from tui_rl.maps.processes.names import (
    are_names,
    name_fault,
    name_of,
    natural_order,
    near_name,
    numbers_of,
)
from tui_rl.maps.source import quoted
from tui_rl.settings.parsers import as_float
from tui_rl.support.errors import InputError
from tui_rl.support.progress import report
from tui_rl.support.text import counted

# Only so many rows are Python objects at any time.
BATCH_ROWS = 2048
FIELDS = "the state, the action, the next state, the chance and the reward"
_NO_ACTIONS = (
    ". If this is a reward process, which has no actions, give every row the same one, "
    "such as go, after its state."
)

Batch = Sequence[Sequence[Any]]
"""Some rows, or their five or six columns."""
Namer = Callable[[Iterable[Any]], list[str]]


class Field(IntEnum):
    STATE = 0
    ACTION = 1
    NEXT = 2
    CHANCE = 3
    REWARD = 4
    DEVIATION = 5


class Blame(Protocol):
    """Makes the error that points at a field of a row, wherever the rows came from."""

    def __call__(self, cause: str, row: int, field: Field = ..., /) -> InputError: ...


class Order(NamedTuple):
    """All the names by number, where they are stated."""

    states: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()


def names_of(values: Iterable[Any]) -> list[str]:
    return list(map(name_of, values))


def gather(
    batches: Iterable[Batch], blame: Blame, order: Order, namer: Namer = names_of
) -> Transitions | None:
    """The rows in batches of columns, with their numbers unchecked, or None if there are none."""
    states: dict[Any, int] = defaultdict(count().__next__)
    actions: dict[Any, int] = defaultdict(count().__next__)
    parts: list[list[np.ndarray]] = [[] for _ in Field]
    done = 0
    for state, action, following, *numbers in batches:
        report()
        try:
            visited = chain.from_iterable(zip(state, following, strict=True))
            ends = np.fromiter(map(states.__getitem__, visited), np.uint32)
            taken = np.fromiter(map(actions.__getitem__, action), np.uint32)
        except TypeError:
            raise _unhashable((state, action, following), done, blame) from None
        values = [_numbers(each, done, Field(at), blame) for at, each in enumerate(numbers, 3)]
        values += [np.broadcast_to(0.0, len(state))] * (len(values) == 2)
        numbered: list[np.ndarray] = [ends[::2], taken, ends[1::2], *values]
        for part, column in zip(parts, numbered, strict=True):
            part.append(column)
        done += len(state)
        if cause := excess(len(states), len(actions), done):
            raise blame(cause, done - 1)
    if not done:
        return None
    columns = dict(zip(Field, (np.concatenate(parts.pop(0)) for _ in Field), strict=True))
    return Transitions(
        _renumber(namer(states), order.states, columns, (Field.STATE, Field.NEXT), blame),
        _renumber(namer(actions), order.actions, columns, (Field.ACTION,), blame),
        *columns.values(),
    )


def in_columns(batches: Iterable[Batch], blame: Blame) -> Iterator[Batch]:
    """Of rows whose fields are in our order."""
    done = 0
    for batch in filter(None, batches):
        widths = set(map(len, batch))
        if not widths <= {5, 6}:
            row = next(row for row, fields in enumerate(batch) if len(fields) not in (5, 6))
            found = counted(len(batch[row]), "field")
            hint = _NO_ACTIONS * (not done and widths == {4} and all(map(lacks_action, batch)))
            raise blame(f"this row has {found}, but a row is {FIELDS}{hint}", done + row)
        even = batch if len(widths) == 1 else [(*row, 0.0)[:6] for row in batch]
        yield list(zip(*even, strict=True))
        done += len(batch)


def lacks_action(fields: Sequence[Any]) -> bool:
    """Whether these may be a reward process's state, next state, chance and reward."""
    if len(fields) != 4:
        return False
    chance, reward = (number_of(str(field)) for field in fields[2:])
    return 0 <= chance <= 1 and not math.isnan(reward)


def _unhashable(names: Batch, done: int, blame: Blame) -> InputError:
    for row, fields in enumerate(zip(*names, strict=True)):
        try:
            hash(fields)
        except TypeError:
            done += row
            break
    return blame("a name must be text, a number or a tuple", done)


def _numbers(column: Sequence[Any], done: int, field: Field, blame: Blame) -> NDArray[np.float64]:
    try:
        return np.fromiter(map(float, column), np.float64, len(column))
    except TypeError, ValueError, OverflowError:
        texts = list(map(str, column))
    known = {text: number_of(text) for text in set(texts)}
    if field == Field.DEVIATION:
        known |= dict.fromkeys((text for text in known if text.strip() in ("", "None")), 0.0)
    values = np.fromiter(map(known.__getitem__, texts), np.float64, len(texts))
    for row in np.flatnonzero(np.isnan(values)).tolist():
        found = quoted(texts[row].strip()) if texts[row].strip() else "missing"
        cause = f"the {field.name.lower()} is {found}, but must be a number, such as 0.5 or 1/3"
        if "," in texts[row]:
            cause += ". Write decimals with a point, and thousands with no separator."
        raise blame(cause, done + row, field)
    return values


def number_of(text: str) -> float:
    """A decimal, a fraction or a percentage, and otherwise NaN."""
    text = text.strip().replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")
    if text.endswith("%"):
        return math.nan if "/" in text else as_float(text[:-1]) / 100
    return as_float(text)


def _renumber(
    found: list[str],
    stated: tuple[str, ...],
    columns: dict[Field, np.ndarray],
    fields: tuple[Field, ...],
    blame: Blame,
) -> tuple[str, ...]:
    """Changes `columns` from the order of `found` to that of the names, which it returns."""

    def error(cause: str, number: int) -> InputError:
        uses = np.stack([columns[field] == number for field in fields], axis=1)
        row, at = divmod(int(uses.argmax()), len(fields))
        return blame(cause, row, fields[at])

    for number, name in enumerate(() if are_names(found) else found):
        if fault := name_fault(name):
            raise error(fault, number)
    names = stated or natural_order(dict.fromkeys(found))
    if names == tuple(found):
        return names
    numbers = numbers_of(names)
    for number, name in enumerate(found if stated else ()):
        if name not in numbers:
            kind = f"{fields[0].name.lower()}s"
            raise error(f"{quoted(name)} is not among the {kind}.{near_name(name, names)}", number)
    new = np.fromiter(map(numbers.__getitem__, found), np.uint32, len(found))
    for field in fields:
        columns[field] = new[columns[field]]
    return names
