"""A table for a world with named states, keyed by name or in our numbering, as an array."""

import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from tui_rl.analysis.accuracy import has_choice
from tui_rl.exporting.actions import action_finder, state_finder
from tui_rl.exporting.names import UNKNOWN, whole_number, written
from tui_rl.exporting.reading.entries import Entries, Pairs, expectation, not_allowed
from tui_rl.exporting.reading.keyed import fill
from tui_rl.exporting.reading.shapes import as_array
from tui_rl.support.errors import InputError
from tui_rl.worlds.dynamics import Flags
from tui_rl.worlds.world import World

# As JSON has the key ("cool", "slow").
JOINED = re.compile(r"[(\[]?(.+)[\s,|:;]+([^\s,|:;]+?)[)\]]?")
ROWS = (list, tuple, set, frozenset)
OUR_NUMBERS = "Its {} are numbered from 0, in the map's order."


def from_named(entries: Entries, world: World, order: tuple[int, ...] | None) -> Entries:
    """`order` is that of the actions which the table numbers, if somebody has given it."""
    content = entries.content
    if isinstance(content, Mapping):
        content = Pairs(content.items())
    elif _is_listing(content, world):
        content = Pairs((row[0], row[1] if len(row) == 2 else {row[1]: row[2]}) for row in content)
    if not isinstance(content, Pairs):
        return _from_array(entries, world, order)
    if not content:
        raise InputError(f"the table is empty; {expectation(world)}")
    return _Keyed(entries, world, order).read(_turned(content, world))


def _is_row(value: Any) -> bool:
    return isinstance(value, ROWS) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _has_rows(pairs: Sequence[tuple[Any, Any]]) -> bool:
    """Each type is asked about once, since there may be millions of values."""
    kinds = {type(value): value for _, value in pairs}
    return any(isinstance(value, Mapping) or _is_row(value) for value in kinds.values())


def _is_listing(content: Any, world: World) -> bool:
    """Such as [("cool", "fast"), ("warm", "slow", 0.5), ...]"""
    return (
        isinstance(content, list | tuple)
        and all(isinstance(row, list | tuple) and len(row) in (2, 3) for row in content)
        and all(isinstance(row[0], str) for row in content)
        and any(action_finder(world).find(row[0]) == UNKNOWN for row in content)
    )


def _turned(pairs: Pairs, world: World) -> Pairs:
    """pandas writes a dict by column, with the actions first."""
    states, actions = state_finder(world), action_finder(world)
    if all(
        isinstance(column, Mapping) and actions.find(key) != UNKNOWN == states.find(key)
        for key, column in pairs
    ) and all(whole_number(key) is None for key, _ in pairs):
        return Pairs((state, {key: v}) for key, column in pairs for state, v in column.items())
    return pairs


class _Keyed:
    """A key may be a pattern, which stands for the states that no name or earlier pattern has."""

    def __init__(self, entries: Entries, world: World, order: tuple[int, ...] | None) -> None:
        self.entries, self.world, self.order = entries, world, order
        self.states, self.actions = state_finder(world), action_finder(world)
        self.notes = [*entries.notes]
        self.ours = tuple(range(len(world.actions)))

    def read(self, pairs: Pairs) -> Entries:
        located = self._located(self._with_actions_inside(pairs))
        located = [(state, value) for state, value in located if value is not None]
        if _has_rows(located):
            return self._by_action(located)
        return self._by_state(located)

    def _with_actions_inside(self, pairs: Pairs) -> Pairs:
        """From keys that hold a state and an action."""
        if _has_rows(pairs):
            return pairs
        keys = [key for key, _ in pairs]
        known = sum(self.states.find(key) != UNKNOWN or self.states.is_pattern(key) for key in keys)
        if 2 * known > len(keys) or not all(parts := list(map(_split, keys))):
            return pairs
        split = zip(parts, pairs, strict=True)
        return Pairs((part[0], {part[1]: value}) for part, (_, value) in split)

    def _located(self, pairs: Pairs) -> list[tuple[int, Any]]:
        patterns: dict[Any, list[Any]] = {}
        named = []
        for key, value in pairs:
            if self.states.is_pattern(key):
                patterns.setdefault(key, []).append(value)
            else:
                named.append((key, value))
        states, are_numbers = self.states.find_all([key for key, _ in named])
        self.notes += [OUR_NUMBERS.format("states")] * are_numbers
        located = [(state, value) for state, (_, value) in zip(states, named, strict=True)]
        free = has_choice(self.world).copy()
        free[states] = False
        for pattern, values in patterns.items():
            matched = [state for state in self.states.matching(pattern) if free[state]]
            free[matched] = False
            located += [(state, value) for state in matched for value in values]
        return located

    def _found(self, keys: list[Any]) -> tuple[list[int], bool]:
        """With whether they name the actions."""
        numbers = [whole_number(key) for key in keys] if self.order else [None]
        if self.order and set(numbers) <= set(self.ours):
            return [self.order[number or 0] for number in numbers], False
        actions, are_numbers = self.actions.find_all(keys)
        self.notes += [OUR_NUMBERS.format("actions")] * are_numbers
        return actions, not are_numbers

    def _by_state(self, located: list[tuple[int, Any]]) -> Entries:
        world, declared = self.world, self.entries.declared
        array = np.full(world.dynamics.states, None, object)
        for state, value in located:
            if array[state] is not None:
                raise InputError(f"it has {world.space.name(state)} twice")
            array[state] = value
        acting = [(state, value) for state, value in located if world.playable[state]]
        keys = [value for _, value in acting]
        may_be_policy = declared != "values" and len(self.ours) > 1 and self._are_actions(keys)
        is_policy = declared == "policy" or may_be_policy
        if not is_policy and None not in (numbers := list(map(_number, keys))):
            array[[state for state, _ in acting]] = numbers
            return Entries(
                array, None, "values" if declared == "values" else "numbers", tuple(self.notes)
            )
        actions, are_named = self._found(keys)
        array[:] = None
        for (state, _), action in zip(acting, actions, strict=True):
            if not world.allows(state, action):
                raise not_allowed(world, state, action)
            array[state] = world.actions[action].name if are_named else action
        order = self.ours if are_named or self.order else None
        return Entries(array, order, "policy", tuple(self.notes))

    def _are_actions(self, keys: list[Any]) -> bool:
        distinct = set(keys)
        are_names = all(self.actions.find(key) != UNKNOWN for key in distinct)
        return are_names or set(map(whole_number, distinct)) <= set(self.ours)

    def _by_action(self, located: list[tuple[int, Any]]) -> Entries:
        world, declared = self.world, self.entries.declared
        keyed: list[tuple[int, Any, Any]] = []
        placed: list[tuple[int, int, Any]] = []
        for state, value in located:
            if isinstance(value, Mapping):
                keyed += [(state, key, each) for key, each in value.items()]
            elif not _is_row(value) or (len(value) and all(isinstance(v, str) for v in value)):
                # Actions alone, which share the state's chance.
                listed = list(value) if _is_row(value) else [value]
                keyed += [(state, key, 1 / len(listed)) for key in listed]
                declared = "policy"
            elif len(value):
                row = zip(self._columns(state, len(value)), value, strict=True)
                placed += [(state, action, each) for action, each in row]
        # An ending has no actions, so whatever it names is passed over.
        keyed = [
            (state, key, value)
            for state, key, value in keyed
            if world.playable[state] or self.actions.find(key) != UNKNOWN
        ]
        actions, are_named = self._found([key for _, key, _ in keyed])
        is_ordered = bool(self.order) or (are_named and not placed)
        placed += [(at, action, v) for (at, _, v), action in zip(keyed, actions, strict=True)]
        array = np.full(world.dynamics.shape, None, object)
        for state, action, value in placed:
            if array[state, action] is not None:
                raise InputError(
                    f"it has {world.actions[action].name} in {world.space.name(state)} twice"
                )
            array[state, action] = value
        absent = np.equal(array, np.array(None)).all(axis=1)
        filled = fill(array, self.entries.content, world, self.ours, transposed=False)
        notes = (*self.notes, *filled * (declared != "policy"))
        return Entries(array, self.ours if is_ordered else None, declared, notes, absent)

    def _columns(self, state: int, count: int) -> list[int]:
        """A row has every action, or only those that are allowed."""
        columns = list(self.order or self.ours)
        if count != len(columns):
            columns = [action for action in columns if self.world.allows(state, action)]
        if count != len(columns):
            name = self.world.space.name(state)
            raise InputError(f"the row of {name} has {count} values; {expectation(self.world)}")
        return columns


def _split(key: Any) -> tuple[Any, ...]:
    if isinstance(key, tuple) and len(key) > 1:
        return (key[0] if len(key) == 2 else key[:-1]), key[-1]
    if isinstance(key, str) and len(key) < 500 and (match := JOINED.fullmatch(key)):
        return match[1].strip(" ,'\""), match[2].strip("'\"")
    return ()


def _number(value: Any) -> float | None:
    return float(value) if isinstance(value, Real) else whole_number(value)


def _from_array(entries: Entries, world: World, order: tuple[int, ...] | None) -> Entries:
    table, notes = as_array(entries.content, world), [*entries.notes]
    (states, actions), acting = world.dynamics.shape, int(world.playable.sum())
    rows = (states, acting)
    is_by_action = table.ndim == 2 and len(table) in rows and table.shape[1] == actions
    if not is_by_action:
        if table.ndim == 2 and 1 in table.shape and table.size in rows:
            table = table.ravel()
        elif table.shape == (states, states) and (moves := _next_states(world)) is not None:
            table = np.take_along_axis(table, moves, axis=1)
            return Entries(
                table, tuple(range(actions)), "", (*notes, "Its columns are next states.")
            )
        elif table.ndim > 1 and (found := _shaped(table.shape, world)):
            places, note = found
            table = _spread(table[places >= 0], places[places >= 0], world)
            notes.append(note)
    if len(table) == acting < states and table.shape[1:] in ((), (actions,)):
        table = _spread(table, np.flatnonzero(world.playable), world)
        notes.append("It has no rows for the endings.")
    if table.shape == (states,) and entries.declared != "values" and not order:
        table = _with_numbers_as_names(table, world)
    return entries._replace(content=table, notes=tuple(notes))


def _spread(rows: np.ndarray, states: np.ndarray, world: World) -> np.ndarray:
    table = np.full((world.dynamics.states, *rows.shape[1:]), None, object)
    table[states] = rows
    return table


def _next_states(world: World) -> np.ndarray | None:
    """By state and action, where each action is a sure move to a state of its own."""
    if world.dynamics.is_stochastic:
        return None
    following = world.dynamics.next[:, :, 0]
    pairs = (np.arange(len(following))[:, None] * len(following) + following)[_allowed(world)]
    return following if len(np.unique(pairs)) == len(pairs) else None


def _allowed(world: World) -> Flags:
    allowed: Flags = np.isfinite(world.masked(np.zeros(world.dynamics.shape)))
    return allowed & world.playable[:, None]


def _shaped(shape: tuple[int, ...], world: World) -> tuple[np.ndarray, str] | None:
    """The state at each index, where the indices are names, or else cells of the picture."""
    states, transitions = state_finder(world), world.map.transitions
    lead = (shape, *[shape[:-1]] * (shape[-1] == len(world.actions) and len(shape) > 2))
    for size in lead:
        places = np.reshape([states.find(index) for index in np.ndindex(size)], size)
        if np.isin(np.flatnonzero(has_choice(world)), places).all() and places.max() >= 0:
            index = np.argwhere(places >= 0)[-1].tolist()
            return places, f"Its entry {index} is for the state {written(tuple(index))}, and so on."
    if transitions and transitions.places is not None and transitions.places.shape in lead:
        return transitions.places, "It is in the shape of the map's picture."
    return None


def _with_numbers_as_names(table: np.ndarray, world: World) -> np.ndarray:
    """Such as stakes from 1, or moves from -5, unless they are allowed as our numbers too."""
    actions = action_finder(world)
    if all(whole_number(name) in (None, at) for at, name in enumerate(actions.names)):
        return table
    states = np.flatnonzero(world.playable)
    keys, chooses = table[states].tolist(), has_choice(world)[states]
    found = np.array([actions.find(key) for key in keys])
    if UNKNOWN in found[chooses]:
        return table

    def allowed(taken: Iterable[int | None]) -> Flags:
        every = range(len(world.actions))
        pairs = zip(states.tolist(), taken, strict=True)
        return np.array([a is not None and a in every and world.allows(s, a) for s, a in pairs])

    as_numbers, as_names = allowed(map(whole_number, keys)), allowed(found.tolist())
    # A state with one action may settle it, though a policy need not say anything there.
    if as_numbers.all() or (as_numbers[chooses].all() and not as_names.all()):
        return table
    return _spread(np.array(actions.names, object)[found[chooses]], states[chooses], world)
