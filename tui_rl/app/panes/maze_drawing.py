"""Draws a Scene's map. The work follows the size of the pane, never of the map."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from tui_rl.app.panes.frame import draw_frame, draw_rulers
from tui_rl.app.panes.geometry import Geometry
from tui_rl.app.panes.lines import draw_roads, draw_thin_walls, draw_wind
from tui_rl.app.panes.overview import draw_overview
from tui_rl.app.panes.ties import draw_ties
from tui_rl.app.panes.views import (
    VIEWS,
    Layer,
    arrows_of,
    exits_at,
    is_exact_policy,
    layer_at,
    shown_trail,
)
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.drawing.picture import Picture
from tui_rl.drawing.styles import REVERSED, Style, on_trail
from tui_rl.maps.model import PLAIN_TILES, Cell, Map, Role
from tui_rl.maps.pickups import cells_with
from tui_rl.maps.symbols import value_of
from tui_rl.session.snapshot import Tables
from tui_rl.support.text import number_within
from tui_rl.worlds.states import Actor

WALL, FLOOR, DOOR = "█", "·", "▓"
ROLE_STYLES = {
    Role.FLOOR: Style.FAINT,
    Role.WALL: Style.WALL,
    Role.GOAL: Style.GOAL,
    Role.HOLE: Style.HOLE,
    Role.CLIFF: Style.HOLE,
}
ACTOR_LOOKS = {
    Actor.AGENT: (Actor.AGENT.value, Style.AGENT),
    Actor.SECOND_AGENT: (Actor.SECOND_AGENT.value, Style.SECOND_AGENT),
    Actor.PATROL: (Actor.PATROL.value, Style.PATROL),
    Actor.PASSENGER: (Actor.PASSENGER.value, Style.PATROL),
    # D is the glyph of Taxi's dropoff, and a goal's colour is that of all its stands.
    Actor.DESTINATION: ("$", Style.SECOND_AGENT),
}
# A value below an arrow is quieter than the arrow, and is not underlined.
NUMBER_STYLES: dict[int, int] = {
    Style.ARROW: Style.DIM,
    Style.LOOKED_AT: Style.PLAIN,
    Style.TRAIL: Style.DIM_ON_TRAIL,
    Style.UPDATED: Style.TRAIL,
}
MOST_MARKED_PLACES = 500


class Blocks(NamedTuple):
    """The part of the map in view, one element for each cell."""

    cells: np.ndarray
    glyphs: np.ndarray
    styles: np.ndarray
    numbers: np.ndarray


class Drawn(NamedTuple):
    """For the legend: what the view has put on the map, and an overview's pixels."""

    layer: Layer | None
    pixels: np.ndarray | None


def draw_maze(
    picture: Picture,
    scene: Scene,
    options: ViewOptions,
    geometry: Geometry,
    cursor: Cell | None = None,
) -> Drawn:
    map, view = scene.map, VIEWS[options.view]
    if not map.junctions:
        draw_frame(picture, map, geometry)
    has_room = scene.tables is not None and geometry.has_room_for(scene.tables.q.shape[1])
    shows_q = has_room and (view.every_action or view.is_policy)
    if geometry.is_overview:
        pixels, layer = draw_overview(picture, scene, options, geometry)
        for cell in landmarks(scene):
            _mark(picture, geometry, map, cell, *landmark_look(map, map.grid[cell]))
        for cell in map.goals[:MOST_MARKED_PLACES]:
            if cell not in scene.holding.taken:
                _mark(picture, geometry, map, cell, "G", Style.GOAL)
    else:
        pixels, layer = None, _draw_cells(picture, scene, options, geometry, shows_q)
    if not map.junctions:
        draw_rulers(picture, map, geometry)
    for cell in map.starts[:MOST_MARKED_PLACES]:
        _mark_start(picture, geometry, map, cell)
    # A large cell's numbers and colour stay in sight, whoever stands on it.
    has_numbers = layer and (layer.numbers is not None or shows_best(scene, options, geometry))
    fills = not (shows_q or (geometry.rows.size > 2 and has_numbers))
    for cell, actor in scene.actors:
        _mark(picture, geometry, map, cell, *ACTOR_LOOKS[actor], fills)
    if cursor is not None and geometry.holds(cursor):
        _draw_cursor(picture, geometry, cursor, fills)
    if options.few_colours:
        picture.chars[picture.chars == WALL] = wall_glyph(options)
    return Drawn(layer, pixels)


def landmarks(scene: Scene) -> list[Cell]:
    """What even an overview shows: the items and prizes that are left, and the closed doors."""
    gone = scene.holding.taken | scene.holding.open
    return [cell for cell in _pickups_and_doors(scene.map) if cell not in gone]


@lru_cache(maxsize=2)
def _pickups_and_doors(map: Map) -> list[Cell]:
    places = cells_with(map, lambda tile: tile.item or tile.once or tile.needs)
    return [divmod(place, map.cols) for place in places[:MOST_MARKED_PLACES].tolist()]


def shows_best(scene: Scene, options: ViewOptions, geometry: Geometry) -> bool:
    """Whether each arrow has its value below it: in a grid's cells that cannot hold all values."""
    (rows, cols, _), is_policy = geometry, VIEWS[options.view].is_policy
    if not scene.tables or rows.size < 2 or cols.size <= 4 or scene.map.junctions:
        return False
    if is_policy and geometry.has_room_for(scene.tables.q.shape[1]):
        return False
    return is_exact_policy(scene, options) or (is_policy and rows.gap > 0)


def wall_glyph(options: ViewOptions) -> str:
    """With few colours, solid walls would merge with the reversed agent and cursor."""
    return "▒" if options.few_colours and not options.ascii_only else WALL


def tile_look(map: Map, index: int) -> tuple[str, int]:
    tile = map.tiles[index]
    if index in (Role.FLOOR, Role.WALL):
        return (FLOOR, WALL)[index], ROLE_STYLES[tile.role]
    style = Style.WARNING if tile.role == Role.FLOOR else ROLE_STYLES[tile.role]
    style = Style.ITEM if tile.item or tile.once else Style.DOOR_FRAME if tile.needs else style
    return tile.symbol[0] if cell_len(tile.symbol[0]) == 1 else "?", style


def landmark_look(map: Map, index: int) -> tuple[str, int]:
    """For a single character, which must stand out by itself."""
    glyph, style = tile_look(map, index)
    return glyph, Style.DOOR if map.tiles[index].needs else style


def _draw_cells(
    picture: Picture, scene: Scene, options: ViewOptions, geometry: Geometry, shows_q: bool
) -> Layer | None:
    map = scene.map
    rows, cols = (np.arange(axis.first, axis.first + axis.shown) for axis in geometry[:2])
    cells = rows[:, None] * map.cols + cols
    looks = zip(*(tile_look(map, index) for index in range(len(map.tiles))), strict=True)
    glyphs, styles = (np.array(part)[scene.tiles_at(cells)] for part in looks)
    blocks = Blocks(cells, glyphs, styles, np.full(cells.shape, np.nan))
    layer, shown = None, cells
    if scene.tables:
        layer, shown = _overlay(blocks, scene, scene.tables, options, geometry)
    if map.junctions:
        draw_roads(picture, map, geometry)
    _paint(picture, blocks, geometry, has_walls=not map.junctions)
    _label(picture, blocks, scene, geometry)
    if layer and (note := draw_ties(picture, scene, geometry, layer, shown, shows_q)):
        layer = layer._replace(tie_note=note)
    _close_doors(picture, cells, scene, geometry)
    if map.thin_walls is not None:
        draw_thin_walls(picture, map, geometry)
    if map.wind:
        draw_wind(picture, map, geometry)
    if scene.tables and shows_q:
        _write_q_values(picture, blocks, scene, scene.tables, geometry)
    return layer


def _overlay(
    blocks: Blocks, scene: Scene, tables: Tables, options: ViewOptions, geometry: Geometry
) -> tuple[Layer, np.ndarray]:
    """Puts the view, the trail and the marks into `blocks`. With the layer come its cells."""
    world = tables.problem.world
    cells, glyphs, styles, numbers = (part.reshape(-1) for part in blocks)
    layer, where = layer_at(scene, tables, options, cells)
    own, is_exit = styles[where], exits_at(scene, tables, cells)
    glyphs[where] = np.where(is_exit[where], glyphs[where], layer.glyphs[layer.shown])
    styles[where] = layer.styles[layer.shown]
    if layer.numbers is None:
        is_special = (own != Style.FAINT) & (styles[where] == Style.ARROW)
        styles[where[is_special]] = own[is_special]
        if layer.values is not None and shows_best(scene, options, geometry):
            numbers[where] = layer.values[layer.shown]
    else:
        numbers[where] = layer.numbers[layer.shown]
        is_small = geometry.cols.size < 4 or geometry.rows.size < 2
        # With one value everywhere there is no colour bar to explain the digits.
        if options.few_colours and is_small and len(np.unique(numbers[where])) > 1:
            glyphs[where] = (styles[where] - Style.HEAT + 1).astype("U1")

    # What has just been painted on a cell shows at once.
    is_floor = scene.roles_at(cells) == Role.FLOOR
    # An item that is yet to be taken stays in sight.
    is_floor &= styles != Style.ITEM
    if (trail := shown_trail(scene, options, False)) and len(trail.cells):
        found = np.minimum(np.searchsorted(trail.cells, cells), len(trail.cells) - 1)
        passed = (trail.cells[found] == cells) & (trail.left_at[found] < trail.frame) & is_floor
        styles[passed] = Style.TRAIL
        if scene.trail and tables.has_choice:
            passed &= ~is_exit
            glyphs[passed] = arrows_of(tables, trail.actions[found[passed]])
    for (state, action), style in scene.marks.items():
        marked = (cells == world.space.place(state)) & is_floor
        marked &= scene.held_in(state) == scene.held
        styles[marked] = style
        if style == Style.UPDATED and tables.has_choice:
            glyphs[marked & ~is_exit] = world.actions[action].arrow
    return layer, cells[where]


def _paint(picture: Picture, blocks: Blocks, geometry: Geometry, has_walls: bool) -> None:
    rows, cols, _ = geometry
    (ys, down), (xs, across) = rows.spread(picture.height), cols.spread(picture.width)
    glyphs, styles = (part[np.ix_(down, across)] for part in (blocks.glyphs, blocks.styles))
    is_middle = np.outer(
        (ys - rows.offset) % rows.pitch == (rows.size - 1) // 2,
        (xs - cols.offset) % cols.pitch == (cols.size - 1) // 2,
    )
    is_wall, spots = glyphs == WALL, np.ix_(ys, xs)
    # Underlining a whole cell would stripe it, so only its glyph keeps that style.
    styles[~is_middle & (styles == Style.UPDATED)] = Style.TRAIL
    styles[~is_middle & (styles == Style.LOOKED_AT)] = Style.PLAIN
    glyphs[~is_middle & ~is_wall] = " "
    is_drawn = ~is_wall | has_walls
    picture.chars[spots] = np.where(is_drawn, glyphs, picture.chars[spots])
    picture.styles[spots] = np.where(is_drawn, styles, picture.styles[spots])


def _label(picture: Picture, blocks: Blocks, scene: Scene, geometry: Geometry) -> None:
    """Writes what takes more than one character: junctions' names, tiles' rewards, and numbers."""
    map, (rows, cols, _) = scene.map, geometry
    tiles = scene.tiles_at(blocks.cells)
    wanted = (
        tiles != Role.WALL
        if map.junctions
        else (tiles >= len(PLAIN_TILES))
        | (~np.isnan(blocks.numbers) & (cols.size >= 4 and rows.size > 1))
    )
    for at in zip(*np.nonzero(wanted), strict=True):
        row, col = cell = divmod(int(blocks.cells[at]), map.cols)
        glyph, style, value = str(blocks.glyphs[at]), int(blocks.styles[at]), blocks.numbers[at]
        x, y = cols.position(col), rows.middle(row)
        if map.junctions:
            style = Style.BOLD if style in (Style.FAINT, Style.ARROW) else style
            name = map.junctions[cell][: cols.size - 2] + (" " if glyph in (FLOOR, "G") else glyph)
            picture.text(x, y, f" {name}".center(cols.size), style)
            if not np.isnan(value) and rows.gap > 1:
                picture.text(cols.middle(col) + 2, y + 1, number_within(value, 6), Style.DIM)
            continue
        if tiles[at] >= len(PLAIN_TILES):
            symbol, is_bare = map.tiles[tiles[at]].symbol, glyph == tile_look(map, tiles[at])[0]
            if is_bare and cell_len(symbol) <= cols.size:
                picture.text(x + (cols.size - cell_len(symbol)) // 2, y, symbol, style)
                if value == value_of(symbol):
                    continue
            elif not is_bare and cols.size > 1:
                # After a letter, such as Taxi's P for a pickup, it would read as one word.
                gap = " " * (glyph.isalpha() and cols.size > 3)
                picture.text(cols.middle(col) + 1, y, (gap + symbol)[: cols.size // 2], style)
        if not np.isnan(value) and cols.size >= 4 and rows.size > 1:
            # Below the middle, which is the arrow's and the agent's.
            text = number_within(value, min(cols.size - 1, 7))
            text = (number_within(value, cols.size) if "#" in text else text).center(cols.size)
            picture.text(x, y + 1, text, NUMBER_STYLES.get(style, style))


def _close_doors(picture: Picture, cells: np.ndarray, scene: Scene, geometry: Geometry) -> None:
    """A closed door is a wall with its symbol on it, which shows with no colour too."""
    map, (rows, cols, _) = scene.map, geometry
    is_door = np.array([bool(tile.needs) for tile in map.tiles])[map.grid.ravel()[cells]]
    for row, col in {scene.cell_of(each) for each in cells[is_door].tolist()} - scene.holding.open:
        if not map.junctions:
            area = _cell_area(picture, geometry, (row, col))
            picture.chars[area], picture.styles[area] = DOOR, Style.DOOR_FRAME
        x = cols.position(col) if map.junctions else cols.middle(col)
        picture.text(x, rows.middle(row), *landmark_look(map, map.grid[row, col]))


def _write_q_values(
    picture: Picture, blocks: Blocks, scene: Scene, tables: Tables, geometry: Geometry
) -> None:
    world, (rows, cols, _) = tables.problem.world, geometry
    places = [(action.down, action.right) for action in world.actions]
    if len(set(places)) < len(places):
        spare = iter([(-1, -1), (-1, 1), (1, -1), (1, 1)])
        places = [next(spare, (0, 0)) if place == (0, 0) else place for place in places]
    width = min(6, (cols.size - 3) // 2 if len(places) <= 4 else (cols.size - 2) // 3)
    # Close round the arrow, so that a value is not taken for the next cell's.
    reach, rise = min(cols.size, 2 * width + 7), 2 if rows.size > 6 else 1
    if scene.map.junctions:
        # The middle is taken by the name.
        width, reach = 4, cols.size
    exits = blocks.cells[exits_at(scene, tables, blocks.cells)].tolist()
    for index, style in zip(
        blocks.cells.ravel().tolist(), blocks.styles.ravel().tolist(), strict=True
    ):
        state = world.space.with_place(scene.state, index)
        if state >= len(world.playable) or not world.playable[state] or index in exits:
            continue
        row, col = divmod(index, scene.map.cols)
        values, is_tinted = tables.q[state].tolist(), style in (Style.TRAIL, Style.UPDATED)
        for action, (down, right) in enumerate(places):
            text = number_within(values[action], width, decimals=2 if width < 6 else 3)
            x = (
                cols.position(col)
                + (cols.size - reach) // 2
                + (reach - len(text)) * (right + 1) // 2
            )
            own: int = Style.GOOD if values[action] == max(values) > min(values) else Style.DIM
            own = scene.marks.get((state, action), on_trail(own) if is_tinted else own)
            picture.text(x, rows.middle(row) + down * rise, text, own)


def _cell_area(picture: Picture, geometry: Geometry, cell: Cell) -> tuple[slice, slice]:
    rows, cols, _ = geometry
    return picture.area(cols.position(cell[1]), rows.position(cell[0]), cols.size, rows.size)


def _mark(
    picture: Picture,
    geometry: Geometry,
    map: Map,
    cell: Cell,
    glyph: str,
    style: int,
    fills: bool = True,
) -> None:
    if not geometry.holds(cell):
        return
    rows, cols, _ = geometry
    x, y = cols.middle(cell[1]), rows.middle(cell[0])
    if fills:
        picture.styles[_cell_area(picture, geometry, cell)] = style
        x = cols.position(cell[1]) if map.junctions and not geometry.is_overview else x
    else:
        x, y = _free_spot(picture, geometry, cell, len(glyph := f" {glyph} "))
    picture.text(x, y, glyph, style)


def _free_spot(picture: Picture, geometry: Geometry, cell: Cell, width: int) -> tuple[int, int]:
    """The first place in a cell, from its top right, where that many characters hide nothing."""
    rows, cols, _ = geometry
    left, top = cols.position(cell[1]), rows.position(cell[0])
    for y in range(top, top + rows.size):
        for x in (left + cols.size - width, left):
            if (picture.chars[picture.area(x, y, width, 1)] == " ").all():
                return x, y
    return cols.middle(cell[1]) - width // 2, rows.middle(cell[0])


def _mark_start(picture: Picture, geometry: Geometry, map: Map, cell: Cell) -> None:
    """Beside the view's own glyph, where there is room for both."""
    rows, cols, _ = geometry
    x, y = cols.middle(cell[1]), rows.middle(cell[0])
    if not geometry.holds(cell) or x >= picture.width or y >= picture.height:
        return
    style = int(picture.styles[y, x])
    if map.junctions and not geometry.is_overview:
        return
    if picture.chars[y, x] != FLOOR and cols.size > 2:
        x, y = cols.position(cell[1]), rows.position(cell[0])
    if cols.size < 4 or picture.chars[y, x] in (" ", FLOOR):
        keeps_colour = style >= Style.TRAIL and not geometry.is_overview
        picture.text(x, y, "S", style if keeps_colour else Style.KEY)


def _draw_cursor(picture: Picture, geometry: Geometry, cell: Cell, fills: bool) -> None:
    """With brackets where they fit, which tell it from an agent where there is no colour."""
    area = _cell_area(picture, geometry, cell)
    chars, styles = picture.chars[area], picture.styles[area]
    chars[chars == WALL] = "#"
    if fills:
        styles[:] = Style.BOLD + REVERSED
    else:
        down, across = ((axis.size - 1) // 2 for axis in geometry[:2])
        styles[down : down + 1, across : across + 1] = Style.BOLD + REVERSED
    if chars.size and chars.shape[1] > 2:
        line = min((geometry.rows.size - 1) // 2, len(chars) - 1) if fills else 0
        if all(char in " #S" for char in chars[line, [0, -1]]):
            chars[line, [0, -1]], styles[line, [0, -1]] = ("[", "]"), Style.BOLD + REVERSED
