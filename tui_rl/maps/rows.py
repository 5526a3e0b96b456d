"""Pictures with one row to a line: what separates their cells, and where their margins end."""

import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from tui_rl.maps.legends import OURS, Legend, given_role
from tui_rl.maps.model import Cell
from tui_rl.maps.picture import (
    Picture,
    blank_line,
    picture_of,
    require_equal,
    split_cells,
    split_characters,
    without_blank_ends,
)
from tui_rl.maps.source import Row, Source
from tui_rl.maps.symbols import QUOTES, is_signed, plain_symbol, value_of

_SEPARATORS = "\t;,"
_FLOORS = (".", "_", "-", "0")
_WALLS = ("#", "X", "x", "*", "+", "W", "w", "█", "%")
_QUOTED_ROW = re.compile(rf"\s*[{QUOTES}]([^{QUOTES}]{{2,}})[{QUOTES}][\s,;]*")
_SAMPLE = 20_000


def spell(given: Legend, token: str) -> str:
    return token.strip() if token.strip() in given else plain_symbol(token)


def read_rows(source: Source, lines: list[Row], given: Legend) -> Picture:
    separators = "".join(each for each in _SEPARATORS if each not in given)
    lines = _unquoted(_single_spaced(lines))
    rows = without_blank_ends(lines, f" {separators}")
    if not rows:
        raise source.error("there is no picture in this file")
    for separator in separators:
        if any(separator in row.text.strip(f" {separators}") for row in rows):
            return _read_table(source, without_blank_ends(lines, " "), separator, given)
    rows = [row.cut(0, len(row.text.rstrip(f" {separators}"))) for row in rows]
    if _is_spaced(rows, given):
        return split_cells(source, rows, None, partial(spell, given))

    indent = min(len(row.text) - len(row.text.lstrip()) for row in rows if row.text)
    rows = [row.cut(min(indent, len(row.text))) for row in rows]
    if " " in given or any(" " in row.text for row in rows):
        shows_floor = _shows_floor(rows, given) and " " not in given
    else:
        shows_floor = _shows_floor(rows, given) or len({len(row.text) for row in rows}) == 1
    if not shows_floor:
        lines = [line.cut(0, len(line.text.rstrip(separators))) for line in lines]
        return _halved(source, _read_spacious(source, lines, rows, indent), given)
    require_equal(source, [len(row.text) for row in rows], lambda at: rows[at[0]].offset + at[1])
    return split_characters(source, rows, len(rows[0].text))


def _single_spaced(lines: list[Row]) -> list[Row]:
    """Pasting can leave an empty line after every row."""
    rows = without_blank_ends(lines)
    return rows[::2] if len(rows) > 3 and not any(row.text for row in rows[1::2]) else lines


def _unquoted(lines: list[Row]) -> list[Row]:
    """Rows that are each one string, as in a list of them or a spreadsheet of one column."""
    rows = without_blank_ends(lines)
    if not all(_QUOTED_ROW.fullmatch(row.text) for row in rows):
        return lines
    return [row.cut(*match.span(1)) for row in rows if (match := _QUOTED_ROW.fullmatch(row.text))]


def _shows_floor(rows: list[Row], given: Legend) -> bool:
    """Whether a visible character is the floor, so that spaces are not."""
    text = "".join([row.text for row in rows])
    if "%" in text and "%" not in given:
        return False
    floors = [each for each in _FLOORS if each not in given]
    if not any(wall in text for wall in _WALLS):
        floors += [each for each in "Ff" if each not in given]
    if " " not in text:
        floors += [symbol for symbol, role in given.items() if role == "floor" and symbol != " "]
    return any(floor in text for floor in floors)


def _is_spaced(rows: list[Row], given: Legend) -> bool:
    """Whether spaces part the cells, rather than being cells."""
    if " " in given:
        return False
    sample = " ".join(row.text[:_SAMPLE] for row in rows[:: len(rows) // 20 + 1]).split()
    spellings = {token: spell(given, token) for token in set(sample)}
    if not any(" " in row.text.strip() for row in rows):
        # In one column, a cell of several characters must be unmistakable.
        return all(
            len(symbol) == 1 or symbol in given or is_signed(symbol)
            for symbol in (spell(given, row.text) for row in rows if row.text)
        ) and any(len(row.text.strip()) > 1 for row in rows)
    cells = {
        token
        for token, symbol in spellings.items()
        if len(symbol) == 1 or symbol in given or value_of(symbol) is not None
    }
    if 2 * sum(token in cells for token in sample) <= len(sample):
        return False
    symbols = {spellings[token] for token in cells}
    if any(
        given_role(given, symbol) in ("floor", "cell") or len(symbol) > 1 or symbol.isdigit()
        for symbol in symbols
    ) and len(cells) == len(spellings):
        return True
    if _shows_floor(rows, given) or any(is_signed(symbol) for symbol in symbols):
        return True
    # A full grid of our own symbols may well have no floor.
    counts = {len(row.text.split(None, _SAMPLE)) for row in rows}
    return (
        len(counts) == 1
        and all(
            (OURS.role_of(symbol) or given_role(given, symbol)) for symbol in spellings.values()
        )
        and _is_evenly_spaced(rows)
    )


def _is_evenly_spaced(rows: list[Row]) -> bool:
    return all("  " not in row.text.strip() for row in rows) and (
        len({len(row.text) for row in rows}) == 1
    )


def _read_table(source: Source, rows: list[Row], separator: str, given: Legend) -> Picture:
    """Cells between separators. An empty one is floor, unless the floor has a symbol."""
    picture = split_cells(source, rows, separator, partial(spell, given), pad=True)
    picture = without_labels(source, picture, given)
    floors = {*_FLOORS, "F", "f", *(each for each, role in given.items() if role == "floor")}
    if " " not in picture.symbols or " " in given or not floors.intersection(picture.symbols):
        return picture
    filled = ~picture.where(" ")
    used_rows, used_cols = (np.flatnonzero(filled.any(axis=axis)) for axis in (1, 0))
    top, bottom, left, right = used_rows[0], used_rows[-1] + 1, used_cols[0], used_cols[-1] + 1
    picture = _part(source, picture, slice(top, bottom), slice(left, right))
    filled = filled[top:bottom, left:right]
    widths = np.where(filled.any(axis=1), filled.shape[1] - filled[:, ::-1].argmax(axis=1), 0)
    require_equal(source, widths.tolist(), picture.offset_of)
    return picture


def without_labels(source: Source, picture: Picture, given: Legend) -> Picture:
    """Drops the numbers that pandas or a spreadsheet puts above the columns and beside the rows."""
    if min(picture.codes.shape) < 2:
        return picture
    top, side = (
        [picture.symbols[code] for code in line]
        for line in (picture.codes[0], picture.codes[1:, 0])
    )
    if top[0] == " " and len(top) > 2 and _counts_up(top[1:]) and _counts_up(side):
        labelless = _part(source, picture, slice(1, None), slice(1, None))
        return labelless.noting("skipped the numbers of the rows and columns")
    if len(top) < 4 or not _counts_up(top) or top[-1] in given:
        return picture
    labelless = _part(source, picture, slice(1, None), slice(None))
    if len(top) <= 5 and not any(each.isalpha() for each in labelless.symbols):
        raise source.error(
            "this row could be cells, or the numbers of the columns. "
            "Remove it, or add --legend start=2,goal=3,hole=4 to keep it.",
            picture.offset_of((0, 0)),
        )
    return labelless.noting("skipped the numbers of the columns")


def _counts_up(labels: list[str]) -> bool:
    return any(all(each == str(n) for n, each in enumerate(labels, first)) for first in (0, 1))


def _part(source: Source, picture: Picture, rows: slice, cols: slice) -> Picture:
    def offset_of(cell: Cell) -> int:
        return picture.offset_of((cell[0] + int(rows.start), cell[1] + int(cols.start or 0)))

    part = picture_of(source, list(picture.symbols), picture.codes[rows, cols], offset_of)
    return picture._replace(symbols=part.symbols, codes=part.codes, offset_of=offset_of)


def _is_closed(edge: str) -> bool:
    """Whether an edge is an outer wall, which may have a way in and a way out."""
    return edge.count(" ") <= min(4, len(edge) // 4)


def _read_spacious(source: Source, lines: list[Row], rows: list[Row], indent: int) -> Picture:
    """A picture whose floor is the space. `rows` is its visible part, and `lines` all of it.

    Blanks beyond an outer wall are a margin. Beside an open edge they are floor.
    """
    width = max(len(row.text) for row in rows)
    source.check_size(len(rows), width)
    filled = [row for row in rows if row.text]
    left, right = ("".join(row.text[at : at + 1] or " " for row in filled) for at in (0, width - 1))
    if _is_closed(left) and _is_closed(right) and width > 2:
        for above, row in pairwise(rows):
            if not row.text and _is_closed(above.text.ljust(width)):
                raise blank_line(source, row.offset)

    visible = [index for index, line in enumerate(lines) if line.text.strip()]
    first, last = visible[0], visible[-1]
    is_floor_row: Callable[[int], bool] = lambda at: (  # noqa: E731
        0 <= at < len(lines) and 2 * (len(lines[at].text) - indent) > width
    )
    while is_floor_row(first - 1) and not _is_closed(rows[0].text.ljust(width)):
        first -= 1
    while is_floor_row(last + 1) and not _is_closed(rows[-1].text.ljust(width)):
        last += 1
    if indent == 1 and not _is_closed(left):
        indent, width = 0, width + 1
    kept = [line.cut(min(indent, len(line.text))) for line in lines[first : last + 1]]
    widest = max(len(row.text) for row in kept)
    width = width if _is_closed(right) else max(width, widest)

    notes = {
        "skipped the spaces around the picture": (
            indent or widest > width or is_floor_row(first - 1) or is_floor_row(last + 1)
        ),
        "short rows end in floor": any(len(row.text) < width for row in kept),
    }
    picture = split_characters(source, kept, width)
    return picture.noting(*(note for note, applies in notes.items() if applies))


def _halved(source: Source, picture: Picture, given: Legend) -> Picture:
    """A maze that is drawn with two characters to a cell, to look square, with one."""
    rows, cols = picture.codes.shape
    if cols % 2 or cols < 6 or rows < 3:
        return picture
    is_wall = np.array(
        [given.get(each, "wall" * (each in _WALLS)) == "wall" for each in picture.symbols]
    )[picture.codes]
    blank = picture.where(" ")
    left, right = picture.codes[:, ::2], picture.codes[:, 1::2]
    walls_pair_up = (is_wall[:, ::2] == is_wall[:, 1::2]).all()
    marks_fit = ((left == right) | blank[:, ::2] | blank[:, 1::2]).all()
    if not (walls_pair_up and marks_fit and is_wall[[0, -1]].mean() > 0.5):
        return picture

    def offset_of(cell: Cell) -> int:
        return picture.offset_of((cell[0], 2 * cell[1] + int(blank[cell[0], 2 * cell[1]])))

    codes = np.where(blank[:, ::2], right, left)
    halved = picture_of(source, list(picture.symbols), codes, offset_of)
    return halved.noting(*picture.notes, "two characters make one cell")
