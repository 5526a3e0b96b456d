"""The user moves the agent, and it learns from those moves."""

from typing import ClassVar

from textual.binding import Binding

from tui_rl.app.controls.footer import Hint
from tui_rl.app.modes.mode import Mode
from tui_rl.app.panes.bars import explanation_lines
from tui_rl.app.panes.panes import MOVES
from tui_rl.app.picture import Span
from tui_rl.app.styles import Style
from tui_rl.maps.model import Cell
from tui_rl.runs.events import Drive

DIAGONALS = {"y": (-1, -1), "u": (-1, 1), "b": (1, -1), "n": (1, 1)}


class Driving(Mode):
    TAB, BADGE = "drive", "driving"
    BINDINGS: ClassVar[list[Binding]] = [
        *(Binding(key, f"mode.steer{move}", "Move the agent") for key, move in MOVES.items()),
        *(Binding(key, f"mode.steer{move}", "Move diagonally") for key, move in DIAGONALS.items()),
        Binding(".", "mode.steer(0, 0)", "Wait"),
        *(
            Binding(str(n), f"mode.act({n})", "Take an action by its number", key_display="0-9")
            for n in range(10)
        ),
        Binding("escape,d", "mode.leave_driving", "Back to training"),
    ]

    def begin(self) -> None:
        self.options.following = True
        self.worker.ask(
            lambda session: session.training.start_driving(), otherwise=self.host.go_live
        )

    def status(self) -> list[Span]:
        snapshot = self.worker.snapshot
        if snapshot and snapshot.last_update and snapshot.last_update.forced:
            return explanation_lines(snapshot, self.host.panes.size.width)
        text = "Move the agent with the arrow keys, or click a cell beside it."
        lines: list[Span] = [(f"{text} It learns from each move.", Style.PLAIN)]
        if snapshot and len(actions := snapshot.problem.world.actions) > 4:
            numbered = ", ".join(f"{n} {action.name}" for n, action in enumerate(actions[:10]))
            lines.append((f"A digit takes any action: {numbered}.", Style.DIM))
        return lines

    def hints(self) -> list[Hint]:
        return [("left up down right", "move"), ("escape", "back")]

    def press_cell(self, cell: Cell, is_drag: bool) -> None:
        self.options.following = True
        if (snapshot := self.worker.snapshot) and not is_drag:
            row, col = snapshot.problem.world.layout.cell(snapshot.position.state)
            down, right = cell[0] - row, cell[1] - col
            self.action_steer((down > 0) - (down < 0), (right > 0) - (right < 0))

    def action_steer(self, down: int, right: int) -> None:
        if snapshot := self.worker.snapshot:
            headings = [(each.down, each.right) for each in snapshot.problem.world.actions]
            if (down, right) in headings:
                self.action_act(headings.index((down, right)))

    def action_act(self, action: int) -> None:
        self.options.following = True
        self.worker.ask(lambda session: session.apply(Drive(action)))

    def action_leave_driving(self) -> None:
        self.host.go_live()
