"""A run's past. Any moment is a checkpoint and a replay away, since a run is deterministic."""

import time
from collections.abc import Iterator

import numpy as np

from tui_rl.runs.arrays import named_arrays
from tui_rl.runs.batches import Batches
from tui_rl.runs.events import Event
from tui_rl.runs.problem import pose
from tui_rl.runs.run import NEVER, Run

CHECKPOINT_BYTES = 96 * 2**20
MOST_CHECKPOINTS = 256
# Training time between checkpoints, which bounds a jump, unless copying would take over 2%.
CHECKPOINT_SECONDS = 0.04
COPYING_SHARE = 0.02
REPLAY_BATCH_SECONDS = 0.02


class Timeline:
    """`tip` is the run as far as it has got. `run` is the same object, or a rewound copy."""

    def __init__(self, run: Run) -> None:
        self.tip = self.run = run
        self._checkpoints: list[Run] = []
        self._until_checkpoint = 0.0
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
        if self.run.position.steps == self.tip.position.steps:
            self.run = self.tip
        self._spent(time.perf_counter() - began)
        return stopped

    def apply(self, event: Event) -> Run | None:
        """In the past this starts a new run, and returns the one that is left behind."""
        began = time.perf_counter()
        self.run.apply(event)
        left = self.tip if self.is_rewound else None
        if left:
            now = self.run.position.steps
            self._checkpoints = [kept for kept in self._checkpoints if kept.position.steps < now]
            self.tip = self.run
        self._spent(time.perf_counter() - began)
        return left

    def seek(self, steps: int = NEVER, episodes: int = NEVER) -> Iterator[float]:
        """Goes to the first moment with that many steps or episodes, yielding the share done."""
        end = self.tip.position
        if steps >= end.steps and (
            episodes > end.episodes or (episodes == end.episodes and not end.episode_steps)
        ):
            self.run = self.tip
            return

        def is_before(run: Run) -> bool:
            at = run.position
            return at.steps <= steps and (at.episodes < episodes or at.steps == 0)

        nearest = max(
            filter(is_before, [*self._checkpoints, self.run]),
            key=lambda run: run.position.steps,
            default=None,
        )
        if nearest is None:
            run = Run(
                pose(self.tip.first_map, self.tip.first_settings)
                if self.tip.events
                else self.tip.problem
            )
        else:
            run = nearest if nearest is self.run and self.is_rewound else nearest.copy()
        run.events = self.tip.events
        self.run, first = run, run.position
        batches = Batches(REPLAY_BATCH_SECONDS)
        while (
            (at := run.position).steps < min(steps, end.steps)
            and at.episodes < episodes
            and self.is_rewound
        ):
            yield max(
                (at.steps - first.steps) / (min(steps, end.steps) - first.steps),
                (at.episodes - first.episodes) / (episodes - first.episodes),
            )
            batches.run(lambda size: self.advance(size, to_episode=episodes), steps - at.steps)

    def _spent(self, seconds: float) -> None:
        self._until_checkpoint -= seconds
        if self._until_checkpoint <= 0:
            self._keep()

    def _keep(self) -> None:
        began, steps = time.perf_counter(), self.run.position.steps
        others = [kept for kept in self._checkpoints if kept.position.steps != steps]
        # The very beginning of a large run is cheaper to build again than to keep.
        if _size(self.run) <= CHECKPOINT_BYTES // (1 if steps else 16):
            while others and (
                len(others) >= MOST_CHECKPOINTS or self._size_with(others) > CHECKPOINT_BYTES
            ):
                times = [0, *(kept.position.steps for kept in others), self.tip.position.steps]
                del others[int(np.argmin(np.subtract(times[2:], times[:-2])))]
            self._checkpoints = others
            others.append(self.run.copy(sharing=self.tip))
            others.sort(key=lambda kept: kept.position.steps)
        self._until_checkpoint = max(
            CHECKPOINT_SECONDS, (time.perf_counter() - began) / COPYING_SHARE
        )

    def _size_with(self, others: list[Run]) -> int:
        """Of these checkpoints and one more, with the worlds that only they keep alive."""
        worlds = {kept.problem.world for kept in others} - {self.tip.problem.world}
        return (len(others) + 1) * _size(self.run) + sum(
            2 * world.dynamics.reward.nbytes for world in worlds
        )


def _size(run: Run) -> int:
    return (
        sum(array.nbytes for _, array in named_arrays("", run.tables)) + run.history.buckets.nbytes
    )
