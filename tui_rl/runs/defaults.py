"""Values for the settings that nobody chose, derived from the world and the learner.

The usual constants fail on large maps. docs/learners.md gives the reason for each rule.
"""

from typing import Any, NamedTuple

from tui_rl.learning.learners import LEARNERS
from tui_rl.maps.model import Cell, Map, Role
from tui_rl.parsers import LARGEST_REWARD
from tui_rl.schedules import Schedule
from tui_rl.settings import Choices, Settings
from tui_rl.text import cell_name
from tui_rl.worlds.dynamics import ENDS
from tui_rl.worlds.moves import Rules
from tui_rl.worlds.world import World, is_competition

SMALLEST_CAP = 1000
SMALLEST_BUDGET = 200_000_000
# A loss of this many steps' cost is a danger, which an on-policy learner would keep away from.
DANGER = 10


class Stakes(NamedTuple):
    """The best and worst reward of all, and the best of those that do not end the episode."""

    best: float
    worst: float
    best_move: float

    @classmethod
    def of(cls, world: World) -> "Stakes":
        reward, playable = world.dynamics.reward, world.playable[:, None, None]
        best = float(reward.max(where=playable, initial=-LARGEST_REWARD))
        worst = float(reward.min(where=playable, initial=best))
        return cls(best, worst, float(reward.max(where=world.dynamics.event < ENDS, initial=worst)))

    @property
    def unit(self) -> float:
        """About what one wasted step costs."""
        return abs(self.best_move) or abs(self.best) / 100 or 1.0


def rules_of(map: Map, chosen: Choices) -> Rules:
    step = chosen.get("step_reward", 0.0 if is_competition(map) else -1.0)
    longest_move = max((road.length for road in map.roads), default=1.0)
    tolls = [-(tile.reward or 0) for tile in map.tiles if tile.role == Role.FLOOR]
    ruin = -min(LARGEST_REWARD, max(100.0, map.grid.size * max(-step * longest_move, *tolls)))
    defaults = {
        "step_reward": step,
        "goal_reward": 10.0,
        "hole_reward": ruin,
        "cliff_reward": -100.0,
        "bump_reward": ruin if chosen.get("bump_ends") else max(ruin, step * longest_move),
        "bump_ends": False,
        "slip": 0.0,
        "diagonal": False,
        "wait": False,
    }
    return Rules(**{name: chosen.get(name, value) for name, value in defaults.items()})


def resolve(map: Map, chosen: Choices, rules: Rules, world: World, distance: int) -> Settings:
    """`distance` is the number of moves from the farthest start to a goal."""
    stakes = Stakes.of(world)
    algorithm = chosen.get("algorithm", "q-learning")
    gamma = chosen.get("gamma", 0.95 if world.competing else 1.0 if stakes.best_move < 0 else 0.99)
    for_ever = stakes.best_move / (1 - gamma) if gamma < 1 else stakes.best
    ceiling = min(max(stakes.best, for_ever), LARGEST_REWARD)
    initial_q = chosen.get("initial_q", 0.0 if world.competing else ceiling)
    optimistic = initial_q >= ceiling and not world.competing
    alpha, epsilon = _pace_of_learning(algorithm, world, distance, stakes, optimistic)
    heat = max(stakes.unit / 2, stakes.best / 10 if world.dynamics.has_chance else 0.0)

    def names(cells: tuple[Cell, ...]) -> tuple[str, ...]:
        return tuple(map.junctions.get(cell) or cell_name(cell) for cell in cells)

    only_temperature = "temperature" in chosen and "epsilon" not in chosen
    defaults: dict[str, Any] = {
        "algorithm": algorithm,
        "alpha": alpha,
        "gamma": gamma,
        "epsilon": epsilon,
        "episodes": None,
        "steps": None,
        "seed": 0,
        "explore": "softmax" if only_temperature else "epsilon-greedy",
        "temperature": Schedule("inverse", _rounded(heat), 0.0, 1000.0),
        "initial_q": initial_q,
        "ties": "first" if optimistic else "random",
        "lambda_": 0.5,
        "planning_steps": 10,
        "max_steps": max(100, 8 * distance) if algorithm == "monte-carlo" else default_cap(world),
        "start": names(map.starts),
        "goal": names(map.goals),
        "legend": (),
        "pace": None,
    }
    return Settings(**defaults | rules._asdict() | dict(chosen))


def default_cap(world: World) -> int:
    return max(SMALLEST_CAP, 4 * world.dynamics.states)


def step_budget(world: World, settings: Settings, distance: int) -> int:
    """How many steps `episodes auto` takes before it gives up."""
    reads = LEARNERS[settings.algorithm].reads
    dearness = 1 + settings.planning_steps if "planning_steps" in reads else 10 if reads else 1
    sweeps = 50 if world.dynamics.has_chance else 10
    return max(SMALLEST_BUDGET // dearness, sweeps * int(world.playable.sum()) * distance)


def _pace_of_learning(
    algorithm: str, world: World, distance: int, stakes: Stakes, optimistic: bool
) -> tuple[Schedule, Schedule]:
    """α and ε."""
    if algorithm == "monte-carlo":
        return Schedule.constant(0.01), Schedule("inverse", 0.5, 0.0, 10_000.0)
    chance, loss = world.dynamics.has_chance, -stakes.worst / stakes.unit
    alphas = {"sarsa": 0.3, "sarsa-lambda": 0.3, "q-lambda": 0.5, "double-q": 0.5}
    alpha = Schedule.constant(alphas.get(algorithm, 1.0))
    if chance:
        alpha = Schedule("inverse", 1.0, 0.0, max(100.0, 2.0 * distance), "visit")
    if algorithm == "double-q":
        return alpha, Schedule.constant(0.5 if loss > DANGER else 0.3)
    epsilon = _rounded(min(0.1, 1 / distance)) if optimistic else 0.3
    if not LEARNERS[algorithm].on_policy:
        return alpha, Schedule.constant(epsilon)
    if chance or not optimistic:
        return alpha, Schedule("inverse", epsilon, 0.0, 3000.0)
    if loss <= DANGER:
        return alpha, Schedule("inverse", epsilon, 0.0, 100.0)
    # Optimism explores by itself, and one random fall would make the best move look bad for good.
    if algorithm == "sarsa-lambda":
        alpha = Schedule.constant(_rounded(1 / loss))
    return alpha, Schedule.constant(0.0)


def _rounded(value: float) -> float:
    """To two figures, since people read these."""
    return float(f"{value:.2g}")
