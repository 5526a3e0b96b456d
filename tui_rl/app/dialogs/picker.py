"""Opens a bundled map, a file, a saved run, a new maze or an example, with a preview."""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from tui_rl.app.controls.text import styled
from tui_rl.app.dialogs.dialog import Choices, Dialog
from tui_rl.app.dialogs.form import Field, Form, Values
from tui_rl.app.dialogs.preview import Preview, PreviewPane
from tui_rl.app.dialogs.readings import Readings
from tui_rl.drawing.picture import Span
from tui_rl.drawing.styles import Style
from tui_rl.examples.catalogue import load_example
from tui_rl.maps.catalogue import SOURCES, is_program, summary_of
from tui_rl.maps.generating import generate_maze, parse_size
from tui_rl.maps.model import Map
from tui_rl.problems.sources import open_map
from tui_rl.session.entries import (
    ENVIRONMENT,
    EXAMPLE,
    FOLDER,
    MAP,
    MAZE,
    RUN,
    Entry,
    entries_for,
    run_entries,
)
from tui_rl.session.worker import Worker
from tui_rl.settings.choices import parse_choices, without_flags
from tui_rl.settings.parsers import real, whole
from tui_rl.storage.store import describe
from tui_rl.support.errors import InputError
from tui_rl.support.text import brief, counted

WORDS_HEIGHT = 7
LEGEND_HINT = "Enter shows the likely readings. Tab lets you type a legend."


class Entries(Choices, can_focus=False):
    """The keys stay with the search. A click shows an entry, and a click on that one opens it."""

    async def on_click(self, event: events.Click) -> None:
        index = event.style.meta.get("option")
        if index is not None and index != self.highlighted:
            event.prevent_default()
            if not self.get_option_at_index(index).disabled:
                self.highlighted = index


class Picker(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"in_list({action!r})", priority=True)
        for key, action in (
            ("up", "cursor_up"),
            ("down", "cursor_down"),
            ("pageup", "page_up"),
            ("pagedown", "page_down"),
        )
    ]

    def __init__(self, worker: Worker, on_map: Callable[[Map], object]) -> None:
        super().__init__("Open", [("up down", "choose"), ("enter", "open"), ("escape", "cancel")])
        self._worker, self._on_map, self._runs = worker, on_map, run_entries()
        self._search = Input(
            placeholder="Type to filter, or a path such as ../ or ~/, or gym:ID", compact=True
        )
        self._legend = Input(
            placeholder="A legend, such as wall=0,floor=1", id="legend", compact=True
        )
        self._list, self._preview = Entries(id="entries", compact=True), PreviewPane(WORDS_HEIGHT)
        self._entries: list[Entry] = []

    @property
    def _entry(self) -> Entry | None:
        option = self._list.highlighted_option
        return self._entries[int(option.id)] if option and option.id else None

    def contents(self) -> ComposeResult:
        yield self._search
        yield Horizontal(self._list, self._preview, id="browse")
        yield self._legend

    def on_mount(self) -> None:
        self._list_entries("")

    async def action_in_list(self, action: str) -> None:
        await self.app.run_action(action, self._list)

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is self._search:
            self._list_entries(event.value.strip())
        else:
            self._read_entry(opens=False)

    def on_option_list_option_highlighted(self) -> None:
        self._legend.value = ""
        self._read_entry(opens=False)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.on_input_submitted()

    def on_input_submitted(self) -> None:
        if self._entry is None or not self.is_active:
            return
        kind, _, _, source = self._entry
        if kind == FOLDER:
            self._search.value = str(source)
            self._search.cursor_position = len(str(source))
        elif kind == MAP:
            self._read_entry(opens=True)
        elif kind == EXAMPLE:
            self.dismiss()
            self.app.call_later(self.app.run_action, f"open_example({source!r})")
        elif kind == RUN:
            self.dismiss()
            self._worker.ask(lambda session: session.open_run(Path(source)))
        else:
            self.dismiss()
            self.app.push_screen(_maze_form(self._worker))

    def _list_entries(self, typed: str) -> None:
        self._entries = entries_for(typed, self._runs)
        self._list.set_options(_options(self._entries)).action_first()
        if not self._entries:
            self._preview.present(Preview([("Nothing matches.", Style.DIM)]))

    def _read_entry(self, opens: bool) -> None:
        """On a thread, since a large file takes a moment to read."""
        entry, legend, app = self._entry, self._legend.value, self.app

        def read(entry: Entry) -> None:
            try:
                preview = _preview_of(entry, legend, opens)
            except (InputError, OSError) as error:
                hint = [(LEGEND_HINT, int(Style.KEY))] * ("--legend" in str(error))
                preview = Preview(hint, error=without_flags(str(error)))
            app.call_later(self._arrive, entry, legend, preview, opens)

        if entry:
            self.run_worker(partial(read, entry), thread=True)

    def _arrive(self, entry: Entry, legend: str, preview: Preview, opens: bool) -> None:
        if not self.is_active or (entry, legend) != (self._entry, self._legend.value):
            return
        if preview.map and opens:
            self._open(preview.map)
            return
        asks_for_legend = bool(preview.error and preview.words)
        self._preview.present(preview)
        self._legend.display = bool(legend) or asks_for_legend
        if asks_for_legend and opens:
            self.app.push_screen(Readings(entry.source, self._open))

    def _open(self, map: Map) -> None:
        self.dismiss()
        self._on_map(map)


def _options(entries: list[Entry]) -> Iterator[Option]:
    for group, numbered in groupby(enumerate(entries), lambda each: each[1].group):
        yield Option(styled(group, Style.BOLD), disabled=True)
        yield from (Option(styled(f"  {each.label}"), str(index)) for index, each in numbered)


def _preview_of(entry: Entry, legend: str, opens: bool) -> Preview:
    if entry.kind == RUN:
        run = describe(Path(entry.source))
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(run.saved))
        facts = f"{run.algorithm}, {counted(run.episodes, 'episode')}, {counted(run.steps, 'step')}"
        return Preview(
            [
                (f"{run.name}: {run.status}", Style.BOLD),
                (facts, Style.PLAIN),
                (f"Saved {when}, {brief(run.size)}B", Style.DIM),
            ]
        )
    if entry.kind == EXAMPLE:
        example = load_example(entry.label)
        notes = [example.differences, *(f"$ {part.command}" for part in example.parts)]
        words = [(example.title, Style.BOLD), (example.lesson, Style.PLAIN)]
        return Preview([*words, *((note, Style.DIM) for note in notes)])
    if entry.kind != MAP or (entry.group == ENVIRONMENT and not opens):
        doing = {MAZE: "asks for a size and a seed", FOLDER: "lists this folder"}.get(
            entry.kind, "opens it"
        )
        return Preview([(f"Enter {doing}.", Style.DIM)])
    if entry.group in SOURCES and is_program(entry.label) and not opens:
        summary = summary_of(entry.label)
        facts = f"{counted(summary.states or 0, 'state')}, built when it is opened."
        return Preview(_words(summary.title, facts, summary.description))
    map = open_map(entry.source, parse_choices({"legend": legend} if legend else {}))
    unfinished = f" You will place the {' and the '.join(map.missing)}." * bool(map.missing)
    facts = f"{_size(map)}, read as {map.reading.dialect}.{unfinished}"
    return Preview.of(_words(map.title or map.name, facts, map.description), map)


def _words(title: str, facts: str, description: str) -> list[Span]:
    return [(title, Style.BOLD), (facts, Style.DIM), (description, Style.PLAIN)]


def _size(map: Map) -> str:
    if rows := map.transitions:
        return f"{counted(len(rows.states), 'state')}, {counted(len(rows.actions), 'action')}"
    return f"{map.rows}×{map.cols}"


def _maze_form(worker: Worker) -> Form:
    def generate(values: Values) -> None:
        size = parse_size(values["size"])
        try:
            seed, loops = whole(0)(values["seed"]), real(0, 1)(values["loops"])
        except ValueError as error:
            raise InputError(
                f"The seed is a whole number, and loops a chance: one {error}."
            ) from None
        worker.ask(lambda session: session.open_map(generate_maze(*size, seed, loops)))

    fields = [
        Field("size", "21x21", "Rows and columns, walls counted."),
        Field("seed", str(random.randrange(1000)), "The same seed gives the same maze."),
        Field("loops", "0.1", "The chance of opening an inner wall; 0 is a perfect maze."),
    ]
    return Form("Generate a maze", "generate", fields, generate)
