"""The exact worth of a policy. In competition it is the first agent's, and the discount is -γ."""

import math
from typing import NamedTuple

import numpy as np

from tui_rl.solving import kernels
from tui_rl.solving.kernels import LOOPS, MAGNITUDE, RETURN, STEPS, VALUE
from tui_rl.worlds.dynamics import GOAL, Dynamics, Floats, Indices


class Worth(NamedTuple):
    """Means over the starts. `value` is discounted, and the two after it hold for one episode.

    Without chance, `magnitude` is the size of the terms in `value`, which bounds its rounding.
    """

    value: float
    expected_return: float
    goal_chance: float
    loops: bool
    steps: float = math.nan
    magnitude: float = math.nan


def greedy(q: Floats) -> Indices:
    """Ties go to the lowest action."""
    return np.asarray(q.argmax(axis=1), np.uint32)


def policy_values(dynamics: Dynamics, policy: Indices, discount: float) -> Floats:
    """V for every state."""
    everywhere = np.arange(dynamics.states, dtype=np.uint32)
    if not dynamics.has_chance:
        return _paths(dynamics, policy, everywhere, discount)[0][:, VALUE].copy()
    from tui_rl.solving.chains import Chain

    chain = Chain(dynamics, policy, everywhere)
    return chain.totals(chain.reward, discount)


def worth(
    dynamics: Dynamics, policy: Indices, discount: float, max_steps: int, effort: float = 1e9
) -> Worth:
    """Under chance, `max_steps` is ignored once it times the states in reach passes `effort`."""
    if dynamics.has_chance:
        return _worth_under_chance(dynamics, policy, discount, max_steps, effort)
    found, fates = _paths(dynamics, policy, dynamics.starts, discount)
    rows, fates = found[dynamics.starts], fates[dynamics.starts]
    value, total, magnitude, steps = (dynamics.start_chance @ rows)[
        [VALUE, RETURN, MAGNITUDE, STEPS]
    ].tolist()
    wins = float(dynamics.start_chance @ ((fates == GOAL) & (rows[:, STEPS] <= max_steps)))
    return Worth(value, total, min(wins, 1.0), LOOPS in fates.tolist(), steps, magnitude)


def _paths(
    dynamics: Dynamics, policy: Indices, roots: Indices, discount: float
) -> tuple[Floats, np.ndarray]:
    states = len(policy)
    found, fates = np.empty((states, 4)), np.zeros(states, np.uint8)
    kernels.follow_paths(
        dynamics, policy, roots, discount, found, fates, np.empty(states, np.uint32)
    )
    return found, fates


def _worth_under_chance(
    dynamics: Dynamics, policy: Indices, discount: float, max_steps: int, effort: float
) -> Worth:
    # SciPy is slow to import, and most worlds never need it.
    from tui_rl.solving.chains import Chain

    chain = Chain(dynamics, policy, dynamics.starts)
    at_starts = np.searchsorted(chain.states, dynamics.starts)
    flip = math.copysign(1.0, discount)

    def from_starts(pay: Floats, discount: float) -> float:
        return float(dynamics.start_chance @ chain.totals(pay, discount)[at_starts])

    value = from_starts(chain.reward, discount)
    if max_steps * len(chain.states) <= effort:
        mass, onward = np.zeros(dynamics.states), np.zeros(dynamics.states)
        mass[dynamics.starts] = dynamics.start_chance
        total, wins = kernels.spread(dynamics, policy, flip, max_steps, chain.states, mass, onward)
    else:
        total = value if discount == flip else from_starts(chain.reward, flip)
        wins = from_starts(chain.wins, 1.0)
    return Worth(value, total, min(max(wins, 0.0), 1.0), bool(chain.stuck.any()))
