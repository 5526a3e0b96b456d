"""The exact optimum of a World: its values, and how far each action falls short of them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_rl.solving.evaluation import FULL_EFFORT, Performance, evaluate
from tui_rl.solving.kernels import BET_SHARE, PATH_ROUNDING, SOLVE_ROUNDING, UNDERFLOW
from tui_rl.worlds.dynamics import Dynamics, Flags, Floats, Indices, best_of
from tui_rl.worlds.world import World

# The solver may pass over a gain of the size of rounding, so a tie must be wider than that.
TIE_WIDTH = 10
# In horizons of 1 / (1 - γ) steps, and in distances. No reward is worth a route that long.
LONG_DELAY = 100


def rounding_in(dynamics: Dynamics) -> float:
    return SOLVE_ROUNDING if dynamics.is_stochastic else PATH_ROUNDING


class Shaped(NamedTuple):
    """The world as it was solved (see `shaping`), with its optimal values.

    `error` bounds what shaping has rounded away from V*, and gaps below `slack` are ties.
    """

    dynamics: Dynamics
    values: Floats
    error: float = 0.0
    slack: float = 0.0


def gaps_in(
    shaped: Shaped, discount: float, states: Indices | slice, best: Floats | None = None
) -> Floats:
    """How far each action of these states falls short of `best`, or of the best action."""
    dynamics, values, _, slack = shaped
    slack += TIE_WIDTH * UNDERFLOW
    rows = dynamics.rows(states)
    q = rows.action_values(values, discount)
    best = (best_of(q) if best is None else best)[:, None]
    ahead = np.where(rows.goes_on, values[rows.next], 0.0)
    size = rows.mean(np.abs(rows.reward))
    if rows.ragged:
        size = np.maximum(np.abs(rows.mean(rows.reward)), BET_SHARE * size)
    size += rows.mean(np.abs(discount * ahead))
    # In a trap every action is worth -inf, and none is worse than another.
    with np.errstate(invalid="ignore"):
        gaps = best - q
        tied = (q == best) | (gaps < TIE_WIDTH * rounding_in(dynamics) * size + slack)
    return np.where(tied, 0.0, gaps)


@dataclass(frozen=True, eq=False)
class Optimum:
    """`length` is the mean steps of `policy` from the slowest start, infinite if it can loop.

    Under a discount, `gains` are the `values` less that of wandering for ever.
    """

    world: World
    discount: float
    values: Floats
    gains: Floats
    policy: Indices
    shaped: Shaped
    length: float
    max_steps: int = 1

    @cached_property
    def performance(self) -> Performance:
        return self.performance_of(self.policy)

    @cached_property
    def uncapped(self) -> Performance:
        """As `performance` with no cap, which under chance is far quicker to find."""
        return (
            self.performance_of(self.policy, 0)
            if self.world.dynamics.is_stochastic
            else self.performance
        )

    def delays_ending(self, distance: int) -> bool:
        """Whether the discount has the policy put off the end for as long as chance lets it."""
        if not self.world.dynamics.is_stochastic or self.discount == 1:
            return False
        return LONG_DELAY * max(distance, 1 / (1 - self.discount)) < self.length < math.inf

    @cached_property
    def q(self) -> Floats:
        return self.world.masked(self.world.dynamics.action_values(self.values, self.discount))

    @cached_property
    def best_actions(self) -> Flags:
        """By state and action: whether it ties for the best."""
        best: Flags = self.gaps(slice(None)) == 0
        return best if self.world.allowed is None else best & self.world.allowed

    def gaps(self, states: Indices | slice) -> Floats:
        """V*(s) - Q*(s, a) for these states, which is exactly 0 for every best action."""
        if self.world.dynamics.ragged:
            return self._all_gaps[states]
        return gaps_in(self.shaped, self.discount, states)

    @cached_property
    def _all_gaps(self) -> Floats:
        """Picking rows out of a ragged world costs more than the sums over them."""
        return gaps_in(self.shaped, self.discount, slice(None))

    def performance_of(self, policy: Indices, effort: float = FULL_EFFORT) -> Performance:
        return evaluate(self.world.dynamics, policy, self.discount).performance(
            self.max_steps, effort, self.world.has_goal
        )
