"""The user moves the agent, and it learns from those moves."""

from tui_rl.app.keys import MOVES, key
from tui_rl.app.modes.mode import Hint, Host, Mode
from tui_rl.app.panes.bars import explanation_lines
from tui_rl.app.picture import Span
from tui_rl.app.styles import Style
from tui_rl.runs.events import Drive

DIAGONALS = {"y": (-1, -1), "u": (-1, 1), "b": (1, -1), "n": (1, 1)}
STEERING = MOVES | DIAGONALS | {".": (0, 0)}


class Driving(Mode):
    HELP_SECTION = "Driving"
    BADGE = "driving"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.options.following = True
        self.worker.ask(lambda session: session.training.start_driving(), otherwise=host.go_live)

    def status(self) -> list[Span]:
        snapshot = self.worker.snapshot
        if snapshot and snapshot.last_update and snapshot.last_update.forced:
            return explanation_lines(snapshot, self.host.panes.size.width)
        return [("Move the agent with the arrow keys. It learns from each move.", Style.PLAIN)]

    def hints(self) -> list[Hint]:
        actions = self.worker.snapshot.q.shape[1] if self.worker.snapshot else 0
        more = [(f"0-{min(actions - 1, 9)}", "any action")] if actions > 4 else []
        return [("arrows", "move"), *more, ("v", "view"), ("Esc", "back")]

    @key(" ".join(STEERING), "Move the agent; y u b n go diagonally, and . waits", "arrows hjkl")
    def steer(self, press: str) -> None:
        if snapshot := self.worker.snapshot:
            headings = [(each.down, each.right) for each in snapshot.problem.world.actions]
            if STEERING[press] in headings:
                self.act(str(headings.index(STEERING[press])))

    @key("0 1 2 3 4 5 6 7 8 9", "Take an action by its number", "0-9")
    def act(self, press: str) -> None:
        self.options.following = True
        self.worker.ask(lambda session: session.apply(Drive(int(press))))

    @key("escape d", "Back to training", "Esc")
    def go_back(self) -> None:
        self.host.go_live()
