"""Cells that a user names, and the starts and goals that are put on them."""

import re
from dataclasses import replace

import numpy as np

from tui_rl.maps.model import Cell, Map, Role
from tui_rl.maps.source import quoted
from tui_rl.support.errors import InputError, suggestion
from tui_rl.support.text import cell_name


def with_starts(map: Map, names: tuple[str, ...]) -> Map:
    """Unchecked, because placing the goals may yet free a start's cell."""
    cells = dict.fromkeys(find_cell(map, name, "the start") for name in names)
    return replace(map, starts=tuple(cells)) if cells else map


def with_goals(map: Map, names: tuple[str, ...]) -> Map:
    """A cell that is a goal already keeps its reward."""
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
        require_place(map, cell, subject)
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


def is_inside(map: Map, cell: Cell) -> bool:
    return 0 <= cell[0] < map.rows and 0 <= cell[1] < map.cols


def require_place(map: Map, cell: Cell, subject: str) -> None:
    if not is_inside(map, cell):
        raise InputError(
            f"{subject} at {cell_name(cell)} is off the map, "
            f"whose cells run from 0,0 to {map.rows - 1},{map.cols - 1}"
        )
    if map.junctions and cell not in map.junctions:
        raise InputError(f"{subject} at {cell_name(cell)} is not on a junction")
