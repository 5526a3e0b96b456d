"""A dict, keyed by state or by cell and perhaps by action, as an array by state."""

from collections import defaultdict
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from tui_rl.analysis.arrangements import can_transpose
from tui_rl.exporting.actions import action_names, spelling
from tui_rl.exporting.names import WHOLE_NUMBER, words
from tui_rl.exporting.reading.entries import Entries, expectation
from tui_rl.support.errors import InputError
from tui_rl.support.text import counted
from tui_rl.worlds.dynamics import Event
from tui_rl.worlds.world import World

Key = tuple[int | str, ...]


def from_dict(entries: Entries, world: World, order: tuple[int, ...], transposed: bool) -> Entries:
    """The states stay as the table counts them, and so do actions that it numbers."""
    table: Mapping[Any, Any] = entries.content
    if not table:
        raise InputError(f"the table is empty; {expectation(world)}")
    items = [item for key, value in table.items() for item in _flattened(_parts(key), value)]
    if len({len(key) for key, _ in items}) != 1:
        raise InputError(f"the table's keys or rows differ in length; {expectation(world)}")
    is_row = [isinstance(value, list | tuple | np.ndarray) for _, value in table.items()]
    by_cell, has_action = _form([key for key, _ in items], table, all(is_row), world)
    names, actions = action_names(world), len(world.actions)
    is_named = has_action and all(isinstance(key[-1], str) for key, _ in items)
    if any(is_row) and len(items) != actions * len(table):
        raise InputError(f"each row must have {actions} values; {expectation(world)}")

    array = np.full((world.dynamics.states, actions if has_action else 1), None, object)
    for key, value in items:
        state, action = _state(key[: 1 + by_cell], world, transposed), key[-1] if has_action else 0
        column = names.get(str(action), -1) if is_named else action
        if not isinstance(column, int) or not 0 <= column < actions:
            raise InputError(f"{action!r:.40} is not an action of {world.map.name}")
        if array[state, column] is not None:
            raise InputError(f"two keys stand for {key}")
        array[state, column] = value
    form = "by cell" if by_cell else "by state"
    form += f", as ({'col, row' if transposed else 'row, col'})" * by_cell
    notes = (*entries.notes, f"It is keyed {form}.")
    if not has_action:
        return Entries(array[:, 0], entries.order, entries.declared, notes)
    ours = tuple(range(actions))
    absent = np.equal(array, np.array(None)).all(axis=1)
    notes += tuple(fill(array, table, world, ours if is_named else order, transposed))
    return Entries(array, ours if is_named else entries.order, entries.declared, notes, absent)


def _parts(key: Any) -> Key:
    """JSON can only have text for a key, such as "((0, 1), 'up')"."""
    if isinstance(key, tuple):
        return tuple(part for each in key for part in _parts(each))
    if isinstance(key, Real) and float(key).is_integer():
        return (int(float(key)),)
    if not isinstance(key, str):
        raise InputError(f"the key {key!r:.40} is not a state, a cell or an action")
    return tuple(int(w) if WHOLE_NUMBER.fullmatch(w) else spelling(w) for w in words(key))


def _flattened(key: Key, value: Any) -> list[tuple[Key, Any]]:
    if isinstance(value, Mapping):
        return [(key + _parts(inner), each) for inner, each in value.items()]
    if isinstance(value, list | tuple) or np.ndim(value):
        return [((*key, column), each) for column, each in enumerate(value)]
    return [(key, value)]


def _form(keys: list[Key], table: Mapping[Any, Any], rows: bool, world: World) -> tuple[bool, bool]:
    """Whether the keys begin with a cell, and whether they end with an action."""
    length = len(keys[0])
    if length not in (1, 2, 3):
        raise InputError(f"the key {keys[0]!r:.60} is no state or cell, with or without action")
    if length != 2:
        return length == 3, length == 3
    is_nested = any(isinstance(value, Mapping) for value in table.values())
    if rows or is_nested or any(isinstance(key[1], str) for key in keys):
        return False, True
    if any(isinstance(value, str) for value in table.values()):
        return True, False
    # A pair of numbers is a cell, or a state and an action.
    if any(isinstance(key[0], str) for key in keys):
        return False, True
    first, second = (max(int(key[at]) for key in keys) for at in (0, 1))
    shape = world.map.grid.shape
    is_cell = can_transpose(world) and any(
        first < high and second < wide for high, wide in (shape, shape[::-1])
    )
    if not is_cell or second >= len(world.actions):
        return is_cell, not is_cell
    if len(keys) >= world.playable.sum() and min(shape) > 1:
        return True, False
    if min(shape) == 1:
        return second == 0, second > 0
    raise InputError("its keys could be (row, col) or (state, action). Use an array instead")


def _state(place: Key, world: World, transposed: bool) -> int:
    rows, cols = world.map.grid.shape[:: -1 if transposed else 1]
    match place:
        case (int(state),) if 0 <= state < world.dynamics.states:
            return state
        case (int(row), int(col)) if can_transpose(world):
            if 0 <= row < rows and 0 <= col < cols:
                return int(row * cols + col)
            if 0 <= row < cols and 0 <= col < rows and not transposed:
                raise InputError(f"{place} is off the map. If it is (x, y), add --transposed.")
    written = place if len(place) > 1 else place[0]
    raise InputError(f"the key {written!r:.60} is not a state of {world.map.name}")


def fill(
    array: np.ndarray,
    table: object,
    world: World,
    order: tuple[int, ...],
    transposed: bool,
) -> list[str]:
    """Gives the missing Q-values what the table's own program would see, and says so."""
    missing = np.equal(array, np.array(None))
    states = np.arange(len(array))
    if transposed:
        states = states.reshape(world.map.grid.shape).T.ravel()
    playable = world.playable[states, None]
    if world.allowed is not None:
        missing &= world.allowed
    gaps = missing & ~missing.all(axis=1, keepdims=True) & playable
    intended = world.dynamics.entry(states[:, None], np.array(order))
    bumps = np.isin(world.dynamics.event.take(intended), (Event.BUMP, Event.CRASH))
    default, notes = np.zeros(1), []
    if isinstance(table, defaultdict) and table.default_factory:
        made = np.asarray(table.default_factory())
        default = made if made.dtype.kind in "iuf" and made.size in (1, len(order)) else default
    elif gaps.any() and bumps[gaps].all():
        array[gaps], missing = -np.inf, missing & ~gaps
        notes.append("The moves into walls that it leaves out are never taken.")
    array[missing] = np.broadcast_to(default, array.shape)[missing]
    if count := int((missing & playable).sum()):
        notes.append(f"It lacks {counted(count, 'value')}, taken as {default.flat[0]:g}.")
    return notes
