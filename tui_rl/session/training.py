"""One run as the app drives it: at a pace, up to a moment, or back in time."""

import math
import time
from collections import deque
from collections.abc import Sequence

import numpy as np

from tui_rl.analysis.verdict import Verdict
from tui_rl.analysis.verdict_text import describe_context, describe_verdict
from tui_rl.learning import history
from tui_rl.learning.learner import LooksAt
from tui_rl.learning.position import LastUpdate
from tui_rl.maps.editing import edit_cell
from tui_rl.maps.model import Map
from tui_rl.problems.problem import Problem
from tui_rl.runs.batches import Batches
from tui_rl.runs.checks import FEWEST_EPISODES
from tui_rl.runs.curves import Record
from tui_rl.runs.events import Drive, Edit, Event
from tui_rl.runs.explaining import Explanation, explain
from tui_rl.runs.optima import Expected, stretches
from tui_rl.runs.replay import Script
from tui_rl.runs.run import NEVER, Run
from tui_rl.runs.timeline import Timeline
from tui_rl.runs.training import share_done
from tui_rl.session.authoring import WAITING
from tui_rl.session.background import Background
from tui_rl.session.cures import cures_for, restarts_for
from tui_rl.session.drafts import Draft
from tui_rl.session.judging import JUDGING, Judging
from tui_rl.session.pace import Pace
from tui_rl.session.snapshot import Curves, Snapshot
from tui_rl.support.errors import InputError
from tui_rl.support.progress import CancelledError, report

# A key waits for the batch in hand, and each batch costs a few hand-overs of the GIL.
BATCH_SECONDS = 0.015
EXPLAINED_PACE = 5


class Training:
    def __init__(
        self, run: Run, pace: Pace, background: Background, reference: Curves | None = None
    ) -> None:
        self._background = background
        self.timeline, self.pace, self.reference = Timeline(run), pace, reference
        self.paused = False
        self.watching = False
        self.is_held = self.follows_file = False
        self._until: dict[str, int] = {}
        self._batches = Batches(BATCH_SECONDS)
        self._samples: deque[tuple[float, int]] = deque(maxlen=16)
        self.judging = Judging(background)
        self._draft = Draft(run.problem.map)
        self._edited: tuple[Map, Map] | None = None

    @property
    def run(self) -> Run:
        return self.timeline.run

    @property
    def draft(self) -> Draft:
        """The map that is shown, with the editor's strokes if they led to it."""
        return self._draft.on(self.run.problem.map)

    @draft.setter
    def draft(self, draft: Draft) -> None:
        self._draft = draft

    @property
    def edited_map(self) -> Map:
        """That of the run, which after a change of the map takes some making."""
        map = self.run.problem.map
        if self._edited is None or self._edited[0] is not map:
            self._edited = map, self.run.edited_map
        return self._edited[1]

    def work(self) -> float | None:
        """Does one batch. Returns how long to rest, or None if there is nothing to do."""
        if self.paused or self.is_held or self.watching or self.run.ending:
            return None
        before = self.run.position.steps
        due = NEVER if self._until else int(min(self.pace.due(), NEVER))
        arrived = due and self._batches.run(self._advance, due)
        if arrived or (self._until and self.run.ending):
            self.set_paused(True)
        return 0.0 if self._until else self.pace.spend(self.run.position.steps - before)

    def set_paused(self, paused: bool) -> None:
        self.paused, self._until = paused, {}
        self._samples.clear()
        self.pace.resume()

    def toggle_pause(self) -> None:
        if self.paused or self.run.ending:
            self._require_more()
        self.set_paused(not self.paused)

    def hold(self, held: bool, follows_file: bool = False) -> None:
        """Keeps the run as it is while it is played back, whether or not it is paused.

        If it `follows_file`, saving the map still starts a new run, which is held in its turn.
        """
        self.is_held, self.follows_file = held, follows_file
        self._samples.clear()
        self.pace.resume()

    def start_driving(self) -> None:
        """Pauses for the user to drive."""
        self.run.require_drivable()
        self.set_paused(True)

    def step(self) -> None:
        self._require_more()
        self.set_paused(True)
        self._advance(1)

    def run_until(self, what: str, state: int = 0) -> None:
        """`what` is episode, goal, updated, optimal or change."""
        self._require_more()
        at = self.run.position
        self.set_paused(False)
        keyword, value = {
            "episode": ("to_episode", at.episodes + 1),
            "goal": ("to_goals", at.goals + 1),
            "updated": ("watching", state),
            "optimal": ("to_optimal", True),
            "change": ("to_step", self.run.next_change + 1),
        }[what]
        self._until = {keyword: value}

    def seek(self, steps: int = NEVER, episodes: int = NEVER) -> None:
        origin = self.run
        before = origin.position.steps
        try:
            with self._background.doing("Replaying up to that moment"):
                for share in self.timeline.seek(max(steps, 0), max(episodes, 0)):
                    report(share)
        except CancelledError:
            # Going forwards from a rewound moment uses that moment up.
            self.timeline.run = origin
            if (now := origin.position.steps) != before:
                raise CancelledError(f"The replay has got to step {now:,}.") from None
            raise
        self.set_paused(True)

    def step_back(self) -> None:
        self.seek(steps=self.run.position.steps - 1)

    def episode_back(self) -> None:
        at = self.run.position
        self.seek(episodes=at.episodes - (at.episode_steps == 0))

    def problem_after(self, edit: Edit) -> Problem:
        """All the slow part of an edit, which changes nothing and so can be cancelled."""
        unchanged = "The edit was not made."
        if self.run.problem.map.changed_at:
            _require_fit(self.edited_map, edit)
        with self._background.doing(f"Solving {self.run.problem.map.name}", unchanged):
            problem = self.run.problem_after(edit)
        self.judging.check(problem, unchanged)
        return problem

    def apply(self, event: Event, edited: Problem | None = None) -> Run | None:
        """Returns the run that is left behind, if this was in its past."""
        if left := self.timeline.apply(event, edited):
            self.reference = curves_of(left)
        if isinstance(event, Edit):
            self.begin_slowly()
        return left

    def verdict(self) -> Verdict:
        return self.judging.judge(self.run).verdict

    def snapshot(self, run_number: int, save_error: str) -> Snapshot:
        run, timeline, tip = self.run, self.timeline, self.timeline.tip
        at, update, problem = run.position, run.last_update, run.problem
        notes = self.judging.notes(problem)
        judged = self.judging.judgement(run) if run.ending and run.ending != "cut-off" else None
        verdict = judged.verdict if judged else None
        chosen, is_driven = self.pace.chosen, update is not None and update.forced
        is_slow = not run.ending and chosen is not None and chosen <= EXPLAINED_PACE
        shown = update if (self.paused or is_slow) and not self.watching else None
        explained = explain(run, shown) if shown else Explanation()
        self._samples.append((time.monotonic(), at.steps))
        (then, before), (now, _) = self._samples[0], self._samples[-1]
        return Snapshot(
            run_number=run_number,
            problem=problem,
            q=_read_only(run.q),
            visits=_read_only(run.tables.visits),
            position=at,
            alpha=run.alpha,
            exploration=run.exploration,
            last_return=run.history.mean_of_last(at.episodes, 1),
            mean_return=run.history.mean_of_last(at.episodes),
            curves=curves_of(run),
            reference=curves_of(tip) if timeline.is_rewound else self.reference,
            expected=Expected.of(problem),
            stretches=stretches(tip.events, tip.past_worlds, tip.problem),
            last_check=next(
                (each for each in run.checks[-1:] if each.steps > run.stage.steps), None
            ),
            marks=tuple(each for each in tip.events if not isinstance(each.event, Drive)),
            last_update=update,
            explanation=explained.words,
            formula=explained.formula,
            looked_at=_looked_at(run, shown) if shown and explained.formula else (),
            reading=notes.reading,
            guess=notes.guess,
            verdict=describe_verdict(verdict) if verdict else "",
            context=describe_context(verdict) if verdict else "",
            optimal=bool(verdict and verdict.optimal),
            route=judged.trail if judged and not (is_driven or problem.prediction) else None,
            findings=tuple(verdict.findings if verdict else notes.findings),
            cures=cures_for(verdict) if verdict else restarts_for(notes.findings),
            ending=run.ending,
            fault=run.fault.message if run.fault else "",
            share_done=share_done(run),
            paused=self.paused,
            pace=math.inf if self._until or self.watching else self.pace.rate,
            pace_is_automatic=chosen is None,
            speed=(at.steps - before) / (now - then) if now > then else 0.0,
            tip=tip.position,
            tip_script=Script.of(tip),
            rewound=timeline.is_rewound,
            watching=self.watching,
            is_held=self.is_held,
            save_error=save_error,
            script=Script.of(run),
            draft=self.draft,
            edited_map=self.edited_map,
            updated=(explained.state, explained.action),
            rms_error=problem.prediction.rms_error(run.q) if problem.prediction else None,
        )

    def follow(self, run: Run) -> None:
        """Shows a later reading of a run that another process trains."""
        self.timeline = Timeline(run)

    def begin_slowly(self) -> None:
        problem, settings = self.run.problem, self.run.settings
        episodes = settings.episodes or max(FEWEST_EPISODES, int(problem.world.playable.sum()))
        self.pace.begin(settings.steps or episodes * problem.distance)

    def _advance(self, steps: int) -> bool:
        """What may be slow is a check by the solver, and in a replay an edit's new world."""
        replays = self.timeline.is_rewound
        text, paused = "Replaying" if replays else JUDGING, "The replay is paused."
        is_agent = self.run.problem.author is not None
        text = WAITING if is_agent else text
        until = {**self._until}
        left = until.pop("to_step", NEVER) - self.run.position.steps
        try:
            with self._background.doing(
                text, paused, can_cancel=replays or is_agent, is_routine=True
            ):
                return self.timeline.advance(min(steps, left), **until) or left <= steps
        except CancelledError:
            self.set_paused(True)
            raise

    def _require_more(self) -> None:
        self.run.require_trainable()
        if self.run.fault:
            raise InputError("Your agent has stopped. Mend its file and save it, or press r.")
        if self.run.ending == "cut-off":
            raise InputError("The goal is cut off. Press w and open a way.")
        if self.run.ending:
            raise InputError(
                "The run is over. Press r to restart, b to rewind, or s to make it longer."
            )


def curves_of(run: Run) -> Curves:
    ends, rows = run.history.summary(run.position.episodes)
    columns = [history.RETURN, history.LOWEST, history.HIGHEST, history.STEPS, history.EPSILON]
    returns, lowest, highest, steps, epsilon = rows.T[columns]
    return Curves(ends, returns, lowest, highest, steps, epsilon, Record.of(run))


def _require_fit(first: Map, edit: Edit) -> None:
    """A restart and a save take the map as it begins, with every edit."""
    try:
        edit_cell(first, *edit)
    except InputError as error:
        raise InputError(f"In the map as it begins, {error.cause}") from None


def _looked_at(run: Run, update: LastUpdate) -> Sequence[int]:
    learner = run.problem.learner
    if learner.waits_for_return or (update.last and not update.discount):
        return ()
    ahead = run.q[update.next_state]
    best = int(np.abs(ahead - update.ahead).argmin())
    # Once planning has moved the entry that was the best, the table no longer shows which it was.
    is_lost = learner.updates_others and ahead[best] != update.ahead
    used = {LooksAt.BEST: [] if is_lost else [best], LooksAt.NEXT_ACTION: [update.next_action]}
    return used.get(learner.estimate.looks_at, range(len(ahead)))


def _read_only(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view
