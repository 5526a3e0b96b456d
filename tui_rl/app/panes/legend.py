"""What the symbols and colours in a maze mean."""

from functools import lru_cache

import numpy as np

from tui_rl.app.panes.geometry import Geometry, has_gusts
from tui_rl.app.panes.lines import STRONG, wind_labels
from tui_rl.app.panes.maze_drawing import (
    ACTOR_LOOKS,
    DOOR,
    WALL,
    Drawn,
    landmark_look,
    landmarks,
    shows_best,
    tile_look,
    wall_glyph,
)
from tui_rl.app.panes.overview import as_characters
from tui_rl.app.panes.views import VIEWS, Layer, is_exact_policy, shown_trail
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.drawing.picture import Span
from tui_rl.drawing.styles import HEAT_STEPS, Pixel, Style
from tui_rl.maps.model import DIRECTIONS, PLAIN_TILES, Map, Role, Table, Tile
from tui_rl.maps.symbols import value_of
from tui_rl.session.snapshot import Tables
from tui_rl.support.text import number, shortened

Entry = list[Span]
Key = tuple[str, int, str]
"""A symbol, its style, and what it means."""
# Dangers come first, then what is peculiar to the map, and last what anyone could guess.
RANKS = {
    **dict.fromkeys(("hole", "cliff", "patrol"), -1),
    **dict.fromkeys(("goal", "route", "one sample"), 1),
    **dict.fromkeys(("agent", "second agent"), 2),
    **dict.fromkeys(("wall", "visited", "no road", "junctions"), 3),
    **dict.fromkeys(("some walls", "start"), 4),
}
MOST_WINDS = 4
LONGEST_LABEL = 24


def maze_legend(
    scene: Scene, options: ViewOptions, geometry: Geometry, drawn: Drawn
) -> list[Entry]:
    """The most needed first."""
    layer, pixels = drawn
    entries = _view_entries(layer, options, geometry) if layer else []
    if layer and layer.tie_note:
        entries.append([(layer.tie_note, Style.DIM)])
    if words := scene.holding.words:
        entries.insert(0, [(words, Style.BOLD)])
    is_sample = scene.tables is not None and scene.tables.problem.world.dynamics.is_stochastic
    route = "one sample" if is_sample else "route"
    actors: list[Key] = [
        (*ACTOR_LOOKS[actor], actor.name.lower().replace("_", " ")) for _, actor in scene.actors
    ]
    if pixels is not None:
        keys = [*_pixel_keys(scene, options, pixels, layer, route), ("G", Style.GOAL, "goal")]
        keys += _landmark_keys(scene)
    else:
        keys = [
            *_tile_keys(scene.map, _used_up(scene)),
            *_door_keys(scene),
            *_wind_keys(scene.map, geometry),
        ]
        if shown_trail(scene, options, False):
            keys += _route_keys(scene, route)
        keys += _action_keys(scene.tables, layer) if scene.tables and layer else []
    keys += [("S", Style.KEY, "start")] * bool(scene.map.starts and not scene.map.junctions)
    quantity = VIEWS[options.view].quantity if is_exact_policy(scene, options) else "best Q"
    ranked = sorted(dict.fromkeys(actors + keys), key=lambda key: RANKS.get(key[2], 0))
    return (
        entries
        + [
            [(symbol.replace(WALL, wall_glyph(options)), style), (f" {label}", Style.DIM)]
            for symbol, style, label in ranked
        ]
        + [[(f"numbers: {quantity}", Style.DIM)]] * shows_best(scene, options, geometry)
    )


def _route_keys(scene: Scene, label: str) -> list[Key]:
    legs = scene.route.holdings if scene.route and not scene.trail else []
    if len(legs) > 1:
        if scene.held not in legs:
            return []
        label = f"{label}, part {legs.index(scene.held) + 1} of {len(legs)}"
    return [("→", Style.TRAIL, label)]


def _landmark_keys(scene: Scene) -> list[Key]:
    map = scene.map
    indices = sorted({int(map.grid[cell]) for cell in landmarks(scene)})
    return [(*landmark_look(map, index), _label(map, map.tiles[index])) for index in indices]


def _used_up(scene: Scene) -> frozenset[int]:
    """The tiles of the items that are held."""
    tiles = {int(scene.map.grid[cell]) for cell in scene.holding.taken}
    return frozenset(index for index in tiles if scene.map.tiles[index].item)


def _door_keys(scene: Scene) -> list[Key]:
    map = scene.map
    opened = {int(map.grid[cell]) for cell in scene.holding.open}
    return [
        (tile_look(map, index)[0], Style.DOOR_FRAME, "open door")
        if index in opened
        else (tile_look(map, index)[0] + DOOR, Style.DOOR_FRAME, _label(map, map.tiles[index]))
        for index in _tiles_in_use(map)
        if map.tiles[index].needs
    ]


def _action_keys(tables: Tables, layer: Layer) -> list[Key]:
    """For the actions on show that are not moves."""
    shown = set(layer.glyphs[layer.shown].tolist())
    return [
        (action.arrow, Style.ARROW, action.name)
        for action in tables.actions
        if action.arrow in shown and action.name != action.arrow and action not in DIRECTIONS
    ]


def _wind_keys(map: Map, geometry: Geometry) -> list[Key]:
    if not map.wind or not (labels := wind_labels(map, geometry)):
        return []
    arrow, strengths = DIRECTIONS[map.wind.direction].arrow, map.wind.strengths
    strong = [strengths[line] for line, label in labels.items() if label.endswith(STRONG)]
    gusts = ", gusts ±1" * has_gusts(map)
    if not strong:
        return [(next(iter(labels.values())), Style.ARROW, f"wind{gusts}")]
    low, high = min(strong), max(strong)
    listed = (
        ", ".join(str(each) for each in strong) if len(strong) <= MOST_WINDS else f"{low} to {high}"
    )
    return [(arrow + STRONG, Style.ARROW, f"wind {low if low == high else listed}{gusts}")]


@lru_cache(maxsize=2)
def _has_holes(map: Map) -> bool:
    return bool((map.roles >= Role.HOLE).any())


def _pixel_keys(
    scene: Scene, options: ViewOptions, pixels: np.ndarray, layer: Layer | None, route: str
) -> list[Key]:
    is_wrong = layer is not None and bool((layer.styles[layer.shown] == Style.BAD).any())
    labels = {
        Pixel.ROUTE: route,
        Pixel.BAD: " or ".join(["wrong"] * is_wrong + ["hole"] * _has_holes(scene.map)),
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
    return [colour_bar(layer, options)]


def colour_bar(layer: Layer, options: ViewOptions) -> Entry:
    assert layer.numbers is not None
    low, high = (number(float(pick(layer.numbers[layer.shown])), 3) for pick in (np.min, np.max))
    if low == high:
        return [(f"all {low}", Style.DIM)]
    # Without enough colours, narrow cells show these digits.
    has_digits = options.few_colours or options.ascii_only
    bar = [(str(step + 1) if has_digits else " ", Style.HEAT + step) for step in range(HEAT_STEPS)]
    scale = " (log)" * VIEWS[options.view].is_logarithmic
    return [(f"{low} ", Style.DIM), *bar, (f" {high}{scale}", Style.DIM)]


@lru_cache(maxsize=2)
def _tile_keys(map: Map, left_out: frozenset[int]) -> list[Key]:
    if map.junctions:
        return [(" ", Style.GOAL, "goal")] * bool(map.goals)
    symbols: dict[tuple[int, str], list[str]] = {}
    for index in _tiles_in_use(map):
        tile, (glyph, style) = map.tiles[index], tile_look(map, index)
        if not (tile.needs or index in left_out):
            symbol = tile.symbol if index >= len(PLAIN_TILES) else glyph
            symbols.setdefault((style, _label(map, tile)), []).append(symbol)
    return [(" ".join(alike), style, label) for (style, label), alike in symbols.items()]


@lru_cache(maxsize=2)
def _tiles_in_use(map: Map) -> list[int]:
    return sorted(set(np.unique(map.grid).tolist()) - {Role.FLOOR})


def _label(map: Map, tile: Tile) -> str:
    if isinstance(map.table, Table) and map.table.kind == "taxi":
        return "stands"
    if tile.teleport:
        return f"to {map.place_name(tile.teleport)}"
    label = f"needs {tile.needs}" if tile.needs else tile.item or tile.role.name.lower()
    label = shortened(label, LONGEST_LABEL)
    if tile.role == Role.GOAL and map.settings.get("all_goals") and len(map.goals) > 1:
        label = "goal to visit"
    is_said = value_of(tile.symbol) == tile.reward and not tile.once
    if tile.reward is not None and not map.table and not is_said:
        once = " once" * bool(tile.once or tile.item)
        return f"{label}, pays {number(tile.reward)}{once}".removeprefix("floor, ")
    return label
