"""How an agent chooses its action from one row of the Q-table."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tui_rl.jit.kernels import inlined
from tui_rl.jit.primitives import FLOOR, entry, guessed, width
from tui_rl.learning.randomness import Bits, below, draw, happens, tie_stream, uniform

Action = np.uint32
Row = tuple[float, ...]
LOWEST_TEMPERATURE = 1e-12
# Below this, exp is 0, and is slow to say so.
UNDERFLOW = -746
# `rough_weight` errs by less than this.
WEIGHT_ERROR = 0.0011
# So does a weight of 0, for an action that is this many temperatures behind the best.
FAR_BEHIND = -math.log(WEIGHT_ERROR)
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
    exponent = (value - best) / max(temperature, LOWEST_TEMPERATURE)
    return math.exp(exponent) if exponent > UNDERFLOW else 0.0


@inlined
def rough_weight(value: float, best: float, temperature: float) -> float:
    """exp(x) ≈ (1 + x/n)ⁿ, which takes eight multiplications. The floor prevents underflow."""
    per_value = 1 / (256 * max(temperature, LOWEST_TEMPERATURE))
    return max(1 + (value - best) * per_value, 0.9) ** 256


@inlined
def by_weight(
    weight: Callable[[float, float, float], float], row: Row, temperature: float, drawn: float
) -> tuple[int, float]:
    """Lays the weights end to end, and finds the action that is the share `drawn` along them.

    It also returns how far that point is from the nearest border between two actions.
    """
    best, total = highest(row), 0.0
    for action in range(width(row)):
        total += weight(entry(row, action), best, temperature)
    left, chosen, margin = drawn * total, 0, total
    for action in range(width(row) - 1):
        left -= weight(entry(row, action), best, temperature)
        chosen += left >= 0
        margin = min(margin, abs(left))
    return chosen, margin


@inlined
def softmax(row: Row, temperature: float, bits: Bits) -> tuple[Action, bool]:
    """Exponentials are slow, so they are left out wherever they could not change the choice."""
    best, drawn = highest(row), uniform(bits)
    # The errors of all the weights together move a border by less than this.
    doubt = width(row) * WEIGHT_ERROR
    contenders = 0
    for action in range(width(row)):
        contenders += best - entry(row, action) <= FAR_BEHIND * max(temperature, LOWEST_TEMPERATURE)
    if contenders == 1 and doubt < drawn < 1 - doubt:
        return greedy(row, False, bits), False
    chosen, margin = by_weight(rough_weight, row, temperature, drawn)
    if margin <= doubt:
        chosen, _ = by_weight(softmax_weight, row, temperature, drawn)
    # Where values are close, the actions have nearly equal shares.
    chosen = guessed(chosen, int(drawn * width(row)))
    # Compiled, `entry(row, chosen)` would be a jump that the processor cannot predict.
    explored = False
    for action in range(width(row)):
        explored |= (action == chosen) & (entry(row, action) < best)
    return Action(chosen), explored


@inlined
def choose(row: Row, policy: Policy, bits: Bits) -> tuple[Action, bool]:
    """The action, and whether the agent was exploring."""
    if policy.softmax:
        return softmax(row, policy.level, bits)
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
