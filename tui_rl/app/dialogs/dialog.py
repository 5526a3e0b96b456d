"""The frame that every dialog has."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen, Screen
from textual.widgets import OptionList

from tui_rl.app.controls.footer import Hint
from tui_rl.app.controls.keys import shown_key
from tui_rl.app.controls.text import keyed, link, styled
from tui_rl.drawing.styles import Style


class DismissedOnce(Screen[None]):
    """Over a slow link a double click's halves arrive at once, and Textual fails on the second."""

    def dismiss(self, result: None = None) -> AwaitComplete:
        return super().dismiss() if self.is_active else AwaitComplete()


class Dialog(ModalScreen[None], DismissedOnce):
    """Its `hints` are in the lower border, where a click presses the last key of one."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel"), Binding("q", "app.quit")]

    def __init__(self, title: str, hints: Sequence[Hint]) -> None:
        super().__init__()
        self._title, self._hints = title, hints

    def compose(self) -> ComposeResult:
        with Vertical(id="dialog") as frame:
            frame.border_title = styled(self._title, Style.BOLD)
            frame.border_subtitle = Content(" · ").join(
                link(
                    keyed(" ".join(map(shown_key, keys.split())), word),
                    f"app.simulate_key({keys.split()[-1]!r})",
                )
                for keys, word in self._hints
            )
            yield from self.contents()

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def action_cancel(self) -> None:
        self.dismiss()


class Choices(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("k", "cursor_up"), Binding("j", "cursor_down")]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # Textual fails to page through a list that has no room.
        return not action.startswith("page") or bool(self.scrollable_content_region)


class Text(VerticalScroll):
    """Paragraphs to read, of any length."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("k", "scroll_up"),
        Binding("j", "scroll_down"),
        Binding("space", "page_down"),
    ]
