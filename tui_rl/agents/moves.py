"""A world's moves and a run's luck as plain Python values, which a Python loop reads fastest."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

import numpy as np

from tui_rl.learning.randomness import NOISE, OUTCOME, START, draw
from tui_rl.learning.sampling import Sampler, normal
from tui_rl.problems.problem import Problem

Outcome = tuple[float, int, float, int, int]
"""The running total of the chances, the outcome's number, its reward, next state and event."""


class Moves:
    """`known` is by state × actions + action, and is filled as the agent goes.

    It has an action's outcomes, or in a ragged world its first slot and their number.
    """

    def __init__(self, problem: Problem) -> None:
        self.world, dynamics = problem.world, problem.world.dynamics
        self.known: list[list[Any]] = [[]] * (dynamics.states * dynamics.actions)
        if dynamics.ragged:
            sampler = problem.environment
            assert isinstance(sampler, Sampler)
            self._spans = sampler.spans
            self._threshold, self._alias = sampler.slots["threshold"], sampler.slots["alias"]

    def __deepcopy__(self, memo: dict[int, Any]) -> Moves:
        """It holds only what follows from the world."""
        return self

    def load(self, entry: int) -> list[Any]:
        """An action that is not allowed has none."""
        dynamics = self.world.dynamics
        at = divmod(entry, dynamics.actions)
        if self.world.allows(*at):
            self.known[entry] = self._spans[at].tolist() if dynamics.ragged else self._listed(*at)
        return self.known[entry]

    def _listed(self, state: int, action: int) -> list[Outcome]:
        following, reward, event, chance, _ = self.world.dynamics.outcomes_of(state, action)
        possible = np.flatnonzero(chance)
        parts = (part[possible] for part in (reward, following, event))
        columns = (chance.cumsum()[possible], possible, *parts)
        return list(zip(*(column.tolist() for column in columns), strict=True))

    def sample(self, span: list[int], bits: tuple[int, np.uint64]) -> tuple[int, float, int, int]:
        """As `sampling` does it, whose NumPy scalars would be several times slower."""
        (first, count), (luck, noise), dynamics = span, bits, self.world.dynamics
        outcome = (luck & 0xFFFFFFFF) * count >> 32
        if luck >> 32 >= self._threshold.item(first + outcome):
            outcome = self._alias.item(first + outcome)
        entry = first + outcome
        reward = dynamics.reward.item(entry)
        if dynamics.deviation is not None and (deviation := dynamics.deviation.item(entry)):
            reward += deviation * normal(noise)
        return outcome, reward, dynamics.next.item(entry), dynamics.event.item(entry)


def luck(problem: Problem, first: int, count: int) -> Iterator[tuple[Any, int]]:
    """For each step: the draw for its outcome, and the start that would follow it.

    They are those that our own learners get with the same seed, unless outcomes are so many that
    these draw by `sampling.pick_ahead`.
    """
    dynamics = problem.world.dynamics
    draws: Any = repeat(0.0)
    if dynamics.ragged:
        noise = repeat(0) if dynamics.deviation is None else _bits(problem, first, count, NOISE)
        draws = zip(_bits(problem, first, count, OUTCOME).tolist(), noise, strict=False)
    elif dynamics.is_stochastic:
        draws = _uniform(problem, first, count, OUTCOME).tolist()
    return zip(draws, starts(problem, first + 1, count), strict=False)


def starts(problem: Problem, first: int, count: int) -> list[int]:
    dynamics = problem.world.dynamics
    if len(dynamics.starts) == 1:
        return [int(dynamics.starts[0])] * count
    drawn = _uniform(problem, first, count, START)
    picked = np.searchsorted(dynamics.start_cumulative[:-1], drawn, "right")
    return list(dynamics.starts[picked].tolist())


def _uniform(problem: Problem, first: int, count: int, stream: int) -> np.ndarray:
    return np.asarray((_bits(problem, first, count, stream) >> np.uint64(32)) * 2.0**-32)


def _bits(problem: Problem, first: int, count: int, stream: int) -> np.ndarray:
    steps = np.arange(first, first + count, dtype=np.uint64)
    with np.errstate(over="ignore"):
        key = draw(np.uint64(problem.settings.seed), 1)
        return np.asarray(draw(draw(key, steps), stream))  # type: ignore[arg-type]
