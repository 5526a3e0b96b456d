"""A grid of symbols whose meanings are still open, and the two ways to cut rows into one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import MAX_CELLS, Cell
from tui_rl.maps.source import MAX_SYMBOLS, TOO_MANY_SYMBOLS, Row, Source
from tui_rl.maps.symbols import alphabet_of, code_points
from tui_rl.support.errors import InputError
from tui_rl.support.text import counted

Speller = Callable[[str], str]


class Picture(NamedTuple):
    """`codes` indexes `symbols`. `separated` says that a cell may have several characters."""

    symbols: tuple[str, ...]
    codes: NDArray[np.uint16]
    offset_of: Callable[[Cell], int]
    separated: bool = False
    notes: tuple[str, ...] = ()
    thin_walls: NDArray[np.uint8] | None = None

    def where(self, symbol: str) -> NDArray[np.bool_]:
        code = self.symbols.index(symbol) if symbol in self.symbols else len(self.symbols)
        return np.equal(self.codes, code)

    def has_at_corners(self, symbol: str) -> bool:
        corners = self.codes[[0, 0, -1, -1], [0, -1, 0, -1]]
        return all(self.symbols[code] == symbol for code in corners)

    def first_offset(self, symbol: str) -> int:
        return self.offset_of(divmod(int(self.where(symbol).argmax()), self.codes.shape[1]))

    def respelt(self, source: Source, symbols: list[str]) -> Picture:
        """With these in place of its symbols. Those that are now alike become one."""
        if len(set(symbols)) == len(symbols):
            return self._replace(symbols=tuple(symbols))
        return picture_of(source, symbols, self.codes, self.offset_of).noting(*self.notes)

    def noting(self, *notes: str) -> Picture:
        return self._replace(notes=(*notes, *self.notes))


def picture_of(
    source: Source, symbols: list[str], codes: NDArray[Any], offset_of: Callable[[Cell], int]
) -> Picture:
    """A picture that lists each symbol once, and only those that occur."""
    occurs = np.zeros(len(symbols), np.bool_)
    occurs[codes] = True
    numbering: dict[str, int] = {}
    renumbered = [
        numbering.setdefault(symbol, len(numbering)) if used else 0
        for symbol, used in zip(symbols, occurs, strict=True)
    ]
    if len(numbering) > MAX_SYMBOLS:
        raise source.error(TOO_MANY_SYMBOLS)
    return Picture(tuple(numbering), np.array(renumbered, np.uint16)[codes], offset_of)


def characters(rows: list[Row], width: int) -> NDArray[np.uint32]:
    """Code points by row and column, with short rows padded by spaces."""
    return code_points("".join([row.text[:width].ljust(width) for row in rows])).reshape(-1, width)


def split_characters(source: Source, rows: list[Row], width: int) -> Picture:
    """One cell to a character."""
    source.check_size(len(rows), width)
    points = characters(rows, width)
    symbols = tuple(alphabet_of(points))
    if len(symbols) > MAX_SYMBOLS:
        raise source.error(TOO_MANY_SYMBOLS)
    numbering = np.zeros(ord(symbols[-1]) + 1, np.uint16)
    numbering[list(map(ord, symbols))] = np.arange(len(symbols))
    return Picture(symbols, numbering[points], lambda cell: rows[cell[0]].at(cell[1]))


def split_cells(
    source: Source, rows: list[Row], separator: str | None, spell: Speller, pad: bool = False
) -> Picture:
    """Cells between separators, or between runs of spaces. `spell` sees each distinct one once."""
    numbering: dict[str, int] = defaultdict(count().__next__)
    coded = []
    for row in rows:
        tokens = row.text.split(separator, MAX_CELLS // len(rows))
        source.check_size(len(rows), len(tokens))
        if len(tokens) > MAX_SYMBOLS < len(set(tokens)) or len(numbering) > 4 * MAX_SYMBOLS:
            raise source.error(TOO_MANY_SYMBOLS)
        coded.append(np.fromiter(map(numbering.__getitem__, tokens), np.uint16, len(tokens)))

    def offset_of(cell: Cell) -> int:
        row = rows[cell[0]]
        pattern = rf"(?:^|{separator}) *()" if separator else r"()\S+"
        token = next(islice(re.finditer(pattern, row.text), cell[1], None), None)
        return row.offset + (token.start(1) if token else len(row.text.rstrip()))

    widths = [len(codes) for codes in coded]
    if not pad:
        require_equal(source, widths, offset_of)
    codes = np.full((len(rows), max(widths)), numbering[""], np.uint16)
    for index, each in enumerate(coded):
        codes[index, : len(each)] = each
    symbols = [spell(token) for token in numbering]
    return picture_of(source, symbols, codes, offset_of)._replace(separated=True)


def require_equal(source: Source, widths: list[int], offset_of: Callable[[Cell], int]) -> None:
    """Names the first row that is not as wide as most."""
    [(usual, _)] = Counter(width for width in widths if width).most_common(1) or [(0, 0)]
    for index, width in enumerate(widths):
        if not width:
            raise blank_line(source, offset_of((index, 0)))
        if width != usual:
            raise source.error(
                f"this row has {counted(width, 'cell')}, but line "
                f"{source.place(offset_of((widths.index(usual), 0))).line} has {usual:,}",
                offset_of((index, min(width, usual))),
            )


def blank_line(source: Source, offset: int) -> InputError:
    return source.error("an empty row splits the picture. Remove it: a file holds one map.", offset)
