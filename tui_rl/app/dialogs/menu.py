"""A sentence, with choices below it that each have a key."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.widgets import Label, OptionList

from tui_rl.app.controls.text import keyed, styled
from tui_rl.app.dialogs.dialog import Choices, Dialog


class Choice(NamedTuple):
    key: str
    text: str
    act: Callable[[], object]


class Menu(Dialog):
    def __init__(
        self,
        title: str,
        sentence: str,
        choices: Sequence[Choice],
        on_escape: Callable[[], object] | None = None,
        highlighted: int = 0,
    ) -> None:
        super().__init__(title, [("enter", "choose"), ("escape", "back")])
        self._sentence, self._choices, self._on_escape = sentence, choices, on_escape
        self._list = Choices(*(keyed(key, f" {text}") for key, text, _ in choices), compact=True)
        self._list.highlighted = highlighted

    def contents(self) -> ComposeResult:
        if self._sentence:
            yield Label(styled(self._sentence), classes="paragraph")
        yield self._list

    def action_cancel(self) -> None:
        self.dismiss()
        if self._on_escape:
            self._on_escape()

    def on_key(self, event: events.Key) -> None:
        for choice in self._choices:
            if choice.key == event.key:
                event.stop()
                self._choose(choice)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choose(self._choices[event.option_index])

    def _choose(self, choice: Choice) -> None:
        # A double click chooses twice.
        if self.is_active:
            self.dismiss()
            choice.act()
