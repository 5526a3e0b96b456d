"""What a run's curves are held against, in its present world and in those that it has left."""

import math
from typing import NamedTuple

from tui_rl.problems.problem import Problem

# A cap of this many mean lengths cuts hardly any episode.
WHOLE_LENGTHS = 10


class Expected(NamedTuple):
    """Of an episode of the optimal policy, or of the one that is given. NaN is not known."""

    expected_return: float
    steps: float
    value: float

    @classmethod
    def of(cls, problem: Problem) -> Expected:
        truth = problem.optimum
        if problem.cut_off:
            return cls(math.nan, math.nan, math.nan)
        found = truth.uncapped if problem.prediction else truth.performance
        if problem.prediction and problem.settings.max_steps < WHOLE_LENGTHS * truth.length:
            return cls(math.nan, math.nan, float(found.value))
        return cls(float(found.expected_return), float(found.steps), float(found.value))


class PastWorld(NamedTuple):
    """One that an edit or the map's own change ended, after so many steps and episodes."""

    steps: int
    episodes: int
    expected: Expected
