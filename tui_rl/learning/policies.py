"""How an agent chooses its action from one row of the Q-table."""

import math
from typing import NamedTuple

import numpy as np

from tui_rl.jit.kernels import inlined
from tui_rl.jit.primitives import FLOOR, entry, width
from tui_rl.learning.randomness import Bits, below, draw, happens, tie_stream, uniform

Action = np.uint32
Row = tuple[float, ...]
LOWEST_TEMPERATURE = 1e-12
# In a row, an action that is not allowed.
DISALLOWED = FLOOR


class Policy(NamedTuple):
    """`level` is ε, or under softmax the temperature. It `disallows` if rows hold DISALLOWED.

    It is `erratic` where the next state is too random for the processor to predict the action.
    """

    softmax: bool
    level: float
    random_ties: bool
    disallows: bool = False
    erratic: bool = False


@inlined
def highest(row: Row) -> float:
    best = entry(row, 0)
    for action in range(1, width(row)):
        best = max(best, entry(row, action))
    return best


@inlined
def first_best(row: Row) -> Action:
    best, first = entry(row, 0), 0
    for action in range(1, width(row)):
        if entry(row, action) > best:
            first = action
        best = max(best, entry(row, action))
    return Action(first)


@inlined
def has_tie(row: Row) -> bool:
    best, count = highest(row), 0
    for action in range(width(row)):
        count += entry(row, action) == best
    return count > 1


@inlined
def greedy(row: Row, random_ties: bool, bits: Bits) -> Action:
    """One body serves both ways, and so it compiles to branches.

    The processor predicts those and runs ahead, where `first_best` would make it wait.
    """
    best, chosen, tied = entry(row, 0), 0, 1
    # No action that is not the best can be ahead of it, so at 1 nothing ties.
    lead_of_a_tie = 0.0 if random_ties else 1.0
    for action in range(1, width(row)):
        if entry(row, action) > best:
            best, chosen, tied = entry(row, action), action, 1
        elif entry(row, action) - best == lead_of_a_tie:
            tied += 1
            if below(draw(bits, tie_stream(action)), tied) == 0:
                chosen = action
    return Action(chosen)


@inlined
def softmax_weight(value: float, best: float, temperature: float) -> float:
    return math.exp((value - best) / max(temperature, LOWEST_TEMPERATURE))


@inlined
def choose(row: Row, policy: Policy, bits: Bits) -> tuple[Action, bool]:
    """The action, and whether the agent was exploring."""
    if policy.softmax:
        best, total = highest(row), 0.0
        for action in range(width(row)):
            total += softmax_weight(entry(row, action), best, policy.level)
        left, chosen = uniform(bits) * total, 0
        for action in range(width(row) - 1):
            left -= softmax_weight(entry(row, action), best, policy.level)
            chosen += left >= 0
        return Action(chosen), entry(row, chosen) < best
    if happens(bits, policy.level):
        if not policy.disallows:
            return below(bits, width(row)), True
        # Counts off the allowed actions, up to a random one of them.
        allowed = 0
        for action in range(width(row)):
            allowed += entry(row, action) > DISALLOWED
        left, chosen = float(below(bits, allowed)), 0
        for action in range(width(row) - 1):
            left -= entry(row, action) > DISALLOWED
            chosen += left >= 0
        return Action(chosen), True
    if policy.erratic and not (policy.random_ties and has_tie(row)):
        return first_best(row), False
    return greedy(row, policy.random_ties, bits), False


@inlined
def expected(row: Row, policy: Policy) -> float:
    """Σ π(a) Q(a)"""
    best, total, weights = highest(row), 0.0, 0.0
    if policy.softmax:
        for action in range(width(row)):
            weight = softmax_weight(entry(row, action), best, policy.level)
            total, weights = total + weight * entry(row, action), weights + weight
        return total / weights
    for action in range(width(row)):
        if not policy.disallows or entry(row, action) > DISALLOWED:
            total, weights = total + entry(row, action), weights + 1
    return (1 - policy.level) * best + policy.level / weights * total
