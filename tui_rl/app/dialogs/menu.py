"""A text, with choices below it that each have a key. The arrows scroll or choose."""

import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual import events
from textual.app import ComposeResult

from tui_rl.app.canvas import Canvas
from tui_rl.app.dialogs.dialog import Dialog
from tui_rl.app.picture import Span
from tui_rl.app.styles import REVERSED, Style

Paragraph = tuple[str, str, int]
"""A key for the margin, or nothing; the text; and its style."""


class Choice(NamedTuple):
    key: str
    text: str
    act: Callable[[], object]


class Menu(Dialog):
    def __init__(
        self,
        title: str,
        body: str | Sequence[Paragraph],
        choices: Sequence[Choice] = (),
        on_escape: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(title, "Enter choose · Esc back" if choices else "↑↓ scroll · Esc back")
        self._body = [("", body, int(Style.PLAIN))] * bool(body) if isinstance(body, str) else body
        self._choices, self._on_escape = choices, on_escape
        self._canvas = Canvas()
        self._chosen = self._top = 0

    def contents(self) -> ComposeResult:
        self._canvas.styles.height = len(self._lines(self.inner_width))
        self._canvas.styles.max_height = max(1, self.app.size.height - 2)
        yield self._canvas

    def action_cancel(self) -> None:
        self.dismiss()
        if self._on_escape:
            self._on_escape()

    def on_canvas_resized(self) -> None:
        self._draw()

    def on_key(self, event: events.Key) -> None:
        page = self._canvas.size.height - 1
        moves = {
            "up": -1,
            "k": -1,
            "down": 1,
            "j": 1,
            "pageup": -page,
            "pagedown": page,
            "space": page,
        }
        by_key = {choice.key: choice for choice in self._choices}
        if self._choices:
            by_key["enter"] = self._choices[self._chosen]
        if choice := by_key.get(event.key):
            event.stop()
            self.dismiss()
            choice.act()
        elif event.key in moves:
            self._move(moves[event.key])
        elif event.key in ("enter", "question_mark"):
            event.stop()
            self.action_cancel()

    def on_mouse_scroll_down(self) -> None:
        self._move(1)

    def on_mouse_scroll_up(self) -> None:
        self._move(-1)

    def _move(self, lines: int) -> None:
        self._top += lines
        self._chosen = max(0, min(self._chosen + lines, len(self._choices) - 1))
        self._draw()

    def _lines(self, width: int) -> list[list[Span]]:
        margin = max((len(key) + 2 for key, _, _ in self._body if key), default=0)
        lines: list[list[Span]] = []
        for key, text, style in self._body:
            indent = margin if key else 0
            for index, line in enumerate(textwrap.wrap(text, max(width - indent, 10)) or [""]):
                lines.append([(("" if index else key).ljust(indent), Style.KEY), (line, style)])
        if lines and self._choices:
            lines.append([])
        for index, choice in enumerate(self._choices):
            lines.append(
                [
                    (f"{choice.key} ", Style.KEY),
                    (f" {choice.text} ", REVERSED * (index == self._chosen)),
                ]
            )
        return lines

    def _draw(self) -> None:
        picture = self._canvas.blank()
        lines = self._lines(picture.width)
        self._top = max(0, min(self._top, len(lines) - picture.height))
        for y, line in enumerate(lines[self._top : self._top + picture.height]):
            picture.spans(0, y, line)
        self._canvas.show(picture)
