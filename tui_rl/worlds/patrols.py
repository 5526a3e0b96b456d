"""Obstacles that move. Their phase is part of the state, so the optimum stays exact."""

import math

import numpy as np

from tui_rl.maps.model import Cell, Map
from tui_rl.worlds.dynamics import ENDS, Event, Moves
from tui_rl.worlds.layout import Actor, Layout
from tui_rl.worlds.moves import Rules, cell_moves


def phases(map: Map) -> int:
    return math.lcm(*(len(patrol.cells) for patrol in map.patrols))


class PatrolLayout(Layout):
    """state = phase × cells + cell"""

    def slice_name(self, state: int) -> str:
        return f"phase {state // self.map.grid.size}"

    def actors(self, state: int) -> list[tuple[Cell, Actor]]:
        phase = state // self.map.grid.size
        patrols = [(cells[phase % len(cells)], Actor.PATROL) for cells, *_ in self.map.patrols]
        return patrols + super().actors(state)


def patrol_moves(map: Map, rules: Rules) -> Moves:
    alone = cell_moves(map, rules)
    count, cells = phases(map), map.grid.size
    phase = np.arange(count)
    here = np.arange(cells)[:, None]
    reward, event = np.tile(alone.reward, (count, 1, 1)), np.tile(alone.event, (count, 1, 1))
    # Where two patrols meet the agent at once, one that ends the episode has the last word.
    for patrol in sorted(map.patrols, key=lambda patrol: patrol.ends):
        route = np.array([map.index(cell) for cell in patrol.cells])
        before, after = (route[(phase + ahead) % len(route), None, None] for ahead in (0, 1))
        contact = (alone.next == after) | ((alone.next == before) & (here == after))
        if not patrol.ends:
            contact &= event < ENDS
        reward[contact] = rules.hole_reward if patrol.reward is None else patrol.reward
        event[contact] = Event.CAUGHT if patrol.ends else Event.HIT
    following = alone.next + ((phase + 1) % count * cells).astype(np.uint32)[:, None, None]
    shape = (count * cells, -1)
    return Moves(
        following.reshape(shape),
        reward.reshape(shape),
        event.reshape(shape),
        np.tile(alone.playable, count),
    )
