"""Opens a bundled map, a file, a saved run or a new maze, with a preview."""

import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input

from tui_rl.app.canvas import Canvas
from tui_rl.app.dialogs.dialog import Dialog
from tui_rl.app.dialogs.form import Field, Form
from tui_rl.app.panes.bars import draw_status
from tui_rl.app.panes.geometry import fit, overview
from tui_rl.app.panes.maze_drawing import draw_maze
from tui_rl.app.picture import Picture, Span
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.app.styles import REVERSED, Style
from tui_rl.maps.generating import generate_maze, parse_size
from tui_rl.maps.model import Map
from tui_rl.problems.sources import open_map
from tui_rl.session.entries import FOLDER, MAP, MAZE, RUN, Entry, entries_for, run_entries
from tui_rl.session.worker import Worker
from tui_rl.settings.choices import Choices, parse_choices
from tui_rl.settings.parsers import real, whole
from tui_rl.storage.store import describe
from tui_rl.support.errors import InputError
from tui_rl.support.text import brief, counted, shortened

WORDS_HEIGHT = 5


class Preview(NamedTuple):
    words: list[Span]
    map: Map | None = None
    error: str = ""


class Picker(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", priority=True),
        Binding("down", "move(1)", priority=True),
        Binding("pageup", "move(-10)", priority=True),
        Binding("pagedown", "move(10)", priority=True),
    ]

    def __init__(self, worker: Worker, on_map: Callable[[Map], object]) -> None:
        super().__init__("Open", "↑↓ choose · Enter open · Esc cancel")
        self._worker, self._on_map, self._runs = worker, on_map, run_entries()
        self._search = Input(
            placeholder="Type to filter, or a path such as ../ or ~/, or gym:ID", compact=True
        )
        self._legend = Input(
            placeholder="Tab, then a legend such as wall=0,floor=1", id="legend", compact=True
        )
        self._list, self._picture = Canvas("entries"), Canvas("preview")
        self._entries = entries_for("", self._runs)
        self._row = self._top = 0
        self._preview = Preview([])

    def contents(self) -> ComposeResult:
        yield self._search
        with Horizontal(id="browse"):
            yield self._list
            yield self._picture
        yield self._legend

    def on_mount(self) -> None:
        self.action_move(0)

    def on_canvas_resized(self) -> None:
        self._draw()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is self._search:
            self._entries, self._row = entries_for(event.value.strip(), self._runs), 0
        self.action_move(0)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._list:
            self.action_move(self._top + event.screen_y - self._list.region.y - self._row)
            if event.chain > 1:
                self.on_input_submitted()

    def action_move(self, rows: int) -> None:
        self._row = max(0, min(self._row + rows, len(self._entries) - 1))
        if rows:
            self._legend.value = ""
        if self._entries:
            self._read_entry(opens=False)
        else:
            self._preview = Preview([("Nothing matches.", Style.DIM)])
        self._draw()

    def on_input_submitted(self) -> None:
        if not self._entries:
            return
        kind, _, _, source = self._entries[self._row]
        if kind == FOLDER:
            self._search.value = str(source)
            self._search.cursor_position = len(str(source))
        elif kind == MAP:
            self._read_entry(opens=True)
        elif kind == RUN:
            self.dismiss()
            self._worker.ask(lambda session: session.open_run(Path(source)))
        else:
            self.dismiss()
            self.app.push_screen(_maze_form(self._worker))

    def _read_entry(self, opens: bool) -> None:
        """On a thread, since a large file takes a moment to read."""
        entry, legend, app = self._entries[self._row], self._legend.value, self.app

        def read() -> None:
            try:
                flags = parse_choices({"legend": legend} if legend else {})
                preview = _preview_of(entry, flags, opens)
            except (InputError, OSError) as error:
                preview = Preview([], error=str(error))
            app.call_later(self._arrive, entry, legend, preview, opens)

        self.run_worker(read, thread=True)

    def _arrive(self, entry: Entry, legend: str, preview: Preview, opens: bool) -> None:
        if (
            not self.is_active
            or [entry] != self._entries[self._row : self._row + 1]
            or legend != self._legend.value
        ):
            return
        if preview.map and opens:
            self.dismiss()
            self._on_map(preview.map)
            return
        self._preview = preview
        self.set_class(bool(legend) or "--legend" in preview.error, "needs-legend")
        self._draw()

    def _draw(self) -> None:
        listing, picture = self._list.blank(), self._picture.blank()
        self._top = min(max(self._top, self._row - max(listing.height, 1) + 1), self._row)
        for y, entry in enumerate(self._entries[self._top : self._top + listing.height]):
            chosen = REVERSED * (self._top + y == self._row)
            room = listing.width - len(entry.group) - 2
            listing.text(0, y, f" {shortened(entry.label, room - 1)}".ljust(listing.width), chosen)
            listing.text(room, y, f" {entry.group} ", chosen or Style.FAINT)
        _draw_preview(picture, self._preview)
        self._list.show(listing)
        self._picture.show(picture)


def _preview_of(entry: Entry, flags: Choices, opens: bool) -> Preview:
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
    if entry.kind != MAP or (entry.group == "Gymnasium" and not opens):
        doing = {MAZE: "asks for a size and a seed", FOLDER: "lists this folder"}.get(
            entry.kind, "opens it"
        )
        return Preview([(f"Enter {doing}.", Style.DIM)])
    map = open_map(entry.source, flags)
    unfinished = "" if map.is_complete else " You will place the start and the goal."
    facts = f"{map.rows}×{map.cols}, read as {map.reading.dialect}.{unfinished}"
    return Preview(
        [(map.title or map.name, Style.BOLD), (facts, Style.DIM), (map.description, Style.PLAIN)],
        map,
    )


def _draw_preview(picture: Picture, preview: Preview) -> None:
    if preview.error:
        headline, *quotation = preview.error.split("\n")
        for y, line in enumerate(quotation):
            picture.text(0, y, line[max(0, len(quotation[-1]) - picture.width) :], Style.PLAIN)
        words = Picture(picture.width, picture.height - len(quotation))
        draw_status(words, [(headline, Style.BAD)])
        picture.paste(0, len(quotation), words)
        return
    words, drawing = (
        Picture(picture.width, WORDS_HEIGHT),
        Picture(picture.width, picture.height - WORDS_HEIGHT),
    )
    draw_status(words, preview.words)
    if (map := preview.map) and drawing.chars.size:
        geometry = fit(map, size := (drawing.width, drawing.height))
        whole_map = geometry if geometry.is_whole else overview(map, size)
        draw_maze(drawing, Scene(map), ViewOptions(), whole_map)
    picture.paste(0, 0, words)
    picture.paste(0, WORDS_HEIGHT, drawing)


def _maze_form(worker: Worker) -> Form:
    def generate(values: dict[str, str]) -> None:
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
