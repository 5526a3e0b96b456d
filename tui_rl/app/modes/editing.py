"""The keys for painting on a map."""

from dataclasses import replace

from tui_rl.app.keys import key
from tui_rl.app.modes.mode import Hint, Host, Mode
from tui_rl.app.panes.bars import live_status
from tui_rl.app.picture import Span
from tui_rl.app.scene import Scene
from tui_rl.app.styles import Style
from tui_rl.maps.model import Map, Role
from tui_rl.session.editing import MapEditor, RunEditor
from tui_rl.support.text import cell_name

EDGES = {"K": "wall-up", "L": "wall-right", "J": "wall-down", "H": "wall-left"}


class Painting(Mode):
    HELP_SECTION = "Editing"

    def __init__(self, host: Host, editor: MapEditor) -> None:
        super().__init__(host)
        self.editor = editor
        self.options.following = False
        host.panes.maze.focus()

    def leave(self) -> None:
        self.options.following = True

    @key("s S", "Move the start here")
    def paint_start(self) -> None:
        self.editor.paint(self.options.cursor, "start")

    @key("g G", "Add or remove a goal")
    def paint_goal(self) -> None:
        self.editor.toggle(self.options.cursor, Role.GOAL)

    @key("escape", "Back to training", "Esc")
    def go_back(self) -> None:
        self.host.go_live()


class Editing(Painting):
    BADGE = "editing"
    editor: RunEditor

    def scene(self) -> Scene:
        self.editor.catch_up()
        return replace(super().scene(), map=self.editor.map)

    def status(self) -> list[Span]:
        assert self.worker.snapshot
        where = f"Editing at {cell_name(self.options.cursor)}. The run goes on with its Q-table."
        return [(where, Style.BOLD), *live_status(self.worker.snapshot, self.host.panes.app.size)]

    def hints(self) -> list[Hint]:
        wall = ("w", "wall") if self.editor.map.thin_walls is None else ("HJKL", "thin wall")
        terrain = [] if self.editor.map.junctions else [wall, ("o", "hole")]
        places = [("s", "start"), ("g", "goal")]
        return [*terrain, *places, ("Enter", "save"), ("Esc", "back"), ("space", "pause")]

    @key("w x #", "Add or remove a wall")
    def paint_wall(self) -> None:
        self.editor.toggle(self.options.cursor, Role.WALL)

    @key("o", "Add or remove a hole")
    def paint_hole(self) -> None:
        self.editor.toggle(self.options.cursor, Role.HOLE)

    @key(". delete backspace", "Make the cell plain floor")
    def paint_floor(self) -> None:
        self.editor.paint(self.options.cursor, "floor")

    @key(" ".join(EDGES), "Add or remove a thin wall on one side", "H J K L")
    def paint_edge(self, press: str) -> None:
        self.editor.paint(self.options.cursor, EDGES[press])

    @key("space", "Pause, or go on")
    def toggle_pause(self) -> None:
        self.worker.ask(lambda session: session.training.toggle_pause())

    @key("enter", "Save the map in a file", "Enter")
    def save(self) -> None:
        from tui_rl.app.dialogs.saving import save_map_form

        self.show(save_map_form(self.editor.map, self.worker, self.host.say))


class Placing(Painting):
    HELP_SECTION = "Placing a start and a goal"
    BADGE = "placing"

    def __init__(self, host: Host, map: Map) -> None:
        super().__init__(host, MapEditor(map))
        self.options.cursor = self.editor.first_cell

    def scene(self) -> Scene:
        return Scene(self.editor.map)

    def status(self) -> list[Span]:
        map, cursor = self.editor.map, cell_name(self.options.cursor)
        wanted = ["s for the start"] * (not map.starts) + ["g for a goal"] * (not map.goals)
        advice = f"Move the cursor, and press {' and '.join(wanted)}."
        return [
            (f"{map.name} does not mark both a start and a goal.", Style.PLAIN),
            (f"Cursor at {cursor}. {advice if wanted else 'Press Enter to train.'}", Style.WARNING),
        ]

    def hints(self) -> list[Hint]:
        places = [("s", "start"), ("g", "goal")]
        return [("arrows", "move"), *places, ("Enter", "train"), ("Esc", "back")]

    @key("escape", "Back to training, or with no run to the picker", "Esc")
    def go_back(self) -> None:
        if self.worker.snapshot:
            self.host.go_live()
        else:
            self.show_picker()

    @key("enter", "Start training", "Enter")
    def train(self) -> None:
        placed = self.editor.placed()
        self.worker.ask(lambda session: session.open_map(placed), lambda _: self.host.go_live())
