"""Rows of names and numbers, from any source, gathered into numbered columns."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import chain, count
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import Transitions
from tui_rl.maps.processes.limits import excess
from tui_rl.maps.processes.names import name_fault, name_of, natural_order, near_name, numbers_of
from tui_rl.maps.source import quoted
from tui_rl.settings.parsers import as_float
from tui_rl.support.errors import InputError
from tui_rl.support.progress import report

# Only so many rows are Python objects at any time.
BATCH_ROWS = 2048
FIELDS = "the state, the action, the next state, the chance and the reward"

Batch = Sequence[Sequence[Any]]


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


def gather(batches: Iterable[Batch], blame: Blame, order: Order) -> Transitions | None:
    """The rows, whose numbers are not checked yet, or None if there are none."""
    states: dict[Any, int] = defaultdict(count().__next__)
    actions: dict[Any, int] = defaultdict(count().__next__)
    parts: list[list[np.ndarray]] = [[] for _ in Field]
    done = 0
    for batch in filter(None, batches):
        report()
        state, action, following, *numbers = _columns(batch, done, blame)
        try:
            visited = chain.from_iterable(zip(state, following, strict=True))
            ends = np.fromiter(map(states.__getitem__, visited), np.uint32)
            taken = np.fromiter(map(actions.__getitem__, action), np.uint32)
        except TypeError:
            raise _unhashable(batch, done, blame) from None
        values = [_numbers(each, done, Field(at), blame) for at, each in enumerate(numbers, 3)]
        values += [np.broadcast_to(0.0, len(batch))] * (len(values) == 2)
        for part, column in zip(parts, (ends[::2], taken, ends[1::2], *values), strict=True):
            part.append(column)
        done += len(batch)
        if cause := excess(len(states), len(actions), done):
            raise blame(cause, done - 1)
    if not done:
        return None
    columns = dict(zip(Field, (np.concatenate(parts.pop(0)) for _ in Field), strict=True))
    state_names = _renumber(states, order.states, columns, (Field.STATE, Field.NEXT), blame)
    action_names = _renumber(actions, order.actions, columns, (Field.ACTION,), blame)
    return Transitions(state_names, action_names, *columns.values())  # type: ignore[arg-type]


def _columns(batch: Batch, done: int, blame: Blame) -> list[Sequence[Any]]:
    widths = set(map(len, batch))
    if not widths <= {5, 6}:
        row, width = next((n, len(each)) for n, each in enumerate(batch) if len(each) not in (5, 6))
        raise blame(f"a row has 5 fields, {FIELDS}, but this one has {width}", done + row)
    if len(widths) > 1:
        batch = [(*row, 0.0)[:6] for row in batch]
    return list(zip(*batch, strict=True))


def _unhashable(batch: Batch, done: int, blame: Blame) -> InputError:
    for row, fields in enumerate(batch):
        try:
            hash(tuple(fields[: Field.CHANCE]))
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
        found = quoted(texts[row]) if texts[row].strip() else "missing"
        cause = f"the {field.name.lower()} is {found}, but must be a number, such as 0.5 or 1/3"
        raise blame(cause, done + row, field)
    return values


def number_of(text: str) -> float:
    """A decimal, a fraction or a percentage, and otherwise NaN."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    if text.endswith("%"):
        return math.nan if "/" in text else as_float(text[:-1]) / 100
    return as_float(text)


def _renumber(
    seen: Iterable[Any],
    stated: tuple[str, ...],
    columns: dict[Field, np.ndarray],
    fields: tuple[Field, ...],
    blame: Blame,
) -> tuple[str, ...]:
    """Changes `columns` from the order of `seen` to that of the names, which it returns."""

    def error(cause: str, number: int) -> InputError:
        uses = np.stack([columns[field] == number for field in fields], axis=1)
        row, at = divmod(int(uses.argmax()), len(fields))
        return blame(cause, row, fields[at])

    found = list(map(name_of, seen))
    for number, name in enumerate(found):
        if fault := name_fault(name):
            raise error(fault, number)
    names = stated or natural_order(dict.fromkeys(found))
    numbers = numbers_of(names)
    for number, name in enumerate(found if stated else ()):
        if name not in numbers:
            kind = f"{fields[0].name.lower()}s"
            raise error(f"{quoted(name)} is not among the {kind}.{near_name(name, names)}", number)
    new = np.fromiter(map(numbers.__getitem__, found), np.uint32, len(found))
    for field in fields:
        columns[field] = new[columns[field]]
    return names
