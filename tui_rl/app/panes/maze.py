"""The pane that shows the world: a maze, or the states of any decision process."""

import time
from dataclasses import dataclass

import numpy as np
from textual import events
from textual.message import Message

from tui_rl.app.canvas import Canvas, Link, links_to
from tui_rl.app.panes.geometry import Geometry, fit, overview
from tui_rl.app.panes.legend import Entry, maze_legend
from tui_rl.app.panes.maze_drawing import draw_maze
from tui_rl.app.panes.views import VIEWS, is_exact_policy, views_of
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.drawing.picture import Picture, width_of, wrapped
from tui_rl.drawing.styles import Style
from tui_rl.maps.model import Cell
from tui_rl.session.snapshot import Tables
lazy from tui_rl.app.panes.processes.drawing import Drawing
lazy from tui_rl.app.panes.processes.kinds import drawing_of

# How often the view jumps after an agent that is too fast to follow.
CHASE_SECONDS = 1.0
# A key's answer waits behind what is on the wire, so no frame of a fast run may be large.
PART_BYTES = 4000
MENUS = [
    ("v", "views", "screen.list_options('view')"),
    ("V", "optimum", "screen.list_options('view')"),
]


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
        self.drawing: Drawing | None = None
        # None where all is in view at its full size.
        self.is_overview: bool | None = None
        self._spots = np.zeros((0, 0), int)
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
        self._follow(scene, options)
        before = self.geometry, self._spots
        draw = self._draw_maze if scene.map.has_picture else self._draw_process
        subtitle, *_ = wrapped(draw(picture, scene, options), picture.width - 4)
        if in_part and self.geometry == before[0] and np.array_equal(self._spots, before[1]):
            self._next_line = picture.hold_back(self.picture, self._next_line, PART_BYTES)
        self.show(picture)
        title = _title(scene)
        if scene.tables:
            self.label(f"{title} · {options.view}", subtitle, *_links(scene.tables))
        else:
            self.label(title, subtitle)

    def cell_towards(self, cell: Cell, down: int, right: int) -> Cell:
        if self.drawing:
            return self.drawing.state_towards(cell[0], down, right), 0
        return cell[0] + down, cell[1] + right

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed = self._cell_at(event) if event.button == 1 else None
        if self._pressed:
            self.post_message(CellPressed(self._pressed, is_drag=False))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button == 1 and self._pressed and (cell := self._cell_at(event)):
            # A quick drag reports only some of the cells on its way.
            steps = max(abs(now - then) for now, then in zip(cell, self._pressed, strict=True))
            steps = min(steps, 1) if self.drawing else steps
            for row, col in np.linspace(self._pressed, cell, steps + 1).round()[1:].tolist():
                self.post_message(CellPressed((int(row), int(col)), is_drag=True))
            self._pressed = cell

    def on_mouse_up(self) -> None:
        self._pressed = None

    def on_click(self, event: events.Click) -> None:
        if event.chain == 2 and self._cell_at(event):
            self.post_message(CellOpened())

    def _cell_at(self, event: events.MouseEvent) -> Cell | None:
        if (at := event.get_content_offset(self)) is None:
            return None
        if self.drawing:
            spot = self._spots[at.y : at.y + 1, at.x : at.x + 1]
            return (spot.item(), 0) if (spot >= 0).any() else None
        if self.geometry:
            rows, cols, _ = self.geometry
            if rows.offset <= at.y < rows.end and cols.offset <= at.x < cols.end:
                row, col = rows.cell_at(at.y), cols.cell_at(at.x)
                return min(row, self._shape[0] - 1), min(col, self._shape[1] - 1)
        return None

    def _draw_maze(self, picture: Picture, scene: Scene, options: ViewOptions) -> list[Entry]:
        """Returns what is left of the legend."""
        geometry = self._geometry_for(scene, options, (picture.width, picture.height))
        cursor = None if options.following else options.cursor
        drawn = draw_maze(picture, scene, options, geometry, cursor)
        entries = maze_legend(scene, options, geometry, drawn)
        left_over = _draw_legend(picture, entries, geometry.rows.end + 1)
        self.geometry, self.drawing, self._shape = geometry, None, scene.shape
        self.is_overview = geometry.is_overview or (None if geometry.is_whole else False)
        if self.is_overview is not None:
            place = "overview" if geometry.is_overview else "z zooms out"
            # The holding and the colour bar, where there are any, come first.
            has_bar = bool(drawn.layer and drawn.layer.numbers is not None)
            left_over.insert(has_bar + bool(scene.holding.words), [(place, Style.DIM)])
        return left_over

    def _draw_process(self, picture: Picture, scene: Scene, options: ViewOptions) -> list[Entry]:
        self.geometry = None
        if scene.tables is None:
            self.drawing = self.is_overview = None
            return []
        world = scene.tables.problem.world
        if self.drawing is None or self.drawing.world is not world:
            self.drawing = drawing_of(world, scene.tables.actions)
        # It does not chase a fast agent, whose states may lie anywhere in a list.
        drawn = self.drawing.draw(picture, scene, options, options.cursor[0])
        self._spots, self.is_overview = drawn.spots, drawn.is_overview
        return _draw_legend(picture, drawn.entries, drawn.bottom)

    def _follow(self, scene: Scene, options: ViewOptions) -> None:
        if not options.following:
            self._focus = options.cursor
        elif scene.focus and (scene.is_slow or time.monotonic() - self._focused_at > CHASE_SECONDS):
            self._focus, self._focused_at = scene.focus, time.monotonic()

    def _geometry_for(self, scene: Scene, options: ViewOptions, size: tuple[int, int]) -> Geometry:
        view = VIEWS[options.view]
        actions = scene.tables.q.shape[1] if scene.tables and view.every_action else 0
        has_numbers = view.is_heat or is_exact_policy(scene, options)
        geometry = fit(scene.map, size, self._focus, self.geometry, actions, has_numbers)
        # A finished run is seen whole too, with its route.
        is_far = options.following and not actions and (not scene.is_slow or bool(scene.route))
        if not geometry.is_whole and (is_far if options.overview is None else options.overview):
            geometry = fit(scene.map, size)
            return geometry if geometry.is_whole else overview(scene.map, size)
        return geometry


def _title(scene: Scene) -> str:
    if not scene.map.has_picture:
        return "States"
    return "Maze" if scene.tables is None or scene.tables.problem.world.has_goal else "Grid"


def _links(tables: Tables) -> list[list[Link]]:
    """For the title, the longest first."""
    views = views_of(tables).items()
    basic = links_to("view", "v", {name: name for name, view in views if view.basic})
    truth = {name: view.short_name or name for name, view in views if not view.basic}
    menus = MENUS if tables.has_choice else [MENUS[0], ("V", "truth", MENUS[1][2])]
    return [basic + links_to("view", "V", truth), basic + menus[1:], menus]


def _draw_legend(picture: Picture, entries: list[Entry], top: int) -> list[Entry]:
    """Below the map, as far as there is room. Returns the rest."""
    for y in range(top, picture.height):
        count = 0
        while count < len(entries) and len(wrapped(entries[: count + 1], picture.width)) == 1:
            count += 1
        (line,), entries = wrapped(entries[:count], picture.width), entries[count:]
        picture.spans(max(0, picture.width - width_of(line)) // 2, y, line)
    return entries
