"""What makes a map invalid, whether it was read or edited."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tui_rl.maps.model import STRAIGHT, Cell, Map, Role
from tui_rl.support.text import cell_name

_SIDE_BY_STEP = {(each.down, each.right): side for side, each in enumerate(STRAIGHT)}


class Fault(NamedTuple):
    """`keys` leads to the entry of a header that is to blame."""

    cause: str
    keys: tuple[str | int, ...]


def find_fault(map: Map) -> Fault | None:
    checks = (_start_faults, _second_agent_faults, _teleport_faults, _patrol_faults)
    return next((fault for check in checks for fault in check(map)), None)


def _ground(map: Map, cell: Cell) -> str:
    tile = map.tiles[map.grid[cell]]
    return "teleport" if tile.teleport else tile.role.name.lower()


def _start_faults(map: Map) -> Iterator[Fault]:
    can_stand = np.array([tile.role == Role.FLOOR and not tile.teleport for tile in map.tiles])
    rows, cols = np.array(map.starts, np.intp).reshape(-1, 2).T
    for index in np.flatnonzero(~can_stand[map.grid[rows, cols]]):
        cell = map.starts[index]
        name = map.junctions.get(cell, cell_name(cell))
        yield Fault(f"the start at {name} cannot be on a {_ground(map, cell)}", ("start",))


def _second_agent_faults(map: Map) -> Iterator[Fault]:
    if not map.second_agent:
        return
    cell, keys = map.second_agent.start, ("second-agent", "start")
    if cell in map.starts:
        yield Fault(f"both agents cannot start at {cell_name(cell)}", keys)
    if (ground := _ground(map, cell)) != "floor":
        yield Fault(f"the second agent at {cell_name(cell)} cannot start on a {ground}", keys)


def _teleport_faults(map: Map) -> Iterator[Fault]:
    for tile in map.tiles:
        ground = _ground(map, tile.teleport) if tile.teleport else ""
        if tile.teleport and ground in ("wall", "cliff", "teleport"):
            yield Fault(
                f"the target of {tile.symbol}, {cell_name(tile.teleport)}, cannot be a {ground}",
                ("cells", tile.symbol, "teleport"),
            )


def _patrol_faults(map: Map) -> Iterator[Fault]:
    for index, patrol in enumerate(map.patrols):
        keys = ("patrols", index, "route")
        for here, there in pairwise((*patrol.cells, patrol.cells[0])):
            side = _SIDE_BY_STEP.get((there[0] - here[0], there[1] - here[1]))
            fenced = (
                map.thin_walls is not None and side is not None and map.thin_walls[here] >> side & 1
            )
            if fenced or map.grid[here] == Role.WALL:
                yield Fault(f"a patrol's route cannot cross a wall at {cell_name(here)}", keys)
