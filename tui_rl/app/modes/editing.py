"""The keys and the mouse for painting on a map."""

from dataclasses import replace
from typing import ClassVar

from textual.binding import Binding

from tui_rl.app.controls.buttons import Offer
from tui_rl.app.controls.footer import Hint
from tui_rl.app.holdings import with_holding
from tui_rl.app.modes.mode import Host, Mode
from tui_rl.app.panes.bars import live_status
from tui_rl.app.scene import Scene
from tui_rl.drawing.picture import Span
from tui_rl.drawing.styles import Style
from tui_rl.maps.model import Cell, Map, Role
from tui_rl.session.editing import MapEditor, RunEditor
lazy from tui_rl.app.dialogs.saving import save_map_form

EDGES = {"H": "wall-left", "J": "wall-down", "K": "wall-up", "L": "wall-right"}
PLACING_KEYS = {"start": "s for the start", "goal": "g for a goal"}
NO_BRUSH = "cursor"


class Painting(Mode):
    TAB = "edit"
    BINDINGS: ClassVar[list[Binding]] = [
        Binding("s,S", "mode.paint('start')", "Move the start here"),
        Binding("g,G", "mode.paint('goal')", "Add or remove a goal"),
        Binding("u", "mode.undo", "Undo the last change to the map"),
        Binding("U", "mode.redo", "Redo it"),
    ]

    def __init__(self, host: Host, editor: MapEditor) -> None:
        super().__init__(host)
        self.editor, self._brush = editor, NO_BRUSH
        # What the press that began a drag has painted.
        self._stroke = ""

    @property
    def brushes(self) -> list[str]:
        return ["start", "goal"]

    def begin(self) -> None:
        self.options.following = False
        self.host.panes.focus_pane("maze")

    def leave(self) -> None:
        self.options.following = True

    def offers(self) -> list[Offer]:
        return [
            Offer("", "Mouse:"),
            *(
                Offer("", brush, f"mode.choose_brush({brush!r})", brush == self._brush)
                for brush in (NO_BRUSH, *self.brushes)
            ),
        ]

    def undo_hints(self) -> list[Hint]:
        return [("u", "undo")] * self.editor.can_undo + [("U", "redo")] * self.editor.can_redo

    def press_cell(self, cell: Cell, is_drag: bool) -> None:
        if not is_drag:
            self._stroke = ""
            if self._brush != NO_BRUSH:
                self.editor.paint(cell, stroke := self.editor.toggled(cell, self._brush))
                self._stroke = stroke
            return
        is_spared = cell in self.editor.map.starts or self.editor.map.roles[cell] == Role.GOAL
        if self._stroke in ("wall", "hole", "floor") and not is_spared:
            self.editor.paint(cell, self._stroke, joins=True)

    def action_choose_brush(self, brush: str) -> None:
        self._brush = brush

    def action_paint(self, paint: str) -> None:
        self.editor.paint(self.options.cursor, self.editor.toggled(self.options.cursor, paint))

    def action_undo(self) -> None:
        self.options.cursor = self.editor.undo()

    def action_redo(self) -> None:
        self.options.cursor = self.editor.redo()


class Editing(Painting):
    BADGE = "editing"
    BINDINGS: ClassVar[list[Binding]] = [
        Binding("w,x,#", "mode.build('wall')", "Add or remove a wall"),
        Binding("o", "mode.build('hole')", "Add or remove a hole"),
        Binding(".,delete,backspace", "mode.build('floor')", "Make the cell plain floor"),
        *(
            Binding(key, f"mode.build({edge!r})", "Add or remove a thin wall on one side")
            for key, edge in EDGES.items()
        ),
        Binding("space", "mode.toggle_pause", "Pause, or go on"),
        Binding("enter", "mode.save_map", "Save the map in a file"),
        Binding("escape", "mode.leave_editor", "Back to training"),
    ]
    editor: RunEditor

    def __init__(self, host: Host) -> None:
        assert host.worker.snapshot
        super().__init__(host, RunEditor(host.worker.snapshot.problem.map, host.worker))

    @property
    def brushes(self) -> list[str]:
        map = self.editor.map
        terrain = [*["wall"] * (map.thin_walls is None), "hole", "floor"]
        return [*terrain * (not map.junctions), *super().brushes]

    def scene(self) -> Scene:
        self.editor.catch_up()
        # What the agent has taken must not be painted over unseen.
        return with_holding(replace(super().scene(), map=self.editor.map), 0)

    def status(self) -> list[Span]:
        assert self.worker.snapshot
        place = self.editor.map.place_name(self.options.cursor)
        run = replace(self.worker.snapshot, explanation=())
        where = f"Editing at {place}. The agent keeps its Q-table."
        return [(where, Style.BOLD), *live_status(run, self.host.panes.app.size)]

    def hints(self) -> list[Hint]:
        wall = ("w", "wall") if self.editor.map.thin_walls is None else ("H J K L", "thin wall")
        paints = [wall, ("o", "hole")] * (not self.editor.map.junctions)
        paints += [("s", "start"), ("g", "goal")]
        leaving = [("escape", "back"), ("enter", "save")]
        return [*paints[:1], *self.undo_hints(), *leaving, *paints[1:], ("space", "pause")]

    def action_build(self, paint: str) -> None:
        self.action_paint(paint)

    def action_toggle_pause(self) -> None:
        self.worker.ask(lambda session: session.training.toggle_pause())

    def action_save_map(self) -> None:
        self.show(save_map_form(self.editor.map, self.worker, self.host.say))

    def action_leave_editor(self) -> None:
        self.host.go_live()


class Placing(Painting):
    BADGE = "placing"
    BINDINGS: ClassVar[list[Binding]] = [
        Binding("enter", "mode.train", "Start training"),
        Binding("escape", "mode.leave_placing", "Back to training, or with no run to the maps"),
    ]

    def __init__(self, host: Host, map: Map) -> None:
        super().__init__(host, MapEditor(map))
        self.options.cursor = self.editor.first_cell

    def scene(self) -> Scene:
        return Scene(self.editor.map)

    def status(self) -> list[Span]:
        map, cursor = self.editor.map, self.editor.map.place_name(self.options.cursor)
        wanted = [PLACING_KEYS[role] for role in map.missing]
        advice = f"Move the cursor, and press {' and '.join(wanted)}."
        return [
            (f"{map.name} does not mark both a start and a goal.", Style.PLAIN),
            (f"Cursor at {cursor}. {advice if wanted else 'Press Enter to train.'}", Style.WARNING),
        ]

    def hints(self) -> list[Hint]:
        places = [("s", "start"), ("g", "goal")]
        return [*places, ("enter", "train"), ("escape", "back"), *self.undo_hints()]

    def action_leave_placing(self) -> None:
        if self.worker.snapshot:
            self.host.go_live()
        else:
            self.show_picker()

    def action_train(self) -> None:
        placed = self.editor.placed()
        self.worker.ask(lambda session: session.open_map(placed), lambda _: self.host.go_live())
