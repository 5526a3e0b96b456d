"""A run: all that decides its future, so the outcome never depends on how steps are batched."""

import copy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_rl.analysis.authors import judge_authors_run
from tui_rl.analysis.findings import Finding
from tui_rl.analysis.judging import judge_table
from tui_rl.analysis.verdict import TrainingRecord, Verdict
from tui_rl.learning.history import History
from tui_rl.learning.loop import training_loop
from tui_rl.learning.parameters import Origins, parameters_of
from tui_rl.learning.position import NOTHING, LastUpdate, Limits, Position, end_episode
from tui_rl.learning.schedules import current
from tui_rl.learning.tables import Tables
from tui_rl.maps.editing import edit_cell
from tui_rl.maps.model import Map
from tui_rl.problems.author import LOOP
from tui_rl.problems.building import build_problem
from tui_rl.problems.prediction import Prediction
from tui_rl.problems.problem import Problem
from tui_rl.runs.checks import CHECK_EFFORT, Check, Stage
from tui_rl.runs.events import Change, Drive, Edit, Event, Logged, Scripted, map_after
from tui_rl.runs.measuring import next_measure
from tui_rl.runs.optima import Expected, PastWorld
from tui_rl.settings.algorithms import DEFAULT_ALGORITHM
from tui_rl.settings.choices import Choices, public_name
from tui_rl.settings.declarations import LENGTHS, SETTINGS, Scope, Settings
from tui_rl.solving.evaluation import MANY_STATES, Performance, greedy
from tui_rl.support.arrays import copied
from tui_rl.support.errors import InputError
from tui_rl.support.progress import abandonable, uninterrupted
from tui_rl.worlds.dynamics import Event as Ending
from tui_rl.worlds.dynamics import Floats

NEVER = 2**62


class Run:
    def __init__(self, problem: Problem) -> None:
        if (cap := problem.settings.max_steps) > (most := problem.learner.longest_episode):
            algorithm = problem.settings.algorithm
            raise InputError(f"max-steps is {cap:,}, but {algorithm} remembers at most {most:,}")
        self.first_map, self.first_settings = problem.map, problem.settings
        self.problem = problem
        self.set_origins(Origins())
        world, initial_q = problem.world, problem.settings.initial_q
        q = np.zeros((world.dynamics.states, world.dynamics.actions))
        if initial_q:
            q[world.playable] = initial_q
        outcomes = world.dynamics.next.size
        self.tables = Tables.around(world.masked(q), problem.learner, outcomes, self._parameters)
        self.history = History.blank()
        self.checks: list[Check] = []
        self.past_worlds: tuple[PastWorld, ...] = ()
        # After a rewind, the events from `applied` on are still to come again.
        self.events: list[Logged] = []
        self.applied = 0
        # Of a user's agent: what has ended its run, and the state of its random numbers.
        self.fault: Finding | None = None
        self.agent_luck: dict[str, Any] | None = None
        self.stage = Stage.beginning(problem)
        if problem.author:
            self.tables.position["state"] = world.dynamics.starts[0]
        else:
            self._train(Limits(0, 0, 0))
        if problem.prediction:
            self.checks.append(self._measured(problem.prediction))

    @property
    def settings(self) -> Settings:
        return self.problem.settings

    @property
    def q(self) -> Floats:
        return self.tables.q

    @property
    def position(self) -> Position:
        return Position(*self.tables.position.item())

    @property
    def last_update(self) -> LastUpdate | None:
        is_known = self.position.steps and self.problem.author_kind != LOOP
        return LastUpdate(*self.tables.last_update.item()) if is_known else None

    @property
    def alpha(self) -> float:
        return float(current(self._parameters[0]["alpha"], self.tables.position[0]))

    @property
    def exploration(self) -> float:
        """ε, or under softmax the temperature."""
        return float(current(self._parameters[0]["exploration"], self.tables.position[0]))

    @property
    def is_open_ended(self) -> bool:
        return self.settings.episodes is None and self.settings.steps is None

    @property
    def next_change(self) -> int:
        """The step after which the map next changes by itself, if training goes on."""
        changes = self.problem.map.changes
        return changes[0].step if changes else NEVER

    @property
    def edited_map(self) -> Map:
        """The map as it begins, with the user's edits and settings: what a restart takes."""
        if not self.problem.map.changed_at:
            return self.problem.map
        past = self.events[: self.applied]
        return map_after(self.first_map, (e for e in past if not isinstance(e.event, Scripted)))

    @property
    def ending(self) -> str:
        """Why training cannot go on: length, optimal, accurate, budget, cut-off, closed, or a
        fault's code.
        """
        if self.fault:
            return self.fault.code
        if self.applied < len(self.events):
            return ""
        if self.problem.stays_cut_off:
            return "cut-off"
        at, (steps, episodes) = self.position, self._limits()
        return "length" if at.steps >= steps or at.episodes >= episodes else self.stage.ending

    def advance(
        self,
        steps: int = NEVER,
        *,
        to_episode: int = NEVER,
        to_goals: int = NEVER,
        watching: int = NOTHING,
        to_optimal: bool = False,
    ) -> bool:
        """Trains for `steps`, or to the run's end. Returns whether a keyword stopped it first."""
        at = self.position
        last_step = at.steps + steps
        if not self.ending:
            self.require_trainable()
        while at.episodes < to_episode and at.goals < to_goals:
            if at.steps >= last_step or self.ending:
                return False
            step_limit, episode_limit = self._limits()
            if self.applied < len(self.events):
                if self.events[self.applied].steps <= at.steps:
                    self.replay_next()
                    at = self.position
                    continue
                step_limit, episode_limit = self.events[self.applied].steps, NEVER
            elif self.make_due_change():
                at = self.position
                continue
            if self.is_open_ended and at.episodes < self.stage.plateau:
                episode_limit = self.stage.plateau
            limits = Limits(
                min(last_step, step_limit, self.stage.next_check, self.next_change),
                min(to_episode, episode_limit),
                to_goals,
                watching,
            )
            checks = len(self.checks)
            noticed = self._train(limits)
            at = self.position
            if noticed or (to_optimal and len(self.checks) > checks and self.checks[-1].optimal):
                break
        return True

    def require_trainable(self) -> None:
        if self.problem.author and (reason := self.problem.author.why_not_trainable):
            raise InputError(reason)

    def apply(self, event: Event, edited: Problem | None = None) -> None:
        """Changes the run now, and drops any later events. A refused event changes nothing.

        `edited` is the `problem_after` an edit, if that has been built already.
        """
        self.require_trainable()
        if isinstance(event, Drive):
            self._require_drivable_by(event.action)
            self.make_due_change()
        self._log(event, edited)

    def make_due_change(self) -> bool:
        """Comes before a step, so a run that ends at a change is judged in the world it knew."""
        is_due = self.position.steps >= self.next_change
        if is_due:
            self._log(Scripted(self.next_change))
        return is_due

    def _log(self, event: Event, edited: Problem | None = None) -> None:
        at = self.position
        self._carry_out(event, edited)
        self.events = [*self.events[: self.applied], Logged(at.steps, at.episodes, event)]
        self.applied += 1

    def replay_next(self) -> None:
        self._carry_out(self.events[self.applied].event)
        self.applied += 1

    def problem_after(self, edit: Edit) -> Problem:
        """The agent gets the run's first length again to adapt in. The run does not change."""
        at = self.position
        lengths = {
            name: max(limit, getattr(at, name) + (getattr(self.first_settings, name) or limit))
            for name in LENGTHS
            if (limit := getattr(self.settings, name)) is not None
        }
        map = edit_cell(self.problem.map, *edit)
        problem = abandonable(partial(build_problem, map, self.settings))
        settings = replace(problem.settings, **lengths)
        return replace(problem, settings=settings, author=self.problem.author)

    def assess(self, effort: float = CHECK_EFFORT) -> tuple[Performance, bool]:
        """The greedy policy's worth, and whether it is optimal."""
        found = self.problem.assess(greedy(self.q), effort)
        return found.performance, found.optimal

    def judge(self, known: list[Finding] | None = None) -> Verdict:
        """The verdict on its table, with the findings that its training adds."""
        at = self.position
        training = TrainingRecord(
            at,
            self.tables.visits,
            self.history.mean_of_last(at.episodes),
            self.exploration,
            self.origins.exploration,
            self.ending,
            self.stage.steps,
        )
        if self.problem.prediction and at.episodes:
            lengths = self.history.episodes["steps"][: at.episodes]
            training = training._replace(
                cut_share=float(np.mean(lengths >= self.settings.max_steps))
            )
        if self.problem.author:
            return judge_authors_run(self.problem, self.q, training, self.fault, known)
        return judge_table(self.problem, self.q, training, known)

    def error_curve(self) -> tuple[NDArray[np.int64], Floats]:
        """Of a prediction: counts of episodes from 0, and the RMS error after each."""
        assert self.problem.prediction
        checks = self.checks
        if self.position.episode_steps == 0:
            checks = [*checks, self._measured(self.problem.prediction)]
        episodes, first = np.unique([check.episodes for check in checks], return_index=True)
        return episodes, np.array([checks[index].error for index in first.tolist()])

    def set_origins(self, origins: Origins) -> None:
        self.origins = origins
        self._parameters = parameters_of(self.settings, self.problem.optimum.discount, origins)

    def copy(self, sharing: Run | None = None, spare: Tables | None = None) -> Run:
        """A copy that will never train can be `sharing` the episodes of a later moment.

        `spare` are tables of this run that nothing needs any more.
        """
        twin = copy.copy(self)
        twin.tables = copied(self.tables, spare)
        twin.checks = self.checks.copy()
        if sharing:
            recent, buckets = self.history.recent.copy(), self.history.buckets.copy()
            twin.history = self.history._replace(recent=recent, buckets=buckets)
            twin.share_episodes(sharing)
        else:
            twin.history = copied(self.history)
        return twin

    def share_episodes(self, later: Run) -> None:
        episodes = later.history.episodes[: len(self.history.episodes)]
        self.history = self.history._replace(episodes=episodes)

    def _limits(self) -> tuple[int, int]:
        steps, episodes = self.settings.steps, self.settings.episodes
        return NEVER if steps is None else steps, NEVER if episodes is None else episodes

    def _train(self, limits: Limits) -> bool:
        before = self.position.episodes
        measure = next_measure(before) if self.problem.prediction else NEVER
        limits = limits._replace(episodes=min(limits.episodes, self.history.room, measure))
        noticed = self._step(limits)
        at = self.position
        self._make_room()
        on_plateau = before < at.episodes == self.stage.plateau
        is_due = at.steps >= self.stage.next_check or at.episodes == measure
        if is_due or (on_plateau and self.is_open_ended):
            self._check(at)
        return noticed

    def _step(self, limits: Limits) -> bool:
        return training_loop(self.problem.variant)(
            self.problem.environment, self.tables, self._parameters, self.history, limits
        )

    def _check(self, at: Position) -> None:
        if prediction := self.problem.prediction:
            check = self._measured(prediction)
        else:
            with uninterrupted(is_slow=self.problem.world.dynamics.states >= MANY_STATES):
                performance, is_optimal = self.assess()
            check = Check(at.steps, at.episodes, performance.expected_return, is_optimal)
        self.checks.append(check)
        may_end = self.is_open_ended and not self.problem.later
        self.stage = self.stage.checked(self.problem, at, check, may_end)

    def _measured(self, prediction: Prediction) -> Check:
        at = self.position
        return Check(at.steps, at.episodes, 0.0, False, prediction.rms_error(self.q))

    def _carry_out(self, event: Event, edited: Problem | None = None) -> None:
        match event:
            case Drive(action):
                self._drive(action)
                return
            case Edit():
                self._move_to(edited or self.problem_after(event))
            case Change(choices):
                self._change(choices)
            case Scripted():
                self._follow_script()
        at = self.position
        only_longer = isinstance(event, Change) and set(event.choices) <= set(LENGTHS)
        if not only_longer or self.stage.ending == "budget":
            self.stage = Stage.beginning(self.problem, at.steps, at.episodes)
        else:
            self.stage = self.stage._replace(ending="")

    def require_drivable(self) -> None:
        if self.problem.author:
            raise InputError("Only the built-in learners can be driven.")
        if self.problem.prediction:
            raise InputError("The policy chooses every action in this run, so it cannot be driven.")
        if self.problem.learner.on_policy:
            raise InputError(
                f"{self.settings.algorithm} learns the value of its own moves, so it cannot be "
                f"driven. To drive, choose an off-policy learner such as {DEFAULT_ALGORITHM}."
            )

    def _require_drivable_by(self, action: int) -> None:
        self.require_drivable()
        if not self.problem.world.allows(self.position.state, action):
            raise InputError(f"there is no action {action}")

    def _drive(self, action: int) -> None:
        self._require_drivable_by(action)
        self._train(Limits(self.position.steps + 1, NEVER, NEVER, NOTHING, action))

    def _change(self, choices: Choices) -> None:
        for name in choices:
            if SETTINGS[name].scope not in (Scope.LIVE, Scope.DISPLAY):
                raise InputError(f"{public_name(name)} cannot change in the middle of a run")
        before, self.problem = self.settings, self.problem.with_live(choices)
        self.set_origins(self.origins.after_change(before, self.settings, self.position))

    def _follow_script(self) -> None:
        """An episode whose cell is taken away is cut short, so that its rewards still count."""
        problem, at = self.problem.changed(), self.position
        if at.episode_steps and not problem.world.playable[at.state]:
            end_episode(self.tables.position[0], self.history, Ending.NONE, self.exploration)
            self._make_room()
        self._move_to(problem)

    def _make_room(self) -> None:
        if self.position.episodes == self.history.room:
            self.history = self.history.doubled()

    def _move_to(self, problem: Problem) -> None:
        """Keeps the Q-table."""
        at, playable = self.position, problem.world.playable
        lost = (0, 0.0) if playable[at.state] else (at.episode_steps, at.episode_return)
        if lost[0] or at.steps > (self.past_worlds[-1].steps if self.past_worlds else 0):
            with uninterrupted(is_slow=False):
                expected = Expected.of(self.problem)
            self.past_worlds += (PastWorld(at.steps, at.episodes, expected, *lost),)
        opened = playable & ~self.problem.world.playable
        self.tables.open_states(problem.learner, opened, self.settings.initial_q)
        self.problem = problem
        if problem.world.dynamics.ragged:
            # The latest move may have lost some of its outcomes.
            note = self.tables.last_update[0]
            count = len(problem.world.dynamics.outcomes_of(note["state"], note["action"]).next)
            note["outcome"] = min(note["outcome"], count - 1)
        if at.episode_steps == 0 or not playable[at.state]:
            self.tables.drop_episode(problem.learner)
            self._train(Limits(0, 0, 0))
