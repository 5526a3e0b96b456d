"""Painting on a map: to give a file its start and goal, or under a run that goes on."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from tui_rl.maps.model import Cell, Map, Role
from tui_rl.runs.events import Edit
from tui_rl.session.drafts import Draft
from tui_rl.session.worker import Worker
from tui_rl.support.errors import InputError
from tui_rl.support.text import cell_name

if TYPE_CHECKING:
    from tui_rl.session.session import Session

Operation = Callable[[Draft], Iterator[tuple[Edit, Draft]]]


class MapEditor:
    def __init__(self, map: Map) -> None:
        if map.table:
            raise InputError("This world's moves come from Gymnasium, so it cannot be edited.")
        self._draft = Draft(map, keeps_states=False)
        # A drag whose first strokes changed nothing must not join the step before it.
        self._can_join = False

    @property
    def map(self) -> Map:
        return self._draft.map

    @property
    def can_undo(self) -> bool:
        return bool(self._draft.done)

    @property
    def can_redo(self) -> bool:
        return bool(self._draft.undone)

    @property
    def first_cell(self) -> Cell:
        """The first on which a start or a goal can be placed."""
        floor = int((self.map.roles == Role.FLOOR).argmax())
        return next(iter(self.map.junctions), None) or divmod(floor, self.map.cols)

    def paint(self, cell: Cell, paint: str, joins: bool = False) -> None:
        """A stroke that `joins` is part of the same undo step as the one before it."""
        self._can_join = joins = joins and self._can_join
        if self._perform(lambda draft: draft.paint(cell, paint, joins)):
            self._can_join = True

    def toggled(self, cell: Cell, paint: str) -> str:
        """Painting a cell with what it is already makes it floor again."""
        return "floor" if Role(self.map.roles[cell]).name.lower() == paint else paint

    def undo(self) -> Cell:
        """Returns the cell at which the step began."""
        self._can_join = False
        return self._perform(Draft.undo)[-1]

    def redo(self) -> Cell:
        """Returns the cell at which the step ended."""
        self._can_join = False
        return self._perform(Draft.redo)[-1]

    def placed(self) -> Map:
        """With its start and goals among its flags, since its file lacks them."""
        if not self.map.is_complete:
            raise InputError("Place a start and a goal first.")
        flags = {"start": self.map.start_names, "goal": tuple(map(cell_name, self.map.goals))}
        return replace(self.map, flags={**self.map.flags, **flags})

    def _perform(self, operation: Operation) -> list[Cell]:
        """Returns the cells that it changed."""
        cells, latest = [], self._draft
        for edit, draft in operation(self._draft):
            cells.append(edit.cell)
            latest = draft
        if cells:
            self._accept(latest, operation)
        return cells

    def _accept(self, draft: Draft, operation: Operation) -> None:
        self._draft = draft


class RunEditor(MapEditor):
    """`map` has every stroke so far, so a stroke shows at once while the solver catches up.

    The worker performs each operation again on the run's own draft, which is the one that counts.
    """

    def __init__(self, map: Map, worker: Worker) -> None:
        super().__init__(map)
        self._worker = worker
        # Set by the worker when a stroke fails, for those that are queued behind it.
        self._failed = threading.Event()
        self._draft = worker.snapshot.draft.on(map) if worker.snapshot else Draft(map)

    def catch_up(self) -> None:
        """Takes the run's own map and strokes, once the worker is done."""
        if not self._worker.is_busy:
            self._take_run_draft()

    def _accept(self, draft: Draft, operation: Operation) -> None:
        if "goal" in draft.map.missing:
            raise InputError("This is the only goal. Add the new one first, with g.")
        self._draft = draft
        self._worker.ask(partial(_carry_out, operation, self._failed), otherwise=self._fall_back)

    def _fall_back(self) -> None:
        self._failed, self._can_join = threading.Event(), False
        self._take_run_draft()

    def _take_run_draft(self) -> None:
        if snapshot := self._worker.snapshot:
            self._draft = snapshot.draft


def _carry_out(operation: Operation, failed: threading.Event, session: Session) -> None:
    if failed.is_set():
        return
    try:
        for edit, draft in operation(session.training.draft):
            session.apply(edit)
            session.training.draft = draft
    except Exception:
        failed.set()
        raise
