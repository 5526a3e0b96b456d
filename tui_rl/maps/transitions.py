"""A decision process from Python: rows of state, action, next state, chance and reward."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import batched
from typing import Any

import numpy as np

from tui_rl.maps.model import Cell, Map, Reading
from tui_rl.maps.processes.checking import process_map
from tui_rl.maps.processes.names import listed_names, name_of
from tui_rl.maps.processes.placing import with_keywords, with_picture
from tui_rl.maps.processes.rows import BATCH_ROWS, FIELDS, Batch, Field, Order, gather, in_columns
from tui_rl.settings.choices import parse_choices
from tui_rl.support.errors import InputError
from tui_rl.support.text import printable

Names = Iterable[Any] | int | None
Picture = Iterable[Iterable[Any]] | None


def from_transitions(
    rows: Iterable[Sequence[Any]],
    *,
    name: str = "process",
    title: str = "",
    description: str = "",
    states: Names = None,
    actions: Names = None,
    picture: Picture = None,
    **settings: Any,
) -> Map:
    """The map whose rows are (state, action, next state, chance, reward[, deviation]).

    `states` and `actions` give the order of the names. `picture` has the states row by row, with
    None in an empty cell. The `settings`, such as `start` and `gamma`, become the map's own.
    """

    def blame(cause: str, row: int, field: Field = Field.STATE, /) -> InputError:
        return InputError(f"rows[{row}]: {cause}")

    if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
        raise InputError(f"rows must be a list of tuples, each with {FIELDS}")

    def batches() -> Iterator[Batch]:
        for number, batch in enumerate(batched(rows, BATCH_ROWS, strict=False)):
            if not set(map(type, batch)) <= {tuple, list}:
                for row in (n for n, each in enumerate(batch) if not _is_row(each)):
                    raise blame(f"a row must be a tuple of {FIELDS}", number * BATCH_ROWS + row)
            yield np.array(batch).tolist() if isinstance(rows, np.ndarray) else batch

    if not (gathered := gather(in_columns(batches(), blame), blame, order_of(states, actions))):
        raise InputError(f"there are no rows. Each is a tuple of {FIELDS}.")
    process = process_map(str(name), gathered, blame, Reading("transitions"))
    return described(process, title, description, picture, settings)


def _is_row(row: Any) -> bool:
    return isinstance(row, tuple | list) or (isinstance(row, np.ndarray) and row.ndim == 1)


def order_of(states: Names, actions: Names) -> Order:
    def parsed(key: str, names: Names) -> tuple[str, ...]:
        try:
            return () if names is None else listed_names(names)
        except ValueError as error:
            raise InputError(f"{key}: {error}") from None

    return Order(parsed("states", states), parsed("actions", actions))


def described(
    map: Map, title: str, description: str, picture: Picture, settings: Mapping[str, Any]
) -> Map:
    """`map` with what a file would say around its rows."""

    def blame(cause: str, cell: Cell) -> InputError:
        return InputError(f"picture[{cell[0]}][{cell[1]}]: {cause}")

    def names(row: Any) -> list[str | None]:
        if isinstance(row, str) or not isinstance(row, Iterable):
            raise InputError("picture must be a list of rows, each a list of states or None")
        return [None if state is None else name_of(state) for state in row]

    if picture is not None:
        lines = picture if isinstance(picture, Iterable) else [picture]
        map = with_picture(map, (names(row) for row in lines), blame)
    map = with_keywords(map, parse_choices(settings), settings)
    return replace(map, title=printable(str(title)), description=printable(str(description)))
