"""A state of one of our environments, as text or as an image."""

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import Map, Role
from tui_rl.maps.writing import write_picture
from tui_rl.worlds.states import Actor
from tui_rl.worlds.world import World

Image = NDArray[np.uint8]

# In pixels. Cells shrink so that the image fits, down to one pixel each.
LARGEST_CELL, LARGEST_IMAGE = 32, 1024
ROLE_COLOURS = {
    Role.FLOOR: (255, 255, 255),
    Role.WALL: (48, 52, 59),
    Role.GOAL: (242, 193, 78),
    Role.HOLE: (185, 160, 201),
    Role.CLIFF: (201, 168, 142),
}
# Of floor that teleports or has a reward of its own.
SPECIAL_COLOUR = (168, 221, 181)
LINE_COLOUR = (200, 200, 200)
AGENT_COLOUR, OTHERS_COLOUR = (43, 108, 196), (228, 87, 46)


def as_text(world: World, state: int) -> str:
    marks = {cell: actor.value for cell, actor in world.layout.actors(state)}
    return write_picture(world.map, marks)


def with_actors(background: Image, world: World, state: int) -> Image:
    image, size = background.copy(), _cell_size(world.map)
    offsets = np.arange(size) - (size - 1) / 2
    disc = np.hypot(offsets[:, None], offsets) <= 0.36 * size
    for (row, col), actor in world.layout.actors(state):
        square = image[row * size : (row + 1) * size, col * size : (col + 1) * size]
        square[disc] = AGENT_COLOUR if actor == Actor.AGENT else OTHERS_COLOUR
    return image


def background_of(map: Map) -> Image:
    """All that never moves."""
    size = _cell_size(map)
    colours = [
        SPECIAL_COLOUR if index and tile.role == Role.FLOOR else ROLE_COLOURS[tile.role]
        for index, tile in enumerate(map.tiles)
    ]
    image: Image = np.array(colours, np.uint8)[map.grid].repeat(size, 0).repeat(size, 1)
    # By row, pixel in it, column and pixel in it.
    cells = image.reshape(map.rows, size, map.cols, size, 3)
    if size >= 8:
        cells[:, -1] = cells[:, :, :, -1] = LINE_COLOUR
    if map.thin_walls is not None and size > 1:
        edges = (cells[:, 0], cells[:, :, :, -1], cells[:, -1], cells[:, :, :, 0])
        for side, edge in enumerate(edges):
            pixels = edge.swapaxes(1, 2) if side % 2 else edge
            pixels[map.thin_walls & (1 << side) > 0] = ROLE_COLOURS[Role.WALL]
    for road in map.roads:
        ends = np.array([road.origin, road.destination]) * size + size // 2
        line = np.linspace(ends[0], ends[1], np.ptp(ends, axis=0).max() + 1)
        image[tuple(line.round().astype(int).T)] = LINE_COLOUR
    return image


def _cell_size(map: Map) -> int:
    return max(1, min(LARGEST_CELL, LARGEST_IMAGE // max(map.grid.shape)))
