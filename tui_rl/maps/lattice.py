"""Pictures with thin walls: posts at the corners of cells, and walls on the edges between."""

import re

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import Cell
from tui_rl.maps.picture import Picture, Speller, characters, picture_of
from tui_rl.maps.source import MAX_BYTES, TOO_MANY_CELLS, Row, Source, quoted

_POSTS = re.compile(r"([+oO])([- ]++)\1(?:[- ]++\1)*+")
_SPACE, _DASH, _BAR = map(ord, " -|")


def is_lattice(rows: list[Row]) -> bool:
    if len(rows) < 3 or not (posts := _POSTS.fullmatch(rows[0].text.strip())):
        return False
    indent = rows[0].text.index(posts[1])
    left_edge = rows[1].text[indent : indent + 1].strip()
    if left_edge or len(posts[2]) == 1:
        return left_edge in ("|", "") and any("|" in row.text for row in rows[1::2])
    return bool(_POSTS.fullmatch(rows[2].text.strip()))


def read_lattice(source: Source, lines: list[Row], spell: Speller) -> Picture:
    top = lines[0].text.strip()
    post, indent = top[0], lines[0].text.index(top[0])
    pitch = top.index(post, 1)
    rows, cols = len(lines) // 2, (len(top) - 1) // pitch
    width = cols * pitch + 1
    source.check_size(rows, cols)
    # Lines may be short, so the drawing can be far larger than its file.
    if len(lines) * width > 4 * MAX_BYTES:
        raise source.error(TOO_MANY_CELLS)
    for line in lines:
        if line.text[:indent].strip() or line.text[indent + width :].strip():
            offset = line.offset + (0 if line.text[:indent].strip() else indent + width)
            raise source.error("this lies outside the lattice of thin walls", offset)
    if len(lines) % 2 == 0:
        raise source.error("a lattice of thin walls must end in a row of posts", lines[-1].offset)
    lines = [line.cut(indent) for line in lines]
    drawing = characters(lines, width)
    _check_drawing(source, lines, drawing, post, pitch)

    across = (drawing[::2, 1::pitch] == _DASH).astype(np.uint8)
    upright = (drawing[1::2, ::pitch] == _BAR).astype(np.uint8)
    thin_walls = across[:-1] | upright[:, 1:] << 1 | across[1:] << 2 | upright[:, :-1] << 3

    insides = drawing[1::2, :-1].reshape(rows, cols, pitch)[:, :, 1:]
    marked = (insides != _SPACE).any(axis=2)
    marks, numbers = np.unique(insides[marked].view(f"U{pitch - 1}"), return_inverse=True)
    codes = np.zeros((rows, cols), np.uint32)
    codes[marked] = numbers.ravel() + 1
    symbols = [" ", *(spell(str(mark).strip()) for mark in marks)]

    def offset_of(cell: Cell) -> int:
        padding = int((insides[cell] != _SPACE).argmax())
        return lines[2 * cell[0] + 1].offset + cell[1] * pitch + 1 + padding

    picture = picture_of(source, symbols, codes, offset_of)
    return picture._replace(separated=True, thin_walls=thin_walls.astype(np.uint8))


def _check_drawing(
    source: Source, lines: list[Row], drawing: NDArray[np.uint32], post: str, pitch: int
) -> None:
    wrong = np.zeros(drawing.shape, np.bool_)
    wrong[::2, ::pitch] = drawing[::2, ::pitch] != ord(post)
    wrong[1::2, ::pitch] = ~np.isin(drawing[1::2, ::pitch], (_BAR, _SPACE))
    wrong[::2, 1::pitch] = ~np.isin(drawing[::2, 1::pitch], (_DASH, _SPACE))
    for step in range(2, pitch):
        wrong[::2, step::pitch] = drawing[::2, step::pitch] != drawing[::2, 1::pitch]
    if wrong.any():
        row, col = divmod(int(wrong.argmax()), drawing.shape[1])
        across = f"a whole wall {'-' * (pitch - 1)} or none" if col % pitch else f"a post {post}"
        raise source.error(
            f"the lattice has {quoted(chr(drawing[row, col]))} where it needs "
            f"{'a wall | or a space' if row % 2 else across}",
            lines[row].offset + min(col, len(lines[row].text)),
        )
