"""What lies between the cells of a map: thin walls, roads and wind."""

import math

import numpy as np

from tui_rl.app.panes.geometry import Geometry, has_gusts
from tui_rl.drawing.picture import Picture
from tui_rl.drawing.styles import Style
from tui_rl.maps.model import DIRECTIONS, Map
from tui_rl.support.text import number

# Indexed by which walls meet at a post: 1 up, 2 right, 4 down, 8 left.
POSTS = np.array(list("·│─└││┌├─┘─┴┐┤┬┼"))
STRONG, GUSTS = "+", "±"


def draw_thin_walls(picture: Picture, map: Map, geometry: Geometry) -> None:
    assert map.thin_walls is not None
    rows, cols, _ = geometry
    walls = map.thin_walls[
        rows.first : rows.first + rows.shown, cols.first : cols.first + cols.shown
    ]
    level = np.vstack([walls[:1] & 1, walls & 4]) > 0
    upright = np.hstack([walls[:, :1] & 8, walls & 2]) > 0
    above, beside = np.pad(upright, ((1, 1), (0, 0))), np.pad(level, ((0, 0), (1, 1)))
    posts = POSTS[above[:-1] + 2 * beside[:, 1:] + 4 * above[1:] + 8 * beside[:, :-1]]

    height, width = rows.shown * rows.pitch + 1, cols.shown * cols.pitch + 1
    lattice = np.full((height, width), " ")
    lattice[:: rows.pitch, :-1] = np.where(level, "─", " ").repeat(cols.pitch, axis=1)
    lattice[:-1, :: cols.pitch] = np.where(upright, "│", " ").repeat(rows.pitch, axis=0)
    lattice[:: rows.pitch, :: cols.pitch] = np.where(posts == "·", " ", posts)
    area = picture.area(cols.offset - 1, rows.offset - 1, width, height)
    chars, styles = picture.chars[area], picture.styles[area]
    lattice = lattice[: chars.shape[0], : chars.shape[1]]
    drawn = lattice != " "
    chars[drawn], styles[drawn] = lattice[drawn], Style.PLAIN


def draw_roads(picture: Picture, map: Map, geometry: Geometry) -> None:
    rows, cols, _ = geometry
    lengths = {(road.origin, road.destination): road.length for road in map.roads}
    labels = []
    for origin, destination, length, direction in map.roads:
        two_way = lengths.get((destination, origin)) == length
        if (two_way and origin > destination) or not (
            geometry.holds(origin) or geometry.holds(destination)
        ):
            continue
        (y0, x0), (y1, x1) = (
            (rows.middle(row), cols.middle(col)) for row, col in (origin, destination)
        )
        rise, run = y1 - y0, x1 - x0
        stroke = "─" if not rise else "│" if not run else "╲" if rise * run > 0 else "╱"  # noqa: RUF001
        for point in range(1, points := abs(rise) or abs(run)):
            x, y = x0 + round(run * point / points), y0 + round(rise * point / points)
            if 0 <= x < picture.width and 0 <= y < picture.height:
                picture.chars[y, x], picture.styles[y, x] = stroke, Style.FAINT
        # Two different lengths between one pair each sit nearer their own origin.
        along = 0.35 if not two_way and (destination, origin) in lengths else 0.5
        label = number(length, 3) + ("" if two_way else DIRECTIONS[direction].arrow)
        labels.append(
            (x0 + round(run * along) - (len(label) - 1) // 2, y0 + round(rise * along), label)
        )
    for x, y, label in labels:
        picture.text(x, y, label, Style.PLAIN)


def wind_labels(map: Map, geometry: Geometry) -> dict[int, str]:
    """By windy column or row in view. Where a strength has no room, STRONG stands for it."""
    assert map.wind is not None
    _, arrow, down, _ = DIRECTIONS[map.wind.direction]
    axis, strengths = geometry.cols if down else geometry.rows, map.wind.strengths

    def label(strength: str) -> str:
        room = axis.pitch - len(arrow) if down else math.inf
        gusts = GUSTS * (has_gusts(map) and len(strength) < room)
        return arrow + (strength + gusts if len(strength) <= room else STRONG)

    in_view = enumerate(strengths[axis.first :][: axis.shown], axis.first)
    return {line: label(str(strength)) for line, strength in in_view if strength}


def draw_wind(picture: Picture, map: Map, geometry: Geometry) -> None:
    """Its strength beside each column or row, at the boundary."""
    assert map.wind is not None
    rows, cols, _ = geometry
    for line, label in wind_labels(map, geometry).items():
        if DIRECTIONS[map.wind.direction].down:
            picture.text(cols.middle(line), rows.end, label, Style.ARROW)
        else:
            picture.text(cols.end + 1, rows.middle(line), label, Style.ARROW)
