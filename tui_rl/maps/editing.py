"""Changes to a map. Each returns a new one, or refuses to make it invalid."""

import re
from dataclasses import replace

import numpy as np

from tui_rl.errors import InputError, Place, suggestion
from tui_rl.maps.checking import find_fault
from tui_rl.maps.model import STRAIGHT, Cell, Map, Role
from tui_rl.maps.source import quoted
from tui_rl.text import cell_name

_ROLE_PAINTS = {"wall": Role.WALL, "floor": Role.FLOOR, "hole": Role.HOLE, "goal": Role.GOAL}
_EDGE_PAINTS = {f"wall-{each.name}": side for side, each in enumerate(STRAIGHT)}
PAINTS = (*_ROLE_PAINTS, "start", *_EDGE_PAINTS)


def require_endpoints(map: Map) -> None:
    missing = [role for role, cells in (("start", map.starts), ("goal", map.goals)) if not cells]
    if missing:
        flags = " ".join(f"--{role} {'NAME' if map.junctions else 'ROW,COL'}" for role in missing)
        counting = "" if map.junctions else ", counting from 0,0 at the top left"
        raise InputError(
            f"the map marks no {' and no '.join(missing)}. Add {flags}{counting}.",
            Place(map.path.name if map.path else map.name),
        )


def place(map: Map, starts: tuple[str, ...], goals: tuple[str, ...]) -> Map:
    """`map` with these starts and goals in place of its own. An empty tuple keeps them."""
    if not (starts or goals):
        return map
    _require_editable(map)
    return _checked(with_goals(with_starts(map, starts), goals))


def with_starts(map: Map, names: tuple[str, ...]) -> Map:
    """Half of `place`, unchecked, because the other half may free a start's cell."""
    cells = dict.fromkeys(find_cell(map, name, "the start") for name in names)
    return replace(map, starts=tuple(cells)) if cells else map


def with_goals(map: Map, names: tuple[str, ...]) -> Map:
    """The other half of `place`. A cell that is a goal already keeps its reward."""
    if not names:
        return map
    grid = np.where(map.roles == Role.GOAL, np.uint16(Role.FLOOR), map.grid)
    for name in names:
        cell = find_cell(map, name, "the goal")
        if map.roles[cell] == Role.WALL:
            raise InputError(f"the goal at {name} cannot be on a wall")
        grid[cell] = map.grid[cell] if map.roles[cell] == Role.GOAL else Role.GOAL
    return replace(map, grid=grid)


def find_cell(map: Map, name: str, subject: str) -> Cell:
    """The cell that `name` stands for: ROW,COL or a junction."""
    if numbers := re.fullmatch(r"\(?(-?\d{1,12}),(-?\d{1,12})\)?", name):
        cell = int(numbers[1]), int(numbers[2])
        _require_place(map, cell, subject)
        return cell
    if not map.junctions:
        raise InputError(f"{subject} is {quoted(name)}, but must be ROW,COL, such as 0,2")
    for cell, junction in map.junctions.items():
        if junction == name:
            return cell
    raise no_such_junction(map, name)


def no_such_junction(map: Map, name: str) -> InputError:
    spelling = {junction.lower(): junction for junction in map.junctions.values()}
    close = suggestion(name, spelling).removeprefix(" Did you mean ").removesuffix("?")
    hint = f" Did you mean {spelling[close]}?" if close else ""
    return InputError(f"the picture has no junction {quoted(name)}.{hint}")


def edit_cell(map: Map, cell: Cell, paint: str) -> Map:
    """`start` moves the start, `wall-up` and its like toggle an edge, and the rest fill a cell."""
    if paint not in PAINTS:
        raise InputError(f"there is no paint {paint}.{suggestion(paint, PAINTS)}")
    _require_editable(map)
    if map.junctions and paint not in ("start", "goal"):
        raise InputError("on a map of roads, only the start and the goals can be placed")
    _require_place(map, cell, "the cell")
    if paint == "start":
        return _checked(replace(map, starts=(cell,)))
    if paint in _EDGE_PAINTS:
        return _checked(_toggle_edge(map, cell, _EDGE_PAINTS[paint]))
    grid = map.grid.copy()
    grid[cell] = _ROLE_PAINTS[paint]
    return _checked(replace(map, grid=grid))


def _toggle_edge(map: Map, cell: Cell, side: int) -> Map:
    if map.thin_walls is None:
        raise InputError("this map's walls fill whole cells, so it has no edges to change")
    thin_walls = map.thin_walls.copy()
    thin_walls[cell] ^= 1 << side
    neighbour = cell[0] + STRAIGHT[side].down, cell[1] + STRAIGHT[side].right
    if _is_inside(map, neighbour):
        thin_walls[neighbour] ^= 1 << (side + 2) % 4
    return replace(map, thin_walls=thin_walls)


def _is_inside(map: Map, cell: Cell) -> bool:
    return 0 <= cell[0] < map.rows and 0 <= cell[1] < map.cols


def _require_place(map: Map, cell: Cell, subject: str) -> None:
    if not _is_inside(map, cell):
        raise InputError(
            f"{subject} at {cell_name(cell)} is off the map, "
            f"whose cells run from 0,0 to {map.rows - 1},{map.cols - 1}"
        )
    if map.junctions and cell not in map.junctions:
        raise InputError(f"{subject} at {cell_name(cell)} is not on a junction")


def _require_editable(map: Map) -> None:
    if map.table is not None:
        raise InputError("this world's moves come from another program, so it cannot be changed")


def _checked(map: Map) -> Map:
    if fault := find_fault(map):
        raise InputError(fault.cause)
    return map
