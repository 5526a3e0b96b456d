"""A map that has not been opened yet: a few words, and its picture."""

from typing import NamedTuple

from tui_rl.app.canvas import Canvas
from tui_rl.app.panes.bars import draw_status
from tui_rl.app.panes.geometry import fit, overview
from tui_rl.app.panes.maze_drawing import draw_maze
from tui_rl.app.panes.processes.kinds import drawing_of
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.drawing.picture import Picture, Span
from tui_rl.drawing.styles import Style
from tui_rl.maps.model import Map
from tui_rl.worlds.processes import process_world
from tui_rl.worlds.world import World


class Preview(NamedTuple):
    words: list[Span]
    map: Map | None = None
    error: str = ""
    world: World | None = None

    @classmethod
    def of(cls, words: list[Span], map: Map) -> Preview:
        """It may take a moment, since a decision process is drawn from its world."""
        return cls(words, map, world=map.transitions and process_world(map, map.transitions))


class PreviewPane(Canvas):
    def __init__(self, words_height: int) -> None:
        super().__init__("preview")
        self._words_height, self._preview = words_height, Preview([])

    def present(self, preview: Preview) -> None:
        self._preview, picture = preview, self.blank()
        if preview.error:
            _draw_error(picture, preview)
        else:
            words = Picture(picture.width, self._words_height if preview.map else picture.height)
            drawing = Picture(picture.width, picture.height - words.height)
            draw_status(words, preview.words)
            if (world := preview.world) and drawing.chars.size:
                start = int(world.dynamics.starts[0])
                states = drawing_of(world, world.actions)
                states.draw(drawing, Scene(world.map), ViewOptions(), start)
            elif (map := preview.map) and map.has_picture and drawing.chars.size:
                geometry = fit(map, size := (drawing.width, drawing.height))
                whole_map = geometry if geometry.is_whole else overview(map, size)
                draw_maze(drawing, Scene(map), ViewOptions(), whole_map)
            picture.paste(0, 0, words)
            picture.paste(0, words.height, drawing)
        self.show(picture)

    def on_resize(self) -> None:
        self.present(self._preview)


def _draw_error(picture: Picture, preview: Preview) -> None:
    headline, *quotation = preview.error.split("\n")
    for y, line in enumerate(quotation):
        picture.text(0, y, line[max(0, len(quotation[-1]) - picture.width) :], Style.PLAIN)
    words = Picture(picture.width, picture.height - len(quotation))
    draw_status(words, [*preview.words, (headline, Style.BAD)])
    picture.paste(0, len(quotation), words)
