"""Two agents who take turns. Each owns the states in which it moves, and is paid in them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import Map, Role
from tui_rl.settings.declarations import Rules
from tui_rl.support.errors import InputError
from tui_rl.support.text import cell_name
from tui_rl.worlds.dynamics import Event
from tui_rl.worlds.moves import GridAxis, Moves, with_floor
from tui_rl.worlds.states import AGENTS, Actors


def is_competition(map: Map) -> bool:
    return map.second_agent is not None and map.second_agent.game == "chase"


class OtherAgent(GridAxis):
    """whose turn × cells + the cell of the agent who waits"""

    counts = "turns and places of the other agent"
    agents = 2

    def __init__(self, map: Map, rules: Rules) -> None:
        super().__init__(map, rules)
        assert map.second_agent
        self.size, self.first = 2 * map.grid.size, map.index(map.second_agent.start)

    @staticmethod
    def is_needed(map: Map, rules: Rules) -> bool:
        return map.second_agent is not None

    def name(self, value: int) -> str:
        turn, other = divmod(value, self.map.grid.size)
        cell = cell_name(divmod(other, self.map.cols))
        return f"{AGENTS[turn].value} moves, {AGENTS[1 - turn].value} at {cell}"

    def actors(self, value: int, others: Actors) -> Actors:
        turn, other = divmod(value, self.map.grid.size)
        moving = [(cell, AGENTS[turn] if actor in AGENTS else actor) for cell, actor in others]
        return [*moving, (divmod(other, self.map.cols), AGENTS[1 - turn])]

    def landing[Index: (int, NDArray[Any])](self, value: Index, place: Index) -> Index:
        other: Index = value % int(self.map.grid.size)
        return other

    def ground(self, map: Map) -> Map:
        return map if is_competition(map) else with_floor(map, lambda tile: tile.role == Role.GOAL)

    def extend(self, moves: Moves) -> Moves:
        map, rules, competing = self.map, self.rules, is_competition(self.map)
        if rules.continuing or rules.rewards_on == "leaving":
            setting = "continuing" if rules.continuing else "rewards-on leaving"
            raise InputError(
                f"{map.name}: {setting} cannot be set with a second agent, "
                "whose game is decided by moving onto a goal"
            )
        if not competing and len(map.goals) < 2:
            raise InputError(f"{map.name}: a team needs two goals, one for each agent to stand on")
        cells, states, (here, aim) = map.grid.size, len(moves.next), self.cells_of(moves)
        # Axes: whose turn, the other's cell, the mover's state, the action.
        shape = (2, cells, *moves.next.shape)
        reward, event = (
            np.broadcast_to(part, shape).copy() for part in (moves.reward, moves.event)
        )
        turn, other, *_ = np.indices(shape, np.uint32, sparse=True)

        met = (aim == other) & (event != Event.CRASH)
        blocked = (turn == 1) & (event == Event.GOAL) if competing else met
        landing = np.where(blocked, here, aim)
        reward[blocked] = rules.bump_reward
        event[blocked] = Event.CRASH if rules.bump_ends else Event.BUMP
        if competing:
            reward[0][met[0]], reward[1][met[1]] = -rules.goal_reward, rules.goal_reward
            event[met] = Event.CAUGHT
        else:
            prizes = [
                rules.goal_reward if tile.reward is None else tile.reward for tile in map.tiles
            ]
            prize, on_goal = np.array(prizes)[map.grid.ravel()], map.roles.ravel() == Role.GOAL
            won = on_goal[landing] & on_goal[other] & (event != Event.CRASH)
            reward[won] = ((prize[landing] + prize[other]) / 2)[won]
            event[won] = Event.GOAL

        # The two swap: the one who waited is next to move, and the one who moved waits.
        following = ((1 - turn) * cells + landing) * states + (moves.next - aim + other)
        apart = moves.playable[:cells, None] & moves.playable & (other[0, :, 0] != here.T)
        return Moves.flattened(following, reward, event, np.tile(apart.ravel(), 2))
