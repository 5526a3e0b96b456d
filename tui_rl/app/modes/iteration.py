"""Value iteration, sweep by sweep."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tui_rl.app.modes.film import Film
from tui_rl.app.picture import Span
from tui_rl.app.scene import Scene, Tables
from tui_rl.app.styles import Style
from tui_rl.support.text import number

if TYPE_CHECKING:
    from tui_rl.app.main_screen import MainScreen
    from tui_rl.app.session import Session
    from tui_rl.solving.sweeps import Sweep, Sweeps

# A long way is made in pieces, so that it shows its progress and can be left.
PIECE_SECONDS = 0.1


class Iteration(Film):
    BADGE = "value iteration"

    def __init__(self, desk: MainScreen) -> None:
        super().__init__(desk)
        self._view_before, self.options.view = self.options.view, "values"
        self._sweeps: Sweeps | None = None
        self._sweep: Sweep | None = None
        self._waiting = False
        self.show(0)

    def show(self, frame: int) -> None:
        super().show(frame)
        if not self._waiting and (self._sweep is None or self._sweep.number != self.frame):
            self._waiting = True
            self.worker.ask(self._work_out, self._arrive)

    def scene(self) -> Scene:
        live = super().scene()
        if self._sweep is None or live.tables is None:
            return live
        return Scene(
            live.map,
            Tables(live.tables.problem, self._sweep.q, None),
            live.state,
            shows_agents=False,
        )

    def status(self) -> list[Span]:
        if (sweep := self._sweep) is None:
            return [("Starting value iteration…", Style.DIM)]
        change = (
            f"the largest change was {number(sweep.change, 3)}"
            if sweep.number
            else "every value starts at 0"
        )
        return [
            (f"sweep {sweep.number}: {change}", Style.BOLD),
            (
                "In every state at once: V ← the best action's mean of reward + γ × V(next)",
                Style.DIM,
            ),
            *([("Converged: these are the optimal values.", Style.GOOD)] if sweep.settled else []),
        ]

    def leave(self) -> None:
        super().leave()
        self.options.view = self._view_before

    def _work_out(self, session: Session) -> Sweep:
        from tui_rl.solving.sweeps import Sweeps

        self._sweeps = self._sweeps or Sweeps(session.training.run.problem.optimum)
        return self._sweeps.towards(self.frame, PIECE_SECONDS)

    def _arrive(self, sweep: Sweep) -> None:
        self._sweep, self._waiting = sweep, False
        if sweep.settled:
            self.last = sweep.number
        if self.desk.mode is self:
            self.show(self.frame)
