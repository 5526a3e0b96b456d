"""Where one can walk on a map, by its walls alone. Advice is checked with this."""

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import Map, Role


def regions(map: Map) -> NDArray[np.int32]:
    """By cell, a number that is shared by cells with a safe walk between them, or 0 if unsafe."""
    from scipy.ndimage import label

    is_safe = np.array([tile.role in (Role.FLOOR, Role.GOAL) for tile in map.tiles])
    is_open = (is_safe & [not tile.teleport for tile in map.tiles])[map.grid]
    if map.thin_walls is None:
        return np.asarray(label(is_open)[0])
    # Cells take the even rows and columns, and their edges lie between.
    lattice = np.zeros((2 * map.rows, 2 * map.cols), np.bool_)
    lattice[::2, ::2] = is_open
    lattice[::2, 1::2] = map.thin_walls >> 1 & 1 == 0
    lattice[1::2, ::2] = map.thin_walls >> 2 & 1 == 0
    return np.asarray(label(lattice)[0][::2, ::2])


def is_walkable(map: Map) -> bool:
    """Whether there are starts, and a safe walk leads from each of them to a goal."""
    if not map.starts:
        return False
    region = regions(map)
    rows, cols = np.array(map.starts).T
    return bool(np.isin(region[rows, cols], region[map.roles == Role.GOAL]).all())
