"""A map's `[[changes]]`: cells that turn into something else at given steps of training."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tui_rl.maps.header import Header
from tui_rl.maps.model import Cell, Map, MapChange, Role
from tui_rl.maps.places import Fault, find_cell, find_fault
from tui_rl.settings import parsers
from tui_rl.support.text import cell_name

MAX_CHANGES = 100
KEY = "changes"
_ROLES = {role.name.lower(): role for role in Role}
_EXAMPLE = 'step = 1000 and wall = ["3,8"], below [[changes]]'


def changed(map: Map) -> Map:
    """The map once its next change is made."""
    change, grid = map.changes[0], map.grid.copy()
    for cell, role in change.cells:
        grid[cell] = role
    if change.starts:
        map = replace(map, starts=change.starts, starts_anywhere=False)
    return replace(map, grid=grid, changes=map.changes[1:], changed_at=change.step)


def later_maps(map: Map) -> Iterator[Map]:
    """The map after each change that is to come."""
    while map.changes:
        yield (map := changed(map))


def after_change(map: Map, cause: str) -> str:
    return f"after the change at step {map.changed_at:,}, {cause}"


def change_fault(map: Map) -> Fault | None:
    """Why the map would be invalid after one of its changes."""
    for index, later in enumerate(later_maps(map)):
        if fault := find_fault(later):
            return Fault(after_change(later, fault.cause), (KEY, index))
        if map.is_complete and not later.is_complete:
            return Fault(after_change(later, "the map has no goal"), (KEY, index))
    return None


def read_changes(map: Map, header: Header) -> tuple[MapChange, ...]:
    entries = header.values.get(KEY, [])
    if not isinstance(entries, list):
        raise header.error(f"changes must be written like {_EXAMPLE}", KEY)
    if len(entries) > MAX_CHANGES:
        raise header.error(f"a map may have at most {MAX_CHANGES} changes", KEY)
    changes: list[MapChange] = []
    for index, value in enumerate(entries):
        change = _read_change(map, header, index, value)
        if changes and change.step <= changes[-1].step:
            cause = (
                f"this change is at step {change.step:,}, and the one above it at step "
                f"{changes[-1].step:,}. List them in order, with one for each step."
            )
            raise header.error(cause, KEY, index, "step")
        changes.append(change)
    return tuple(changes)


def change_entries(change: MapChange) -> dict[str, Any]:
    """As they are written below `[[changes]]`."""
    lists = {
        name: [cell_name(cell) for cell, each in change.cells if each == role]
        for name, role in _ROLES.items()
    } | {"start": list(map(cell_name, change.starts))}
    return {"step": change.step} | {name: cells for name, cells in lists.items() if cells}


def _read_change(map: Map, header: Header, index: int, value: Any) -> MapChange:
    keys = (KEY, index)
    entry = header.table(value, _EXAMPLE, *keys, known=("step", *_ROLES, "start"))

    def cells_of(name: str) -> list[Cell]:
        places = header.parsed(parsers.places, entry.get(name, []), *keys, name)
        with header.errors_at(*keys, name):
            return list(dict.fromkeys(find_cell(map, each, f"the new {name}") for each in places))

    cells: dict[Cell, Role] = {}
    for name, role in _ROLES.items():
        for cell in cells_of(name):
            if cell in cells:
                both = f"{cells[cell].name.lower()} and {name}"
                raise header.error(f"{cell_name(cell)} cannot become both {both}", *keys, name)
            cells[cell] = role
    starts = cells_of("start")
    if "step" not in entry or not (cells or starts):
        raise header.error(f"a change needs a step and some cells, like {_EXAMPLE}", *keys)
    step = header.parsed(parsers.whole(1), entry["step"], *keys, "step")
    return MapChange(step, tuple(cells.items()), tuple(starts))
