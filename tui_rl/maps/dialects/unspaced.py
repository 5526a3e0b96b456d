"""Where the cells lie if nothing separates them: the margins, and one character or two to each."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.dialects.legends import given_role, legend_flag
from tui_rl.maps.model import Cell
from tui_rl.maps.picture import Picture, blank_line, picture_of, split_characters
from tui_rl.maps.source import Row, Source
from tui_rl.maps.symbols import Legend

WALLS = tuple("#Xx*+Ww█%")


def read_space_floor(source: Source, lines: list[Row], rows: list[Row], indent: int) -> Picture:
    """A picture whose floor is the space. `rows` is the visible part of `lines`, with no indent.

    Blanks beyond an outer wall are a margin. Beside an open edge they are floor.
    """
    width = max(len(row.text) for row in rows)
    source.check_size(len(rows), width)
    visible = [index for index, line in enumerate(lines) if line.text.strip()]
    first, last = visible[0], visible[-1]
    texts = [
        line.text[indent:][:width].ljust(width) for line in lines[first : last + 1] if line.text
    ]
    closed_top, closed_bottom = _is_closed(texts[0]), _is_closed(texts[-1])
    closed_left, closed_right = (_is_closed("".join(text[at] for text in texts)) for at in (0, -1))

    def is_floor_row(index: int) -> bool:
        return 0 <= index < len(lines) and 2 * (len(lines[index].text) - indent) > width

    # An empty line is a row of floor that an editor has trimmed, unless it follows a whole maze.
    for above, line in pairwise(lines[first : last + 1] if closed_left and closed_right else ()):
        if not line.text and _is_closed(above.text[indent:].ljust(width)):
            raise blank_line(source, line.offset)
    while not closed_top and is_floor_row(first - 1):
        first -= 1
    while not closed_bottom and is_floor_row(last + 1):
        last += 1
    # Nobody indents by one space.
    if indent == 1 and not closed_left and lines[first].text[0] == " ":
        indent, width = 0, width + 1
    kept = [line.cut(min(indent, len(line.text))) for line in lines[first : last + 1]]
    widest = max(len(row.text) for row in kept)
    has_floor_beside = widest > width and not closed_right
    width = widest if has_floor_beside else width

    picture = split_characters(source, kept, width)
    if has_floor_beside:
        picture = picture.noting("the spaces at the ends of rows are floor")
    if any(len(row.text) < width for row in kept):
        picture = picture.noting("short rows end in floor")
    if indent or widest > width or is_floor_row(first - 1) or is_floor_row(last + 1):
        picture = picture.noting("skipped the spaces around the picture")
    return picture


def _is_closed(edge: str) -> bool:
    """Whether an edge is an outer wall, which may have a way in and a way out."""
    return edge.count(" ") <= min(4, len(edge) // 4)


def halved(source: Source, picture: Picture, given: Legend, may_guess: bool) -> Picture:
    """`picture` with one character to a cell, if its walls or a legend such as wall=## say so."""
    rows, cols = picture.codes.shape
    is_told = any(given.get(each * 2) == "wall" for each in picture.symbols if len(each) == 1)
    if not (is_told or (may_guess and cols % 2 == 0 and cols >= 6 and rows >= 3)):
        return picture
    roles = {each: given_role(given, each) for each in picture.symbols}
    walls = [each for each, role in roles.items() if role == "wall" or (not role and each in WALLS)]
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
