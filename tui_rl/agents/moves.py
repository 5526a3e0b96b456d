"""A world's moves and a run's luck as plain Python values, which a Python loop reads fastest."""

from collections.abc import Iterator
from itertools import repeat

import numpy as np

from tui_rl.learning.randomness import OUTCOME, START, draw
from tui_rl.problems.problem import Problem
from tui_rl.worlds.world import World

Outcome = tuple[float, int, float, int, int]
"""The running total of the chances, the outcome's number, its reward, next state and event."""


class Moves:
    """`known` is by state × actions + action, and is filled as the agent goes."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.known: list[list[Outcome]] = [[]] * (world.dynamics.states * world.dynamics.actions)

    def load(self, entry: int) -> list[Outcome]:
        """An action that is not allowed has none."""
        dynamics = self.world.dynamics
        at = divmod(entry, dynamics.actions)
        if self.world.allows(*at):
            chances = np.broadcast_to(dynamics.chance, dynamics.next.shape)[at]
            possible = np.flatnonzero(chances)
            parts = (dynamics.reward[at], dynamics.next[at], dynamics.event[at])
            columns = (chances.cumsum()[possible], possible, *(part[possible] for part in parts))
            self.known[entry] = list(zip(*(column.tolist() for column in columns), strict=True))
        return self.known[entry]


def luck(problem: Problem, first: int, count: int) -> Iterator[tuple[float, int]]:
    """For each step: the draw for its outcome, and the start that would follow it.

    They are those that our own learners get with the same seed.
    """
    dynamics = problem.world.dynamics
    draws = _uniform(problem, first, count, OUTCOME).tolist() if dynamics.is_stochastic else None
    return zip(draws or repeat(0.0), starts(problem, first + 1, count), strict=False)


def starts(problem: Problem, first: int, count: int) -> list[int]:
    dynamics = problem.world.dynamics
    if len(dynamics.starts) == 1:
        return [int(dynamics.starts[0])] * count
    drawn = _uniform(problem, first, count, START)
    picked = np.searchsorted(dynamics.start_cumulative[:-1], drawn, "right")
    return list(dynamics.starts[picked].tolist())


def _uniform(problem: Problem, first: int, count: int, stream: int) -> np.ndarray:
    steps = np.arange(first, first + count, dtype=np.uint64)
    with np.errstate(over="ignore"):
        key = draw(np.uint64(problem.settings.seed), 1)
        bits = draw(draw(key, steps), stream)  # type: ignore[arg-type]
    return np.asarray((bits >> np.uint64(32)) * 2.0**-32)
