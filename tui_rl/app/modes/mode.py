"""What every mode has, and all that it may ask of the screen."""

from collections.abc import Mapping
from typing import Any, ClassVar, Protocol

from textual.screen import Screen

from tui_rl.app.controls.buttons import Offer
from tui_rl.app.controls.footer import Hint
from tui_rl.app.controls.tour import Tour
from tui_rl.app.link import Link
from tui_rl.app.panes.panes import Panes
from tui_rl.app.scene import Scene, live_scene
from tui_rl.drawing.picture import Span
from tui_rl.maps.model import Cell, Map
from tui_rl.session.events import Activity
from tui_rl.session.worker import Worker
lazy from tui_rl.app.dialogs.picker import Picker


class Host(Protocol):
    worker: Worker
    link: Link
    panes: Panes
    tour: Tour
    first_map: Map

    @property
    def activity(self) -> Activity | None: ...
    @property
    def shown_map(self) -> Map: ...
    @property
    def possible_tabs(self) -> set[str]: ...

    def go_live(self) -> None: ...
    def open_map(self, map: Map) -> None: ...
    def open_comparison(self, map: Map, typed: Mapping[str, str]) -> None: ...
    def say(self, remark: str) -> None: ...
    def redraw(self, promptly: bool = True) -> None: ...


class Mode:
    """Says what the panes, the status, the buttons and the footer show.

    The screen has the BINDINGS of every mode, and the action `mode.step` is possible while the
    mode has a method `action_step`. So modes that differ in a key must name its action apart.
    """

    TAB: ClassVar[str] = "train"
    BADGE: ClassVar[str] = ""

    def __init__(self, host: Host) -> None:
        self.host, self.worker, self.options = host, host.worker, host.panes.options

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return hasattr(self, f"action_{action}")

    def scene(self) -> Scene:
        snapshot = self.worker.snapshot
        return live_scene(snapshot) if snapshot else Scene(self.host.first_map)

    def status(self) -> list[Span]:
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        raise NotImplementedError

    def offers(self) -> list[Offer]:
        return []

    def begin(self) -> None:
        """Called once the mode before it has left."""

    def leave(self) -> None:
        """Called as another mode takes over."""

    def press_cell(self, cell: Cell, is_drag: bool) -> None:
        """The mouse's button is down on a cell of the maze, to which the cursor has moved."""

    def show(self, dialog: Screen[Any]) -> None:
        self.host.panes.app.push_screen(dialog)

    def show_picker(self) -> None:
        self.show(Picker(self.worker, self.host.open_map))
