"""A screen whose footer has the keys that matter most just now, and as many as fit."""

from collections.abc import Sequence
from dataclasses import replace

from textual.binding import ActiveBinding, Binding
from textual.screen import Screen
from textual.widgets import Footer

from tui_rl.app.controls.keys import key_name, shown_key

Hint = tuple[str, str]
"""One or more keys, with spaces between them, and a word for what they do."""
ALWAYS: list[Hint] = [("?", "help"), ("q", "quit")]
# Classes for the stylesheet, each from a number of lines on.
BY_HEIGHT = [(0, "lowest"), (22, "roomy")]


def footer() -> Footer:
    return Footer(show_command_palette=False, compact=True)


class HintedScreen(Screen[None], inherit_bindings=False):
    VERTICAL_BREAKPOINTS = BY_HEIGHT
    _hints: Sequence[Hint] = ()

    @property
    def usable_bindings(self) -> dict[str, ActiveBinding]:
        return super().active_bindings

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """Textual's footer shows these. Keys work whether or not they are among them."""
        usable, shown = self.usable_bindings, {}
        for keys, word in self._hints:
            group = Binding.Group(word) if " " in keys else None
            for key in filter(usable.__contains__, map(key_name, keys.split())):
                binding = replace(
                    usable[key].binding, description=word, group=group, key_display=shown_key(key)
                )
                shown[key] = usable[key]._replace(binding=replace(binding, show=True))
        return shown

    def hint(self, hints: Sequence[Hint]) -> None:
        """The most needed first."""
        fitting, room = [], self.size.width + 1 - sum(map(_width, ALWAYS))
        for hint in hints:
            if (room := room - _width(hint)) >= 0:
                fitting.append(hint)
        if (shown := fitting + ALWAYS) != self._hints:
            self._hints = shown
            self.refresh_bindings()


def _width(hint: Hint) -> int:
    keys, word = hint
    return sum(len(shown_key(key_name(key))) + 1 for key in keys.split()) + len(word) + 2
