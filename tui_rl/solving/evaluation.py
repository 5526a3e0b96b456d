"""A policy's exact performance. In competition it is the first agent's, and the discount is -γ."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_rl.solving import kernels
from tui_rl.solving.kernels import LOOPS, RETURN, STEPS, UNSEEN, VALUE
from tui_rl.solving.shaping import mean_rewards
from tui_rl.worlds.dynamics import ENDS, GOAL, Dynamics, Floats, Indices
lazy from tui_rl.solving.chains import Chain

# What honouring max-steps under chance may cost, in states times steps.
FULL_EFFORT = 1e9
# A state with more outcomes than this counts as several.
USUAL_OUTCOMES = 4
CONTINUING_EFFORT = 100
# Steps between two looks at whether the chances of the states have settled. Short cycles divide it.
STRETCH, SETTLED = 60, 1e-13
# Below this, a kernel saves less time than it takes to load.
MANY_STATES = 100_000


class Performance(NamedTuple):
    """Means over the starts. `value` is discounted, and the two after it honour max-steps.

    The rest have no cap. `loops` is whether an episode can go on for ever. Where some last so long
    that the value `is_uncountable`, it leaves out their later steps.
    """

    value: float
    expected_return: float
    goal_chance: float
    loops: bool
    steps: float = math.nan
    uncapped_goal_chance: float = math.nan
    endless_chance: float = math.nan
    uncapped_return: float = math.nan
    is_uncountable: bool = False


class Evaluation(ABC):
    """A policy, over the `states` that it can reach from the starts."""

    states: Indices

    def __init__(self, dynamics: Dynamics, policy: Indices, discount: float) -> None:
        self.dynamics, self.policy, self.discount = dynamics, policy, discount

    @abstractmethod
    def performance(
        self, max_steps: int, effort: float = FULL_EFFORT, has_goal: bool = True
    ) -> Performance:
        """Under chance, `max_steps` is ignored once it times the states passes `effort`."""

    @abstractmethod
    def totals(self, pay: Floats, discount: float) -> Floats:
        """For each start, the expected sum of `pay`, which has an entry for each of `states`."""

    def total(self, pay: Floats, discount: float) -> float:
        return float(self._over_starts(self.totals(pay, discount)))

    def _over_starts(self, values: Floats) -> Floats:
        # One start may gain without end while another loses, and then the loss counts.
        with np.errstate(invalid="ignore"):
            mean: Floats = np.fmax(self.dynamics.start_chance @ values, -np.inf)
        return mean

    def _within(self, max_steps: int) -> tuple[float, float]:
        """The expected return of so many steps, and the chance of a goal in them."""
        dynamics, flip = self.dynamics, math.copysign(1.0, self.discount)
        mass, onward = np.zeros(dynamics.states), np.zeros(dynamics.states)
        mass[dynamics.starts] = dynamics.start_chance
        total, in_time, left = 0.0, 0.0, max_steps
        while left and (before := mass[self.states]).sum() >= kernels.NO_MASS:
            steps = min(left, max(STRETCH, (max_steps - left) // STRETCH * STRETCH))
            paid, wins = kernels.spread(
                dynamics, dynamics.actions, self.policy, flip, steps, self.states, mass, onward
            )
            total, in_time, left = total + paid, in_time + wins, left - steps
            if left and np.abs(mass[self.states] - before).sum() < SETTLED * before.sum():
                # Each further stretch would pay the same.
                total, left = total + left // steps * paid, left % steps
        return total, in_time

    def _can_honour(self, max_steps: int, effort: float, is_continuing: bool) -> bool:
        """In a continuing world the return with no cap says nothing, so more effort is due."""
        if is_continuing:
            effort = min(FULL_EFFORT, effort * CONTINUING_EFFORT)
        return max_steps * max(len(self.states), self.moves.next.size / USUAL_OUTCOMES) <= effort

    @cached_property
    def moves(self) -> Dynamics:
        """Those of `states`, each with the policy's action alone."""
        return self.dynamics.taking(self.states, self.policy[self.states])

    def mean(self, by_outcome: np.ndarray) -> Floats:
        """From an entry for each outcome of `moves`, to one for each of `states`."""
        return self.moves.mean(by_outcome)[:, 0]

    @property
    def is_paid_for_ever(self) -> bool:
        """Whether mean rewards, of either sign, may never stop."""
        return math.isinf(self.total(np.abs(mean_rewards(self.moves)[:, 0]), 1.0))

    def chance_of(self, endings: np.ndarray) -> float:
        """Of finishing with one of the outcomes that are flagged, with no cap."""
        return min(max(self.total(self.mean(endings), 1.0), 0.0), 1.0)

    @property
    def goal_chance(self) -> float:
        return self.chance_of(self.moves.event == GOAL)

    def longest_mean_length(self) -> float:
        """The expected steps of an episode, from the start where that is largest."""
        return float(self.totals(np.ones(len(self.states)), 1.0).max())


class DeterministicEvaluation(Evaluation):
    def __init__(self, dynamics: Dynamics, policy: Indices, discount: float) -> None:
        super().__init__(dynamics, policy, discount)
        found, endings = _paths(dynamics, policy, dynamics.starts, discount)
        self.states = np.flatnonzero(endings != UNSEEN).astype(np.uint32)
        self._found, self._endings = found[dynamics.starts], endings[dynamics.starts]

    def performance(
        self, max_steps: int, effort: float = FULL_EFFORT, has_goal: bool = True
    ) -> Performance:
        weights, won, endless = (
            self.dynamics.start_chance,
            self._endings == GOAL,
            self._endings == LOOPS,
        )
        value, total, steps = self._over_starts(self._found)[[VALUE, RETURN, STEPS]].tolist()
        in_time, wins, never = (
            min(float(weights @ which), 1.0)
            for which in (won & (self._found[:, STEPS] <= max_steps), won, endless)
        )
        # With no goal to miss, an episode that goes on until max-steps is an ordinary one.
        is_cut = self.longest_mean_length() > max_steps and not has_goal
        is_capped = is_cut and self._can_honour(max_steps, effort, never > 0)
        capped = self._within(max_steps)[0] if is_capped else total
        return Performance(value, capped, in_time, never > 0, steps, wins, never, total)

    def totals(self, pay: Floats, discount: float) -> Floats:
        # The paths alone make a small world of one action.
        dynamics, shape = self.dynamics, (len(self.states), 1, 1)
        following, starts = (
            np.searchsorted(self.states, states).astype(np.uint32)
            for states in (self.moves.next, dynamics.starts)
        )
        paths = dynamics._replace(
            next=following.reshape(shape),
            reward=np.ascontiguousarray(pay).reshape(shape),
            event=self.moves.event.reshape(shape),
        )
        found, _ = _paths(paths, np.zeros(len(pay), np.uint32), starts, discount)
        totals: Floats = found[starts, VALUE]
        return totals

    def longest_mean_length(self) -> float:
        return float(self._found[:, STEPS].max())


class StochasticEvaluation(Evaluation):
    def __init__(self, dynamics: Dynamics, policy: Indices, discount: float) -> None:
        super().__init__(dynamics, policy, discount)
        self._chain = Chain(dynamics, policy, dynamics.starts)
        self.states, self.moves = self._chain.states, self._chain.moves
        self._starts = np.searchsorted(self.states, dynamics.starts)

    def performance(
        self, max_steps: int, effort: float = FULL_EFFORT, has_goal: bool = True
    ) -> Performance:
        chain, flip = self._chain, math.copysign(1.0, self.discount)
        reward, loops = mean_rewards(self.moves)[:, 0], bool(chain.stuck.any())
        wins, whole = self.goal_chance, self.total(reward, flip)
        if self._can_honour(max_steps, effort, loops and not has_goal):
            total, in_time = self._within(max_steps)
        else:
            total, in_time = whole, wins
        return Performance(
            self.total(reward, self.discount),
            total,
            min(in_time, 1.0),
            loops,
            self.total(np.ones(len(self.states)), 1.0),
            wins,
            1 - self.chance_of(self.moves.event >= ENDS) if loops else 0.0,
            whole,
            self.discount in chain.cut_under,
        )

    def totals(self, pay: Floats, discount: float) -> Floats:
        return self._chain.totals(pay, discount)[self._starts]


def evaluate(dynamics: Dynamics, policy: Indices, discount: float) -> Evaluation:
    return (StochasticEvaluation if dynamics.is_stochastic else DeterministicEvaluation)(
        dynamics, policy, discount
    )


def greedy(q: Floats) -> Indices:
    """Ties go to the lowest action."""
    if len(q) < MANY_STATES:
        return np.asarray(q.argmax(axis=1), np.uint32)
    policy = np.empty(len(q), np.uint32)
    kernels.first_best_actions(np.require(q, np.float64, ["C", "W"]), policy)
    return policy


def policy_values(
    dynamics: Dynamics, policy: Indices, discount: float, guess: Floats | None = None
) -> Floats:
    """V for every state. A good `guess` saves time."""
    everywhere = np.arange(dynamics.states, dtype=np.uint32)
    if not dynamics.is_stochastic:
        return _paths(dynamics, policy, everywhere, discount)[0][:, VALUE].copy()
    chain = Chain(dynamics, policy, everywhere)
    return chain.totals(mean_rewards(chain.moves)[:, 0], discount, guess)


def _paths(
    dynamics: Dynamics, policy: Indices, roots: Indices, discount: float
) -> tuple[Floats, np.ndarray]:
    states = len(policy)
    found, endings = np.empty((states, 3)), np.zeros(states, np.uint8)
    kernels.follow_paths(
        dynamics, policy, roots, discount, found, endings, np.empty(states, np.uint32)
    )
    return found, endings
