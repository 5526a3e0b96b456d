"""Worlds whose transitions come ready-made, as a table."""

from typing import Any

import numpy as np

from tui_rl.maps.model import DIRECTIONS, Direction, Map, Table
from tui_rl.worlds.dynamics import Dynamics, Event, Flags
from tui_rl.worlds.states import Cells, Names, StateSpace
from tui_rl.worlds.taxi import TAXI_AXES
from tui_rl.worlds.world import World, close_unplayable


def table_world(map: Map, table: Table) -> World:
    table = _possible(table)
    playable = reachable_states(table)
    has_goal = bool(table.wins[playable].any())
    other_ending = Event.HOLE if has_goal else Event.END
    event = np.select([table.wins, table.ends], [Event.GOAL, other_ending], Event.NONE).astype("u1")
    following, reward, chance = table.next, table.reward, table.chance
    close_unplayable(reward, event, playable)
    starts = np.flatnonzero(table.start_chance).astype(np.uint32)
    start_chance = table.start_chance[starts]
    places = Cells(map) if map.has_picture else Names(len(table.next))
    return World(
        map,
        Dynamics(following, reward, event, chance, starts, start_chance, start_chance.cumsum()),
        StateSpace((places, *(TAXI_AXES if table.kind == "taxi" else ())), places),
        tuple(action_named(name) for name in table.actions),
        playable,
        has_goal=has_goal,
    )


def reachable_states(table: Table) -> Flags:
    goes_on = ~table.ends & (table.chance > 0)
    reached = np.zeros(len(table.next), bool)
    frontier = np.flatnonzero(table.start_chance).astype(np.uint32)
    while len(frontier):
        reached[frontier] = True
        onward = np.unique(table.next[frontier][goes_on[frontier]])
        frontier = onward[~reached[onward]]
    return reached


def _possible(table: Table) -> Table:
    """A copy in which what cannot happen repeats what can, so that no search is misled by it."""
    parts: dict[str, Any] = {}
    for name in ("next", "reward", "ends", "wins"):
        part = getattr(table, name)
        parts[name] = np.where(table.chance > 0, part, part[:, :, :1])
    return table._replace(**parts)


def action_named(name: str) -> Direction:
    other = Direction(name, name[-1 if name.isdigit() else 0].upper(), 0, 0)
    return next((direction for direction in DIRECTIONS if direction.name == name), other)
