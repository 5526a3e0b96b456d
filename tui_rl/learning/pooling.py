"""Chances that all moves share, as slip is shared, learned from all moves together.

One move's own tries could not tell two equal risks apart from two that differ a little.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, Step
from tui_rl.learning.model import Model, times_seen
from tui_rl.support.arrays import are_below, are_numbers
from tui_rl.worlds.dynamics import RAGGED, Floats

# By luck, a count is this far from its mean less than once in 10¹⁰ times (Bernstein's inequality).
DEVIATIONS, SPARE_COUNTS = 7, 16


class Pool(NamedTuple):
    """By the number of an outcome. It `is_refuted` once one pair has shown other chances.

    `worst` is the lowest reward seen, or 0.
    """

    counts: NDArray[np.int64]
    chances: Floats
    worst: Floats
    is_refuted: NDArray[np.bool_]

    @classmethod
    def blank(cls, outcomes: int) -> Pool:
        return cls(np.zeros(outcomes, np.int64), np.zeros(outcomes), np.zeros(1), np.zeros(1, bool))

    def is_valid(self, steps: int) -> bool:
        return (
            are_below(self.counts, steps + 1)
            and are_numbers(self.worst)
            and int(self.counts.sum()) <= steps
            and np.array_equal(self.chances, self.counts / max(int(self.counts.sum()), 1))
        )


@inlined
def is_pooled(agent: Agent[Any], pool: Pool) -> bool:
    return agent.outcomes != RAGGED and not pool.is_refuted[0]


@inlined
def add_to_pool(agent: Agent[Any], model: Model, pool: Pool, pair: int, step: Step) -> None:
    pool.counts[step.outcome] += 1
    pool.worst[0] = min(pool.worst[0], step.reward)
    total, tries = 0, times_seen(agent, model, pair)
    for outcome in range(agent.outcomes):
        total += pool.counts[outcome]
    for outcome in range(agent.outcomes):
        pool.chances[outcome] = chance = pool.counts[outcome] / total
        gap = abs(model.seen[pair * agent.outcomes + outcome]["count"] - tries * chance)
        if gap > DEVIATIONS * math.sqrt(tries * chance * (1 - chance)) + SPARE_COUNTS:
            pool.is_refuted[0] = True
