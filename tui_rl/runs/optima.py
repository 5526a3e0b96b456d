"""What a run's curves are held against, in its present world and in those that it has left."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tui_rl.problems.problem import Problem
from tui_rl.runs.events import Edit, Logged, Scripted
from tui_rl.runs.moments import so_far

# A cap of this many mean lengths cuts hardly any episode.
WHOLE_LENGTHS = 10


class Expected(NamedTuple):
    """Of an episode of the optimal policy, or of the one that is given. NaN is not known."""

    expected_return: float = math.nan
    steps: float = math.nan
    value: float = math.nan

    @classmethod
    def of(cls, problem: Problem) -> Expected:
        truth = problem.optimum
        if problem.cut_off:
            return cls()
        found = truth.uncapped if problem.prediction else truth.performance
        if problem.prediction and problem.settings.max_steps < WHOLE_LENGTHS * truth.length:
            return cls(value=float(found.value))
        return cls(float(found.expected_return), float(found.steps), float(found.value))

    def of_metric(self, name: str) -> float:
        """NaN for a metric that has nothing to be held against."""
        return {
            **dict.fromkeys(("return", "greedy-return"), self.expected_return),
            "steps": self.steps,
            "start-value": self.value,
        }.get(name, math.nan)


class PastWorld(NamedTuple):
    """One that an edit or the map's own change ended, after so many steps and episodes.

    An edit that takes the agent's cell away drops its episode, which the history then lacks.
    """

    steps: int
    episodes: int
    expected: Expected
    lost_steps: int = 0
    lost_reward: float = 0.0


class Stretch(NamedTuple):
    """A part of a run in one world, which begins after so many steps and episodes."""

    steps: int
    episodes: int
    expected: Expected


def stretches(
    events: Iterable[Logged], past: Sequence[PastWorld], problem: Problem
) -> tuple[Stretch, ...]:
    """The last is that of `problem`. A run from an earlier release has kept no `past`."""
    begun = {0: 0} | {at: n for at, n, event in events if isinstance(event, Edit | Scripted)}
    ended = {world.steps: world.expected for world in reversed(past)}
    expected = [*(ended.get(steps, Expected()) for steps in [*begun][1:]), Expected.of(problem)]
    return tuple(map(Stretch, begun, begun.values(), expected, strict=True))


def levels(
    parts: Iterable[Stretch], metric: str, by: str, last: float
) -> list[tuple[float, float, float]]:
    """From where to where the metric is held against which value, in episodes or in steps."""
    begins: list[tuple[float, float]] = []
    for part in parts:
        value = part.expected.of_metric(metric)
        if not begins or value != begins[-1][1]:
            begins.append((so_far(part, by), value))
    ends = [*(begin for begin, _ in begins[1:]), last]
    spans = zip(begins, ends, strict=True)
    return [(begin, end, value) for (begin, value), end in spans if math.isfinite(value)]
