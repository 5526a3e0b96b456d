"""The exact returns of many policies, with episodes cut at max-steps as they are in training.

So a policy that goes round in a circle has a return too, and a mean over such policies is finite.
"""

import math

import numpy as np

from tui_rl.solving.capped_kernels import UNREACHED, follow_for, keep_reached
from tui_rl.solving.optimum import Optimum
from tui_rl.worlds.dynamics import Dynamics, Floats, Indices

# In outcomes followed, for one policy.
EFFORT = 10**9


def where_reached(dynamics: Dynamics, policies: Indices) -> Indices:
    """With UNREACHED wherever a policy never leads, so that those which act alike are equal."""
    kept = np.full(policies.shape, UNREACHED, np.uint32)
    keep_reached(dynamics, dynamics.actions, policies, kept, np.empty(dynamics.states, np.uint32))
    return kept


def returns_within(dynamics: Dynamics, policies: Indices, discount: float, steps: int) -> Floats:
    """NaN where that takes too long. Only the sign of the discount counts."""
    returns, room = np.empty(len(policies)), (3, dynamics.states)
    flip, masses, fronts = math.copysign(1.0, discount), np.zeros(room), np.empty(room, np.uint32)
    follow_for(dynamics, dynamics.actions, policies, flip, steps, EFFORT, masses, fronts, returns)
    return returns


def capped_returns(optimum: Optimum, policies: Indices) -> Floats:
    """Undiscounted, one for each row. Where the cap would take too long to honour, it is lifted."""
    dynamics = optimum.world.dynamics
    reached = where_reached(dynamics, policies)
    is_new = np.ones(len(policies), bool)
    is_new[1:] = (reached[1:] != reached[:-1]).any(axis=1)
    distinct = policies[is_new]
    returns = returns_within(dynamics, distinct, optimum.discount, optimum.max_steps)
    for row in np.flatnonzero(np.isnan(returns)).tolist():
        returns[row] = optimum.performance_of(distinct[row], effort=0).expected_return
    return returns.take(is_new.cumsum() - 1)
