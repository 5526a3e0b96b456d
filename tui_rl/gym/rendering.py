"""A state of one of our environments, as text or as an image."""

import math

import numpy as np
from numpy.typing import NDArray

from tui_rl.analysis.accuracy import per_world
from tui_rl.exporting.grid_views import map_as_held
from tui_rl.maps.model import Map, Role, Tile
from tui_rl.maps.writing import write_picture
from tui_rl.support.text import columns, printable, shortened
from tui_rl.worlds.placement import Shape
from tui_rl.worlds.states import Actor
from tui_rl.worlds.world import World

Image = NDArray[np.uint8]

# In pixels. Cells shrink so that the image fits, down to one pixel each.
LARGEST_CELL, LARGEST_IMAGE = 32, 1024
# In text, more states than these are dots, and a larger picture is left out.
MOST_NAMED, LONGEST_NAME, LARGEST_TEXT = 25, 20, 60
ROLE_COLOURS = {
    Role.FLOOR: (255, 255, 255),
    Role.WALL: (48, 52, 59),
    Role.GOAL: (242, 193, 78),
    Role.HOLE: (185, 160, 201),
    Role.CLIFF: (201, 168, 142),
}
# Of floor that teleports, or has a reward or an item; and of a door that is shut.
SPECIAL_COLOUR, DOOR_COLOUR = (168, 221, 181), (185, 133, 79)
LINE_COLOUR = (200, 200, 200)
AGENT_COLOUR, OTHERS_COLOUR = (43, 108, 196), (228, 87, 46)


def as_text(world: World, state: int) -> str:
    if world.map.has_picture:
        marks = {cell: actor.value for cell, actor in world.layout.actors(state)}
        picture = write_picture(map_as_held(world, state), marks)
        return f"{picture}{printable(world.holding(state).words)}\n" if world.holdings else picture
    placement, lines = world.placement, []
    has_names = len(placement.names) <= MOST_NAMED

    def mark(at: int) -> str:
        if at < 0:
            return ""
        name = shortened(placement.names[at], LONGEST_NAME) if has_names else ""
        return Actor.AGENT.value + name if at == state else f" {name}" if name else "."

    if placement.kind != Shape.LIST and max(placement.places.shape) <= LARGEST_TEXT:
        lines = columns(
            [list(map(mark, row)) for row in placement.places.tolist()], range(LARGEST_TEXT), gap=1
        )
    actions = [each.name for at, each in enumerate(world.actions) if world.allows(state, at)]
    choices = f"actions: {', '.join(actions)}" if world.playable[state] else "the end"
    return "\n".join([*lines, f"state {world.space.name(state)}; {choices}", ""])


@per_world
def _places(world: World) -> np.ndarray:
    """Of a world with no picture: its placement, with any other states in rows below."""
    placement = world.placement
    if placement.kind == Shape.LIST:
        places = np.empty((0, math.isqrt(len(placement.names) - 1) + 1), np.int32)
    else:
        places = placement.places
    rest = np.setdiff1d(np.arange(len(placement.names)), places)
    below = np.pad(rest, (0, -len(rest) % places.shape[1]), constant_values=-1)
    return np.vstack([places, below.reshape(-1, places.shape[1])])


def with_actors(background: Image, world: World, state: int) -> Image:
    if world.map.has_picture:
        actors, size = world.layout.actors(state), _cell_size(world.map.grid)
    else:
        row, col = np.argwhere(_places(world) == state)[0].tolist()
        actors, size = [((row, col), Actor.AGENT)], _cell_size(_places(world))
    image, offsets = background.copy(), np.arange(size) - (size - 1) / 2
    disc = np.hypot(offsets[:, None], offsets) <= 0.36 * size
    for (row, col), actor in actors:
        square = image[row * size : (row + 1) * size, col * size : (col + 1) * size]
        square[disc] = AGENT_COLOUR if actor == Actor.AGENT else OTHERS_COLOUR
    return image


def background_of(world: World, state: int) -> Image:
    """All that stays while the same is held. A named ending has the colour of a goal."""
    map = map_as_held(world, state)
    if not map.has_picture:
        places = _places(world)
        roles = np.select([places < 0, world.playable[places]], [Role.WALL, Role.FLOOR], Role.GOAL)
        map = Map(map.name, roles.astype(np.uint16), ())
    size, colours = _cell_size(map.grid), [_colour(tile) for tile in map.tiles]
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


def _colour(tile: Tile) -> tuple[int, int, int]:
    if tile.needs:
        return DOOR_COLOUR
    is_special = tile.reward is not None or tile.teleport or tile.item
    return SPECIAL_COLOUR if is_special and tile.role == Role.FLOOR else ROLE_COLOURS[tile.role]


def _cell_size(grid: np.ndarray) -> int:
    return max(1, min(LARGEST_CELL, LARGEST_IMAGE // max(grid.shape)))
