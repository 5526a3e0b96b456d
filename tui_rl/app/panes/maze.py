"""The Maze pane."""

import time
from dataclasses import dataclass

from textual import events
from textual.message import Message

from tui_rl.app.canvas import Canvas
from tui_rl.app.panes.geometry import Geometry, fit, overview
from tui_rl.app.panes.maze_drawing import draw_maze
from tui_rl.app.panes.views import VIEWS
from tui_rl.app.picture import Picture
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.maps.model import Cell, Map

# How often the view jumps after an agent that is too fast to follow.
CHASE_SECONDS = 1.0
# A key's answer waits behind what is on the wire, so no frame of a fast run may be large.
PART_BYTES = 4000


@dataclass
class CellChosen(Message):
    cell: Cell


class MazePane(Canvas, can_focus=True):
    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.geometry: Geometry | None = None
        self._focus: Cell = (0, 0)
        self._focused_at = 0.0
        self._next_line = 0

    def draw(self, scene: Scene, options: ViewOptions, in_part: bool) -> None:
        """`in_part` lets a picture that changes everywhere be renewed a few lines at a time."""
        picture, map = self.blank(), scene.map
        if not picture.chars.size:
            return
        if not options.following:
            self._focus = options.cursor
        elif scene.focus and (scene.is_slow or time.monotonic() - self._focused_at > CHASE_SECONDS):
            self._focus, self._focused_at = scene.focus, time.monotonic()
        actions = (
            scene.tables.q.shape[1] if scene.tables and VIEWS[options.view].every_action else 0
        )
        width, height = room_for(map, picture)
        geometry = fit(map, width, height, self._focus, self.geometry, actions)
        too_fast = options.following and not scene.is_slow and not actions
        if not geometry.is_whole and (too_fast if options.overview is None else options.overview):
            geometry = fit(map, width, height, self._focus, None)
            geometry = geometry if geometry.is_whole else overview(map, *picture.chars.shape[::-1])
        caption = draw_maze(
            picture, scene, options, geometry, None if options.following else options.cursor
        )
        if in_part and geometry == self.geometry:
            self._next_line = picture.hold_back(self.picture, self._next_line, PART_BYTES)
        self.geometry = geometry
        self.show(picture)
        place = "overview" if geometry.is_overview else "" if geometry.is_whole else "z zooms out"
        self.label(
            f"Maze · {options.view}" if scene.tables else "Maze",
            " · ".join(filter(None, (caption, place))),
        )

    def on_click(self, event: events.Click) -> None:
        if self.geometry and (at := event.get_content_offset(self)):
            rows, cols, _ = self.geometry
            self.post_message(CellChosen((rows.cell_at(at.y), cols.cell_at(at.x))))


def room_for(map: Map, picture: Picture) -> tuple[int, int]:
    """The width and height that are left once the wind has its margin."""
    if map.wind is None:
        return picture.width, picture.height
    by_column = map.wind.direction % 2 == 0
    return picture.width - 3 * (not by_column), picture.height - by_column
