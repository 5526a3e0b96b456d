"""The usual defaults of learning, which a learner may replace with its own.

Fixed constants fail on large maps. docs/learners.md gives the reason for each rule.
"""

from typing import Any, NamedTuple

import numpy as np

from tui_rl.settings.choices import Choices
from tui_rl.settings.parsers import LARGEST_REWARD
from tui_rl.settings.schedules import Schedule
from tui_rl.worlds.world import World

SMALLEST_CAP = 1000


class Traits(NamedTuple):
    """What defaults follow from. `distance` counts the moves from the farthest start to a goal.

    `horizon` is the optimum's expected steps where safety makes it slow, and otherwise 0. With no
    goal it is how many steps a value looks ahead.
    """

    world: World
    distance: int
    horizon: float
    optimistic: bool
    softmax: bool
    gamma: float
    chosen: Choices

    @property
    def wasted_step(self) -> float:
        """About what one loses at the start: its own cost, and the delay of the best reward."""
        rewards = self.world.rewards
        delay = (1 - self.gamma) * self.gamma**self.distance * abs(rewards.best)
        return abs(rewards.best_repeated) + delay or rewards.unit


def usual_defaults(traits: Traits, on_policy: bool) -> dict[str, Any]:
    return {
        "alpha": default_alpha(traits, without_chance=1.0),
        "epsilon": _on_policy_epsilon(traits) if on_policy else _off_policy_epsilon(traits),
        "temperature": default_temperature(traits, steps=0.5, half_life=1000),
        "ties": "first" if traits.optimistic else "random",
        "max_steps": usual_cap(traits.world),
    }


def usual_cap(world: World) -> int:
    return max(SMALLEST_CAP, 4 * world.dynamics.states)


def default_alpha(traits: Traits, without_chance: float) -> Schedule:
    """Without chance α can be 1, unless the learner's target is noisy by itself."""
    if not traits.world.dynamics.is_stochastic:
        return Schedule.constant(without_chance)
    if not traits.world.has_goal:
        # Values are close there, and a longer half-life leaves more noise in them.
        return Schedule("inverse", 1.0, 0.0, rounded(max(3.0, 3 * traits.horizon)), "visit")
    half_life = max(100.0, 2.0 * traits.distance, rounded(5 * traits.horizon))
    return Schedule("inverse", 1.0, 0.0, half_life, "visit")


def default_temperature(traits: Traits, steps: float, half_life: float) -> Schedule:
    """It starts at the cost of that many `steps`."""
    rewards, is_stochastic = traits.world.rewards, traits.world.dynamics.is_stochastic
    start = max(steps * rewards.unit, rewards.best / 10 if is_stochastic else 0.0)
    return decaying(rounded(min(start, LARGEST_REWARD)), half_life)


def _usual_epsilon(traits: Traits) -> float:
    return rounded(min(0.1, 1 / max(traits.distance, 1))) if traits.optimistic else 0.3


def _off_policy_epsilon(traits: Traits) -> Schedule:
    dynamics, epsilon = traits.world.dynamics, _usual_epsilon(traits)
    map = traits.world.map
    if (map.changes or map.changed_at) and not traits.world.rewards.has_danger:
        # Optimism has worn off by the time of a change.
        return Schedule.constant(0.5)
    if dynamics.is_stochastic and not traits.world.has_goal:
        # Each action needs many tries before its mean is known.
        return Schedule.constant(0.3)
    if not (traits.world.rewards.has_danger and dynamics.is_stochastic):
        return Schedule.constant(epsilon)
    # A few unlucky falls bury a good route, and optimism does not bring it back. Exploring
    # as often as moves slip anyway does not keep the agent from the goal.
    slipping = 1 - float(dynamics.over_outcomes(np.maximum, dynamics.chance).min())
    floor = max(epsilon, min(0.1, slipping))
    if traits.horizon:
        # Each random move may be a fall, so a long episode can afford only a few.
        floor = min(floor, 10 / traits.horizon)
    return Schedule("exp", 0.5, rounded(floor), 0.999995)


def _on_policy_epsilon(traits: Traits) -> Schedule:
    world, epsilon = traits.world, _usual_epsilon(traits)
    if world.competing:
        return decaying(epsilon, 100_000)
    if world.dynamics.is_stochastic:
        # It takes many tries to tell close values apart.
        return decaying(0.3, 30_000)
    if not (traits.optimistic and world.has_goal):
        return decaying(epsilon, 3000)
    # Optimism explores by itself, and one random fall would make the best move look bad for good.
    return Schedule.constant(0.0) if world.rewards.has_danger else decaying(epsilon, 100)


def decaying(start: float, half_life: float) -> Schedule:
    return Schedule("inverse", start, 0.0, float(half_life))


def rounded(value: float) -> float:
    """To two figures, since people read these."""
    return float(f"{value:.2g}")
