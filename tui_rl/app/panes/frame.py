"""What surrounds a map's cells: its boundary, the grid between large cells, and the rulers."""

from tui_rl.app.panes.geometry import Axis, Geometry
from tui_rl.drawing.picture import Picture
from tui_rl.drawing.scale import round_up
from tui_rl.drawing.styles import Style
from tui_rl.maps.model import Map


def draw_frame(picture: Picture, map: Map, geometry: Geometry) -> None:
    """A side is dotted where the map goes on past it."""
    rows, cols, _ = geometry
    top, left, inner = rows.offset - 1, cols.offset - 1, range(cols.offset, cols.end)
    # Among thin walls, a grid would read as more walls.
    has_grid = rows.gap > 0 and map.thin_walls is None
    crossings = range(cols.offset + cols.size, cols.end, cols.pitch) if has_grid else ()

    def draw_line(y: int, symbols: str) -> None:
        first, plain, crossing, last = tuple(symbols)
        line = "".join(crossing if x in crossings else plain for x in inner)
        picture.text(left, y, first + line + last, Style.FAINT)

    sides = ["┆" if cols.first else "│", "│" if cols.holds(map.cols - 1) else "┆"]
    for y in range(rows.offset, rows.end):
        is_between = has_grid and (y - rows.offset) % rows.pitch == rows.size
        draw_line(y, "├─┼┤" if is_between else " │".join(sides))
    draw_line(top, "┌┄┬┐" if rows.first else "┌─┬┐")
    draw_line(rows.end, "└─┴┘" if rows.holds(map.rows - 1) else "└┄┴┘")


def draw_rulers(picture: Picture, map: Map, geometry: Geometry) -> None:
    rows, cols, _ = geometry
    digits = len(str(map.cols - 1))
    for col in _numbered(cols, map.cols, digits + 1 if digits == 1 else digits + 3):
        x = cols.middle(col) - (len(str(col)) - 1) // 2
        if x + len(str(col)) <= cols.end + 1:
            picture.text(x, rows.offset - 1, str(col), Style.DIM)
    for row in _numbered(rows, map.rows, 1 if map.rows <= 20 else 4):
        picture.text(cols.offset - 1 - len(str(row)), rows.middle(row), str(row), Style.DIM)


def _numbered(axis: Axis, cells: int, apart: int) -> range:
    """The cells in view at a round step, which puts their numbers at least `apart`."""
    step = int(round_up(max(1, apart * axis.stride / axis.pitch)))
    last = min(cells, axis.first + axis.shown * axis.stride)
    return range(-(-axis.first // step) * step, last, step)
