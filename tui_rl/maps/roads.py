"""Maps whose picture names junctions, and whose header joins them with roads."""

import math
import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from tui_rl.maps.header import ROAD_KEYS, Header
from tui_rl.maps.model import DIRECTIONS, Cell, Map, Reading, Road, Role
from tui_rl.maps.picture import split_cells
from tui_rl.maps.places import no_such_junction
from tui_rl.maps.source import MAX_SYMBOL_LENGTH, Row, quoted, without_blank_ends
from tui_rl.settings import parsers

MAX_JUNCTIONS = 1000
_length = parsers.real(1e-9, 1e9)


def read_roads(header: Header, body: Row) -> Map:
    source = header.source
    picture = split_cells(source, without_blank_ends(source.lines(body)), None, str)
    is_junction = np.array([symbol != "." for symbol in picture.symbols])[picture.codes]
    if not 1 <= np.count_nonzero(is_junction) <= MAX_JUNCTIONS:
        raise source.error(f"a map of roads must have from 1 to {MAX_JUNCTIONS:,} junctions")
    cells: dict[str, Cell] = {}
    for row, col in np.argwhere(is_junction).tolist():
        name = picture.symbols[picture.codes[row, col]]
        if not re.fullmatch(rf"\w{{1,{MAX_SYMBOL_LENGTH}}}", name):
            raise source.error(
                f"{quoted(name)} cannot name a junction. "
                f"Use up to {MAX_SYMBOL_LENGTH} letters, digits and _, or . for a gap.",
                picture.offset_of((row, col)),
            )
        if name in cells:
            raise source.error(f"two junctions are named {name}", picture.offset_of((row, col)))
        cells[name] = row, col
    map = Map(
        source.name,
        np.where(is_junction, Role.FLOOR, Role.WALL).astype(np.uint16),
        starts=(),
        junctions={cell: name for name, cell in cells.items()},
        reading=Reading("tui-rl roads"),
    )
    lengths = _lengths(map, header, cells)
    roads = (road for origin in sorted(lengths) for road in _roads_from(origin, lengths[origin]))
    return replace(map, roads=tuple(roads))


def _lengths(map: Map, header: Header, cells: dict[str, Cell]) -> dict[Cell, dict[Cell, float]]:
    """By origin and destination."""
    lengths: dict[Cell, dict[Cell, float]] = defaultdict(dict)
    for key in ROAD_KEYS:
        entries = header.table(header.values.get(key, {}), f"{key} = {{ A-B = 5 }}", key)
        for road, value in entries.items():
            names = [name.strip() for name in road.split("-")]
            if len(names) != 2 or names[0] == names[1]:
                cause = f"the road {quoted(road)} must join two different junctions, like A-B"
                raise header.error(cause, key, road)
            for name in names:
                if name not in cells:
                    raise header.error(no_such_junction(map, name).cause, key, road)
            for origin, destination in (names, names[::-1]) if key == "roads" else (names,):
                leaving = lengths[cells[origin]]
                if cells[destination] in leaving:
                    cause = f"there is a road from {origin} to {destination} already"
                    raise header.error(cause, key, road)
                if len(leaving) == len(DIRECTIONS):
                    cause = f"at most {len(DIRECTIONS)} roads may leave {origin}"
                    raise header.error(cause, key, road)
                leaving[cells[destination]] = header.parsed(_length, value, key, road)
    return lengths


def _roads_from(origin: Cell, lengths: dict[Cell, float]) -> list[Road]:
    """Directions go to the best fits first, so that the order in the file does not matter."""
    fits = sorted(
        (_deviation(origin, destination, index), math.dist(origin, destination), destination, index)
        for destination in lengths
        for index in range(len(DIRECTIONS))
    )
    taken: dict[int, Cell] = {}
    for *_, destination, index in fits:
        if index not in taken and destination not in taken.values():
            taken[index] = destination
    return [Road(origin, cell, lengths[cell], index) for index, cell in sorted(taken.items())]


def _deviation(origin: Cell, destination: Cell, index: int) -> float:
    """The angle between a road and a direction, rounded so that ties fall alike everywhere."""
    bearing = math.atan2(destination[0] - origin[0], destination[1] - origin[1])
    heading = math.atan2(DIRECTIONS[index].down, DIRECTIONS[index].right)
    return round(abs(math.remainder(bearing - heading, math.tau)), 9)
