"""Two agents who take turns. Each owns the states in which it moves, and is paid in them."""

import numpy as np

from tui_rl.maps.model import Cell, Map, Role
from tui_rl.support.errors import InputError
from tui_rl.support.text import cell_name
from tui_rl.worlds.dynamics import Event, Moves
from tui_rl.worlds.layout import Actor, Layout
from tui_rl.worlds.moves import Rules, cell_moves

AGENTS = (Actor.AGENT, Actor.SECOND_AGENT)


class TwoAgentLayout(Layout):
    """state = (whose turn × cells + the other's cell) × cells + the mover's cell"""

    @property
    def agents(self) -> int:
        return 2

    def mover(self, state: int) -> int:
        return state // int(self.map.grid.size) ** 2

    def landing(self, next_state: int) -> Cell:
        return self._other(next_state)

    def slice_name(self, state: int) -> str:
        mover, other = AGENTS[self.mover(state)], AGENTS[1 - self.mover(state)]
        return f"{mover.value} moves, {other.value} at {cell_name(self._other(state))}"

    def actors(self, state: int) -> list[tuple[Cell, Actor]]:
        mover = self.mover(state)
        return [(self.cell(state), AGENTS[mover]), (self._other(state), AGENTS[1 - mover])]

    def _other(self, state: int) -> Cell:
        return self.cell(state // self.map.grid.size)


def two_agent_moves(map: Map, rules: Rules, competing: bool) -> Moves:
    if not competing and len(map.goals) < 2:
        raise InputError(f"{map.name}: a team needs two goals, one for each agent to stand on")
    alone = cell_moves(map, rules, goals_end=competing)
    cells = map.grid.size
    # Axes: whose turn, the other's cell, the mover's cell, the action.
    shape = (2, cells, *alone.next.shape)
    landing = np.broadcast_to(alone.next, shape)
    reward = np.broadcast_to(alone.reward, shape).copy()
    event = np.broadcast_to(alone.event, shape).copy()
    turn, other, here, _ = np.indices(shape, np.uint32, sparse=True)

    met = (landing == other) & (event != Event.CRASH)
    blocked = (turn == 1) & (event == Event.GOAL) if competing else met
    landing = np.where(blocked, here, landing)
    reward[blocked] = rules.bump_reward
    event[blocked] = Event.CRASH if rules.bump_ends else Event.BUMP
    if competing:
        reward[0][met[0]], reward[1][met[1]] = -rules.goal_reward, rules.goal_reward
        event[met] = Event.CAUGHT
    else:
        prizes = [rules.goal_reward if tile.reward is None else tile.reward for tile in map.tiles]
        prize, on_goal = np.array(prizes)[map.grid.ravel()], map.roles.ravel() == Role.GOAL
        won = on_goal[landing] & on_goal[other] & (event != Event.CRASH)
        reward[won] = ((prize[landing] + prize[other]) / 2)[won]
        event[won] = Event.GOAL

    following = ((1 - turn) * cells + landing) * cells + other
    apart = alone.playable[:, None] & alone.playable & ~np.eye(cells, dtype=bool)
    flat = (2 * cells * cells, -1)
    return Moves(
        following.reshape(flat),
        reward.reshape(flat),
        event.reshape(flat),
        np.tile(apart.ravel(), 2),
    )
