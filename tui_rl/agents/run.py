"""A run that the user's class trains."""

from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np

from tui_rl.agents.faults import AGENT_ERROR, FaultError
from tui_rl.agents.loop import AgentLoop
from tui_rl.agents.moves import starts
from tui_rl.agents.supervising import CarryOn, StuckError, supervised
from tui_rl.agents.tables import checked_table
from tui_rl.analysis.findings import Finding
from tui_rl.learning.position import NOTHING, Limits, Position
from tui_rl.learning.tables import Tables
from tui_rl.problems.author import AGENT, Author
from tui_rl.problems.problem import Problem
from tui_rl.runs.curves import with_estimates
from tui_rl.runs.run import Run
from tui_rl.support.errors import InputError
from tui_rl.support.text import printable

# The table is copied and checked many times a second.
MOST_STATES = 300_000


class AgentRun(Run):
    """A fault of the agent's ends the run with a finding, and leaves it whole.

    While `carry_on` is false, a call of the agent that does not return is given up.
    """

    def __init__(
        self, problem: Problem, carry_on: CarryOn | None, saved: Run | None = None
    ) -> None:
        if (states := problem.world.dynamics.states) > MOST_STATES:
            raise InputError(
                f"this world has {states:,} states. An agent can have {MOST_STATES:,}."
            )
        if problem.settings.explore == "softmax":
            raise InputError("an agent explores in its own way, and is given only epsilon")
        super().__init__(problem)
        self.tables.position["state"] = NOTHING
        if saved:
            vars(self).update(vars(saved.copy()), problem=problem, fault=None)
        self.carry_on: CarryOn | None = carry_on
        self._agent = loop = AgentLoop(problem, self.tables.visits, self.alpha, self.exploration)
        assert problem.author
        assert problem.author.code
        self._call(partial(loop.make_agent, problem.author.code))
        if not self.fault:
            if saved and saved.position.steps:
                np.copyto(loop.agent.q, saved.q, where=loop.world.allowed)
                loop.rng.bit_generator.state = saved.agent_luck or loop.rng.bit_generator.state
            self._take_table()
        self._step(Limits(0, 0, 0))

    def _step(self, limits: Limits) -> bool:
        at, loop = self.position, self._agent
        if at.state == NOTHING:
            self.tables.position["state"] = starts(self.problem, at.steps, 1)[0]
        if at.steps >= limits.steps or self.fault:
            return False
        stretch = self._call(partial(loop.train, self.problem, self._parameters, at, limits))
        if stretch is None:
            return False
        self.tables.position[0], self.fault = tuple(stretch.position), stretch.fault
        self.tables.visits[:], self.agent_luck = loop.visits, dict(loop.rng.bit_generator.state)
        if stretch.last_update:
            self.tables.last_update[0] = tuple(stretch.last_update)
        if stretch.episodes:
            self._keep_episodes(at.episodes, np.array(stretch.episodes))
        self._take_table()
        return bool(stretch.noticed)

    def _keep_episodes(self, before: int, episodes: np.ndarray) -> None:
        self.history = self.history.extended(before, *episodes.T)

    def _check(self, at: Position) -> None:
        super()._check(at)
        self.checks[-1:] = [with_estimates(check, self) for check in self.checks[-1:]]

    def copy(self, sharing: Run | None = None, spare: Tables | None = None) -> Run:
        twin = cast(AgentRun, super().copy(sharing, spare))
        try:
            twin._agent = deepcopy(self._agent, {id(self.problem.world): self.problem.world})
        except TypeError as error:
            raise InputError(f"the agent cannot be copied: {error}") from None
        return twin

    def _take_table(self) -> None:
        """One that is at fault leaves the run with the last good one."""
        try:
            self.q[:] = checked_table(
                self._agent.agent, self.problem.world, self.position.steps, False
            )
        except FaultError as error:
            self.fault = self.fault or error.finding

    def _call(self, work: Any) -> Any:
        try:
            neighbours = self.problem.author and self.problem.author.neighbours
            return supervised(partial(neighbours, work) if neighbours else work, self.carry_on)
        except StuckError as place:
            steps = self.position.steps
            when = f"Some time after step {steps:,}" if steps else "Early in the run"
            message = f"{when}, {place} was still running, and was stopped. Is a loop endless?"
            self.fault = Finding(AGENT_ERROR, printable(message), {}, {"step": steps})
        except FaultError as error:
            self.fault = error.finding
        return None


def new_run(problem: Problem, carry_on: CarryOn | None = None) -> Run:
    return AgentRun(problem, carry_on) if problem.author and problem.author.code else Run(problem)


def require_no_error(run: Run) -> None:
    if run.fault and run.fault.code == AGENT_ERROR:
        raise InputError(run.fault.message)


def taken_over(saved: Run, agent: Author, carry_on: CarryOn | None = None) -> Run:
    """A new agent, with the saved table and random numbers, goes on with an agent's run."""
    if saved.problem.author_kind != AGENT:
        raise InputError(f"this run is not an agent's: {saved.problem.learner.title} made it")
    return AgentRun(replace(saved.problem, author=agent), carry_on, saved)
