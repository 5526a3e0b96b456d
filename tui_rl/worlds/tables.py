"""Worlds whose transitions come ready-made from another program."""

import numpy as np

from tui_rl.maps.model import DIRECTIONS, Cell, Direction, Map, Table
from tui_rl.worlds.dynamics import Dynamics, Event, Flags
from tui_rl.worlds.layout import Actor, Layout

TAXI_STANDS = {"R": (0, 0), "G": (0, 4), "Y": (4, 0), "B": (4, 3)}


class TaxiLayout(Layout):
    """Gymnasium's numbering: state = (cell × 5 + passenger) × 4 + destination"""

    def slice_name(self, state: int) -> str:
        passenger, destination = divmod(state % self.stride, len(TAXI_STANDS))
        names = [*TAXI_STANDS, "aboard"]
        return f"passenger {names[passenger]}, to {names[destination]}"

    def actors(self, state: int) -> list[tuple[Cell, Actor]]:
        passenger, destination = divmod(state % self.stride, len(TAXI_STANDS))
        stands = list(TAXI_STANDS.values())
        waiting = [(stand, Actor.PASSENGER) for stand in stands[passenger : passenger + 1]]
        return [(stands[destination], Actor.DESTINATION), *waiting, *super().actors(state)]


def table_layout(map: Map, table: Table) -> Layout:
    known = {direction.name: direction for direction in DIRECTIONS}
    actions = tuple(
        known.get(name, Direction(name, name[-1 if name.isdigit() else 0].upper(), 0, 0))
        for name in table.actions
    )
    return (TaxiLayout if table.kind == "taxi" else Layout)(map, actions, table.stride)


def table_dynamics(table: Table) -> tuple[Dynamics, Flags]:
    """The dynamics, and which states an episode can be in."""
    event = np.select([table.ends & table.wins, table.ends], [Event.GOAL, Event.HOLE], Event.NONE)
    starts = np.flatnonzero(table.start_chance).astype(np.uint32)
    dynamics = Dynamics(
        table.next.copy(),
        table.reward.copy(),
        event.astype(np.uint8),
        table.chance.copy(),
        starts,
        table.start_chance[starts],
        table.start_chance[starts].cumsum(),
    )
    return dynamics, reachable_states(table)


def reachable_states(table: Table) -> Flags:
    reached = np.zeros(len(table.next), bool)
    frontier = np.flatnonzero(table.start_chance).astype(np.uint32)
    while len(frontier):
        reached[frontier] = True
        onward = np.unique(table.next[frontier][~table.ends[frontier]])
        frontier = onward[~reached[onward]]
    return reached
