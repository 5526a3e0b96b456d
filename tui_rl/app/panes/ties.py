"""Draws every action that ties for best in a cell, or a sign that there are more."""

import numpy as np

from tui_rl.app.panes.geometry import Geometry
from tui_rl.app.panes.views import Layer
from tui_rl.app.scene import Scene
from tui_rl.drawing.picture import Picture
from tui_rl.maps.model import PLAIN_TILES

MORE = "+"
ONE_SHOWN = "ties: one is shown"
# The least width of a cell that has room for four arrows between its Q-values.
WIDE_CELL = 18


def draw_ties(
    picture: Picture,
    scene: Scene,
    geometry: Geometry,
    layer: Layer,
    cells: np.ndarray,
    shows_q: bool,
) -> str:
    """`cells` are those that `layer` shows. Returns a note for the legend, if any did not fit."""
    if not (scene.tables and layer.has_ties):
        return ""
    assert layer.tied is not None
    map, (rows, cols, _), actions = scene.map, geometry, scene.tables.actions
    if map.junctions or cols.size < 3:
        return ONE_SHOWN
    room = (4 if cols.size >= WIDE_CELL else 2) if shows_q else cols.size - (not cols.gap)
    # From left to right, as they point.
    order = sorted(range(len(actions)), key=lambda at: (actions[at].right, actions[at].down))
    tied, glyphs, note = layer.tied[layer.shown], layer.glyphs[layer.shown], ""
    for at in np.flatnonzero(tied.sum(axis=1) > 1).tolist():
        row, col = scene.cell_of(int(cells[at]))
        x, y, index = cols.middle(col), rows.middle(row), int(scene.tiles_at(cells[at]))
        if y >= picture.height or x >= picture.width or picture.chars[y, x] != glyphs[at]:
            continue
        tile, style = map.tiles[index], int(picture.styles[y, x])
        symbol = tile.symbol if index >= len(PLAIN_TILES) else ""
        arrows = "".join(actions[each].arrow for each in order if tied[at, each])
        if len(arrows + symbol) > room:
            arrows, note = glyphs[at] + MORE, f"{MORE} others tie"
        text = (arrows + symbol)[: cols.size]
        picture.text(cols.position(col) + (cols.size - len(text)) // 2, y, text, style)
    return note
