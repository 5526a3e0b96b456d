"""From the names that a user writes to the numbers of a world's states and actions."""

from collections.abc import Iterator, Sequence

import numpy as np

from tui_rl.support.errors import InputError, suggestion
from tui_rl.support.text import printable, shortened, some
from tui_rl.worlds.dynamics import Indices
from tui_rl.worlds.states import Cells
from tui_rl.worlds.world import World

LONGEST_QUOTE = 60
# For the one place in which episodes start, unless another has the name.
START_NAMES = ("S", "start")
# More names than this take too long to search for a near miss.
MOST_SUGGESTED = 10_000


def find_choice(world: World, written: str) -> tuple[Indices, int]:
    """Of STATE:ACTION, in which either name may have colons of its own."""
    names = [action.name for action in world.actions]
    splits = [
        (written[:at].strip(), written[at + 1 :].strip())
        for at, letter in enumerate(written)
        if letter == ":"
    ]
    known = [(state, action) for state, action in splits if action in names]
    if not known:
        action = splits[-1][1]
        raise InputError(
            f"{world.map.name} has no action {_quoted(action)}. "
            f"Its actions are {printable(some(names, 9))}."
        )
    for state, action in known:
        if len(states := find_states(world, state)):
            return states, names.index(action)
    state = known[-1][0]
    raise InputError(f"{world.map.name} has no state {_quoted(state)}.{_hint(world, state)}")


def require_choice(worlds: Sequence[World], states: Indices, action: int) -> None:
    """Refuses an action that can be taken in none of these states, in any of a map's worlds."""
    world, state = worlds[0], _quoted(worlds[0].space.place_name(int(states[0])))
    if not any(each.playable[states].any() for each in worlds):
        raise InputError(f"the agent never chooses an action in {state} of {world.map.name}")
    if world.allowed is not None and not world.allowed[states, action].any():
        name = _quoted(world.actions[action].name)
        raise InputError(f"the action {name} is not allowed in {state} of {world.map.name}")


def find_states(world: World, name: str) -> Indices:
    """The state of that name; or, by the name of a place, all that have the agent there."""
    space = world.space
    places, found = space.place(np.arange(space.size)), []
    if (place := next(_places_called(world, name), None)) is not None:
        found = np.flatnonzero(places == place).tolist()
    elif (place := next(_places_called(world, name.partition(" (")[0]), None)) is not None:
        there = np.flatnonzero(places == place).tolist()
        found = [state for state in there if space.name(state) == name]
    elif name in START_NAMES and len(at := set(places[world.dynamics.starts].tolist())) == 1:
        found = np.flatnonzero(places == at.pop()).tolist()
    return np.array(found, np.uint32)


def _places_called(world: World, name: str) -> Iterator[int]:
    places, map = world.space.places, world.map
    if not isinstance(places, Cells):
        yield from (place for place in range(places.size) if places.name(place) == name)
        return
    yield from (row * map.cols + col for (row, col), own in map.junctions.items() if own == name)
    row, _, col = (part.strip() for part in name.partition(","))
    is_cell = all(part.isdecimal() and len(part) < 10 for part in (row, col))
    if is_cell and int(row) < map.rows and int(col) < map.cols:
        yield int(row) * map.cols + int(col)


def _hint(world: World, name: str) -> str:
    places, map = world.space.places, world.map
    if isinstance(places, Cells):
        return f" Write a cell as ROW,COLUMN, from 0,0 to {map.rows - 1},{map.cols - 1}."
    names = [places.name(place) for place in range(min(places.size, MOST_SUGGESTED))]
    return printable(suggestion(name, names) or f" Its states are {some(names)}.")


def _quoted(name: str) -> str:
    return repr(shortened(name, LONGEST_QUOTE))
