"""How an agent chooses its action from one row of the Q-table."""

import math
from typing import NamedTuple

import numpy as np

from tui_rl.compiled import inlined
from tui_rl.learning.chance import Luck, below, uniform
from tui_rl.worlds.dynamics import Floats

Action = np.uint32
COLDEST = 1e-12


class Policy(NamedTuple):
    """`level` is ε, or under softmax the temperature."""

    softmax: bool
    level: float
    random_ties: bool


@inlined
def highest(row: Floats) -> float:
    best: float = row[0]
    for action in range(1, len(row)):
        best = max(best, row[action])
    return best


@inlined
def first_best(row: Floats) -> Action:
    best = 0
    for action in range(1, len(row)):
        if row[action] > row[best]:
            best = action
    return Action(best)


@inlined
def greedy(row: Floats, random_ties: bool, luck: Luck) -> Action:
    best, first, tied = highest(row), 0, 0
    for action in range(len(row) - 1, -1, -1):
        if row[action] == best:
            first, tied = action, tied + 1
    if random_ties and tied > 1:
        skip, first = np.int64(below(luck, tied)), 0
        for action in range(len(row) - 1):
            skip -= row[action] == best
            first += skip >= 0
    return Action(first)


@inlined
def softmax_weight(value: float, best: float, temperature: float) -> float:
    return math.exp((value - best) / max(temperature, COLDEST))


@inlined
def choose(row: Floats, policy: Policy, luck: Luck) -> tuple[Action, bool]:
    """The action, and whether the agent was exploring."""
    if policy.softmax:
        best, total = highest(row), 0.0
        for action in range(len(row)):
            total += softmax_weight(row[action], best, policy.level)
        left, chosen = uniform(luck) * total, 0
        for action in range(len(row) - 1):
            left -= softmax_weight(row[action], best, policy.level)
            chosen += left >= 0
        return Action(chosen), row[chosen] < best
    if uniform(luck) < policy.level:
        return below(luck, len(row)), True
    return greedy(row, policy.random_ties, luck), False


@inlined
def expected(row: Floats, policy: Policy) -> float:
    """Σ π(a) Q(a)"""
    best, total, weights = highest(row), 0.0, 0.0
    if policy.softmax:
        for action in range(len(row)):
            weight = softmax_weight(row[action], best, policy.level)
            total, weights = total + weight * row[action], weights + weight
        return total / weights
    for action in range(len(row)):
        total += row[action]
    return (1 - policy.level) * best + policy.level / len(row) * total
