"""What a file or an object holds for a world: Q-values, state values or a policy, by state."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tui_rl.analysis.accuracy import has_choice, has_one_policy, reachable
from tui_rl.analysis.arrangements import transpose
from tui_rl.exporting.actions import Order, parse_order, spelling
from tui_rl.exporting.names import written
from tui_rl.exporting.reading.delimited import Line, named_order
from tui_rl.exporting.reading.entries import Entries, Pairs
from tui_rl.exporting.reading.files import read_file, unwrapped
from tui_rl.exporting.reading.keyed import from_dict
from tui_rl.exporting.reading.named import from_named
from tui_rl.exporting.reading.named_lines import read_fields
from tui_rl.exporting.reading.shapes import (
    NO_ACTION,
    by_state,
    named_policy,
    q_values,
    state_numbers,
)
from tui_rl.support.errors import InputError, Place
from tui_rl.support.files import user_path
from tui_rl.worlds.dynamics import Flags
from tui_rl.worlds.world import World

TableSource = str | Path | ArrayLike | Mapping[Any, Any]
SITUATED = re.compile(r"[^(\[]+ \(.+\)")


class Contents(NamedTuple):
    """`kind` is "q" for any numbers by state and action, and otherwise "values" or "policy".

    `array` is in our order, whereas the table's was `order`. `absent` flags the states that it
    leaves out. It `is_named` if it says which action is which. `declared` is as in `Entries`.
    """

    kind: str
    array: np.ndarray
    absent: Flags
    order: tuple[int, ...]
    is_named: bool
    declared: str
    notes: tuple[str, ...]


@contextmanager
def naming(source: object) -> Iterator[None]:
    """An error about a file begins with the file's name."""
    try:
        yield
    except InputError as error:
        if not isinstance(source, str | Path):
            raise
        place = Place(str(source), error.place.line if error.place else 0)
        raise InputError(error.cause, place) from None


def read_contents(
    source: TableSource | Entries,
    world: World,
    actions: Order | None = None,
    transposed: bool = False,
    expected: str = "",
) -> Contents:
    """A table that does not declare its kind is taken for the `expected` one, if it can be."""
    entries = _entries(source, world)
    if entries.is_prediction and not (expected or has_one_policy(world)):
        raise InputError(
            "this table estimates the values of a given policy, so it is neither a policy nor "
            "meant to be optimal. To see how far off it is, use judge, and name that policy with "
            "--policy, such as --policy random."
        )
    given = entries.order or (None if actions is None else parse_order(actions, world))
    order = given or parse_order(None, world)
    if not world.map.has_picture or _names_states(entries.content, world):
        entries, transposed = from_named(entries, world, given), False
    elif isinstance(entries.content, Mapping):
        entries = from_dict(entries, world, order, transposed)
    table = by_state(entries.content, world, transposed)
    absent = np.zeros(len(table), bool) if entries.absent is None else entries.absent
    if transposed:
        table, absent = transpose(world, table), transpose(world, absent)
    is_named, order, declared = entries.order is not None, entries.order or order, entries.declared
    declared = declared or expected
    # A policy need not choose where every action is the same.
    acts = reachable(world)
    chooses = acts & has_choice(world) if (acts & has_choice(world)).any() else acts

    if table.ndim > 1:
        is_ours = order == tuple(sorted(order))
        kind, array = "q", q_values(table if is_ours else table[:, np.argsort(order)], world)
    elif (named := named_policy(table, world, chooses)) is not None:
        kind, array, absent, is_named = "policy", named, named == NO_ACTION, True
    else:
        array = state_numbers(table, world, chooses)
        absent, is_action = np.isnan(array), np.isin(array, order)
        is_policy = (is_action | absent)[chooses].all()
        if declared != "policy":
            # Values may look like actions everywhere but at the exits, where a policy may say -1.
            is_policy &= (is_action | absent | (array == NO_ACTION))[acts].all()
        if declared == "policy" and not is_policy:
            raise InputError(f"a policy's numbers must be actions, from 0 to {len(order) - 1}")
        if is_policy and declared not in ("values", "numbers"):
            numbered = np.array(order)[np.where(is_action, array, 0).astype(int)]
            kind, array, absent = "policy", np.where(is_action, numbered, NO_ACTION), ~is_action
            is_named = is_named and world.map.has_picture
        else:
            kind, array = "values", np.where(absent, 0.0, array)
    return Contents(kind, array, absent, order, is_named, declared, entries.notes)


def _names_states(content: Any, world: World) -> bool:
    """As `state_values` does where a state is more than a cell: "2,3 (red key)"."""
    if isinstance(content, Mapping) and len(world.space.axes) > 1:
        return any(isinstance(key, str) and SITUATED.fullmatch(key) for key in content)
    return isinstance(content, Pairs)


def _entries(source: Any, world: World) -> Entries:
    if isinstance(source, Entries):
        return source
    if isinstance(source, str | Path):
        return read_file(user_path(source), world)
    is_frame = hasattr(source, "columns")
    if not world.map.has_picture and hasattr(source, "to_dict"):
        # From pandas, whose index may name the states.
        return _of_frame(source, world) if is_frame else Entries(source.to_dict())
    if is_frame and (named := named_order([spelling(str(n)) for n in source.columns], world)):
        return Entries(np.asarray(source)[:, list(named)], tuple(named.values()))
    return unwrapped(source, world)


def _of_frame(frame: Any, world: World) -> Entries:
    rows = zip(frame.index, np.asarray(frame, object), strict=True)
    fields = [["", *frame.columns], *([label, *row] for label, row in rows)]
    return read_fields([Line(0, list(map(written, row))) for row in fields], world)
