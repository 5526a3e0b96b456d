"""A map with the strokes that can be undone and redone on it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tui_rl.maps.editing import edit_cell, undoing_paint
from tui_rl.maps.model import Cell, Map
from tui_rl.runs.events import Edit
from tui_rl.support.errors import InputError


class Stroke(NamedTuple):
    """One that `joins` is undone and redone together with the stroke before it."""

    edit: Edit
    undoing: Edit
    joins: bool


class Draft(NamedTuple):
    """It never changes. An operation yields each edit, with the draft that follows from it.

    Under a run, an edit `keeps_states`, so that the Q-table still fits.
    """

    map: Map
    done: tuple[Stroke, ...] = ()
    undone: tuple[Stroke, ...] = ()
    keeps_states: bool = True

    def on(self, map: Map) -> Draft:
        """The strokes are kept only if `map` has the picture that they led to."""
        return self._replace(map=map) if _look_alike(self.map, map) else Draft(map)

    def paint(self, cell: Cell, paint: str, joins: bool) -> Iterator[tuple[Edit, Draft]]:
        after = edit_cell(self.map, cell, paint, self.keeps_states)
        if not _look_alike(self.map, after):
            undoing = Edit(cell, undoing_paint(self.map, cell, paint))
            stroke = Stroke(Edit(cell, paint), undoing, joins and bool(self.done))
            yield stroke.edit, Draft(after, (*self.done, stroke), (), self.keeps_states)

    def undo(self) -> Iterator[tuple[Edit, Draft]]:
        if not self.done:
            raise InputError("There is nothing to undo.")
        map, done, undone, keeps = self
        for stroke in reversed(self.done):
            map, done, undone = edit_cell(map, *stroke.undoing, keeps), done[:-1], (stroke, *undone)
            yield stroke.undoing, Draft(map, done, undone, keeps)
            if not stroke.joins:
                return

    def redo(self) -> Iterator[tuple[Edit, Draft]]:
        if not self.undone:
            raise InputError("There is nothing to redo.")
        map, done, undone, keeps = self
        for stroke in self.undone:
            map, done, undone = edit_cell(map, *stroke.edit, keeps), (*done, stroke), undone[1:]
            yield stroke.edit, Draft(map, done, undone, keeps)
            if undone and not undone[0].joins:
                return


def _look_alike(one: Map, other: Map) -> bool:
    pairs = ((one.grid, other.grid), (one.thin_walls, other.thin_walls))
    return (one.start_names, one.tiles) == (other.start_names, other.tiles) and all(
        mine is theirs or np.array_equal(np.asarray(mine), np.asarray(theirs))
        for mine, theirs in pairs
    )
