"""A whole large map in half blocks, which give each character two square pixels."""

from functools import lru_cache

import numpy as np

from tui_rl.app.panes.geometry import Geometry
from tui_rl.app.panes.views import Layer, layer_at, shown_trail
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.drawing.picture import Picture
from tui_rl.drawing.styles import ACTION_COLOURS, HEAT_STEPS, Pixel, Style, pixel_pair
from tui_rl.maps.model import Map, Role

GROUNDS = (Pixel.FLOOR, Pixel.MIXED, Pixel.VISITED)
# Without enough colours, a character stands for the more telling of its two pixels.
AS_GLYPHS = {
    Pixel.FLOOR: (" ", Style.PLAIN),
    Pixel.MIXED: ("░", Style.WALL),
    Pixel.WALL: ("█", Style.WALL),
    Pixel.VISITED: ("·", Style.ARROW),
    **{Pixel.HEAT + step: (str(step + 1), Style.HEAT + step) for step in range(HEAT_STEPS)},
    Pixel.BAD: ("x", Style.BAD),
    Pixel.ROUTE: ("*", Style.TRAIL),
    **{Pixel.ACTION + n: (chr(ord("a") + n), Style.ACTION + n) for n in range(len(ACTION_COLOURS))},
}


def _pixels(
    scene: Scene, options: ViewOptions, geometry: Geometry
) -> tuple[np.ndarray, Layer | None]:
    (rows, cols, _), map, layer = geometry, scene.map, None
    down, across = rows.stride // 2, cols.stride
    cells, pixels = _samples(map, down, across)
    pixels = pixels.copy()
    if scene.tables:
        layer, where = layer_at(scene, scene.tables, options, cells.ravel())
        styles = layer.styles[layer.shown]
        if layer.numbers is not None:
            pixels.flat[where] = styles - Style.HEAT + Pixel.HEAT
        visited = where[styles == Style.ARROW]
        pixels.flat[visited[pixels.flat[visited] != Pixel.WALL]] = Pixel.VISITED
        pixels.flat[where[styles == Style.BAD]] = Pixel.BAD
    if trail := shown_trail(scene, options, True):
        row, col = np.divmod(trail.cells[trail.left_at < trail.frame], map.cols)
        pixels[row // down, col // across] = Pixel.ROUTE
    return pixels, layer


def draw_overview(
    picture: Picture, scene: Scene, options: ViewOptions, geometry: Geometry
) -> tuple[np.ndarray, Layer | None]:
    (rows, cols, _), (pixels, layer) = geometry, _pixels(scene, options, geometry)
    drawing = Picture(cols.shown, rows.shown)
    padded = np.pad(pixels, ((0, len(pixels) % 2), (0, 0)))
    drawing.chars[:], drawing.styles[:] = as_characters(padded[::2], padded[1::2], options)
    picture.paste(cols.offset, rows.offset, drawing)
    return pixels, layer


def as_characters(
    upper: np.ndarray, lower: np.ndarray, options: ViewOptions
) -> tuple[np.ndarray, np.ndarray]:
    """The glyphs and styles that show these pixels."""
    first, second = np.minimum(upper, lower), np.maximum(upper, lower)
    if options.few_colours or options.ascii_only:
        glyphs, styles = zip(*(AS_GLYPHS[pixel] for pixel in sorted(AS_GLYPHS)), strict=True)
        return np.array(glyphs)[second], np.array(styles)[second]
    # A colour costs far more bytes than a glyph, so one style serves a pair either way up, and
    # one serves all of the walls and the commonest ground between them.
    bare = sorted((max(GROUNDS, key=lambda ground: np.count_nonzero(upper == ground)), Pixel.WALL))
    is_bare = np.isin(upper, bare) & np.isin(lower, bare)
    first[is_bare], second[is_bare] = bare
    halves = (upper != first) + 2 * (lower != first)
    return np.array([*" ▀▄█"])[halves], pixel_pair(second, first)


@lru_cache(maxsize=2)
def _samples(map: Map, down: int, across: int) -> tuple[np.ndarray, np.ndarray]:
    """For each block of cells: one of its floor cells if it has any, and its pixel."""
    padded = np.pad(map.roles, ((0, -map.rows % down), (0, -map.cols % across)), mode="edge")
    rows, cols = padded.shape[0] // down, padded.shape[1] // across
    blocks = padded.reshape(rows, down, cols, across).swapaxes(1, 2).reshape(rows, cols, -1)
    row, col = np.divmod((blocks == Role.FLOOR).argmax(axis=2), across)
    cells = (np.arange(rows)[:, None] * down + row) * map.cols + np.arange(cols) * across + col
    walls = (blocks == Role.WALL).mean(axis=2)
    # In a maze every block has some wall, so those with more than is usual stand for the walls.
    # One of its cells settles a tie, which is common in small blocks.
    usual = 1.0 if map.junctions else np.median(walls)
    kinds = {
        Pixel.BAD: (blocks >= Role.HOLE).mean(axis=2) >= 0.5,
        Pixel.WALL: np.where(walls == usual, blocks[:, :, across - 1] == Role.WALL, walls > usual),
        Pixel.MIXED: walls > 0,
    }
    return cells, np.select([*kinds.values()], [*kinds], Pixel.FLOOR)
