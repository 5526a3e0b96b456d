"""The user moves the agent, and it learns from those moves."""

from bisect import bisect_left
from dataclasses import replace
from typing import ClassVar

from rich.cells import cell_len
from textual.binding import Binding

from tui_rl.app.controls.buttons import Offer
from tui_rl.app.controls.footer import Hint
from tui_rl.app.modes.mode import Host, Mode
from tui_rl.app.panes.bars import explanation_lines
from tui_rl.app.panes.panes import MOVES
from tui_rl.app.scene import Scene
from tui_rl.drawing.picture import Span, clipped
from tui_rl.drawing.styles import Style
from tui_rl.maps.model import Cell
from tui_rl.runs.events import Drive
from tui_rl.support.errors import InputError

DIAGONALS = {"y": (-1, -1), "u": (-1, 1), "b": (1, -1), "n": (1, 1)}
PAGE = 10
WIDEST_NAME = 20


class ByHand(Mode):
    TAB, BADGE = "drive", "driving"
    BINDINGS: ClassVar[list[Binding]] = [
        Binding("escape,d", "mode.leave_driving", "Back to training")
    ]

    def begin(self) -> None:
        self.options.following = True
        self.worker.ask(
            lambda session: session.training.start_driving(), otherwise=self.host.go_live
        )

    def scene(self) -> Scene:
        """The agent is where its next move begins, and not at an ending or on a finished route."""
        scene, snapshot = super().scene(), self.worker.snapshot
        return replace(scene, state=snapshot.position.state, route=None) if snapshot else scene

    def status(self) -> list[Span]:
        snapshot = self.worker.snapshot
        if snapshot and snapshot.last_update and snapshot.last_update.forced:
            return explanation_lines(snapshot, self.host.panes.size.width)
        return self.instructions()

    def instructions(self) -> list[Span]:
        raise NotImplementedError

    def take(self, action: int) -> None:
        self.host.panes.action_follow()
        self.worker.ask(lambda session: session.apply(Drive(action)))

    def action_leave_driving(self) -> None:
        self.host.go_live()


class Driving(ByHand):
    """On a grid."""

    BINDINGS: ClassVar[list[Binding]] = [
        *(Binding(key, f"mode.steer{move}", "Move the agent") for key, move in MOVES.items()),
        *(Binding(key, f"mode.steer{move}", "Move diagonally") for key, move in DIAGONALS.items()),
        Binding(".", "mode.steer(0, 0)", "Wait"),
        *(
            Binding(str(n), f"mode.act({n})", "Take an action by its number", key_display="0-9")
            for n in range(10)
        ),
    ]

    def instructions(self) -> list[Span]:
        snapshot = self.worker.snapshot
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
        self.take(action)


class Choosing(ByHand):
    """Among the named actions that the agent's state allows, which are also buttons."""

    BINDINGS: ClassVar[list[Binding]] = [
        *(
            Binding(keys, f"mode.point({onwards})", "Without a grid, point at another action")
            for keys, onwards in {"left,up,h,k": -1, "right,down,l,j": 1}.items()
        ),
        *(
            Binding(key, f"mode.point({onwards})", f"Point {PAGE} actions further")
            for key, onwards in {"pageup": -PAGE, "pagedown": PAGE}.items()
        ),
        Binding("enter,space", "mode.confirm", "Take the action that is pointed at"),
    ]
    _wanted = 0

    @property
    def _allowed(self) -> list[int]:
        snapshot, tables = self.worker.snapshot, self.scene().tables
        return tables.allowed_at(snapshot.position.state) if snapshot and tables else []

    @property
    def _place(self) -> int:
        """Among the allowed actions: that of the one pointed at, or else of the nearest."""
        return min(bisect_left(self._allowed, self._wanted), len(self._allowed) - 1)

    def instructions(self) -> list[Span]:
        text = "Point at an action with the arrow keys and press Enter, or click it."
        return [(f"{text} The agent learns from each move.", Style.PLAIN)]

    def hints(self) -> list[Hint]:
        return [("left right", "choose"), ("enter", "take it"), ("escape", "back")]

    def offers(self) -> list[Offer]:
        if (snapshot := self.worker.snapshot) is None:
            return []
        world, allowed, place = snapshot.problem.world, self._allowed, self._place
        title = f"In {clipped(world.space.name(snapshot.position.state), WIDEST_NAME)}:"
        names = [clipped(world.actions[action].name, WIDEST_NAME) for action in allowed]
        room = self.host.panes.app.size.width - cell_len(title) - len(" 1,000 of 1,000 ")
        count = max(1, room // (max(map(cell_len, names)) + 3))
        buttons = [
            Offer("", names[at], f"mode.pick({allowed[at]})", at == place)
            for at in range(len(allowed))[place // count * count :][:count]
        ]
        among = [Offer("", f"{place + 1:,} of {len(allowed):,}")] * (len(allowed) > count)
        return [Offer("", title), *buttons, *among]

    def press_cell(self, cell: Cell, is_drag: bool) -> None:
        """Takes the action that is likeliest to lead to that state."""
        self.options.following = True
        if (snapshot := self.worker.snapshot) and not is_drag:
            world, state = snapshot.problem.world, snapshot.position.state
            outcomes = {each: world.dynamics.outcomes_of(state, each) for each in self._allowed}
            chances = {each: its.chance @ (its.next == cell[0]) for each, its in outcomes.items()}
            if not any(chances.values()):
                names = (world.space.name(each) for each in (state, cell[0]))
                raise InputError("No action leads from {} to {}.".format(*names))
            self.action_pick(max(chances, key=chances.__getitem__))

    def action_point(self, onwards: int) -> None:
        if allowed := self._allowed:
            self._wanted = allowed[max(0, min(self._place + onwards, len(allowed) - 1))]

    def action_confirm(self) -> None:
        if allowed := self._allowed:
            self.action_pick(allowed[self._place])

    def action_pick(self, action: int) -> None:
        self._wanted = action
        self.take(action)


def driving_mode(host: Host) -> ByHand:
    return Driving(host) if host.shown_map.has_picture else Choosing(host)
