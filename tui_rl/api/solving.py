"""The exact optimum."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tui_rl.analysis import narration
from tui_rl.analysis.changes import which_world
from tui_rl.analysis.findings import Finding
from tui_rl.analysis.problem_findings import check_problem
from tui_rl.analysis.reports import Report
from tui_rl.analysis.solution_report import solution_report
from tui_rl.api.loading import load
from tui_rl.api.names import Named
from tui_rl.maps.model import Map
from tui_rl.problems.building import build_problem
from tui_rl.problems.problem import Problem
from tui_rl.problems.sources import Environment, MapSource
from tui_rl.settings.parsers import whole
from tui_rl.solving.evaluation import greedy
from tui_rl.solving.route import Route
from tui_rl.support.errors import InputError
from tui_rl.support.text import number
from tui_rl.worlds.dynamics import Flags, Floats, Indices
from tui_rl.worlds.world import World

# Past this, Q* would make the JSON many times larger and slower.
MOST_STATES_WITH_Q = 100_000


@dataclass(frozen=True, eq=False)
class Solution(Named):
    """The exact optimum. Arrays are indexed by state, and then by action."""

    problem: Problem

    @property
    def value(self) -> float:
        """V*, as a mean over the starts."""
        return self.problem.optimum.uncapped.value

    @property
    def values(self) -> Floats:
        return self.problem.optimum.values

    @property
    def state_values(self) -> dict[str, float]:
        return self._by_name(self.values)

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

    def report(self) -> Report:
        """What `--json` prints."""
        return solution_report(self.problem, self.findings, len(self.values) <= MOST_STATES_WITH_Q)

    @property
    def _world(self) -> World:
        return self.problem.world

    def __repr__(self) -> str:
        summary = narration.describe_route(self.route)
        if not self._world.has_goal:
            summary = f"value {number(self.value)}"
        elif self._world.dynamics.is_stochastic:
            summary = f"value {number(self.value)}; one sample: {summary}"
        name = ", ".join(filter(None, [self.problem.map.name, which_world(self.problem.map)]))
        return f"<Solution of {name}: {summary}>"


def problem_at(source: MapSource, map: Map, at_step: Any, usual: float) -> Problem:
    """Of a map with changes. By default, one of our environments is in its present world."""
    if at_step is None:
        world = (
            getattr(source.unwrapped, "world", None) if isinstance(source, Environment) else None
        )
        step = world.map.changed_at if isinstance(world, World) else usual
    else:
        try:
            step = whole(0)(at_step)
        except ValueError as error:
            raise InputError(f"at-step {error}") from None
    return build_problem(map).at_step(step)


def solve(map: MapSource, *, at_step: int | str | None = None, **settings: Any) -> Solution:
    """A map with changes is solved as it begins, or as it is from `at_step`."""
    return Solution(problem_at(map, load(map, **settings), at_step, 0))
