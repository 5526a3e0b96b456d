"""The standard deviation of a policy's return, which takes its mean from every state.

Variances are sums of squared differences, so a large return cannot hide a small one in rounding.
"""

import math
from typing import NamedTuple

import numpy as np

from tui_rl.solving.evaluation import evaluate
from tui_rl.solving.kernels import PATH_ROUNDING
from tui_rl.worlds.dynamics import Dynamics, Floats, Indices
lazy from tui_rl.solving.chains import Chain

# An outcome costs this many of those in compiled code, and each step as much as so many outcomes.
OUTCOME_EFFORT, STEP_EFFORT = 20, 2000
# Within e times its longest mean, an episode ends with a chance of at least 1 - 1/e. So fewer than
# one in 10¹³ last this many times as long.
LENGTHS_TO_END = 30 * math.e
# A deviation below this share of the smallest reward is rounding.
NEGLIGIBLE = 1e-7


class _ByState(NamedTuple):
    means: Floats
    variances: Floats
    depend_on_cap: bool = False


def mean_and_deviation(
    dynamics: Dynamics, policy: Indices, discount: float, max_steps: int, effort: int
) -> tuple[float, float, bool] | None:
    """And whether they depend on the cap. None where honouring it would pass the `effort`."""
    flip = math.copysign(1.0, discount)
    if dynamics.is_stochastic:
        chain = Chain(dynamics, policy, dynamics.starts)
        states, moves = chain.states, _among(chain.states, chain.moves)
        found = _uncapped(chain, moves, flip, max_steps)
        if not found and OUTCOME_EFFORT * max_steps * (moves.next.size + STEP_EFFORT) <= effort:
            found = _step_by_step(moves, flip, max_steps)
    else:
        paths = evaluate(dynamics, policy, discount)
        states, moves = paths.states, _among(paths.states, paths.moves)
        found = _along_paths(moves, flip, max_steps)
    if found is None:
        return None
    starts, chances = np.searchsorted(states, dynamics.starts), dynamics.start_chance
    means = found.means[starts]
    mean = float(means[0] + chances @ (means - means[0]))
    variance = float(chances @ (found.variances[starts] + (means - mean) ** 2))
    deviation = math.sqrt(max(variance, 0.0))
    is_rounding = deviation <= max(NEGLIGIBLE * _smallest_pay(moves), PATH_ROUNDING * abs(mean))
    return mean, 0.0 if is_rounding else deviation, found.depend_on_cap


def _among(states: Indices, moves: Dynamics) -> Dynamics:
    """With next states numbered as in `states`, and one past the last for an ending."""
    following = np.where(moves.goes_on, np.searchsorted(states, moves.next), len(states))
    return moves._replace(next=following)


def _smallest_pay(moves: Dynamics) -> float:
    sizes = np.abs(moves.reward if moves.deviation is None else [moves.reward, moves.deviation])
    return float(sizes.min(where=sizes > 0, initial=sizes.max()))


def _after(moves: Dynamics, by_state: Floats) -> Floats:
    """By outcome. Nothing follows an ending."""
    return np.append(by_state, 0.0).take(moves.next)


def _surprise(moves: Dynamics, totals: Floats, means: Floats) -> Floats:
    """By outcome: what the first step adds to the variance, where it leads to expect `totals`."""
    squares: Floats = (totals - moves.by_outcome(means)) ** 2
    return squares if moves.deviation is None else squares + moves.deviation**2


def _uncapped(chain: Chain, moves: Dynamics, flip: float, max_steps: int) -> _ByState | None:
    """If no episode comes near the cap."""
    if chain.stuck.any():
        return None
    if LENGTHS_TO_END * chain.totals(np.ones(moves.states), 1.0).max() > max_steps:
        return None
    means = chain.totals(moves.mean(moves.reward)[:, 0], flip)
    surprise = _surprise(moves, moves.reward + flip * _after(moves, means), means)
    return _ByState(means, chain.totals(moves.mean(surprise)[:, 0], 1.0))


def _step_by_step(moves: Dynamics, flip: float, max_steps: int) -> _ByState:
    """Those of one step, then of two, and so on, until the cap or until nothing changes."""
    means = variances = np.zeros(moves.states)
    for _ in range(max_steps):
        before = means, variances
        totals = moves.reward + flip * _after(moves, means)
        means = moves.mean(totals)[:, 0]
        variances = moves.mean(_surprise(moves, totals, means) + _after(moves, variances))[:, 0]
        if np.array_equal(means, before[0]) and np.array_equal(variances, before[1]):
            return _ByState(means, variances)
    return _ByState(means, variances, depend_on_cap=True)


def _along_paths(moves: Dynamics, flip: float, max_steps: int) -> _ByState:
    """In strides that double, one for each binary digit of the cap."""
    ended = moves.states
    lands, pays = np.append(moves.next, ended), np.append(moves.reward, 0.0)
    at, totals, sign = np.arange(ended), np.zeros(ended), 1.0
    for digit in range(max_steps.bit_length()):
        if (lands == ended).all():
            return _ByState(pays[:ended], np.zeros(ended))
        if max_steps >> digit & 1:
            at, totals, sign = lands[at], totals + sign * pays[at], sign * flip
        # Every further stride is even, and so leaves the turn with the same agent.
        lands, pays, flip = lands[lands], pays + flip * pays[lands], 1.0
    return _ByState(totals, np.zeros(ended), depend_on_cap=bool((at != ended).any()))
