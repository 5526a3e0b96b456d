"""Samples part of a run's Q-table at evenly spaced steps, by replaying the run."""

import time
from typing import NamedTuple

import numpy as np

from tui_rl.runs.batches import Batches
from tui_rl.runs.replay import Script, UncheckedRun
from tui_rl.support.errors import InputError
from tui_rl.support.progress import report
from tui_rl.worlds.dynamics import Floats
from tui_rl.worlds.world import World

MOST_SAMPLES = 256
SAMPLE_BYTES = 16 * 2**20
BATCH_SECONDS = 0.02


class Samples(NamedTuple):
    """The rows of Q for `states`, which are sorted. It never changes, so any thread may read it.

    `by_step` has the first moment of each step, and `last` the moment that is `reached`.
    """

    script: Script
    states: np.ndarray
    by_step: dict[int, Floats]
    reached: Script
    last: Floats

    def row_of(self, state: int) -> int | None:
        row = int(np.searchsorted(self.states, state))
        return row if row < len(self.states) and self.states[row] == state else None

    def past_of(self, script: Script) -> dict[int, Floats]:
        """Those of `by_step` that are also moments of that run."""
        until = min(script.steps, self.script.agrees_until(script))
        return {step: rows for step, rows in self.by_step.items() if step <= until}


class Sampler:
    """Keeps its replay between calls, and so follows a run that goes on at little cost."""

    def __init__(self, script: Script, state: int, earlier: Samples | None) -> None:
        """What is still true of `earlier` is kept, so that a rewind does not blank the chart."""
        self._run = script.first_moment(UncheckedRun)
        self._batches = Batches(BATCH_SECONDS)
        kept = earlier.past_of(script) if earlier and earlier.row_of(state) is not None else {}
        self._states = earlier.states if earlier and kept else _around(script.problem.world, state)
        self._by_step = kept or {0: self._rows()}

    def advance(self, script: Script, seconds: float) -> Samples:
        """Replays towards the end of `script`, which its last samples must lead to."""
        run, deadline = self._run, time.monotonic() + seconds
        run.events = list(script.events)
        # A power of two, so that a longer run keeps every other sample.
        stride = 1 << (script.steps // (MOST_SAMPLES - 1)).bit_length()
        by_step = {step: rows for step, rows in self._by_step.items() if step % stride == 0}
        while (at := run.position.steps) < script.steps and time.monotonic() < deadline:
            report()
            if run.ending:
                raise InputError("this run's events do not lead to its last step")
            self._batches.run(run.advance, min(stride - at % stride, script.steps - at))
            if (at := run.position.steps) % stride == 0 and at not in by_step:
                by_step[at] = self._rows()
        while run.position.steps == script.steps and run.applied < len(run.events):
            run.replay_next()
        self._by_step = by_step
        return Samples(script, self._states, by_step, Script.of(run), self._rows())

    def _rows(self) -> Floats:
        return self._run.q.take(self._states, axis=0)


def _around(world: World, state: int) -> np.ndarray:
    """As many states as there is room for, from the cells nearest to that of `state`."""
    states = np.arange(world.dynamics.states)
    room = SAMPLE_BYTES // (MOST_SAMPLES * world.dynamics.actions * np.float64().itemsize)
    if len(states) <= room:
        return states
    rows, cols = np.divmod(world.space.place(states), max(world.map.cols, 1))
    distances = np.maximum(np.abs(rows - rows[state]), np.abs(cols - cols[state]))
    distances[state] = -1
    return np.sort(np.argpartition(distances, room)[:room])
