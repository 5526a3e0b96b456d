"""The frame that every dialog has."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen

from tui_rl.support.text import printable

# As in the stylesheet.
WIDTH = 80


class Dialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel"), Binding("q", "app.quit")]

    def __init__(self, title: str, hint: str) -> None:
        super().__init__()
        self._title, self._hint = title, hint

    @property
    def inner_width(self) -> int:
        """Known before layout, so that a dialog opens at its final size."""
        return min(WIDTH, self.app.size.width) - 4

    def compose(self) -> ComposeResult:
        with Vertical(id="dialog") as frame:
            frame.border_title, frame.border_subtitle = (
                Content(printable(self._title)),
                Content(self._hint),
            )
            yield from self.contents()

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def action_cancel(self) -> None:
        self.dismiss()
