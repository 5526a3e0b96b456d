"""What every mode has, and all that it may ask of the screen."""

from typing import Any, ClassVar, Protocol

from textual.screen import Screen

from tui_rl.app.link import Link
from tui_rl.app.panes.panes import Panes
from tui_rl.app.picture import Span
from tui_rl.app.scene import Scene, live_scene
from tui_rl.maps.model import Map
from tui_rl.session.worker import Worker

Hint = tuple[str, str]


class Host(Protocol):
    worker: Worker
    link: Link
    panes: Panes
    first_map: Map

    def enter(self, mode: "Mode") -> None: ...
    def go_live(self) -> None: ...
    def open_map(self, map: Map) -> None: ...
    def say(self, remark: str) -> None: ...
    def redraw(self, promptly: bool = True) -> None: ...


class Mode:
    """Says what the panes, the status and the footer show. Its keys win over all others."""

    BADGE: ClassVar[str] = ""

    def __init__(self, host: Host) -> None:
        self.host, self.worker, self.options = host, host.worker, host.panes.options

    def scene(self) -> Scene:
        snapshot = self.worker.snapshot
        return live_scene(snapshot) if snapshot else Scene(self.host.first_map)

    def status(self) -> list[Span]:
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        raise NotImplementedError

    def leave(self) -> None:
        """Called as another mode takes over."""

    def show(self, dialog: Screen[Any]) -> None:
        self.host.panes.app.push_screen(dialog)

    def show_picker(self) -> None:
        from tui_rl.app.dialogs.picker import Picker

        self.show(Picker(self.worker, self.host.open_map))
