"""Where the cells of a map fall in a pane: grown to fill it, scrolled, or zoomed out."""

import math
from typing import NamedTuple

from rich.cells import cell_len

from tui_rl.maps.model import Cell, Map

# Width and height of a cell, largest first. Each is about square on screen.
CELL_SIZES = ((15, 7), (11, 5), (9, 4), (7, 3), (5, 2), (4, 2), (3, 1), (2, 1))
THIN_WALL_SIZES = ((11, 5), (7, 3), (5, 2), (3, 1), (2, 1), (1, 1))
ROAD_GAPS = ((17, 7), (13, 5), (9, 3), (7, 3), (5, 3), (4, 1))
ALL_Q_SIZE = (13, 3)


class Axis(NamedTuple):
    """`shown` blocks of `stride` cells from cell `first`, each `size` long with `gap` after it."""

    first: int
    shown: int
    size: int
    gap: int
    offset: int
    stride: int = 1

    @property
    def pitch(self) -> int:
        return self.size + self.gap

    def position(self, cell: int) -> int:
        return self.offset + (cell - self.first) // self.stride * self.pitch

    def middle(self, cell: int) -> int:
        return self.position(cell) + (self.size - 1) // 2

    def cell_at(self, position: int) -> int:
        return self.first + (position - self.offset) // self.pitch * self.stride

    def holds(self, cell: int) -> bool:
        return self.first <= cell < self.first + self.shown * self.stride


class Geometry(NamedTuple):
    rows: Axis
    cols: Axis
    is_whole: bool

    @property
    def is_overview(self) -> bool:
        return self.rows.stride * self.cols.stride > 1 or (self.cols.pitch == 1)

    def holds(self, cell: Cell) -> bool:
        return self.rows.holds(cell[0]) and self.cols.holds(cell[1])


def fit(
    map: Map, width: int, height: int, focus: Cell, before: Geometry | None, every_action: int = 0
) -> Geometry:
    """The largest cells that show the whole map; failing that, the smallest, around `focus`."""
    for (cell_width, cell_height), (across, down) in _shapes(map, every_action):
        # Thin walls also close the first row and column.
        edge = int(map.thin_walls is not None)
        rows = _axis(
            map.rows, height, cell_height, down, edge, focus[0], before.rows if before else None
        )
        cols = _axis(
            map.cols, width, cell_width, across, edge, focus[1], before.cols if before else None
        )
        if whole := (rows.shown, cols.shown) == map.grid.shape:
            break
    return Geometry(rows, cols, whole)


def overview(map: Map, width: int, height: int) -> Geometry:
    """The whole map at one character for each block of cells."""
    down = max(math.ceil(map.rows / height), 1)
    across = max(math.ceil(map.cols / width), math.ceil(down / 2))
    down = max(down, min(2 * across - 1, math.ceil(map.rows / 8)))

    def axis(cells: int, room: int, stride: int) -> Axis:
        count = math.ceil(cells / stride)
        return Axis(0, count, 1, 0, (room - count) // 2, stride)

    return Geometry(axis(map.rows, height, down), axis(map.cols, width, across), True)


def _shapes(map: Map, every_action: int) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """Sizes of a cell, with the gaps between cells."""
    if every_action:
        return [
            (
                (ALL_Q_SIZE[0] + 4 * (every_action > 4), ALL_Q_SIZE[1]),
                (5, 1) if map.junctions else (1, 1),
            )
        ]
    if map.junctions:
        width = min(max(cell_len(name) for name in map.junctions.values()), 14) + 2
        return [((width, 1), gap) for gap in ROAD_GAPS]
    if map.thin_walls is not None:
        return [(size, (1, 1)) for size in THIN_WALL_SIZES]
    return [(size, (0, 0)) for size in CELL_SIZES]


def _axis(
    cells: int, room: int, size: int, gap: int, edge: int, focus: int, before: Axis | None
) -> Axis:
    spare = room + gap - 2 * edge
    count = max(1, min(cells, spare // (size + gap)))
    first = before.first if before and before.stride == 1 else 0
    # It scrolls in jumps, since a scroll repaints the whole pane.
    margin = min(2, (count - 1) // 3)
    if not first + margin <= focus < first + count - margin:
        first = focus - count // 2
    offset = edge + max(0, spare - count * (size + gap)) // 2
    return Axis(max(0, min(first, cells - count)), count, size, gap, offset)
