"""Values for the settings that nobody chose, derived from the world and the learner.

The usual constants fail on large maps. docs/learners.md gives the reason for each rule.
"""

import math
from typing import Any

from tui_rl.learning.learners import CHOSEN, LEARNERS
from tui_rl.learning.monte_carlo import LONGEST_EPISODE
from tui_rl.maps.model import Cell, Map, Role
from tui_rl.settings.choices import Choices
from tui_rl.settings.declarations import LARGEST_CAP, Settings
from tui_rl.settings.parsers import LARGEST_REWARD
from tui_rl.settings.schedules import Schedule
from tui_rl.solving.optimum import Optimum
from tui_rl.support.text import cell_name
from tui_rl.worlds.moves import Rules
from tui_rl.worlds.world import World, is_competition

SMALLEST_CAP = 1000
# Under chance, fewer than 1% of episodes last five times as long as the mean.
LENGTHS_IN_A_CAP = 5
LONGEST_LENGTH = LARGEST_CAP / LENGTHS_IN_A_CAP
SMALLEST_BUDGET = 200_000_000
# A loss of this many steps' cost is a danger, which an on-policy learner would keep away from.
DANGER = 10
# An optimum is slow if it takes this many times the distance.
SLOW = 3
# Without chance, α is 1 unless the learner's target is noisy by itself.
NOISY_ALPHAS = {"sarsa": 0.3, "sarsa-lambda": 0.3, "double-q": 0.3, "q-lambda": 0.5}
# The first temperature in steps' costs, and its half-life in episodes. Learners whose values can
# fall too low for good need more heat to try those actions again.
USUAL_HEAT = (0.5, 1000)
HEATS = {"double-q": (2, 10_000), "monte-carlo": (10, 30_000)}


def rules_of(map: Map, chosen: Choices, hole: float | None = None) -> Rules:
    """`hole` is the default reward of a hole, where solving has shown that it must be lower."""
    hole = hole or usual_hole_reward(map, chosen)
    defaults = {
        "step_reward": _step_reward(map, chosen),
        "goal_reward": 10.0,
        "hole_reward": hole,
        "cliff_reward": -100.0,
        "bump_reward": hole if chosen.get("bump_ends") else max(hole, _longest_move(map, chosen)),
        "bump_ends": False,
        "slip": 0.0,
        "diagonal": False,
        "wait": False,
    }
    return Rules(**{name: chosen.get(name, value) for name, value in defaults.items()})


def usual_hole_reward(map: Map, chosen: Choices) -> float:
    """As costly as a walk through every cell."""
    tolls = [-(tile.reward or 0) for tile in map.tiles if tile.role == Role.FLOOR]
    walk = map.grid.size * max(-_longest_move(map, chosen), *tolls)
    return -min(LARGEST_REWARD, max(100.0, walk))


def _step_reward(map: Map, chosen: Choices) -> float:
    step: float = chosen.get("step_reward", 0.0 if is_competition(map) else -1.0)
    return step


def _longest_move(map: Map, chosen: Choices) -> float:
    """What it pays."""
    return _step_reward(map, chosen) * max((road.length for road in map.roads), default=1.0)


def gamma_of(chosen: Choices, world: World) -> float:
    if "gamma" in chosen:
        return float(chosen["gamma"])
    if world.competing:
        return 0.95
    # Where a move is free, only a discount gives a reason to finish.
    return 1.0 if world.rewards.best_move < 0 else 0.99


def resolve(map: Map, chosen: Choices, rules: Rules, optimum: Optimum, distance: int) -> Settings:
    """`distance` is the number of moves from the farthest start to a goal."""
    world = optimum.world
    rewards = world.rewards
    algorithm = chosen.get("algorithm", "q-learning")
    gamma = gamma_of(chosen, world)
    for_ever = rewards.best_move / (1 - gamma) if gamma < 1 else rewards.best
    ceiling = min(max(rewards.best, for_ever), LARGEST_REWARD)
    initial_q = chosen.get("initial_q", 0.0 if world.competing else ceiling)
    optimistic = initial_q >= ceiling and not world.competing
    only_temperature = "temperature" in chosen and "epsilon" not in chosen
    explore = chosen.get("explore", "softmax" if only_temperature else "epsilon-greedy")

    # Keeping away from holes can take the optimum many times the distance.
    is_risky = world.dynamics.has_chance and rewards.worst_in_steps > DANGER
    is_slow = is_risky and gamma == 1 and SLOW * distance < optimum.length < math.inf
    horizon = optimum.length if is_slow else 0.0

    def names(cells: tuple[Cell, ...]) -> tuple[str, ...]:
        return tuple(map.junctions.get(cell) or cell_name(cell) for cell in cells)

    defaults: dict[str, Any] = {
        "algorithm": algorithm,
        "alpha": _alpha(algorithm, explore, world, distance, horizon, optimistic),
        "gamma": gamma,
        "epsilon": _epsilon(algorithm, world, distance, horizon, optimistic),
        "episodes": None,
        "steps": None,
        "seed": 0,
        "explore": explore,
        "temperature": _temperature(algorithm, world),
        "initial_q": initial_q,
        "ties": "first" if optimistic else "random",
        "lambda_": 0.5,
        "planning_steps": 10,
        "max_steps": _cap(algorithm, optimum, distance),
        "start": names(map.starts),
        "goal": names(map.goals),
        "legend": (),
        "pace": None,
    }
    return Settings(**defaults | rules._asdict() | dict(chosen))


def usual_cap(world: World) -> int:
    return max(SMALLEST_CAP, 4 * world.dynamics.states)


def _cap(algorithm: str, optimum: Optimum, distance: int) -> int:
    usual, most = usual_cap(optimum.world), LARGEST_CAP
    if algorithm == "monte-carlo":
        usual, most = max(100, 8 * distance), LONGEST_EPISODE
    if optimum.length > LONGEST_LENGTH or optimum.lingers(distance):
        return usual
    lengths = LENGTHS_IN_A_CAP if optimum.world.dynamics.has_chance else 1
    needed = lengths * optimum.length
    return usual if needed <= usual else min(most, int(_rounded(1.05 * needed)))


def step_budget(world: World, settings: Settings, distance: int) -> int:
    """How many steps `episodes auto` takes before it gives up."""
    reads = LEARNERS[settings.algorithm].reads
    relative_cost = 1 + settings.planning_steps if "planning_steps" in reads else 10 if reads else 1
    sweeps = 50 if world.dynamics.has_chance else 10
    return max(SMALLEST_BUDGET // relative_cost, sweeps * int(world.playable.sum()) * distance)


def _alpha(
    algorithm: str, explore: str, world: World, distance: int, horizon: float, optimistic: bool
) -> Schedule:
    rewards = world.rewards
    if algorithm == "monte-carlo":
        return Schedule.constant(0.005 if explore == "softmax" else 0.02)
    if world.dynamics.has_chance:
        return Schedule(
            "inverse", 1.0, 0.0, max(100.0, 2.0 * distance, _rounded(5 * horizon)), "visit"
        )
    if world.competing and LEARNERS[algorithm].looks_at == CHOSEN:
        # Either player's random move can turn a win into a loss, so many must be averaged.
        return Schedule.constant(0.1)
    if algorithm == "sarsa-lambda" and optimistic and rewards.worst_in_steps > DANGER:
        # A trace passes a fall on to the good moves before it, which must outlast that.
        return Schedule.constant(_rounded(1 / rewards.worst_in_steps))
    return Schedule.constant(NOISY_ALPHAS.get(algorithm, 1.0))


def _epsilon(
    algorithm: str, world: World, distance: int, horizon: float, optimistic: bool
) -> Schedule:
    dangerous = world.rewards.worst_in_steps > DANGER
    if algorithm == "monte-carlo":
        return _fading(0.5, 30_000)
    if algorithm == "double-q":
        return Schedule.constant(0.5 if dangerous else 0.3)
    epsilon = _rounded(min(0.1, 1 / distance)) if optimistic else 0.3
    if not LEARNERS[algorithm].on_policy:
        if not (dangerous and world.dynamics.has_chance):
            return Schedule.constant(epsilon)
        # A few unlucky falls bury a good route, and optimism does not bring it back. Exploring
        # as often as moves slip anyway does not keep the agent from the goal.
        slipping = 1 - float(world.dynamics.chance.max(axis=2).min())
        floor = max(epsilon, min(0.1, slipping))
        if horizon:
            # Each random move may be a fall, so a long episode can afford only a few.
            floor = min(floor, 10 / horizon)
        return Schedule("exp", 0.5, _rounded(floor), 0.999995)
    if world.competing:
        return _fading(epsilon, 100_000)
    if world.dynamics.has_chance:
        # It takes many tries to tell close values apart.
        return _fading(0.3, 30_000)
    if not optimistic:
        return _fading(epsilon, 3000)
    # Optimism explores by itself, and one random fall would make the best move look bad for good.
    return Schedule.constant(0.0) if dangerous else _fading(epsilon, 100)


def _temperature(algorithm: str, world: World) -> Schedule:
    rewards = world.rewards
    steps, half_life = HEATS.get(algorithm, USUAL_HEAT)
    heat = max(steps * rewards.unit, rewards.best / 10 if world.dynamics.has_chance else 0.0)
    return _fading(_rounded(min(heat, LARGEST_REWARD)), half_life)


def _fading(start: float, half_life: float) -> Schedule:
    return Schedule("inverse", start, 0.0, float(half_life))


def _rounded(value: float) -> float:
    """To two figures, since people read these."""
    return float(f"{value:.2g}")
