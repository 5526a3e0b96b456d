"""The curves of the metrics that need a replay, for the run on show."""

from typing import TYPE_CHECKING, NamedTuple

from tui_rl.runs.curves import Trace
from tui_rl.runs.metrics import Metric
from tui_rl.runs.moments import so_far
from tui_rl.runs.precompile import Recording
from tui_rl.runs.replay import Script
from tui_rl.runs.tracing import Tracer
from tui_rl.session.compiling import Compiler
from tui_rl.session.replaying import CHANGE_SECONDS, Replaying
from tui_rl.support.errors import InputError

if TYPE_CHECKING:
    from tui_rl.session.snapshot import Snapshot


class Wanted(NamedTuple):
    metrics: tuple[Metric, ...]
    by: str


class Traced(NamedTuple):
    """A trace for each metric, as far as the moment that is `reached`; or else the `refusal`."""

    wanted: Wanted
    reached: Script
    traces: list[Trace]
    refusal: str = ""

    def answers(self, wanted: Wanted, snapshot: Snapshot) -> bool:
        if self.refusal and self.reached.problem is not snapshot.tip_script.problem:
            return False
        return wanted == self.wanted and self.reached.leads_to(snapshot.tip_script)

    def share_of(self, snapshot: Snapshot) -> float:
        """How much of the run the traces cover."""
        goal = so_far(snapshot.tip, self.wanted.by)
        return int(self.traces[0].x.max(initial=0)) / goal if goal and self.traces else 1.0


class MetricHistory(Replaying):
    """It follows the run as far as that has got, so a rewind needs no new replay."""

    _asked: Wanted | None = None
    _traced: Traced | None = None
    _tracer: Tracer | None = None

    def of(self, metrics: tuple[Metric, ...], by: str) -> Traced | None:
        """What is known so far of the worker's latest snapshot. It never waits."""
        self._asked = wanted = Wanted(metrics, by)
        traced, snapshot = self._traced, self._worker.snapshot
        if not (traced and snapshot and traced.answers(wanted, snapshot)):
            traced = None
        if not (traced and snapshot and traced.share_of(snapshot) >= 1):
            self._wanted.set()
        return traced

    def _replay(self) -> bool:
        snapshot, wanted = self._worker.snapshot, self._asked
        if snapshot is None or wanted is None:
            return False
        traced, script = self._traced, snapshot.tip_script
        goes_on = traced is not None and traced.answers(wanted, snapshot)
        if traced and goes_on and traced.share_of(snapshot) >= 1:
            return False
        try:
            if not (goes_on and self._tracer):
                self._tracer = None
                if wanted.metrics[0].name == "greedy-return":
                    # It takes the kernels of a comparison, which training has not needed.
                    Compiler().prepare_loop(Recording(script.problem.variant))
                self._tracer = Tracer(script, *wanted)
            traces = self._tracer.advance(script, so_far(snapshot.tip, wanted.by), CHANGE_SECONDS)
            self._traced = Traced(wanted, self._tracer.reached, traces)
        except InputError as error:
            self._traced = Traced(wanted, script, [], str(error))
        if self._traced.share_of(snapshot) < 1:
            self._wanted.set()
        return True

    def _forget(self) -> None:
        self._tracer = self._traced = None
