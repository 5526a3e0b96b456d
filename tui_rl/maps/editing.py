"""Changes to a map. Each returns a new one, or refuses to make it invalid."""

from dataclasses import replace

from tui_rl.maps.model import PLAIN_TILES, STRAIGHT, Cell, Map, Role
from tui_rl.maps.pickups import other_pickups
from tui_rl.maps.places import find_fault, is_inside, require_place, with_goals, with_starts
from tui_rl.support.errors import InputError, suggestion

_EDGE_PAINTS = {f"wall-{each.name}": side for side, each in enumerate(STRAIGHT)}
PAINTS = ("wall", "floor", "hole", "goal", "start", *_EDGE_PAINTS)


def place(map: Map, starts: tuple[str, ...], goals: tuple[str, ...]) -> Map:
    """`map` with these starts and goals in place of its own. An empty tuple keeps them."""
    if not (starts or goals):
        return map
    _require_editable(map)
    return _checked(with_goals(with_starts(map, starts), goals))


def edit_cell(map: Map, cell: Cell, paint: str, keeps_states: bool = True) -> Map:
    """`start` moves the start, `wall-up` and its like toggle an edge, and the rest fill a cell.

    Undoing has three more: `cliff`, `tile SYMBOL` and `starts ROW,COL ROW,COL`. Only a map
    that has no run yet may do without `keeps_states`.
    """
    kind, _, argument = paint.partition(" ")
    if paint not in (*PAINTS, "cliff") and kind not in ("tile", "starts"):
        raise InputError(f"there is no paint {paint}.{suggestion(paint, PAINTS)}")
    _require_editable(map)
    clears_goal = paint == "floor" and is_inside(map, cell) and map.roles[cell] == Role.GOAL
    if map.junctions and kind not in ("start", "starts", "goal") and not clears_goal:
        raise InputError("on a map of roads, only the start and the goals can be placed")
    require_place(map, cell, "the cell")
    if paint == "start":
        return _checked(replace(map, starts=(cell,), starts_anywhere=False))
    if kind == "starts":
        cleared = replace(map, starts=(), starts_anywhere=False)
        return _checked(with_starts(cleared, tuple(argument.split())))
    if paint in _EDGE_PAINTS:
        return _checked(_toggle_edge(map, cell, _EDGE_PAINTS[paint]))
    grid = map.grid.copy()
    grid[cell] = _custom_tile(map, argument) if kind == "tile" else Role[paint.upper()]
    edited = replace(map, grid=grid)
    all_goals = bool(map.settings.get("all_goals"))
    if keeps_states and (cause := other_pickups(map, edited, all_goals)):
        raise InputError(f"{cause}. Change the map's picture instead, and train again.")
    return _checked(edited)


def undoing_paint(map: Map, cell: Cell, paint: str) -> str:
    """The paint that brings `map` back, once `cell` has been given one of PAINTS."""
    if paint == "start":
        return " ".join(["starts", *map.start_names])
    if paint in _EDGE_PAINTS:
        return paint
    # By symbol, since a tile may have another index once its map has been written and read.
    index = int(map.grid[cell])
    is_plain = index < len(PLAIN_TILES)
    return Role(index).name.lower() if is_plain else f"tile {map.tiles[index].symbol}"


def _custom_tile(map: Map, symbol: str) -> int:
    for index in range(len(PLAIN_TILES), len(map.tiles)):
        if map.tiles[index].symbol == symbol:
            return index
    raise InputError(f"this map has no cell {symbol}")


def _toggle_edge(map: Map, cell: Cell, side: int) -> Map:
    if map.thin_walls is None:
        raise InputError("this map's walls fill whole cells, so it has no edges to change")
    thin_walls = map.thin_walls.copy()
    thin_walls[cell] ^= 1 << side
    neighbour = cell[0] + STRAIGHT[side].down, cell[1] + STRAIGHT[side].right
    if is_inside(map, neighbour):
        thin_walls[neighbour] ^= 1 << (side + 2) % 4
    return replace(map, thin_walls=thin_walls)


def _require_editable(map: Map) -> None:
    if map.transitions:
        raise InputError("this world has no grid to edit. Change its rows instead.")
    if map.table is not None:
        raise InputError("this world's moves come from another program, so it cannot be changed")


def _checked(map: Map) -> Map:
    if fault := find_fault(map):
        raise InputError(fault.cause)
    return map
