"""Values for the settings that nobody chose, where they follow from the world.

docs/learners.md gives the reason for each rule.
"""

import math
from typing import Any

from tui_rl.learning.defaults import Traits, rounded, usual_defaults
from tui_rl.learning.registry import LEARNERS
from tui_rl.maps.model import Map, Role, Table
from tui_rl.settings.algorithms import DEFAULT_ALGORITHM
from tui_rl.settings.choices import Choices
from tui_rl.settings.declarations import LARGEST_CAP, RULES, Rules, Settings
from tui_rl.settings.parsers import LARGEST_REWARD
from tui_rl.solving.endless import can_idle, every_policy_ends
from tui_rl.solving.optimum import Optimum
from tui_rl.worlds.second_agent import is_competition
from tui_rl.worlds.world import World

# Under chance, fewer than 1% of episodes last five times as long as the mean.
LENGTHS_IN_A_CAP = 5
LONGEST_LENGTH = LARGEST_CAP / LENGTHS_IN_A_CAP
SMALLEST_BUDGET = 200_000_000
# An optimum is slow if it takes this many times the distance.
SLOW = 3


def rules_of(map: Map, chosen: Choices, hole: float | None = None) -> Rules:
    """`hole` is the default reward of a hole, where solving has shown that it must be lower."""
    hole = hole or usual_hole_reward(map, chosen)
    defaults: dict[str, Any] = {
        "step_reward": _step_reward(map, chosen),
        "hole_reward": hole,
        "bump_reward": hole if chosen.get("bump_ends") else max(hole, _longest_move(map, chosen)),
    }
    return Rules(**defaults | {name: chosen[name] for name in RULES if name in chosen})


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
    if chosen.get("continuing") or not world.has_goal:
        is_gymnasiums = isinstance(world.map.table, Table)
        return 1.0 if not is_gymnasiums and every_policy_ends(world.dynamics) else 0.9
    # Where a move is free, only a discount gives a reason to finish.
    return 1.0 if world.rewards.best_repeated < 0 else 0.99


def resolve(map: Map, chosen: Choices, rules: Rules, optimum: Optimum, distance: int) -> Settings:
    """`distance` is the number of moves from the farthest start to a goal."""
    world = optimum.world
    learner, gamma = LEARNERS[chosen.get("algorithm", DEFAULT_ALGORITHM)], gamma_of(chosen, world)
    ceiling = _ceiling(world, gamma)
    initial_q = chosen["initial_q"] if "initial_q" in chosen else _initial_q(world, gamma, ceiling)
    optimistic = initial_q >= ceiling and not world.competing
    explore, horizon = explore_of(chosen), _horizon(optimum, gamma, distance)
    traits = Traits(world, distance, horizon, optimistic, explore == "softmax", gamma, chosen)
    learning = {**usual_defaults(traits, learner.on_policy), **learner.defaults(traits)}
    if not world.has_goal and math.isinf(optimum.length):
        learning["max_steps"] = _continuing_cap(world, horizon)
    cap = _cap(learning["max_steps"], learner.longest_episode, optimum, distance)

    derived: dict[str, Any] = {
        "gamma": gamma,
        "explore": explore,
        "initial_q": initial_q,
        "max_steps": cap,
    }
    derived |= {
        "start": map.start_names,
        "goal": tuple(map.place_name(cell) for cell in map.goals),
    }
    return Settings(
        **learning | derived | {name: getattr(rules, name) for name in RULES} | {**chosen}
    )


def _initial_q(world: World, gamma: float, ceiling: float) -> float:
    # Where circling is free, a value that starts too high never comes down.
    stays_high = gamma == 1 and not world.has_goal and can_idle(world.dynamics)
    return 0.0 if world.competing or stays_high else ceiling


def _ceiling(world: World, gamma: float) -> float:
    """A value that no action is likely to beat."""
    rewards, dynamics = world.rewards, world.dynamics
    best, best_move = rewards.best, rewards.best_repeated
    if dynamics.ragged and gamma < 1:
        # Where there are many outcomes, the luckiest is far above any mean.
        best = best_move = float(dynamics.mean(dynamics.reward).max())
    for_ever = best_move / (1 - gamma) if gamma < 1 else best
    ceiling = min(max(best, for_ever) + rewards.once, LARGEST_REWARD)
    return ceiling if world.has_goal else float(f"{ceiling:.6g}")


def _horizon(optimum: Optimum, gamma: float, distance: int) -> float:
    world = optimum.world
    if not world.has_goal:
        horizon = min(optimum.length, 1 / (1 - gamma) if gamma < 1 else math.inf)
        return min(horizon, LONGEST_LENGTH) if horizon < math.inf else max(distance, 10)
    # Keeping away from holes can take the optimum many times the distance.
    is_risky = world.dynamics.is_stochastic and world.rewards.has_danger
    is_slow = is_risky and gamma == 1 and SLOW * distance < optimum.length < math.inf
    return optimum.length if is_slow else 0.0


def _continuing_cap(world: World, horizon: float) -> int:
    """Long enough for the discount to fade, and for the starts to lead to every state."""
    reach = 4 * world.dynamics.states / len(world.dynamics.starts)
    return min(int(rounded(max(100, 10 * horizon, reach))), LARGEST_CAP)


def explore_of(chosen: Choices) -> str:
    only_temperature = "temperature" in chosen and "epsilon" not in chosen
    return str(chosen.get("explore", "softmax" if only_temperature else "epsilon-greedy"))


def _cap(usual: int, most: int, optimum: Optimum, distance: int) -> int:
    """Long enough for the optimal policy, where any cap could be."""
    if optimum.length > LONGEST_LENGTH or optimum.delays_ending(distance):
        return usual
    lengths = LENGTHS_IN_A_CAP if optimum.world.dynamics.is_stochastic else 1
    needed = lengths * optimum.length
    return usual if needed <= usual else min(most, int(rounded(1.05 * needed)))


def step_budget(world: World, settings: Settings, distance: int) -> int:
    """How many steps `episodes auto` takes before it gives up."""
    learner, dynamics = LEARNERS[settings.algorithm], world.dynamics
    smallest = SMALLEST_BUDGET // learner.step_cost(settings)
    sweeps = 50 if dynamics.is_stochastic else 10
    budget = max(smallest, sweeps * int(world.playable.sum()) * distance)
    if not dynamics.ragged:
        return budget
    return math.ceil(budget / learner.cost_of_outcomes(dynamics.ragged.mean_outcomes))
