"""One run of a comparison, of a built-in learner or of the user's agent."""

from typing import Any

import numpy as np

from tui_rl.agents.faults import FaultError
from tui_rl.agents.run import AgentRun
from tui_rl.agents.supervising import CarryOn
from tui_rl.comparing.recorder import Recorder
from tui_rl.comparing.scoring import Outcome, outcome_of
from tui_rl.comparing.setup import Setup
from tui_rl.learning.history import LOWEST, History
from tui_rl.learning.loop import training_loop
from tui_rl.learning.parameters import Parameters
from tui_rl.learning.position import NOTHING, Limits, has_reached
from tui_rl.learning.recording import Log, record, recording_loop
from tui_rl.learning.tables import Tables
from tui_rl.problems.problem import Problem
from tui_rl.runs.metrics import STEP
from tui_rl.runs.run import NEVER, Run
from tui_rl.support.arrays import named_arrays
from tui_rl.worlds.dynamics import Floats

NOWHERE = Limits(0, 0, 0)
# An agent's luck is drawn for all the steps of a stretch, even if an episode's end cuts it short.
LONGEST_STRETCH = 256


class MeasuredRun(Run):
    """A run of fixed length, which no check steers. It is trained by `go_on`."""

    def __init__(self, setup: Setup, problem: Problem, *more: Any) -> None:
        super().__init__(problem, *more)
        self._setup, self._recorder, self._lengths = setup, Recorder(setup), self._limits()
        self.history = History.summed()

    def go_on(self, steps: int) -> bool:
        """Trains for up to so many steps. Returns whether the run has ended."""
        if self.problem.later:
            self.make_due_change()
        (most_steps, most_episodes), at = self._lengths, self.tables.position
        stop = min(at.item()[0] + steps, most_steps, self.next_change)
        self._record(Limits(stop, most_episodes, NEVER), self._recorder.log)
        self._recorder.make_room()
        steps, episodes, *_ = at.item()
        return steps >= most_steps or episodes >= most_episodes or self.fault is not None

    def outcome(self) -> Outcome:
        if last_log := self._recorder.last_log():
            self._record(NOWHERE, last_log)
            self._recorder.make_room()
        return outcome_of(self, self._setup, self._recorder)

    def _record(self, limits: Limits, log: Log) -> None:
        raise NotImplementedError

    def _train(self, limits: Limits) -> bool:
        """`Run` calls this only to find where an episode starts."""
        return self._step(limits)

    def _move_to(self, problem: Problem) -> None:
        self._recorder.change_world(self.tables.visits)
        super()._move_to(problem)


class Trial(MeasuredRun):
    """Making a run takes longer than a small one's training, so this one can `restart`."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, setup.problem)
        variant, self._environment = self.problem.variant, self.problem.environment
        arguments = (self._environment, self.tables, self._parameters, self.history, NOWHERE)
        self._loop, self._recording = (
            training_loop(variant).address(*arguments),
            recording_loop(variant),
        )
        self.tables.position["state"] = NOTHING
        arrays = [array for _, array in named_arrays("", self.tables)]
        # As bytes, since records are slow to copy. Most are zeros, which need no copy kept.
        self._blanks = [
            (each, each.copy() if each.any() else 0)
            for each in (array.reshape(-1).view(np.uint8) for array in arrays)
        ]

    def restart(self, seed: int) -> None:
        """Only the learner gets the seed: `settings` keeps the first."""
        if self.events:
            self.problem, self.events, self.applied = self._setup.problem, [], 0
            self._environment = self.problem.environment
        for array, blank in self._blanks:
            array[:] = blank
        self._parameters["seed"] = seed
        self._recorder.begin()

    def _record(self, limits: Limits, log: Log) -> None:
        self._recording(
            self._loop, self._environment, self.tables, self._parameters, self.history, limits, log
        )

    def _move_to(self, problem: Problem) -> None:
        self._environment = problem.environment
        super()._move_to(problem)


class AgentTrial(MeasuredRun, AgentRun):
    """Each call of an agent's loop costs as much as dozens of its steps.

    So where the episodes tell all that the metric needs, it runs ahead to the next check, and
    they are then counted as if it had stopped at each point.
    """

    def __init__(self, setup: Setup, seed: int, carry_on: CarryOn) -> None:
        gauge = setup.phases[0].gauge
        self._runs_ahead = setup.by != STEP and not len(gauge.q_states) + len(gauge.choice_states)
        self._ahead, self._is_supervised = np.zeros((0, 3)), False
        super().__init__(setup, setup.problem.with_live({"seed": seed}), carry_on)

    def _record(self, limits: Limits, log: Log) -> None:
        tables, loop = self.tables, self._pause_at
        if self._runs_ahead:
            tables, loop = tables._replace(position=tables.position.copy()), self._count_ahead

        def work() -> None:
            self._is_supervised = True
            while True:
                record(loop, None, tables, self._parameters, self.history, limits, log)
                if has_reached(tables.position[0], limits):
                    return
                self._recorder.make_room()

        self._call(work)
        self._is_supervised = False

    def _call(self, work: Any) -> Any:
        """Supervising takes a thread, so one serves all the stretches of a batch."""
        return work() if self._is_supervised else super()._call(work)

    def _pause_at(self, *arguments: Any) -> None:
        stop: Limits = arguments[-1]
        if not self._runs_ahead:
            stop = stop._replace(steps=min(stop.steps, self.position.steps + LONGEST_STRETCH))
        self._step(stop)
        if self.fault:
            raise FaultError(self.fault)

    def _count_ahead(
        self, world: None, counted: Tables, parameters: Parameters, history: History, stop: Limits
    ) -> None:
        at = counted.position[0]
        if at.item() == self.tables.position.item():
            self._pause_at(stop._replace(episodes=self._lengths[1]))
        if count := min(len(self._ahead), stop.episodes - at["episodes"]):
            history.buckets[0, :LOWEST] += self._ahead[:count].sum(axis=0)
            at["episodes"], at["episode_return"] = at["episodes"] + count, 0.0
            self._ahead = self._ahead[count:]
        else:
            counted.position[:] = self.tables.position

    def _keep_episodes(self, before: int, episodes: Floats) -> None:
        history = self.history
        if self._runs_ahead:
            self._ahead, history = episodes, history._replace(buckets=history.buckets.copy())
        history.extended(before, *episodes.T)
