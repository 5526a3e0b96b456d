"""Potential-based shaping (Ng, Harada and Russell, 1999), used to keep precision.

Measuring rewards against a potential lowers every policy's value by that potential, and so
changes no ranking. What is left is small, and floating point holds its differences.
"""

import math

import numpy as np

from tui_rl.worlds.dynamics import ENDS, Dynamics, Flags, Floats, best_of

ROUNDING = 4 * math.ulp(1.0)
# Wide enough for the rounding of a γ such as 0.999, which 1 / (1 - γ) magnifies.
SAME_REWARD = 1e-12
SAMPLED_STATES = 10_000


def usual_move(dynamics: Dynamics, playable: Flags) -> float:
    """What an ordinary move pays: the median, over the states, of their best that goes on."""
    states = np.flatnonzero(playable).astype(np.uint32)
    sample = dynamics.rows(states[:: 1 + len(states) // SAMPLED_STATES])
    going_on = np.where(sample.event < ENDS, sample.reward, -np.inf)
    best = best_of(sample.over_outcomes(np.maximum, going_on))
    best = best[np.isfinite(best)]
    return float(np.partition(best, len(best) // 2)[len(best) // 2]) if len(best) else 0.0


def mean_rewards(dynamics: Dynamics) -> Floats:
    """By state and action. Those of a fair bet are exactly 0."""
    means, sizes = dynamics.mean(dynamics.reward), dynamics.mean(np.abs(dynamics.reward))
    return np.where(np.abs(means) > SAME_REWARD * sizes, means, 0.0)


def above_wandering(dynamics: Dynamics, gamma: float, move: float, playable: Flags) -> Dynamics:
    """With the constant potential move / (1 - γ), which is the value of wandering for ever.

    Far from a goal every value is that, plus a remainder too small to add to it.
    """
    if not move:
        return dynamics
    ends, wandering = dynamics.event >= ENDS, move / (1 - gamma)
    reward = dynamics.reward - move
    endings = dynamics.reward[ends] - wandering
    reward[ends] = np.where(np.abs(endings) > SAME_REWARD * abs(wandering), endings, 0.0)
    np.copyto(reward, 0.0, where=dynamics.by_outcome(~playable))
    return dynamics._replace(reward=reward)


def shaped(dynamics: Dynamics, gamma: float, potential: Floats) -> tuple[Dynamics, Dynamics]:
    """With the rewards r + γ Φ(s') - Φ(s); and with a bound on their rounding as the rewards.

    Rounding is taken off each reward, so that it cannot make a cycle pay.
    """
    here, ends = dynamics.by_outcome(potential), dynamics.event >= ENDS
    # Near neighbours subtract exactly, so the large parts cancel before the small are added.
    change = np.where(ends, dynamics.reward - here, gamma * (potential[dynamics.next] - here))
    paid, decay = np.where(ends, 0.0, dynamics.reward), np.where(ends, 0.0, (1 - gamma) * here)

    paid *= dynamics.by_outcome(mean_rewards(dynamics._replace(reward=paid)) != 0)

    def mean(by_outcome: Floats) -> Floats:
        return np.broadcast_to(dynamics.by_outcome(dynamics.mean(by_outcome)), ends.shape)

    rounding = ROUNDING * mean(np.abs(change) + np.abs(paid) + np.abs(decay))
    reward = mean(change + paid - decay) - rounding
    return dynamics._replace(reward=reward), dynamics._replace(reward=2 * rounding)
