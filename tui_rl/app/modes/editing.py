"""Painting on a map: under a run that goes on, or to give a file its start and goal."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from tui_rl.app.modes.mode import LAST_HINTS, Hint, Mode, key
from tui_rl.app.panes.bars import live_status
from tui_rl.app.picture import Span
from tui_rl.app.scene import Scene
from tui_rl.app.styles import Style
from tui_rl.maps.editing import edit_cell
from tui_rl.maps.model import Map, Role
from tui_rl.runs.events import Edit
from tui_rl.support.errors import InputError
from tui_rl.support.text import cell_name

if TYPE_CHECKING:
    from tui_rl.app.main_screen import MainScreen

EDGES = {"K": "wall-up", "L": "wall-right", "J": "wall-down", "H": "wall-left"}


class Painting(Mode):
    """`map` has every stroke so far, so a stroke shows at once while the solver catches up."""

    TITLE = "Editing"

    def __init__(self, desk: MainScreen, map: Map) -> None:
        super().__init__(desk)
        self.map = map
        self.options.following = False
        desk.maze.focus()

    def paint(self, paint: str) -> None:
        self.map = edit_cell(self.map, self.options.cursor, paint)

    def toggle(self, role: Role) -> None:
        self.paint("floor" if self.map.roles[self.options.cursor] == role else role.name.lower())

    def leave(self) -> None:
        self.options.following = True

    @key("s S", "Move the start here")
    def paint_start(self) -> None:
        self.paint("start")

    @key("g G", "Add or remove a goal")
    def paint_goal(self) -> None:
        self.toggle(Role.GOAL)

    @key("escape", "Back to training", "Esc")
    def go_back(self) -> None:
        self.desk.go_live()


class Editing(Painting):
    TITLE = "Editing"
    BADGE = "editing"

    def __init__(self, desk: MainScreen) -> None:
        assert desk.worker.snapshot
        super().__init__(desk, desk.worker.snapshot.problem.map)

    def paint(self, paint: str) -> None:
        edit, before = Edit(self.options.cursor, paint), self.map
        after = edit_cell(before, *edit)
        if not (after.roles == Role.GOAL).any():
            raise InputError("This is the only goal. Add the new one first, with g.")
        if (
            paint in EDGES.values()
            or after.starts != before.starts
            or after.grid[edit.cell] != before.grid[edit.cell]
        ):
            self.map = after
            self.worker.ask(lambda session: session.apply(edit))

    def scene(self) -> Scene:
        live = super().scene()
        if not self.worker.is_busy and (snapshot := self.worker.snapshot):
            self.map = snapshot.problem.map
        return replace(live, map=self.map)

    def status(self) -> list[Span]:
        assert self.worker.snapshot
        where = f"Editing at {cell_name(self.options.cursor)}. The run goes on with its Q-table."
        return [(where, Style.BOLD), *live_status(self.worker.snapshot)]

    def hints(self) -> list[Hint]:
        wall = ("w", "wall") if self.map.thin_walls is None else ("HJKL", "thin wall")
        terrain = [] if self.map.junctions else [wall, ("o", "hole")]
        return [
            *terrain,
            ("s", "start"),
            ("g", "goal"),
            ("Enter", "save"),
            ("Esc", "back"),
            ("space", "pause"),
            *LAST_HINTS,
        ]

    @key("w x #", "Add or remove a wall")
    def paint_wall(self) -> None:
        self.toggle(Role.WALL)

    @key("o", "Add or remove a hole")
    def paint_hole(self) -> None:
        self.toggle(Role.HOLE)

    @key(". delete backspace", "Make the cell plain floor")
    def paint_floor(self) -> None:
        self.paint("floor")

    @key(" ".join(EDGES), "Add or remove a thin wall on one side", "H J K L")
    def paint_edge(self, press: str) -> None:
        self.paint(EDGES[press])

    @key("space", "Pause, or go on")
    def toggle_pause(self) -> None:
        self.worker.ask(lambda session: session.training.toggle_pause())

    @key("enter", "Save the map in a file", "Enter")
    def save(self) -> None:
        from tui_rl.app.dialogs.saving import ask_to_save_map

        ask_to_save_map(self.desk, self.map)


class Placing(Painting):
    TITLE = "Placing a start and a goal"
    BADGE = "placing"

    def __init__(self, desk: MainScreen, map: Map) -> None:
        super().__init__(desk, map)
        first = next(iter(map.junctions), None) or divmod(
            int((map.roles == Role.FLOOR).argmax()), map.cols
        )
        self.options.cursor = first

    def scene(self) -> Scene:
        return Scene(self.map)

    def status(self) -> list[Span]:
        wanted = [
            words
            for words, cells in (
                ("s for the start", self.map.starts),
                ("g for a goal", self.map.goals),
            )
            if not cells
        ]
        advice = (
            f"Move the cursor, and press {' and '.join(wanted)}."
            if wanted
            else "Press Enter to train."
        )
        return [
            (f"{self.map.name} does not mark both a start and a goal.", Style.PLAIN),
            (f"Cursor at {cell_name(self.options.cursor)}. {advice}", Style.WARNING),
        ]

    def hints(self) -> list[Hint]:
        return [
            ("arrows", "move"),
            ("s", "start"),
            ("g", "goal"),
            ("Enter", "train"),
            ("Esc", "back"),
            *LAST_HINTS,
        ]

    @key("escape", "Back to training, or with no run to the picker", "Esc")
    def go_back(self) -> None:
        from tui_rl.app.dialogs.picker import Picker

        if self.worker.snapshot:
            self.desk.go_live()
        else:
            self.desk.app.push_screen(Picker(self.desk))

    @key("enter", "Start training", "Enter")
    def train(self) -> None:
        if not self.map.is_complete:
            raise InputError("Place a start and a goal first.")
        places = {
            "start": tuple(map(cell_name, self.map.starts)),
            "goal": tuple(map(cell_name, self.map.goals)),
        }
        placed = replace(self.map, flags={**self.map.flags, **places})
        self.worker.ask(lambda session: session.open_map(placed), lambda _: self.desk.go_live())
