"""How one state's Q-values came to be what they are, found by a replay on a thread of its own."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tui_rl.session.jobs import Job
from tui_rl.session.worker import EXPECTED, Worker
from tui_rl.support.progress import CancelledError, monitored
from tui_rl.worlds.dynamics import Floats
lazy from tui_rl.session.q_sampling import Sampler

if TYPE_CHECKING:
    from tui_rl.runs.replay import Script
    from tui_rl.session.q_sampling import Sampler, Samples

CHANGE_SECONDS = 0.25


class QCurves(NamedTuple):
    """`q` is by sample and action. `share` is 1 once the last step is the moment that is shown."""

    steps: np.ndarray
    q: Floats
    share: float


class QHistory:
    """`on_change` is called from the replay's thread, when `of` has something new to give."""

    def __init__(self, worker: Worker, on_change: Callable[[], object]) -> None:
        self._worker, self._on_change = worker, on_change
        self._state = 0
        self._samples: Samples | None = None
        self._sampler: Sampler | None = None
        self._wanted, self._closed = threading.Event(), threading.Event()
        self._job = Job("Replaying", time.monotonic())
        self._thread = threading.Thread(target=self._serve, name="q-history", daemon=True)
        self._thread.start()

    def of(self, state: int) -> QCurves | None:
        """What is known so far of the past of the worker's latest snapshot. It never waits."""
        snapshot, samples = self._worker.snapshot, self._samples
        if snapshot is None or not 0 <= state < len(snapshot.q) or self._closed.is_set():
            return None
        curves = _curves(samples, snapshot.script, state) if samples else None
        self._state = state
        if curves is None or curves.share < 1:
            self._wanted.set()
        return curves

    def close(self) -> None:
        self._closed.set()
        self._job.cancel()
        self._wanted.set()

    def _serve(self) -> None:
        # A replay that cannot be made leaves the curves as they are. The run is not harmed.
        with suppress(CancelledError, *EXPECTED), monitored(self._job):
            next_change = 0.0
            while self._wanted.wait() and not self._closed.is_set():
                self._wanted.clear()
                if self._sample() and not self._closed.wait(next_change - time.monotonic()):
                    next_change = time.monotonic() + CHANGE_SECONDS
                    self._on_change()
        self._sampler = None
        self._closed.wait()
        self._samples = None

    def _sample(self) -> bool:
        """Replays for a while. Returns whether there was anything to do."""
        snapshot, samples, state = self._worker.snapshot, self._samples, self._state
        if snapshot is None or state >= len(snapshot.q):
            return False
        script = snapshot.script
        if not (samples and samples.row_of(state) is not None and samples.reached.leads_to(script)):
            self._sampler = None
        elif script.leads_to(samples.reached):
            return False
        self._sampler = self._sampler or Sampler(script, state, samples)
        self._samples = samples = self._sampler.advance(script, CHANGE_SECONDS)
        if samples.reached.steps < script.steps:
            self._wanted.set()
        return True


def _curves(samples: Samples, script: Script, state: int) -> QCurves | None:
    row, by_step, reached = samples.row_of(state), samples.past_of(script), samples.reached
    if row is None or not by_step:
        return None
    share = 0.0
    if reached.leads_to(script):
        share = 1.0 if script.leads_to(reached) else reached.steps / (script.steps + 1)
        by_step[reached.steps] = samples.last
    steps = sorted(by_step)
    return QCurves(np.array(steps), np.array([by_step[step][row] for step in steps]), share)
