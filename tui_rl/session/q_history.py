"""How one state's Q-values came to be what they are, found by a replay on a thread of its own."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tui_rl.session.replaying import CHANGE_SECONDS, Replaying
from tui_rl.worlds.dynamics import Floats
lazy from tui_rl.session.q_sampling import Sampler

if TYPE_CHECKING:
    from tui_rl.runs.replay import Script
    from tui_rl.session.q_sampling import Sampler, Samples


class QCurves(NamedTuple):
    """`q` is by sample and action. `share` is 1 once the last step is the moment that is shown."""

    steps: np.ndarray
    q: Floats
    share: float


class QHistory(Replaying):
    _state = 0
    _samples: Samples | None = None
    _sampler: Sampler | None = None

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

    def _forget(self) -> None:
        self._sampler = self._samples = None

    def _replay(self) -> bool:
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
