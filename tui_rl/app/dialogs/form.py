"""Fields to fill in, each with its explanation. Many of them go on tabs, by their groups."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, ScrollableContainer, VerticalGroup
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Select, Tab, Tabs

from tui_rl.app.controls.text import styled
from tui_rl.app.dialogs.dialog import Dialog
from tui_rl.drawing.styles import Style
from tui_rl.support.errors import InputError

Values = Mapping[str, str]


class Field(NamedTuple):
    """`default` shows where `value` is empty. With `options` there is a list to choose from.

    `check` raises InputError. `note` shows below the form while the field has the focus.
    """

    name: str
    value: str
    help: str
    default: str = ""
    options: tuple[str, ...] = ()
    check: Callable[[str], object] | None = None
    group: str = ""
    note: str = ""


class Choice(Select[str], inherit_bindings=False):
    """It leaves Enter and the vertical arrows to the form."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "show_overlay"),
        Binding("left", "cycle(-1)"),
        Binding("right", "cycle(1)"),
    ]

    def __init__(self, field: Field, value: str) -> None:
        options = [(option, option) for option in field.options]
        super().__init__(options, allow_blank=False, value=value, name=field.name, compact=True)
        self._field = field

    def action_cycle(self, onwards: int) -> None:
        options = self._field.options
        self.value = options[(options.index(str(self.value)) + onwards) % len(options)]


class Fields(ScrollableContainer, can_focus=False, inherit_bindings=False):
    pass


class GroupTabs(Tabs, can_focus=False):
    pass


class Form(Dialog):
    """`submit` gets every field's text, and may return a dialog to follow this one. If it raises
    InputError, the form stays open. Fields that `applies` refuses are hidden, and stay unchanged.
    """

    AUTO_FOCUS = "Input, Choice"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", "turn(-1)"),
        Binding("pagedown", "turn(1)"),
        Binding("enter", "submit"),
    ]

    def __init__(
        self,
        title: str,
        verb: str,
        fields: Sequence[Field],
        submit: Callable[[Values], Dialog | None],
        applies: Callable[[str, Values], bool] = lambda name, values: True,
    ) -> None:
        self._fields, self._submit, self._applies = {f.name: f for f in fields}, submit, applies
        self._values = {field.name: field.value for field in fields}
        self._groups = list(dict.fromkeys(field.group for field in self._applying()))
        hints = [("up down", "field")] * (len(fields) > 1)
        hints += [("pageup pagedown", "tab")] * (len(self._groups) > 1)
        super().__init__(title, [*hints, ("enter", verb), ("escape", "cancel")])
        self._verb, self._group = verb, self._groups[0]
        self._page, self._note = Fields(*self._rows()), Label(id="note")
        self._tabs = GroupTabs(*(Tab(group, id=group or None) for group in self._groups))
        self._refused: Widget | None = None
        self.set_class(len(self._groups) > 1, "grouped")

    def contents(self) -> ComposeResult:
        yield from [self._tabs] * (len(self._groups) > 1)
        yield self._page
        buttons = HorizontalGroup(
            Button(self._verb.title(), classes="chosen", action="screen.submit", compact=True),
            Button("Cancel", action="screen.cancel", compact=True),
            classes="buttons",
        )
        yield VerticalGroup(self._note, buttons, id="below")

    async def action_move(self, rows: int) -> None:
        names = [field.name for field in self._applying()]
        now = self.focused.name if self.focused else None
        index = names.index(now) + rows if now in names else len(names) - 1
        await self._go_to(self._fields[names[max(0, min(index, len(names) - 1))]])

    async def action_turn(self, onwards: int) -> None:
        await self._open(
            self._groups[(self._groups.index(self._group) + onwards) % len(self._groups)]
        )

    async def action_submit(self) -> None:
        if not self.is_active:
            return
        values = {name: field.value for name, field in self._fields.items()}
        values |= {field.name: self._values[field.name] for field in self._applying()}
        at_fault = None
        try:
            for at_fault in self._applying():
                if at_fault.check and values[at_fault.name]:
                    at_fault.check(values[at_fault.name])
            at_fault = None
            following = self._submit(values)
        except InputError as error:
            if at_fault:
                await self._go_to(at_fault)
            self._refused = self.focused
            if isinstance(self.focused, Input):
                self.focused.select_all()
            self._note.update(styled(str(error), Style.BAD))
        else:
            self.dismiss()
            if following:
                self.app.push_screen(following)

    async def on_input_submitted(self) -> None:
        await self.action_submit()

    def on_input_changed(self, event: Input.Changed) -> None:
        self._note_value(event.input.name or "", event.value.strip())

    def on_select_changed(self, event: Select.Changed) -> None:
        field = self._fields[event.select.name or ""]
        # A default that stays as it was has not been chosen.
        is_default = event.value == field.default and not field.value
        self._note_value(field.name, "" if is_default else str(event.value))

    async def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        if self._tabs.active != self._group:
            await self._open(self._tabs.active)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        field = self._fields.get(event.widget.name or "")
        if field and event.widget is self.focused is not self._refused:
            keys = "← → change it, and space lists the choices. " * bool(field.options)
            self._refused = None
            self._note.update(styled(keys + field.note, Style.DIM))

    def _applying(self) -> list[Field]:
        return [each for name, each in self._fields.items() if self._applies(name, self._values)]

    def _note_value(self, name: str, value: str) -> None:
        self._values[name] = value
        for row in self._page.children:
            row.display = self._applies(row.name or "", self._values)

    def _rows(self) -> ComposeResult:
        for name, field in self._fields.items():
            if field.group == self._group:
                value = self._values[name]
                control = (
                    Choice(field, value or field.default)
                    if field.options
                    else Input(value, field.default, name=name, compact=True)
                )
                line = HorizontalGroup(Label(styled(name, Style.BOLD), classes="name"), control)
                help = Label(styled(field.help, Style.DIM), classes="help")
                row = VerticalGroup(line, help, name=name)
                row.display = self._applies(name, self._values)
                yield row

    async def _open(self, group: str) -> None:
        await self._go_to(next(field for field in self._applying() if field.group == group))

    async def _go_to(self, field: Field) -> None:
        if field.group != self._group:
            self._group = self._tabs.active = field.group
            async with self._page.batch():
                await self._page.remove_children()
                await self._page.mount_all(self._rows())
        controls = self._page.query("Input, Choice")
        self.set_focus(next(each for each in controls if each.name == field.name))
