"""The exact undiscounted returns of policies, with episodes cut at max-steps as in training.

So a policy that goes round in a circle has a return too, and a mean over such policies is finite.
"""

import math
from typing import NamedTuple

import numpy as np

from tui_rl.solving.evaluation import evaluate
from tui_rl.solving.optimum import Optimum
from tui_rl.solving.return_kernels import UNREACHED, follow_for, keep_reached
from tui_rl.solving.variances import mean_and_deviation
from tui_rl.worlds.dynamics import Dynamics, Floats, Indices

# What honouring the cap may cost for one policy, in outcomes followed by compiled code.
EFFORT = 10**9


class Returns(NamedTuple):
    """Over the starts too. In competition they are the first agent's."""

    mean: float
    deviation: float | None
    depends_on_cap: bool


def episode_returns(
    dynamics: Dynamics, policy: Indices, discount: float, max_steps: int
) -> Returns | None:
    """The deviation costs more than the mean, and is given up first. None if there is no mean."""
    if found := mean_and_deviation(dynamics, policy, discount, max_steps, EFFORT):
        return Returns(*found)
    mean = mean_returns(dynamics, policy[np.newaxis], discount, max_steps).item()
    return Returns(mean, None, True) if math.isfinite(mean) else None


def capped_returns(optimum: Optimum, policies: Indices) -> Floats:
    """The mean for each row. A row that acts as the one before it costs next to nothing."""
    dynamics = optimum.world.dynamics
    reached = where_reached(dynamics, policies)
    is_new = np.ones(len(policies), bool)
    is_new[1:] = (reached[1:] != reached[:-1]).any(axis=1)
    returns = mean_returns(dynamics, policies[is_new], optimum.discount, optimum.max_steps)
    return returns.take(is_new.cumsum() - 1)


def mean_returns(dynamics: Dynamics, policies: Indices, discount: float, steps: int) -> Floats:
    """Where the cap would take too long to honour, it is lifted."""
    returns, room = np.empty(len(policies)), (3, dynamics.states)
    flip, masses, fronts = math.copysign(1.0, discount), np.zeros(room), np.empty(room, np.uint32)
    follow_for(dynamics, dynamics.actions, policies, flip, steps, EFFORT, masses, fronts, returns)
    for row in np.flatnonzero(np.isnan(returns)).tolist():
        lifted = evaluate(dynamics, policies[row], discount).performance(steps, effort=0)
        returns[row] = lifted.uncapped_return
    return returns


def where_reached(dynamics: Dynamics, policies: Indices) -> Indices:
    """With UNREACHED wherever a policy never leads, so that those which act alike are equal."""
    kept = np.full(policies.shape, UNREACHED, np.uint32)
    keep_reached(dynamics, dynamics.actions, policies, kept, np.empty(dynamics.states, np.uint32))
    return kept
