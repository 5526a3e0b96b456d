"""The keys, from their bindings, a tab for each part of the app."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Label, Tab, Tabs

from tui_rl.app.controls.keys import by_description, shown_keys
from tui_rl.app.controls.text import styled
from tui_rl.app.dialogs.dialog import Dialog, Text
from tui_rl.drawing.styles import Style


class Help(Dialog):
    """`sections` has the bindings under each heading."""

    AUTO_FOCUS = "Text"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h,shift+tab", "turn(-1)", priority=True),
        Binding("right,l,tab", "turn(1)", priority=True),
        Binding("?,enter", "cancel"),
    ]

    def __init__(self, sections: dict[str, list[Binding]], first: str) -> None:
        super().__init__("Help", [("left right", "tab"), ("escape", "back")])
        self._sections = sections
        self._tabs = Tabs(*(Tab(title, id=title) for title in sections), active=first)
        self._tabs.can_focus = False
        self._keys = Label(self._listing(first))

    def contents(self) -> ComposeResult:
        yield self._tabs
        yield Text(self._keys)

    def action_turn(self, onwards: int) -> None:
        self._tabs.action_next_tab() if onwards > 0 else self._tabs.action_previous_tab()

    def on_tabs_tab_activated(self) -> None:
        self._keys.update(self._listing(self._tabs.active))

    def _listing(self, section: str) -> Content:
        groups = by_description(self._sections[section])
        width = max(len(shown_keys(bindings)) for bindings in groups.values()) + 2
        return Content("\n").join(
            styled(shown_keys(bindings).ljust(width), Style.KEY) + styled(description)
            for description, bindings in groups.items()
        )
