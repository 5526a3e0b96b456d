"""Draws a Scene's map. The work follows the size of the pane, never of the map."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from tui_rl.app.panes.geometry import Geometry
from tui_rl.app.panes.lines import draw_roads, draw_thin_walls, draw_wind
from tui_rl.app.panes.views import VIEWS
from tui_rl.app.picture import Picture
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.app.styles import REVERSED, Style
from tui_rl.maps.model import PLAIN_TILES, Cell, Map, Role
from tui_rl.session.snapshot import Tables
from tui_rl.support.text import number_within
from tui_rl.worlds.states import Actor

WALL, FLOOR, SHADES = "█", "·", np.array(list("·░▒▓"))
ROLE_STYLES = {
    Role.FLOOR: Style.FAINT,
    Role.WALL: Style.WALL,
    Role.GOAL: Style.GOAL,
    Role.HOLE: Style.HOLE,
    Role.CLIFF: Style.HOLE,
}
ACTOR_STYLES = {
    Actor.AGENT: Style.AGENT,
    Actor.SECOND_AGENT: Style.SECOND_AGENT,
    Actor.PATROL: Style.PATROL,
    Actor.PASSENGER: Style.PATROL,
    Actor.DESTINATION: Style.GOAL,
}
MOST_MARKED_PLACES = 500


class Blocks(NamedTuple):
    """The part of the map in view, one element for each cell or block of cells."""

    cells: np.ndarray
    glyphs: np.ndarray
    styles: np.ndarray
    numbers: np.ndarray


def draw_maze(
    picture: Picture,
    scene: Scene,
    options: ViewOptions,
    geometry: Geometry,
    cursor: Cell | None = None,
) -> str:
    """Returns the view's caption."""
    map, detailed = scene.map, not geometry.is_overview
    blocks = _terrain(map, geometry) if detailed else _overview_terrain(map, geometry)
    caption = _overlay(blocks, scene, options, geometry) if scene.tables else ""
    if detailed and map.junctions:
        draw_roads(picture, map, geometry)
    _paint(picture, blocks, geometry, gaps_are_walls=not (detailed and map.junctions))
    if detailed:
        _label(picture, blocks, scene, geometry)
        if map.thin_walls is not None:
            draw_thin_walls(picture, map, geometry)
        if map.wind:
            draw_wind(picture, map, geometry)
    else:
        for cell in map.goals[:MOST_MARKED_PLACES]:
            _mark(picture, geometry, map, cell, "G", Style.GOAL)
    for cell in map.starts[:MOST_MARKED_PLACES]:
        _mark_start(picture, geometry, map, cell)
    fills = not VIEWS[options.view].every_action
    if scene.tables and detailed and not fills:
        _write_q_values(picture, blocks, scene, scene.tables, geometry)
    for cell, actor in scene.actors:
        _mark(picture, geometry, map, cell, actor.value, ACTOR_STYLES[actor], fills)
    if cursor is not None and geometry.holds(cursor):
        _draw_cursor(picture, geometry, cursor, fills)
    if options.few_colours and not options.ascii_only:
        # Solid walls would merge with the reversed agent and cursor.
        picture.chars[picture.chars == WALL] = "▒"
    return caption


def _terrain(map: Map, geometry: Geometry) -> Blocks:
    rows, cols = (np.arange(axis.first, axis.first + axis.shown) for axis in geometry[:2])
    cells = rows[:, None] * map.cols + cols
    glyphs = [
        FLOOR,
        WALL,
        *(tile.symbol[0] if cell_len(tile.symbol[0]) == 1 else "?" for tile in map.tiles[2:]),
    ]
    styles = [
        Style.WARNING if index and tile.role == Role.FLOOR else ROLE_STYLES[tile.role]
        for index, tile in enumerate(map.tiles)
    ]
    tiles = map.grid.ravel()[cells]
    return Blocks(
        cells,
        np.array(glyphs)[tiles],
        np.array(styles, np.uint8)[tiles],
        np.full(cells.shape, np.nan),
    )


def _overview_terrain(map: Map, geometry: Geometry) -> Blocks:
    cells, walled = _samples(map, geometry.rows.stride, geometry.cols.stride)
    glyphs = np.where(walled == 1, WALL, SHADES[np.ceil(walled * 3).astype(int)])
    return Blocks(
        cells, glyphs, np.full(cells.shape, Style.WALL, np.uint8), np.full(cells.shape, np.nan)
    )


@lru_cache(maxsize=2)
def _samples(map: Map, down: int, across: int) -> tuple[np.ndarray, np.ndarray]:
    """For each block of cells: one of its floor cells if it has any, and its share of walls."""
    padded = np.pad(map.roles, ((0, -map.rows % down), (0, -map.cols % across)), mode="edge")
    rows, cols = padded.shape[0] // down, padded.shape[1] // across
    blocks = padded.reshape(rows, down, cols, across).swapaxes(1, 2).reshape(rows, cols, -1)
    row, col = np.divmod((blocks == Role.FLOOR).argmax(axis=2), across)
    cells = (np.arange(rows)[:, None] * down + row) * map.cols + np.arange(cols) * across + col
    return cells, (blocks == Role.WALL).mean(axis=2)


def _overlay(blocks: Blocks, scene: Scene, options: ViewOptions, geometry: Geometry) -> str:
    """Puts the view, the trail and the marks into `blocks`."""
    assert scene.tables
    world = scene.tables.problem.world
    cells, glyphs, styles, numbers = (part.reshape(-1) for part in blocks)
    states = world.space.with_place(scene.state, cells)
    standable = (states < len(world.playable)) & (scene.map.roles.ravel()[cells] == Role.FLOOR)
    standable[standable] = world.playable[states[standable]]
    layer = VIEWS[options.view].draw(scene.tables, states[standable])
    where = np.flatnonzero(standable)[layer.shown]
    special = styles[where] == Style.WARNING
    glyphs[where], styles[where] = layer.glyphs[layer.shown], layer.styles[layer.shown]
    if layer.numbers is None:
        styles[where[special & (styles[where] == Style.ARROW)]] = Style.WARNING
    else:
        numbers[where] = layer.numbers[layer.shown]
        if geometry.is_overview:
            glyphs[where] = " "
        if options.few_colours and geometry.cols.size < 4:
            glyphs[where] = (styles[where] - Style.HEAT + 1).astype("U1")

    if trail := scene.trail:
        arrows = np.array([action.arrow for action in world.actions])
        passed = (
            np.flatnonzero(trail.left_at < trail.frame)
            if geometry.is_overview
            else cells[trail.left_at[cells] < trail.frame]
        )
        row, col = np.divmod(passed, scene.map.cols)
        rows, cols, _ = geometry
        at = ((row - rows.first) // rows.stride, (col - cols.first) // cols.stride)
        blocks.glyphs[at], blocks.styles[at] = arrows[trail.actions[passed]], Style.TRAIL
    for (state, action), style in scene.marks.items():
        marked = cells == world.space.place(state)
        styles[marked] = style
        if style == Style.UPDATED:
            glyphs[marked] = world.actions[action].arrow
    return layer.caption


def _paint(picture: Picture, blocks: Blocks, geometry: Geometry, gaps_are_walls: bool) -> None:
    rows, cols, _ = geometry
    is_wall = blocks.glyphs == WALL
    drawn = ~is_wall | gaps_are_walls
    fill = np.where(is_wall, WALL, " ")
    # Underlining a whole cell would stripe it, so only its glyph keeps that style.
    fill_styles = np.where(
        blocks.styles == Style.UPDATED,
        Style.TRAIL,
        np.where(blocks.styles == Style.LOOKED_AT, Style.PLAIN, blocks.styles),
    )
    for down in range(rows.size):
        for across in range(cols.size):
            spots = (
                slice(rows.offset + down, None, rows.pitch),
                slice(cols.offset + across, None, cols.pitch),
            )
            chars, styles = (
                part[spots][: rows.shown, : cols.shown] for part in (picture.chars, picture.styles)
            )
            fits = (slice(chars.shape[0]), slice(chars.shape[1]))
            middle = (down, across) == ((rows.size - 1) // 2, (cols.size - 1) // 2)
            np.copyto(chars, (blocks.glyphs if middle else fill)[fits], where=drawn[fits])
            np.copyto(
                styles,
                (blocks.styles if middle else fill_styles)[fits],
                where=drawn[fits],
                casting="unsafe",
            )


def _label(picture: Picture, blocks: Blocks, scene: Scene, geometry: Geometry) -> None:
    """Writes what takes more than one character: junctions' names, tiles' rewards, and numbers."""
    map, (rows, cols, _) = scene.map, geometry
    tiles = map.grid.ravel()[blocks.cells]
    wanted = (
        tiles != Role.WALL
        if map.junctions
        else (tiles >= len(PLAIN_TILES)) | (~np.isnan(blocks.numbers) & (cols.size >= 4))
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
            symbol = map.tiles[tiles[at]].symbol
            if glyph == symbol[0] and cell_len(symbol) <= cols.size:
                picture.text(x + (cols.size - cell_len(symbol)) // 2, y, symbol, style)
            elif glyph != symbol[0] and cols.size > 1:
                picture.text(cols.middle(col) + 1, y, symbol[: cols.size // 2], style)
        if not np.isnan(value) and cols.size >= 4:
            text = number_within(value, min(cols.size - 1, 7)).center(cols.size)
            picture.text(x, y + (rows.size > 1 and glyph != " "), text, style)


def _write_q_values(
    picture: Picture, blocks: Blocks, scene: Scene, tables: Tables, geometry: Geometry
) -> None:
    world, (rows, cols, _) = tables.problem.world, geometry
    places = [(action.down, action.right) for action in world.actions]
    if len(set(places)) < len(places):
        spare = iter([(-1, -1), (-1, 1), (1, -1), (1, 1)])
        places = [next(spare, (0, 0)) if place == (0, 0) else place for place in places]
    for index in blocks.cells.ravel().tolist():
        state = world.space.with_place(scene.state, index)
        if state >= len(world.playable) or not world.playable[state]:
            continue
        row, col = divmod(index, scene.map.cols)
        values = tables.q[state].tolist()
        for left in (0, cols.size // 2 + 2):
            beside = picture.area(
                cols.position(col) + left, rows.position(row), cols.size // 2 - 1, rows.size
            )
            picture.chars[beside] = " "
        picture.styles[_cell_area(picture, geometry, (row, col))] = Style.BOLD
        for action, (down, right) in enumerate(places):
            text = number_within(values[action], 5)
            x = cols.position(col) + (cols.size - len(text)) * (right + 1) // 2
            is_best = values[action] == max(values) > min(values)
            style = scene.marks.get((state, action), Style.GOOD if is_best else Style.DIM)
            picture.text(x, rows.middle(row) + down, text, style)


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
    if geometry.holds(cell):
        rows, cols, _ = geometry
        if fills:
            picture.styles[_cell_area(picture, geometry, cell)] = style
        x = cols.middle(cell[1])
        if map.junctions:
            x = cols.position(cell[1]) if fills else x - 1
        picture.text(x, rows.middle(cell[0]), glyph, style)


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
        picture.text(x, y, "S", style if style >= Style.TRAIL else Style.KEY)


def _draw_cursor(picture: Picture, geometry: Geometry, cell: Cell, fills: bool) -> None:
    """With brackets where they fit, which tell it from an agent where there is no colour."""
    area = _cell_area(picture, geometry, cell)
    chars, styles = picture.chars[area], picture.styles[area]
    chars[chars == WALL] = "#"
    if fills:
        styles[:] = Style.BOLD + REVERSED
    if chars.size and chars.shape[1] > 2:
        line = min((geometry.rows.size - 1) // 2, len(chars) - 1) if fills else 0
        for edge, bracket in ((0, "["), (-1, "]")):
            if chars[line, edge] in " #":
                chars[line, edge], styles[line, edge] = bracket, Style.BOLD + REVERSED
