"""Obstacles that move. Their phase is part of the state, so the optimum stays exact."""

import math

import numpy as np

from tui_rl.maps.model import Map
from tui_rl.settings.declarations import Rules
from tui_rl.worlds.dynamics import ENDS, Event
from tui_rl.worlds.moves import GridAxis, Moves
from tui_rl.worlds.states import Actor, Actors


class PatrolPhase(GridAxis):
    counts = "phases of the patrols"

    def __init__(self, map: Map, rules: Rules) -> None:
        super().__init__(map, rules)
        self.size = math.lcm(*(len(patrol.cells) for patrol in map.patrols))

    @staticmethod
    def is_needed(map: Map, rules: Rules) -> bool:
        return bool(map.patrols)

    def name(self, value: int) -> str:
        return f"phase {value}"

    def actors(self, value: int, others: Actors) -> Actors:
        return [
            (cells[value % len(cells)], Actor.PATROL) for cells, *_ in self.map.patrols
        ] + others

    def extend(self, moves: Moves) -> Moves:
        map, states, phase = self.map, len(moves.next), np.arange(self.size)
        here, landing = self.cells_of(moves)
        reward, event = (np.tile(part, (self.size, 1, 1)) for part in (moves.reward, moves.event))
        has_left = np.isin(moves.event, (Event.GOAL, Event.HOLE)) & (landing == here)
        # Where two patrols meet the agent at once, one that ends the episode has the last word.
        for patrol in sorted(map.patrols, key=lambda patrol: patrol.ends):
            route = np.array([map.index(cell) for cell in patrol.cells])
            before, after = (route[(phase + ahead) % len(route), None, None] for ahead in (0, 1))
            contact = (landing == after) | ((landing == before) & (here == after))
            contact &= ~has_left
            if not patrol.ends:
                contact &= event < ENDS
            reward[contact] = self.rules.hole_reward if patrol.reward is None else patrol.reward
            event[contact] = Event.CAUGHT if patrol.ends else Event.HIT
        following = moves.next + ((phase + 1) % self.size * states).astype(np.uint32)[:, None, None]
        return Moves.flattened(following, reward, event, np.tile(moves.playable, self.size))
