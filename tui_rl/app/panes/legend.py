"""What the symbols and colours in a maze mean."""

from functools import lru_cache

import numpy as np

from tui_rl.app.panes.geometry import Geometry
from tui_rl.app.panes.maze_drawing import ACTOR_STYLES, WALL, Drawn, tile_look, wall_glyph
from tui_rl.app.panes.overview import as_characters
from tui_rl.app.panes.views import VIEWS, Layer, shown_trail
from tui_rl.app.picture import Span
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.app.styles import HEAT_STEPS, Pixel, Style
from tui_rl.maps.model import PLAIN_TILES, Map, Role
from tui_rl.maps.symbols import value_of
from tui_rl.support.text import number

Entry = list[Span]
Key = tuple[str, int, str]
"""A symbol, its style, and what it means."""


def maze_legend(
    scene: Scene, options: ViewOptions, geometry: Geometry, drawn: Drawn
) -> list[Entry]:
    """The most needed first."""
    layer, pixels = drawn
    entries = _view_entries(layer, options, geometry) if layer else []
    is_sample = scene.tables is not None and scene.tables.problem.world.dynamics.is_stochastic
    route, keys = "one sample" if is_sample else "route", []
    if pixels is not None:
        keys = _pixel_keys(scene, options, pixels, layer, route)
    elif shown_trail(scene, options, False):
        keys = [("→", Style.TRAIL, route)]
    for _, actor in scene.actors:
        keys.append((actor.value, ACTOR_STYLES[actor], actor.name.lower().replace("_", " ")))
    keys += [("S", Style.KEY, "start")] * bool(scene.map.starts and not scene.map.junctions)
    keys += [("G", Style.GOAL, "goal")] if geometry.is_overview else _tile_keys(scene.map)
    return entries + [
        [(symbol.replace(WALL, wall_glyph(options)), style), (f" {label}", Style.DIM)]
        for symbol, style, label in dict.fromkeys(keys)
    ]


def _pixel_keys(
    scene: Scene, options: ViewOptions, pixels: np.ndarray, layer: Layer | None, route: str
) -> list[Key]:
    is_wrong = layer is not None and bool((layer.styles[layer.shown] == Style.BAD).any())
    has_holes = bool((scene.map.roles >= Role.HOLE).any())
    labels = {
        Pixel.ROUTE: route,
        Pixel.BAD: " or ".join(["wrong"] * is_wrong + ["hole"] * has_holes),
        Pixel.VISITED: "visited",
        Pixel.WALL: "no road" if scene.map.junctions else "wall",
        Pixel.MIXED: "junctions" if scene.map.junctions else "some walls",
    }
    present = np.array([pixel for pixel in labels if (pixels == pixel).any()], int)
    glyphs, styles = (part.tolist() for part in as_characters(present, present, options))
    return list(zip(glyphs, styles, (labels[pixel] for pixel in present), strict=True))


def _view_entries(layer: Layer, options: ViewOptions, geometry: Geometry) -> list[Entry]:
    if geometry.is_overview and (layer.styles == Style.GOOD).any():
        return [[("z shows the arrows", Style.DIM)]]
    if layer.numbers is None:
        is_sampled = geometry.rows.stride > 2 or geometry.cols.stride > 1
        among = " sampled" if is_sampled else "" if geometry.is_whole else " in view"
        return [[(layer.caption + among, Style.DIM)]] if layer.caption else []
    low, high = (number(float(pick(layer.numbers[layer.shown])), 3) for pick in (np.min, np.max))
    if low == high:
        return [[(f"all {low}", Style.DIM)]]
    # Without enough colours, narrow cells show these digits.
    has_digits = options.few_colours or options.ascii_only
    bar = [(str(step + 1) if has_digits else " ", Style.HEAT + step) for step in range(HEAT_STEPS)]
    scale = " (log)" * VIEWS[options.view].is_logarithmic
    return [[(f"{low} ", Style.DIM), *bar, (f" {high}{scale}", Style.DIM)]]


@lru_cache(maxsize=2)
def _tile_keys(map: Map) -> list[Key]:
    if map.junctions:
        return [(" ", Style.GOAL, "goal")] * bool(map.goals)
    keys = []
    used = np.unique(map.grid).tolist()
    for index in sorted(set(used) - {Role.FLOOR}, key=lambda index: index == Role.WALL):
        tile, (glyph, style) = map.tiles[index], tile_look(map, index)
        label = tile.role.name.lower()
        if tile.teleport:
            label = f"to {map.place_name(tile.teleport)}"
        elif tile.reward is not None and not map.table and value_of(tile.symbol) != tile.reward:
            label += f", pays {number(tile.reward)}"
        keys.append((tile.symbol if index >= len(PLAIN_TILES) else glyph, style, label))
    return keys
