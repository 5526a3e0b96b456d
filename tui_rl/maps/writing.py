"""A map as text in our own format, which reads back as the same map."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import tomli_w
from numpy.typing import NDArray

from tui_rl.maps.changes import change_entries
from tui_rl.maps.header import MAX_HEADER_BYTES
from tui_rl.maps.model import DIRECTIONS, PLAIN_TILES, Cell, Map, Patrol, Role, Tile
from tui_rl.maps.processes.writing import named_entries, write_sections
from tui_rl.maps.symbols import number_tile
from tui_rl.settings.choices import plain_choices
from tui_rl.support.errors import InputError
from tui_rl.support.text import cell_name


def write_map(map: Map) -> str:
    if rows := map.transitions:
        header = write_header(map, named_entries(rows))
        if len(header) > MAX_HEADER_BYTES:
            raise InputError("this world's lists of names are too long for a map file's header")
        return (f"{header}\n" if header else "") + write_sections(rows)
    if map.table is not None:
        raise InputError("this world's moves come from another program, so it has no map file")
    header = "".join(f"{line}\n" for line in _header(map)).lstrip("\n")
    return (f"{header}\n[map]\n" if header else "") + write_picture(map, {})


def write_header(map: Map, names: Mapping[str, Any] = frozendict()) -> str:
    """What a decision process says beside its `transitions`, and any further entries."""
    words = {"title": map.title or None, "description": map.description or None}
    return "".join(
        f"{line}\n" for line in _entries(words | plain_choices(map.settings) | {**names})
    )


def write_picture(map: Map, marks: Mapping[Cell, str]) -> str:
    """A mark takes the place of a cell's symbol, or follows a junction's name."""
    symbols, codes = _symbols(map)
    for cell, mark in marks.items():
        codes[cell] = len(symbols)
        symbols.append(map.junctions.get(cell, "") + mark)
    if map.thin_walls is None:
        width = max(len(symbol) for symbol in symbols)
        picture = _lines(np.array([symbol.ljust(width + 1) for symbol in symbols])[codes])
    else:
        picture = _lattice(symbols, codes, map.thin_walls)
    return "\n".join(picture) + "\n"


def _starts_are_drawn(map: Map) -> bool:
    """An S can show neither an order nor the cell beneath it."""
    on_floor = all(map.grid[start] == Role.FLOOR for start in map.starts)
    in_order = list(map.starts) == sorted(map.starts)
    return on_floor and in_order and not (map.junctions or map.starts_anywhere)


def _symbols(map: Map) -> tuple[list[str], NDArray[np.uint16]]:
    if map.junctions:
        codes = np.zeros_like(map.grid)
        for code, cell in enumerate(map.junctions, 1):
            codes[cell] = code
        return [".", *map.junctions.values()], codes
    codes = map.grid.copy()
    if _starts_are_drawn(map):
        for start in map.starts:
            codes[start] = len(map.tiles)
    return [*(tile.symbol for tile in map.tiles), "S"], codes


def _lines(cells: NDArray[np.str_]) -> list[str]:
    """Joins each row of cells, which all fill the array's width."""
    joined = np.ascontiguousarray(cells).view(f"U{cells[0].nbytes // 4}")
    return [line.rstrip() for line in joined.ravel().tolist()]


def _lattice(symbols: list[str], codes: NDArray[np.uint16], walls: NDArray[np.uint8]) -> list[str]:
    width = max(3, *(len(symbol) for symbol in symbols))
    across = np.array(["+" + " " * width, "+" + "-" * width])
    marks = [" " if symbol == "." else symbol for symbol in symbols]
    insides = np.array([[edge + mark.center(width) for mark in marks] for edge in " |"])
    rows, cols = codes.shape
    drawing = np.empty((2 * rows + 1, cols + 1), across.dtype)
    drawing[:-1:2, :-1] = across[walls & 1]
    drawing[-1, :-1] = across[walls[-1] >> 2 & 1]
    drawing[::2, -1] = across[0]
    drawing[1::2, :-1] = insides[walls >> 3 & 1, codes]
    drawing[1::2, -1] = insides[walls[:, -1] >> 1 & 1, Role.FLOOR]
    return _lines(drawing)


def _header(map: Map) -> Iterator[str]:
    entries: dict[str, Any] = {"title": map.title, "description": map.description}
    if not _starts_are_drawn(map):
        entries["start"] = list(map.start_names)
    if map.junctions:
        entries["goal"] = [map.junctions[cell] for cell in map.goals]
    if map.wind:
        entries["wind"] = {DIRECTIONS[map.wind.direction].name: list(map.wind.strengths)}
    if agent := map.second_agent:
        entries["second-agent"] = {"start": cell_name(agent.start), "game": agent.game}
    entries = {key: value for key, value in entries.items() if value}
    yield from _entries(entries | plain_choices(map.settings) | _roads(map))
    if tiles := _declared_tiles(map):
        yield "\n[cells]"
        yield from _entries({tile.symbol: _tile(tile) for tile in tiles})
    for patrol in map.patrols:
        yield "\n[[patrols]]"
        yield from _entries(_patrol(patrol))
    for change in map.changes:
        yield "\n[[changes]]"
        yield from _entries(change_entries(change))


def _entries(table: dict[str, Any]) -> list[str]:
    """TOML has no None, so such an entry is left out."""
    keys = (key for key in table if table[key] is not None)
    return [tomli_w.dumps({key: 0}).removesuffix("0\n") + _inline(table[key]) for key in keys]


def _inline(value: Any) -> str:
    """TOML on one line, as a person would write it. tomli_w gives each item a line of its own."""
    if isinstance(value, dict):
        return f"{{ {', '.join(entries)} }}" if (entries := _entries(value)) else "{}"
    if isinstance(value, list):
        return f"[{', '.join(_inline(item) for item in value)}]"
    line = tomli_w.dumps({"key": value})
    return line.removeprefix("key = ").removesuffix("\n").removesuffix(".0")


def _roads(map: Map) -> dict[str, dict[str, float]]:
    tables: dict[str, dict[str, float]] = {"roads": {}} if map.junctions else {}
    lengths = {(road.origin, road.destination): road.length for road in map.roads}
    for (origin, destination), length in lengths.items():
        name = f"{map.junctions[origin]}-{map.junctions[destination]}"
        if lengths.get((destination, origin)) != length:
            tables.setdefault("one-way-roads", {})[name] = length
        elif origin < destination:
            tables["roads"][name] = length
    return tables


def _declared_tiles(map: Map) -> tuple[Tile, ...]:
    """The tiles that need `[cells]`: all but the numbers that reading would add by itself."""
    tiles = map.tiles[len(PLAIN_TILES) :]
    counts = np.bincount(map.grid.ravel(), minlength=len(map.tiles))[len(PLAIN_TILES) :]
    rewards = sorted(
        tile.reward
        for tile, count in zip(tiles, counts, strict=True)
        if count and tile.reward is not None and tile == number_tile(tile.reward)
    )
    declared = tiles[: len(tiles) - len(rewards)]
    return declared if (*declared, *(number_tile(each) for each in rewards)) == tiles else tiles


def _tile(tile: Tile) -> dict[str, Any]:
    return {
        "reward": tile.reward,
        "ends": True if tile.role != Role.FLOOR else None,
        "teleport": cell_name(tile.teleport) if tile.teleport else None,
        "item": tile.item or None,
        "needs": tile.needs or None,
        "once": tile.once or None,
    }


def _patrol(patrol: Patrol) -> dict[str, Any]:
    path = (*patrol.cells, patrol.cells[0])
    turn = len(path) // 2
    if len(path) % 2 and path == path[::-1] and path[turn] != path[0]:
        path = path[: turn + 1]
    corners = patrol.cells if len(patrol.cells) == 1 else _corners(path)
    return {
        "route": [cell_name(cell) for cell in corners],
        "reward": patrol.reward,
        "ends": None if patrol.ends else False,
    }


def _corners(path: tuple[Cell, ...]) -> tuple[Cell, ...]:
    """The ends of a path, and the cells at which it turns or waits."""
    steps = np.diff(path, axis=0)
    goes_on = (steps[1:] == steps[:-1]).all(axis=1) & steps[1:].any(axis=1)
    return (path[0], *(path[index + 1] for index in np.flatnonzero(~goes_on)), path[-1])
