"""A line of buttons for the mouse. The keyboard's focus stays in the panes."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.reactive import reactive
from textual.widgets import Button, Label

from tui_rl.app.controls.text import keyed, styled
from tui_rl.drawing.styles import Style


class Offer(NamedTuple):
    """`key` does the same, if there is one. With no `action` it is only a caption."""

    key: str
    text: str
    action: str = ""
    is_chosen: bool = False


class MouseButton(Button, can_focus=False):
    pass


class ButtonBar(HorizontalGroup):
    offers: reactive[Sequence[Offer]] = reactive((), recompose=True)

    def watch_offers(self, offers: Sequence[Offer]) -> None:
        self.set_class(bool(offers), "filled")

    def compose(self) -> ComposeResult:
        for key, text, action, is_chosen in self.offers:
            if action:
                button = MouseButton(keyed(key, text), action=action, compact=True)
                yield button.set_class(is_chosen, "chosen", update=False)
            else:
                yield Label(styled(text, Style.DIM))
