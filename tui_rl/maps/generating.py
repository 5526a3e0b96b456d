"""New mazes."""

import re
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import MAX_CELLS, Map, Role
from tui_rl.maps.source import MAX_ROWS, TOO_MANY_CELLS, quoted
from tui_rl.support.errors import InputError


def parse_size(text: str) -> tuple[int, int]:
    """Rows and columns, from `21x31`, or from `21` for a square."""
    size = re.fullmatch(r"(\d{1,12})(?:\s*[xX×,]\s*(\d{1,12}))?", text.strip())
    if not size:
        raise InputError(f"size is {quoted(text)}, but must be ROWSxCOLS, such as 21x21")
    return int(size[1]), int(size[2] or size[1])


def generate_maze(rows: int, cols: int, seed: int = 0, loops: float = 0.1) -> Map:
    """A maze from the bottom left to the top right.

    Rooms lie on even rows and columns. `loops` is the chance that a wall between two rooms is
    opened although they are already connected, so 0 leaves one route between any two cells.
    """
    if min(rows, cols) < 1 or rows * cols < 2:
        raise InputError(f"size is {rows}x{cols}, but a start and a goal need at least 1x2")
    if rows * cols > MAX_CELLS or rows > MAX_ROWS:
        raise InputError(f"size is {rows}x{cols}, but {TOO_MANY_CELLS}")
    if not 0 <= loops <= 1:
        raise InputError(f"loops is {loops}, but must be a number from 0 to 1")
    if seed < 0:
        raise InputError(f"seed is {seed}, but must be a whole number from 0 up")

    random = np.random.default_rng(seed)
    is_open = _carve(rows, cols, random)
    for doors in (is_open[::2, 1::2], is_open[1::2, ::2]):
        doors |= random.random(doors.shape) < loops
    # An even size leaves a last row or column with no rooms. It gets an alcove for each one.
    if rows % 2 == 0:
        is_open[-1, ::2] = True
    if cols % 2 == 0:
        is_open[::2, -1] = True

    grid = np.where(is_open, Role.FLOOR, Role.WALL).astype(np.uint16)
    grid[0, -1] = Role.GOAL
    return Map(f"maze-{rows}x{cols}-seed-{seed}", grid, starts=((rows - 1, 0),))


def _carve(rows: int, cols: int, random: np.random.Generator) -> NDArray[np.bool_]:
    """The open cells of a depth-first walk through all the rooms."""
    # A margin that counts as visited spares the walk any test of bounds.
    margined = np.ones((rows + 4, cols + 4), np.uint8)
    margined[2:-2, 2:-2] = 0
    width = cols + 4
    carved = bytearray(margined.tobytes())
    orders = list(permutations((-width, 1, width, -1)))
    order_at = random.integers(len(orders), size=len(carved), dtype=np.uint8).tobytes()

    stack = [2 * width + 2]
    carved[stack[0]] = 1
    while stack:
        room = stack[-1]
        for step in orders[order_at[room]]:
            if not carved[room + 2 * step]:
                carved[room + step] = carved[room + 2 * step] = 1
                stack.append(room + 2 * step)
                break
        else:
            stack.pop()
    return np.frombuffer(carved, np.uint8).reshape(margined.shape)[2:-2, 2:-2].astype(np.bool_)
