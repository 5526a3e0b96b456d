"""Mazes that are drawn with two characters to a cell, so that the cells look square."""

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.legends import Legend, doubled_walls, given_role, legend_flag
from tui_rl.maps.model import Cell
from tui_rl.maps.picture import Picture, picture_of
from tui_rl.maps.source import Source

WALLS = tuple("#Xx*+Ww█%")


def halved(source: Source, picture: Picture, given: Legend, may_guess: bool = True) -> Picture:
    """`picture` with one character to a cell, if its walls or a legend such as wall=## say so."""
    rows, cols = picture.codes.shape
    is_told = any(each in picture.symbols for each in doubled_walls(given))
    if not (is_told or (may_guess and cols % 2 == 0 and cols >= 6 and rows >= 3)):
        return picture
    walls = [
        each
        for each in picture.symbols
        if (given_role(given, each) or ("wall" if each in WALLS else "")) == "wall"
    ]
    is_wall = np.array([each in walls for each in picture.symbols])[picture.codes]
    blank = picture.where(" ")
    left, right = picture.codes[:, ::2], picture.codes[:, 1::2]
    pairs_up = (
        cols % 2 == 0
        and (is_wall[:, ::2] == is_wall[:, 1::2]).all()
        and ((left == right) | blank[:, ::2] | blank[:, 1::2]).all()
    )
    if is_told and not pairs_up:
        raise source.error("the legend has two characters to a wall, but these do not pair up")
    if not (is_told or (pairs_up and is_wall[[0, -1]].mean() > 0.5)):
        return picture
    doubles_a_mark = ~(is_wall[:, ::2] | blank[:, ::2] | blank[:, 1::2])
    if not (is_told or _is_stretched(is_wall[:, ::2], bool(doubles_a_mark.any()))):
        flag = legend_flag({**given, walls[0] * 2: "wall"})
        return picture.noting(f"each character is a cell, though {flag} would make two of them one")

    def offset_of(cell: Cell) -> int:
        return picture.offset_of((cell[0], 2 * cell[1] + int(blank[cell[0], 2 * cell[1]])))

    codes = np.where(blank[:, ::2], right, left)
    narrow = picture_of(source, list(picture.symbols), codes, offset_of)
    return narrow.noting(*picture.notes, "two characters make one cell")


def _is_stretched(is_wall: NDArray[np.bool_], doubles_a_mark: bool) -> bool:
    """Whether the halved maze has side walls, and is as thin across as it is down.

    Long walls pair up by chance, and thick ones do so in both directions.
    """
    has_sides = (is_wall[1:-1, [0, -1]].mean(axis=0) >= 0.5).all()
    return bool(has_sides and _has_thin(is_wall) and (doubles_a_mark or _has_thin(is_wall.T)))


def _has_thin(is_wall: NDArray[np.bool_]) -> bool:
    """Whether some wall is only one row thick."""
    is_open = np.pad(~is_wall, ((1, 1), (0, 0)), constant_values=True)
    return bool((is_wall & is_open[:-2] & is_open[2:]).any())
