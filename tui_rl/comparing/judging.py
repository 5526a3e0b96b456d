"""Judges the greedy policies of a comparison's runs, each way of acting only once."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np

from tui_rl.problems.problem import Problem
from tui_rl.solving.optimum import Optimum
from tui_rl.solving.returns import capped_returns, where_reached
from tui_rl.worlds.dynamics import Indices

# For each world. Seeds mostly end on the same few routes, so this spares most of the solving.
MOST_REMEMBERED, REMEMBERED_STATES = 512, 2**18
_known: WeakKeyDictionary[Optimum, tuple[dict[bytes, bool], dict[bytes, float]]] = (
    WeakKeyDictionary()
)


class PolicyJudge:
    """Any thread may ask. What is remembered changes no answer."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._optimal, self._returns = _known.setdefault(problem.optimum, ({}, {}))
        self._room = min(MOST_REMEMBERED, REMEMBERED_STATES // problem.world.dynamics.states)

    def keys(self, policies: Indices) -> Indices:
        """Equal rows for policies that act alike. A game is also judged against other players."""
        world = self._problem.world
        return policies if world.competing else where_reached(world.dynamics, policies)

    def optimal_backwards(self, policies: Indices, keys: Indices) -> Iterator[bool]:
        before, answer = b"", False
        for row in range(len(policies) - 1, -1, -1):
            if (key := keys[row].tobytes()) != before:
                if (known := self._optimal.get(key)) is None:
                    known = self._problem.assess(policies[row], effort=0).optimal
                    self._remember(self._optimal, key, known)
                before, answer = key, known
            yield answer

    def expected_return(self, policy: Indices, keys: Indices) -> float:
        if (known := self._returns.get(key := keys.tobytes())) is None:
            known = float(capped_returns(self._problem.optimum, policy[np.newaxis])[0])
            self._remember(self._returns, key, known)
        return known

    def _remember[Answer](self, known: dict[bytes, Answer], key: bytes, answer: Answer) -> None:
        if len(known) > self._room:
            known.clear()
        known[key] = answer
