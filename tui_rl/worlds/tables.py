"""Worlds whose transitions come ready-made, as a table."""

import numpy as np

from tui_rl.maps.model import DIRECTIONS, Direction, Map, Table
from tui_rl.worlds.dynamics import Dynamics, Event, Flags
from tui_rl.worlds.states import Cells, Names, StateSpace
from tui_rl.worlds.taxi import TAXI_AXES
from tui_rl.worlds.world import World, close_unplayable


def table_world(map: Map, table: Table) -> World:
    playable, has_goal = reachable_states(table), bool(table.wins.any())
    other_ending = Event.HOLE if has_goal else Event.END
    event = np.select([table.wins, table.ends], [Event.GOAL, other_ending], Event.NONE)
    following, reward, event, chance = (
        _repeating_allowed(table, part)
        for part in (table.next, table.reward, event.astype(np.uint8), table.chance)
    )
    close_unplayable(reward, event, playable)
    starts = np.flatnonzero(table.start_chance).astype(np.uint32)
    start_chance = table.start_chance[starts]
    places = Cells(map) if map.has_picture else Names(len(table.next), table.states)
    return World(
        map,
        Dynamics(following, reward, event, chance, starts, start_chance, start_chance.cumsum()),
        StateSpace((places, *(TAXI_AXES if table.kind == "taxi" else ())), places),
        tuple(_action(name) for name in table.actions),
        playable,
        allowed=None if table.allowed is None else table.allowed | ~playable[:, None],
        has_goal=has_goal,
    )


def reachable_states(table: Table) -> Flags:
    goes_on = ~table.ends if table.allowed is None else ~table.ends & table.allowed[:, :, None]
    reached = np.zeros(len(table.next), bool)
    frontier = np.flatnonzero(table.start_chance).astype(np.uint32)
    while len(frontier):
        reached[frontier] = True
        onward = np.unique(table.next[frontier][goes_on[frontier]])
        frontier = onward[~reached[onward]]
    return reached


def _repeating_allowed(table: Table, part: np.ndarray) -> np.ndarray:
    """A copy, with the outcomes of a state's first allowed action for each that is not."""
    if table.allowed is None:
        return part.copy()
    first = part[np.arange(len(part)), table.allowed.argmax(axis=1), None]
    return np.where(table.allowed[:, :, None], part, first)


def _action(name: str) -> Direction:
    other = Direction(name, name[-1 if name.isdigit() else 0].upper(), 0, 0)
    return next((direction for direction in DIRECTIONS if direction.name == name), other)
