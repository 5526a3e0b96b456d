"""What the symbols and colours in a maze mean."""

from functools import lru_cache

import numpy as np

from tui_rl.app.panes.geometry import Geometry
from tui_rl.app.panes.maze_drawing import ACTOR_STYLES, WALL, shown_trail, tile_look, wall_glyph
from tui_rl.app.panes.overview import VIEW_PIXELS, as_characters
from tui_rl.app.panes.views import VIEWS, Layer
from tui_rl.app.picture import Span
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.app.styles import HEAT_STEPS, Pixel, Style
from tui_rl.maps.model import PLAIN_TILES, Map, Role
from tui_rl.support.text import number

Entry = list[Span]


def maze_legend(
    scene: Scene, options: ViewOptions, geometry: Geometry, layer: Layer | None
) -> list[Entry]:
    """The most needed first."""
    entries = _view_entries(layer, options) if layer else []
    keys: list[tuple[str, int, str]] = []

    def add_pixel(pixel: int, label: str) -> None:
        (glyph,), (style,) = as_characters(np.array([pixel]), np.array([pixel]), options)
        keys.append((str(glyph), int(style), label))

    if scene.tables and (scene.trail or shown_trail(scene, options, geometry)):
        label = "one sample" if scene.tables.problem.world.dynamics.is_stochastic else "route"
        add_pixel(Pixel.ROUTE, label) if geometry.is_overview else keys.append(
            ("→", Style.TRAIL, label)
        )
    if geometry.is_overview and layer and layer.shown.any():
        for style, label in ((Style.ARROW, "visited"), (Style.BAD, "wrong")):
            if layer.styles[layer.shown][0] == style:
                add_pixel(VIEW_PIXELS[style], label)
    for _, actor in scene.actors:
        keys.append((actor.value, ACTOR_STYLES[actor], actor.name.lower().replace("_", " ")))
    keys += [("S", Style.KEY, "start")] * bool(scene.map.starts and not scene.map.junctions)
    if geometry.is_overview:
        keys.append(("G", Style.GOAL, "goal"))
        add_pixel(Pixel.MIXED if geometry.cols.stride > 1 else Pixel.WALL, "walls")
        if (scene.map.roles >= Role.HOLE).any():
            add_pixel(Pixel.BAD, "holes")
    else:
        keys += _tile_keys(scene.map)
    return entries + [
        [(symbol.replace(WALL, wall_glyph(options)), style), (f" {label}", Style.DIM)]
        for symbol, style, label in dict.fromkeys(keys)
    ]


def _view_entries(layer: Layer, options: ViewOptions) -> list[Entry]:
    if layer.numbers is None:
        return [[(layer.caption, Style.DIM)]] if layer.caption else []
    low, high = (number(float(pick(layer.numbers[layer.shown])), 3) for pick in (np.min, np.max))
    if low == high:
        return [[(f"all {low}", Style.DIM)]]
    # Without enough colours, narrow cells show these digits.
    has_digits = options.few_colours or options.ascii_only
    bar = [(str(step + 1) if has_digits else " ", Style.HEAT + step) for step in range(HEAT_STEPS)]
    scale = " (log)" * VIEWS[options.view].is_logarithmic
    return [[(f"{low} ", Style.DIM), *bar, (f" {high}{scale}", Style.DIM)]]


@lru_cache(maxsize=2)
def _tile_keys(map: Map) -> list[tuple[str, int, str]]:
    if map.junctions:
        return [(" ", Style.GOAL, "goal")] * bool(map.goals)
    keys = []
    used = np.unique(map.grid).tolist()
    for index in sorted(set(used) - {Role.FLOOR}, key=lambda index: index == Role.WALL):
        tile, (glyph, style) = map.tiles[index], tile_look(map, index)
        label = tile.role.name.lower()
        if tile.teleport:
            label = f"to {map.place_name(tile.teleport)}"
        elif tile.role == Role.FLOOR:
            label = "floor" if tile.reward is None else f"pays {number(tile.reward)}"
        keys.append((tile.symbol if index >= len(PLAIN_TILES) else glyph, style, label))
    return keys
