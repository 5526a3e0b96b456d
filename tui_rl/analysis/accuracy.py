"""How far a table is from the optimum, over the states that an agent can reach."""

from collections.abc import Callable
from functools import wraps
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from tui_rl.problems.problem import Problem
from tui_rl.support.text import number
from tui_rl.worlds.dynamics import Flags, Floats, Indices
from tui_rl.worlds.reach import reached_from
from tui_rl.worlds.world import World


class Accuracy(NamedTuple):
    """`wrong` lists the states whose greedy action is not a best one. A policy has no errors."""

    max_error: float | None
    rms_error: float | None
    wrong: np.ndarray

    def describe_errors(self, kind: str) -> list[str]:
        """A sentence for a table of that `kind`, or none for a policy.

        The kind "true" is for a world that has one policy, and so no optimum to speak of.
        """
        if self.max_error is None or self.rms_error is None:
            return []
        largest, rms = number(self.max_error), number(self.rms_error)
        truth = {"q": "Q*", "true": "the true values"}.get(kind, "V*")
        return [f"Error against {truth}: at most {largest}, RMS {rms}."]


def measure_accuracy(problem: Problem, policy: Indices, numbers: Floats | None) -> Accuracy:
    """`numbers` are Q-values or state values. Those of -inf mask an action, and do not count."""
    optimum, reached = problem.optimum, reachable(problem.world)
    differing = np.flatnonzero(reached & (policy != optimum.policy)).astype(np.uint32)
    wrong = differing[optimum.gaps(differing)[np.arange(len(differing)), policy[differing]] > 0]
    if numbers is None:
        return Accuracy(None, None, wrong)
    truth, counts = (optimum.q, reached[:, None]) if numbers.ndim > 1 else (optimum.values, reached)
    counts = counts & np.isfinite(truth) & (numbers != -np.inf)
    errors = np.abs(numbers[counts] - truth[counts])
    if not errors.size:
        return Accuracy(None, None, wrong)
    if not 0 < (largest := float(errors.max())) < np.inf:
        return Accuracy(largest, largest, wrong)
    # Scaled, since the squares of a table that has diverged would overflow.
    errors /= largest
    return Accuracy(largest, largest * float(np.sqrt(errors @ errors / errors.size)), wrong)


def per_world[Result](function: Callable[[World], Result]) -> Callable[[World], Result]:
    """Keeps each result for as long as its world lives."""
    results: WeakKeyDictionary[World, Result] = WeakKeyDictionary()

    @wraps(function)
    def remembering(world: World) -> Result:
        if world not in results:
            results[world] = function(world)
        return results[world]

    return remembering


@per_world
def reachable(world: World) -> Flags:
    """The states in which some policy can come to act."""
    return reached_from(world.dynamics, world.dynamics.starts) & world.playable


@per_world
def has_choice(world: World) -> Flags:
    """The states in which the agent acts, and its actions are not all the same."""
    dynamics = world.dynamics
    if dynamics.ragged or not world.map.has_picture:
        counts = len(world.actions) if world.allowed is None else world.allowed.sum(axis=1)
        return world.playable & (counts > 1)
    # On a grid, a cell may pay or teleport whatever is done in it.
    differs = np.zeros(dynamics.states, bool)
    for part in (dynamics.next, dynamics.reward):
        differs |= (part != part[:, :1]).any(axis=(1, 2))
    return world.playable & differs


def has_one_policy(world: World) -> bool:
    return len(world.actions) == 1 or not (world.map.has_picture or has_choice(world).any())


def starting_value(world: World, q: Floats) -> float:
    """What a table began with, as the rows that no learner updates show it. NaN if they differ."""
    idle = q[np.flatnonzero(~world.playable)[:64]]
    idle = idle[np.isfinite(idle)]
    if not idle.size:
        return 0.0
    return float(idle[0]) if (idle == idle[0]).all() else np.nan
