"""A list of fields to fill in. One text box moves from row to row, so any length opens at once."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from tui_rl.app.canvas import Canvas
from tui_rl.app.dialogs.dialog import Dialog
from tui_rl.app.panes.bars import draw_status
from tui_rl.app.styles import Style
from tui_rl.support.errors import InputError

NAME_WIDTH = 18
NOTES_HEIGHT = 4


class Field(NamedTuple):
    """`default` shows where `value` is empty. `check` raises InputError."""

    name: str
    value: str
    help: str
    default: str = ""
    options: tuple[str, ...] = ()
    check: Callable[[str], object] | None = None


class Form(Dialog):
    """`submit` gets every field's text, and may return a dialog to follow this one.

    If it raises InputError, the form stays open.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,shift+tab", "move(-1)", priority=True),
        Binding("down,tab", "move(1)", priority=True),
        Binding("pageup", "move(-8)", priority=True),
        Binding("pagedown", "move(8)", priority=True),
        Binding("left", "cycle(-1)", priority=True),
        Binding("right", "cycle(1)", priority=True),
    ]

    def __init__(
        self,
        title: str,
        verb: str,
        fields: Sequence[Field],
        submit: Callable[[dict[str, str]], Dialog | None],
    ) -> None:
        super().__init__(title, f"{'↑↓ field · ' * (len(fields) > 1)}Enter {verb} · Esc cancel")
        self._fields, self._submit = fields, submit
        self._values = {field.name: field.value for field in fields}
        self._row = self._top = 0
        self._error = ""
        self._rows, self._notes = Canvas(), Canvas("notes")
        self._input = Input(fields[0].value, fields[0].default, id="field", compact=True)

    def contents(self) -> ComposeResult:
        self._rows.styles.height = max(
            1, min(len(self._fields), self.app.size.height - 2 - NOTES_HEIGHT)
        )
        self._input.styles.offset = (NAME_WIDTH, 0)
        self._input.styles.width = self.inner_width - NAME_WIDTH
        yield self._rows
        yield self._notes
        yield self._input

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "cycle" or bool(self._fields[self._row].options)

    def action_move(self, rows: int) -> None:
        self._values[self._fields[self._row].name] = self._input.value.strip()
        self._row = max(0, min(self._row + rows, len(self._fields) - 1))
        field = self._fields[self._row]
        self._input.value, self._input.placeholder = self._values[field.name], field.default
        self._input.select_all()
        self._error = ""
        self._draw()

    def action_cycle(self, onwards: int) -> None:
        field = self._fields[self._row]
        now = self._input.value or field.default
        index = field.options.index(now) + onwards if now in field.options else 0
        self._input.value = field.options[index % len(field.options)]
        self._input.select_all()

    def on_canvas_resized(self) -> None:
        self._draw()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._rows:
            self.action_move(self._top + event.screen_y - self._rows.region.y - self._row)

    def on_input_submitted(self) -> None:
        self.action_move(0)
        row = self._row
        try:
            for row, field in enumerate(self._fields):  # noqa: B007
                if field.check and self._values[field.name]:
                    field.check(self._values[field.name])
            row = self._row
            following = self._submit(self._values)
        except InputError as error:
            self.action_move(row - self._row)
            self._error = str(error)
            self._draw()
        else:
            self.dismiss()
            if following:
                self.app.push_screen(following)

    def _draw(self) -> None:
        rows, notes = self._rows.blank(), self._notes.blank()
        self._top = min(max(self._top, self._row - max(rows.height, 1) + 1), self._row)
        for y, field in enumerate(self._fields[self._top : self._top + rows.height]):
            is_current, value = self._top + y == self._row, self._values[field.name]
            pointer, style = ("▸", Style.KEY) if is_current else (" ", Style.PLAIN)
            rows.text(0, y, f"{pointer} {field.name}", style)
            rows.text(NAME_WIDTH, y, value or field.default, Style.BOLD if value else Style.DIM)
        if below := len(self._fields) - self._top - rows.height:
            notes.text(2, 0, f"↓ {below} more", Style.FAINT)
        field = self._fields[self._row]
        options = f" ←→ choose: {', '.join(field.options)}." if field.options else ""
        text = self._notes.blank()
        draw_status(
            text, [(self._error, Style.BAD) if self._error else (field.help + options, Style.DIM)]
        )
        notes.paste(0, 1, text)
        self._input.styles.offset = (NAME_WIDTH, self._row - self._top)
        self._rows.show(rows)
        self._notes.show(notes)
