"""A run's past. Any moment is a checkpoint and a replay away, since a run is deterministic."""

import time
from collections.abc import Iterator

import numpy as np

from tui_rl.learning.tables import Tables
from tui_rl.problems.problem import Problem
from tui_rl.runs.batches import Batches
from tui_rl.runs.events import Event
from tui_rl.runs.replay import Script
from tui_rl.runs.run import NEVER, Run
from tui_rl.support.arrays import named_arrays
from tui_rl.support.errors import InputError

CHECKPOINT_BYTES = 96 * 2**20
MOST_CHECKPOINTS = 256
# Training time between checkpoints, which bounds a jump, unless copying would take over 2%.
CHECKPOINT_SECONDS = 0.04
COPYING_SHARE = 0.02
REPLAY_BATCH_SECONDS = 0.02
# A long replay leaves a checkpoint this many steps before its end, for stepping back from there.
STEPS_BACK = 10_000


class Timeline:
    """`tip` is the run as far as it has got. `run` is the same object, or a rewound copy."""

    def __init__(self, run: Run) -> None:
        self.tip = self.run = run
        self._checkpoints: list[Run] = []
        self._until_checkpoint = 0.0
        # The tables of the moment that the last seek left, for the next one to reuse.
        self._spare: Tables | None = None
        self._keep()

    @property
    def is_rewound(self) -> bool:
        return self.run is not self.tip

    def advance(self, steps: int, **until: int) -> bool:
        """As `Run.advance`. A rewound run replays what happened, until it is the tip again."""
        began = time.perf_counter()
        if self.is_rewound:
            steps = min(steps, self.tip.position.steps - self.run.position.steps)
        stopped = self.run.advance(steps, **until)  # type: ignore[arg-type]
        if self.is_rewound:
            # The release that made the run may have judged it otherwise, and gone on.
            self.run.stage = self.run.stage._replace(ending="")
        if self.run.ending or self.run.position.steps == self.tip.position.steps:
            self.run, self._spare = self.tip, None
        self._spent(time.perf_counter() - began)
        return stopped

    def apply(self, event: Event, edited: Problem | None = None) -> Run | None:
        """In the past this starts a new run, and returns the one that is left behind."""
        began = time.perf_counter()
        self.run.apply(event, edited)
        left = self.tip if self.is_rewound else None
        if left:
            now = self.run.position.steps
            self._checkpoints = [kept for kept in self._checkpoints if kept.position.steps < now]
            self.tip, self._spare = self.run, None
            # Or else each branch would keep its own log of episodes alive.
            for kept in self._checkpoints:
                kept.share_episodes(self.tip)
        self._spent(time.perf_counter() - began)
        return left

    def seek(self, steps: int = NEVER, episodes: int = NEVER) -> Iterator[float]:
        """Goes to the first moment with that many steps or episodes, yielding the share done."""
        if author := self.tip.problem.author:
            raise InputError(author.refusal("Rewinding"))
        end = self.tip.position
        passes_last_episode = (episodes, 0) >= (end.episodes, end.episode_steps)
        if steps >= end.steps and passes_last_episode:
            self.run, self._spare = self.tip, None
            return
        steps = min(steps, end.steps)
        origin, self.run = self.run, self._latest_before(steps, episodes)
        first, batches = self.run.position, Batches(REPLAY_BATCH_SECONDS)
        at, began, near = first, time.perf_counter(), steps - STEPS_BACK
        while self.is_rewound and at.steps < steps and at.episodes < episodes:
            yield max(
                (at.steps - first.steps) / (steps - first.steps),
                (at.episodes - first.episodes) / (episodes - first.episodes),
            )
            most = (near if at.steps < near else steps) - at.steps
            batches.run(lambda size: self.advance(size, to_episode=episodes), most)
            at = self.run.position
            if at.steps == near and time.perf_counter() - began > CHECKPOINT_SECONDS:
                self._keep()
        if self.is_rewound and origin not in (self.run, self.tip):
            self._spare = origin.tables

    def _latest_before(self, steps: int, episodes: int) -> Run:
        """A run of our own, from which that moment can be replayed."""

        def is_before(run: Run) -> bool:
            at = run.position
            # The first moment at a step comes before any event at that step.
            is_untouched = not run.applied or run.events[run.applied - 1].steps < at.steps
            if at.steps == steps or at.steps == 0 == episodes:
                return is_untouched and (at.episodes < episodes or at.steps == 0)
            return at.steps < steps and at.episodes < episodes

        tip = self.tip
        earlier = [run for run in (self.run, *self._checkpoints) if is_before(run)]
        if earlier:
            nearest = max(earlier, key=lambda run: run.position.steps)
            spare, self._spare = self._spare, None
            run = nearest if nearest is self.run and self.is_rewound else nearest.copy(spare=spare)
        else:
            run = Script.of(tip).first_moment(Run)
        run.events = tip.events
        return run

    def _spent(self, seconds: float) -> None:
        self._until_checkpoint -= seconds
        if self._until_checkpoint <= 0:
            self._keep()

    def _keep(self) -> None:
        began, steps = time.perf_counter(), self.run.position.steps
        # The very beginning of a large run is cheaper to build again than to keep.
        largest = CHECKPOINT_BYTES if steps else CHECKPOINT_BYTES // 16
        is_new = all(kept.position.steps != steps for kept in self._checkpoints)
        if is_new and not self.run.problem.author and _size(self.run) <= largest:
            while self._checkpoints and self._is_full():
                self._drop_most_crowded()
            self._checkpoints.append(self.run.copy(sharing=self.tip))
            self._checkpoints.sort(key=lambda kept: kept.position.steps)
        copying = time.perf_counter() - began
        self._until_checkpoint = max(CHECKPOINT_SECONDS, copying / COPYING_SHARE)

    def _is_full(self) -> bool:
        """Whether one more would pass a cap, counting the worlds that only checkpoints hold."""
        count = len(self._checkpoints) + 1
        worlds = {kept.problem.world for kept in self._checkpoints} - {self.tip.problem.world}
        held = sum(2 * world.dynamics.reward.nbytes for world in worlds)
        return count > MOST_CHECKPOINTS or count * _size(self.run) + held > CHECKPOINT_BYTES

    def _drop_most_crowded(self) -> None:
        times = [0, *(kept.position.steps for kept in self._checkpoints), self.tip.position.steps]
        gaps_left = np.subtract(times[2:], times[:-2])
        del self._checkpoints[int(gaps_left.argmin())]


def _size(run: Run) -> int:
    tables = sum(array.nbytes for _, array in named_arrays("", run.tables))
    return tables + run.history.buckets.nbytes
