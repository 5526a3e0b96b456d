"""Cells that a user names, and what may stand on them, whether a map is read or edited."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from tui_rl.maps.model import ANYWHERE, STRAIGHT, Cell, Map, Role
from tui_rl.maps.pickups import Pickups, tiles_in_use
from tui_rl.maps.source import quoted
from tui_rl.support.errors import InputError, suggestion
from tui_rl.support.text import cell_name

_EDGE_BY_STEP = {(each.down, each.right): 1 << side for side, each in enumerate(STRAIGHT)}
_NO_TARGETS = ("wall", "cliff", "teleport", "door")


class Fault(NamedTuple):
    """`keys` leads to the entry of a header that is to blame."""

    cause: str
    keys: tuple[str | int, ...]


def with_starts(map: Map, names: tuple[str, ...]) -> Map:
    """Unchecked, because placing the goals may yet free a start's cell."""
    if not names:
        return map
    anywhere = ANYWHERE in names and ANYWHERE not in map.junctions.values()
    named = (name for name in names if not (anywhere and name == ANYWHERE))
    cells = tuple(dict.fromkeys(find_cell(map, name, "the start") for name in named))
    if not cells and _has_cliffs(map):
        cells = map.starts
    return replace(map, starts=cells, starts_anywhere=anywhere)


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
        hint = suggestion(name, [ANYWHERE]) if subject == "the start" else ""
        cause = f"{subject} is {quoted(name)}, but must be ROW,COL, such as 0,2"
        raise InputError(f"{cause}.{hint}" if hint else cause)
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


def find_fault(map: Map) -> Fault | None:
    checks = (_start_faults, _teleport_faults, _patrol_faults, _door_faults)
    return next(chain.from_iterable(check(map) for check in checks), None)


def _kind_at(map: Map, cell: Cell) -> str:
    tile = map.tiles[map.grid[cell]]
    kinds = {"door": tile.needs, "teleport": tile.teleport, "item": tile.item, "prize": tile.once}
    return next((kind for kind in kinds if kinds[kind]), tile.role.name.lower())


def _on(kind: str) -> str:
    return f"on {'an' if kind == 'item' else 'a'} {kind}"


def _has_cliffs(map: Map) -> bool:
    return bool((map.roles == Role.CLIFF).any())


def _start_faults(map: Map) -> Iterator[Fault]:
    if map.starts_anywhere and not map.starts and _has_cliffs(map):
        cause = "a cliff returns the agent to an S, so the map needs one even to start anywhere"
        yield Fault(cause, ("start",))
    stays = map.settings.get("rewards_on") == "leaving"
    can_stand = np.array(
        [
            tile.role == Role.FLOOR
            and not tile.needs
            and (stays or not (tile.teleport or tile.item or tile.once))
            for tile in map.tiles
        ]
    )
    rows, cols = np.array(map.starts, np.intp).reshape(-1, 2).T
    for index in np.flatnonzero(~can_stand[map.grid[rows, cols]]):
        cell = map.starts[index]
        name = map.place_name(cell)
        yield Fault(f"the start at {name} cannot be {_on(_kind_at(map, cell))}", ("start",))
    if map.second_agent:
        cell, keys = map.second_agent.start, ("second-agent", "start")
        if cell in map.starts:
            yield Fault(f"both agents cannot start at {cell_name(cell)}", keys)
        if (kind := _kind_at(map, cell)) != "floor":
            yield Fault(f"the second agent at {cell_name(cell)} cannot start {_on(kind)}", keys)


def _teleport_faults(map: Map) -> Iterator[Fault]:
    for tile in map.tiles:
        if tile.teleport and (kind := _kind_at(map, tile.teleport)) in _NO_TARGETS:
            cause = f"the target of {tile.symbol}, {cell_name(tile.teleport)}, cannot be a {kind}"
            yield Fault(cause, ("cells", tile.symbol, "teleport"))


def _door_faults(map: Map) -> Iterator[Fault]:
    items = Pickups.of(map, all_goals=False).items
    for door in tiles_in_use(map, lambda tile: tile.needs and tile.needs not in items):
        cause = f"the door {door.symbol} needs {quoted(door.needs)}, which is nowhere on the map."
        if unused := [tile.symbol for tile in map.tiles if tile.item == door.needs]:
            hint = f" Draw {unused[0]} in the picture."
        else:
            hint = suggestion(door.needs, items)
            hint = hint or f' Add a cell such as K = {{ item = "{door.needs}" }}, and draw it.'
        yield Fault(cause + hint, ("cells", door.symbol, "needs"))


def _patrol_faults(map: Map) -> Iterator[Fault]:
    for index, patrol in enumerate(map.patrols):
        keys = ("patrols", index, "route")
        for here, there in pairwise((*patrol.cells, patrol.cells[0])):
            edge = _EDGE_BY_STEP.get((there[0] - here[0], there[1] - here[1]), 0)
            closed_edges = 0 if map.thin_walls is None else map.thin_walls[here]
            if closed_edges & edge or map.grid[here] == Role.WALL:
                yield Fault(f"a patrol's route cannot cross a wall at {cell_name(here)}", keys)
