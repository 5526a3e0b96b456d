"""From entries in any shape to Q-values, state values or a policy, by state."""

from numbers import Real
from typing import Any

import numpy as np

from tui_rl.analysis.arrangements import can_transpose
from tui_rl.exporting.actions import find_action, spelling
from tui_rl.exporting.names import UNKNOWN
from tui_rl.exporting.reading.entries import expectation
from tui_rl.support.errors import InputError
from tui_rl.worlds.dynamics import Flags, Floats
from tui_rl.worlds.world import World

NO_ACTION = UNKNOWN
NO_ACTION_MARKS = ("", ".", "-", "s", "?")


def as_array(content: Any, world: World) -> np.ndarray:
    try:
        table = np.asarray(content)
        if table.dtype.kind in "US" and not isinstance(content, np.ndarray):
            # NumPy would turn the numbers among the words into text.
            table = np.asarray(content, object)
    except ValueError:
        raise InputError(f"the table's rows differ in length; {expectation(world)}") from None
    if table.dtype.kind not in "biufUO" or not table.ndim:
        raise InputError(f"the table is not an array of numbers; {expectation(world)}")
    return table


def by_state(content: Any, world: World, transposed: bool) -> np.ndarray:
    """With one row, or one entry, for each state in the order that the table counts them."""
    table, (states, actions) = as_array(content, world), world.dynamics.shape
    if world.map.has_picture and table.dtype.kind in "UO" and table.size == len(table) < states:
        table = _letters(table)
    grid = world.map.grid.shape[:: -1 if transposed else 1] if can_transpose(world) else (states,)
    if table.shape in ((states, actions), (*grid, actions)):
        return table.reshape(states, actions)
    if table.shape in ((states,), (states, 1), (1, states), grid):
        return table.reshape(states)
    cause = f"the table has shape {table.shape}, but {expectation(world)}"
    if table.shape in (grid[::-1], (*grid[::-1], actions)):
        cause += ". Leave out --transposed." if transposed else ". For Q[x][y], add --transposed."
    raise InputError(cause)


def _letters(lines: np.ndarray) -> np.ndarray:
    """Lines such as RRD, with a letter for each cell."""
    texts = [str(line).replace("\ufe0f", "") for line in lines.flat if isinstance(line, str)]
    rows = [text.split() if " " in text.strip() else list(text) for text in texts]
    is_picture = len(rows) == len(lines) and len(set(map(len, rows))) == 1
    return np.array(rows, object) if is_picture else lines


def q_values(table: np.ndarray, world: World) -> Floats:
    """An action that is not allowed keeps its number if it has one, and otherwise gets -inf."""
    barred = np.zeros(table.shape, bool) if world.allowed is None else ~world.allowed
    idle = ~world.playable[:, None]
    if table.dtype.kind in "UO" and not world.map.has_picture:
        table = table.astype(object)
        are_words = np.reshape([isinstance(each, str) for each in table.flat], table.shape)
        for state, action in np.argwhere(are_words).tolist():
            if not (barred[state, action] or idle[state, 0]):
                where = f"{world.actions[action].name} in {world.space.name(state)}"
                raise InputError(f"{table[state, action]!r:.40} for {where} is not a number")
            table[state, action] = None
    q = _numbers(table, world)
    if not world.map.has_picture:
        q[idle & ~np.isfinite(q)] = 0.0
    elif table.dtype.kind == "O":
        # JSON has null where nobody acts.
        q[idle & np.equal(table, np.array(None))] = 0.0
    q[barred & ~np.isfinite(q)] = -np.inf
    if np.isnan(q).any():
        state, action = np.argwhere(np.isnan(q))[0].tolist()
        held = "nothing" if table[state, action] is None else "NaN"
        where = f"state {state}, action {action}"
        if not world.map.has_picture:
            where = f"state {world.space.name(state)}, action {world.actions[action].name}"
        raise InputError(
            f"the table has {held} at {where}, but each of its {q.shape} entries must be a number"
            + ", if its action is allowed" * (world.allowed is not None)
        )
    return q


def _numbers(table: np.ndarray, world: World) -> Floats:
    """None becomes NaN."""
    try:
        return np.array(table, np.float64, order="C")
    except ValueError, TypeError, OverflowError:
        raise InputError(f"the table is not an array of numbers; {expectation(world)}") from None


def named_policy(table: np.ndarray, world: World, acts: Flags) -> np.ndarray | None:
    """If the states where the agent `acts` hold words, the action that each names."""
    if table.dtype.kind not in "UO":
        return None
    words = [each if isinstance(each, str) else None for each in table.tolist()]
    actions = {word: find_action(word or "", world) for word in set(words)}
    policy = np.array([actions[word] for word in words])
    if (policy[acts] == NO_ACTION).all():
        return None
    for state in np.flatnonzero(acts & (policy == NO_ACTION)).tolist():
        word = words[state]
        if table[state] is not None and (word is None or spelling(word) not in NO_ACTION_MARKS):
            raise InputError(f"{table[state]!r:.40} at {world.space.name(state)} is not an action")
    return np.where(world.playable, policy, NO_ACTION)


def state_numbers(table: np.ndarray, world: World, acts: Flags) -> Floats:
    """With NaN where a state has none. A wall or an ending may hold anything."""
    if table.dtype.kind not in "UO":
        numbers = _numbers(table, world)
        missing = np.zeros(len(table), bool)
    else:
        entries = table.astype(object)
        entries[~acts & ~np.array([isinstance(each, Real) for each in entries])] = None
        numbers, missing = _numbers(entries, world), np.equal(entries, np.array(None))
    if (damaged := np.isnan(numbers) & acts & ~missing).any():
        state = int(damaged.argmax())
        name = state if world.map.has_picture else world.space.name(state)
        raise InputError(f"the table has NaN at state {name}")
    if missing[acts].all():
        raise InputError(f"the table has no entry for a state that acts; {expectation(world)}")
    return numbers
