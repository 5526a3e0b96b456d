"""The Maze pane."""

import time
from dataclasses import dataclass

import numpy as np
from textual import events
from textual.message import Message

from tui_rl.app.canvas import Canvas, links_to
from tui_rl.app.panes.geometry import Geometry, fit, overview
from tui_rl.app.panes.legend import Entry, maze_legend
from tui_rl.app.panes.maze_drawing import draw_maze
from tui_rl.app.panes.views import BASIC_VIEWS, TRUTH_VIEWS, VIEWS
from tui_rl.app.picture import Picture, width_of, wrapped
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.app.styles import Style
from tui_rl.maps.model import Cell

# How often the view jumps after an agent that is too fast to follow.
CHASE_SECONDS = 1.0
# A key's answer waits behind what is on the wire, so no frame of a fast run may be large.
PART_BYTES = 4000
BASIC_LINKS = links_to("view", "v", {name: name for name in BASIC_VIEWS})
TRUTH_LINKS = links_to("view", "V", {name: VIEWS[name].short_name or name for name in TRUTH_VIEWS})
MENUS = [
    ("v", "views", "screen.list_options('view')"),
    ("V", "optimum", "screen.list_options('view')"),
]
LINKS = [BASIC_LINKS + TRUTH_LINKS, BASIC_LINKS + MENUS[1:], MENUS]


@dataclass
class CellChosen(Message):
    cell: Cell


@dataclass
class CellPressed(Message):
    """The mouse's button has gone down on it, or has been dragged onto it."""

    cell: Cell
    is_drag: bool


class CellOpened(Message):
    """The cursor's cell has had a double click."""


class MazePane(Canvas, can_focus=True):
    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.geometry: Geometry | None = None
        self._focus: Cell = (0, 0)
        self._focused_at = 0.0
        self._next_line = 0
        self._pressed: Cell | None = None
        self._shape = (0, 0)

    def draw(self, scene: Scene, options: ViewOptions, in_part: bool) -> None:
        """`in_part` lets a picture that changes everywhere be renewed a few lines at a time."""
        picture = self.blank()
        if not picture.chars.size:
            return
        geometry = self._geometry_for(scene, options, (picture.width, picture.height))
        cursor = None if options.following else options.cursor
        drawn = draw_maze(picture, scene, options, geometry, cursor)
        entries = maze_legend(scene, options, geometry, drawn)
        left_over = _draw_legend(picture, entries, geometry.rows.end + 1)
        if in_part and geometry == self.geometry:
            self._next_line = picture.hold_back(self.picture, self._next_line, PART_BYTES)
        self.geometry, self._shape = geometry, (scene.map.rows, scene.map.cols)
        self.show(picture)

        if geometry.is_overview or not geometry.is_whole:
            place = "overview" if geometry.is_overview else "z zooms out"
            # The colour bar, where there is one, comes first.
            has_bar = bool(drawn.layer and drawn.layer.numbers is not None)
            left_over.insert(has_bar, [(place, Style.DIM)])
        subtitle, *_ = wrapped(left_over, picture.width - 4)
        if scene.tables:
            self.label(f"Maze · {options.view}", subtitle, *LINKS)
        else:
            self.label("Maze", subtitle)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed = self._cell_at(event) if event.button == 1 else None
        if self._pressed:
            self.post_message(CellPressed(self._pressed, is_drag=False))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button == 1 and self._pressed and (cell := self._cell_at(event)):
            # A quick drag reports only some of the cells on its way.
            steps = max(abs(now - then) for now, then in zip(cell, self._pressed, strict=True))
            for row, col in np.linspace(self._pressed, cell, steps + 1).round()[1:].tolist():
                self.post_message(CellPressed((int(row), int(col)), is_drag=True))
            self._pressed = cell

    def on_mouse_up(self) -> None:
        self._pressed = None

    def on_click(self, event: events.Click) -> None:
        if event.chain == 2 and self._cell_at(event):
            self.post_message(CellOpened())

    def _cell_at(self, event: events.MouseEvent) -> Cell | None:
        if self.geometry and (at := event.get_content_offset(self)):
            rows, cols, _ = self.geometry
            if rows.offset <= at.y < rows.end and cols.offset <= at.x < cols.end:
                row, col = rows.cell_at(at.y), cols.cell_at(at.x)
                return min(row, self._shape[0] - 1), min(col, self._shape[1] - 1)
        return None

    def _geometry_for(self, scene: Scene, options: ViewOptions, size: tuple[int, int]) -> Geometry:
        if not options.following:
            self._focus = options.cursor
        elif scene.focus and (scene.is_slow or time.monotonic() - self._focused_at > CHASE_SECONDS):
            self._focus, self._focused_at = scene.focus, time.monotonic()
        view = VIEWS[options.view]
        actions = scene.tables.q.shape[1] if scene.tables and view.every_action else 0
        geometry = fit(scene.map, size, self._focus, self.geometry, actions, view.is_heat)
        # A finished run is seen whole too, with its route.
        is_far = options.following and not actions and (not scene.is_slow or bool(scene.route))
        if not geometry.is_whole and (is_far if options.overview is None else options.overview):
            geometry = fit(scene.map, size)
            return geometry if geometry.is_whole else overview(scene.map, size)
        return geometry


def _draw_legend(picture: Picture, entries: list[Entry], top: int) -> list[Entry]:
    """Below the map, as far as there is room. Returns the rest."""
    for y in range(top, picture.height):
        count = 0
        while count < len(entries) and len(wrapped(entries[: count + 1], picture.width)) == 1:
            count += 1
        (line,), entries = wrapped(entries[:count], picture.width), entries[count:]
        picture.spans(max(0, picture.width - width_of(line)) // 2, y, line)
    return entries
