"""The exact optimum."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from tui_rl.analysis import narration
from tui_rl.analysis.findings import Finding
from tui_rl.analysis.problem_findings import check_problem
from tui_rl.api.loading import load
from tui_rl.problems.problem import Problem, build_problem
from tui_rl.problems.sources import MapSource
from tui_rl.solving.evaluation import greedy
from tui_rl.solving.route import Route
from tui_rl.support.text import number
from tui_rl.worlds.dynamics import Flags, Floats, Indices

if TYPE_CHECKING:
    pass


@dataclass(frozen=True, eq=False)
class Solution:
    """The exact optimum. Arrays are indexed by state, and then by action."""

    problem: Problem

    @property
    def value(self) -> float:
        """V*, as a mean over the starts."""
        return self.problem.optimum.uncapped.value

    @property
    def values(self) -> Floats:
        return self.problem.optimum.values

    @cached_property
    def q(self) -> Floats:
        """Q*. Where rounding or a tie would hide `policy`, its action is one last digit ahead."""
        q, policy = self.problem.optimum.q.copy(), self.policy
        hidden = np.flatnonzero(greedy(q) != policy)
        q[hidden, policy[hidden]] = np.nextafter(q[hidden].max(axis=1), np.inf)
        return q

    @property
    def best_actions(self) -> Flags:
        return self.problem.optimum.best_actions

    @property
    def policy(self) -> Indices:
        return self.problem.optimal_policy

    @property
    def route(self) -> Route:
        return self.problem.optimal_route

    @cached_property
    def findings(self) -> list[Finding]:
        return check_problem(self.problem)

    def __repr__(self) -> str:
        summary = narration.describe_route(self.route)
        if self.problem.world.dynamics.is_stochastic:
            summary = f"value {number(self.value)}; one sample: {summary}"
        return f"<Solution of {self.problem.map.name}: {summary}>"


def solve(map: MapSource, **settings: Any) -> Solution:
    return Solution(build_problem(load(map, **settings)))
