"""Painting on a map: to give a file its start and goal, or under a run that goes on."""

from dataclasses import replace

from tui_rl.maps.editing import edit_cell
from tui_rl.maps.model import Cell, Map, Role
from tui_rl.runs.events import Edit
from tui_rl.session.worker import Worker
from tui_rl.support.errors import InputError
from tui_rl.support.text import cell_name


class MapEditor:
    def __init__(self, map: Map) -> None:
        if map.table:
            raise InputError("This world's moves come from Gymnasium, so it cannot be edited.")
        self.map = map

    @property
    def first_cell(self) -> Cell:
        """The first on which a start or a goal can be placed."""
        floor = int((self.map.roles == Role.FLOOR).argmax())
        return next(iter(self.map.junctions), None) or divmod(floor, self.map.cols)

    def paint(self, cell: Cell, paint: str) -> None:
        self.map = edit_cell(self.map, cell, paint)

    def toggle(self, cell: Cell, role: Role) -> None:
        self.paint(cell, "floor" if self.map.roles[cell] == role else role.name.lower())

    def placed(self) -> Map:
        """With its start and goals among its flags, since its file lacks them."""
        if not self.map.is_complete:
            raise InputError("Place a start and a goal first.")
        places = {"start": self.map.starts, "goal": self.map.goals}
        flags = {name: tuple(map(cell_name, cells)) for name, cells in places.items()}
        return replace(self.map, flags={**self.map.flags, **flags})


class RunEditor(MapEditor):
    """`map` has every stroke so far, so a stroke shows at once while the solver catches up."""

    def __init__(self, map: Map, worker: Worker) -> None:
        super().__init__(map)
        self._worker = worker

    def paint(self, cell: Cell, paint: str) -> None:
        before, after = self.map, edit_cell(self.map, cell, paint)
        if not (after.roles == Role.GOAL).any():
            raise InputError("This is the only goal. Add the new one first, with g.")
        is_edge = paint.startswith("wall-")
        if is_edge or after.starts != before.starts or after.grid[cell] != before.grid[cell]:
            self.map = after
            self._worker.ask(lambda session: session.apply(Edit(cell, paint)))

    def catch_up(self) -> None:
        """Takes the run's own map once the worker is done, which undoes a refused stroke."""
        if not self._worker.is_busy and (snapshot := self._worker.snapshot):
            self.map = snapshot.problem.map
