"""Where the cells of a map fall in a pane: grown to fill it, scrolled, or zoomed out."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from tui_rl.maps.model import Cell, Map

ROAD_GAPS = ((25, 11), (21, 9), (17, 9), (14, 7), (11, 5), (9, 5), (9, 3), (7, 3), (5, 3), (4, 1))
# In lines from one row of cells to the next.
TALLEST = 12
# The least pitch, across and down, that can spare a line for the grid; and that in a heat map,
# whose cells need a line for their numbers.
LEAST_WITH_GRID, LEAST_WITH_NUMBERS = (4, 2), (6, 3)
# A taller pane always keeps lines for the boundary and the legend below the map.
LOW_PANE, LINES_BELOW = 24, 3
# A lower one keeps these, if its cells then have this share of their height.
FEWER_LINES_BELOW, LEAST_SHARE = 2, 0.6

Size = tuple[int, int]
"""Width and height."""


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

    @property
    def end(self) -> int:
        """The position just after the last block."""
        return self.offset + self.shown * self.pitch - self.gap

    def position(self, cell: int) -> int:
        return self.offset + (cell - self.first) // self.stride * self.pitch

    def middle(self, cell: int) -> int:
        return self.position(cell) + (self.size - 1) // 2

    def cell_at(self, position: int) -> int:
        return self.first + (position - self.offset) // self.pitch * self.stride

    def holds(self, cell: int) -> bool:
        return self.first <= cell < self.first + self.shown * self.stride

    def spread(self, room: int) -> tuple[np.ndarray, np.ndarray]:
        """The positions below `room` that lie in a block, and that block's number."""
        blocks, within = np.divmod(np.arange(min(self.end, room) - self.offset), self.pitch)
        inside = np.flatnonzero(within < self.size)
        return self.offset + inside, blocks[inside]


class Geometry(NamedTuple):
    """In an overview a character is two pixels, each of half the rows' stride."""

    rows: Axis
    cols: Axis
    is_whole: bool

    @property
    def is_overview(self) -> bool:
        return self.rows.stride > 1

    def holds(self, cell: Cell) -> bool:
        return self.rows.holds(cell[0]) and self.cols.holds(cell[1])

    def has_room_for(self, actions: int) -> bool:
        """For that many Q-values in a cell."""
        width, height = _size_for(actions)
        return self.cols.size >= width and self.rows.size >= height


def _size_for(actions: int) -> Size:
    return 11 if actions <= 4 else 17, 3


def has_gusts(map: Map) -> bool:
    return bool(map.wind and map.settings.get("gusts"))


def margins(map: Map, height: int) -> tuple[int, int, int, int]:
    """Left, top, right and bottom: for the rulers, the boundary, the wind and the legend."""
    below = LINES_BELOW if height >= LOW_PANE else 0
    if map.junctions:
        return 0, 0, 0, below
    is_by_column = map.wind is not None and map.wind.direction % 2 == 0
    right = 2 + len(str(max(map.wind.strengths))) if map.wind and not is_by_column else 1
    right += has_gusts(map) and not is_by_column
    is_closed = is_by_column or map.thin_walls is not None
    return len(str(map.rows - 1)) + 1, 1, right, max(below, is_closed)


def fit(
    map: Map,
    size: Size,
    focus: Cell = (0, 0),
    before: Geometry | None = None,
    actions: int = 0,
    is_heat: bool = False,
) -> Geometry:
    """The largest cells that show the whole map; failing that, the smallest, around `focus`.

    They have room for the Q-values of that many `actions`.
    """
    left, top, right, bottom = margins(map, size[1])

    def leaving(below: int) -> Geometry:
        width, height = size[0] - left - right, size[1] - top - below
        for cell, gaps in _shapes(map, (width, height + bool(below)), actions, is_heat):
            rows = scrolled(map.rows, height, cell[1], gaps[1], focus[0], before and before.rows)
            cols = scrolled(map.cols, width, cell[0], gaps[0], focus[1], before and before.cols)
            if whole := (rows.shown, cols.shown) == map.grid.shape:
                break
        return _placed(rows, cols, whole, map, size)

    largest, with_legend = leaving(bottom), leaving(max(bottom, FEWER_LINES_BELOW))
    is_nearly_as_large = with_legend.rows.pitch >= LEAST_SHARE * largest.rows.pitch
    return with_legend if with_legend.is_whole and is_nearly_as_large else largest


def overview(map: Map, size: Size) -> Geometry:
    """The whole map in square pixels, unless it is so thin that it would then vanish."""
    left, top, right, bottom = margins(map, size[1])
    down = math.ceil(map.rows / max(2 * (size[1] - top - bottom), 2))
    across = math.ceil(map.cols / max(size[0] - left - right, 1))
    square = max(down, across)
    down, across = (
        max(stride, min(square, math.ceil(cells / 8)))
        for stride, cells in ((down, map.rows), (across, map.cols))
    )
    rows = Axis(0, math.ceil(map.rows / (2 * down)), 1, 0, 0, 2 * down)
    return _placed(rows, Axis(0, math.ceil(map.cols / across), 1, 0, 0, across), True, map, size)


def _placed(rows: Axis, cols: Axis, whole: bool, map: Map, size: Size) -> Geometry:
    """In the middle, with what goes below it."""
    left, top, right, _ = margins(map, size[1])
    x = left + max(0, size[0] - left - right - cols.end) // 2
    y = top + max(0, size[1] - top - LINES_BELOW - rows.end) // 2
    return Geometry(rows._replace(offset=y), cols._replace(offset=x), whole)


def _shapes(map: Map, room: Size, actions: int, is_heat: bool) -> Iterator[tuple[Size, Size]]:
    """Sizes of a cell with the gaps between cells, largest first."""
    least = _size_for(actions) if actions else (1, 1)
    if map.junctions:
        name = min(max(cell_len(name) for name in map.junctions.values()), 14) + 2
        wide, tall = _size_for(actions)
        # A road's length must stand apart from the Q-values beside it.
        nearest = 7 if actions else 11
        yield from (((wide + name - 1, tall), gap) for gap in ROAD_GAPS if gap[0] >= nearest)
        yield from (((name, 1), gap) for gap in ROAD_GAPS if not actions)
        return
    is_thin, widest = map.thin_walls is not None, (room[0] + 1) // map.cols
    wanted = 1 + _size_for(actions)[0] if actions or not is_thin else 0
    with_grid = LEAST_WITH_NUMBERS if is_heat else LEAST_WITH_GRID
    for tall in range(min(room[1] // map.rows, TALLEST), is_thin, -1):
        has_grid = widest >= with_grid[0] and tall >= with_grid[1]
        gap = int(is_thin or has_grid or actions > 0)
        # A character is twice as tall as it is wide, and a cell should look about square,
        # unless a little more width makes room for its Q-values.
        wide = min(widest if gap else room[0] // map.cols, max(2 * tall + 1, wanted * gap))
        if gap and tall == 2 and not is_thin:
            # One line is too low for values, and an odd width has a middle.
            wide = min(wide, 6) // 2 * 2
        if 2 * wide >= 3 * tall and wide - gap >= least[0] and tall - gap >= least[1]:
            yield (wide - gap, tall - gap), (gap, gap)
    yield (least, (1, 1)) if actions or is_thin else ((2, 1), (0, 0))


def scrolled(cells: int, room: int, size: int, gap: int, focus: int, before: Axis | None) -> Axis:
    count = max(1, min(cells, (room + gap) // (size + gap)))
    first = before.first if before else 0
    # It scrolls in jumps, since a scroll repaints the whole pane.
    margin = min(2, (count - 1) // 3)
    if not first + margin <= focus < first + count - margin:
        first = focus - count // 2
    return Axis(max(0, min(first, cells - count)), count, size, gap, 0)
