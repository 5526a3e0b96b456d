"""Pictures with one row to a line: where they begin, and what separates their cells."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np

from tui_rl.maps.dialects.document import AmbiguityError, Document
from tui_rl.maps.dialects.legends import FRAME, NUMBERS, OURS, given_role
from tui_rl.maps.dialects.prose import refuse_settings, without_prose
from tui_rl.maps.dialects.spelling import condensed, is_one_grapheme, is_signed, plain_symbol, spell
from tui_rl.maps.dialects.unspaced import WALLS, halved, read_space_floor
from tui_rl.maps.lattice import is_lattice, read_lattice
from tui_rl.maps.model import Cell
from tui_rl.maps.picture import Picture, picture_of, require_equal, split_cells, split_characters
from tui_rl.maps.source import Row, Source, quoted, without_blank_ends
from tui_rl.maps.symbols import QUOTES, Legend, value_of
from tui_rl.support.errors import InputError

_SIZE = re.compile(r"\s*+(\d{1,7})(?:(?: *+[,;x×\t] *+| ++)(\d{1,7}))?[\s,;]*+", re.I)
_SEPARATORS = "\t;,"
_FLOORS = (".", "_", "-", "0")
_WRAPPED_ROW = re.compile(
    rf"\s*+(?:[{QUOTES}]([^{QUOTES}]{{2,}}+)[{QUOTES}]|\[([^\[\]]++)\])[\s,;]*+"
)
# One that is not part of a keycap emoji.
_DIGIT = re.compile("[0-9](?![\ufe0f\u20e3])")
_SAMPLE = 20_000


def read(file: Document) -> Picture:
    """Only a bare picture may have prose around it."""
    lines = file.source.lines(file.body)
    if not file.is_bare:
        refuse_settings(file.source, file.body, signs="=")
    lines, notes = without_prose(file.source, lines, file.given) if file.is_bare else (lines, [])
    return _read_sized(file.source, lines, file.given).noting(*notes)


def _read_sized(source: Source, lines: list[Row], given: Legend) -> Picture:
    """A first line of one or two numbers is a size only if the rest is of that size."""
    rows = without_blank_ends(lines, " \t,;")
    stated = _SIZE.fullmatch(rows[0].text) if len(rows) > 1 else None
    # A leading 0 marks a row of cells, such as 0110.
    if not stated or "cell" in given.values() or any(n[0] == "0" for n in stated.groups("1")):
        return _read_drawing(source, lines, given)
    size = int(stated[1]), int(stated[2] or stated[1])
    picture = _read_drawing(source, lines[lines.index(rows[0]) + 1 :], given)
    found = picture.codes.shape
    could_be_a_row = found[1] == (2 if stated[2] else len(stated[1]))
    if found == size or (found == size[::-1] and not could_be_a_row):
        return picture.noting(f"skipped the size line {quoted(rows[0].text.strip())}")
    if stated[2] and not could_be_a_row:
        raise wrong_size(source, size, found, rows[0].offset)
    return _read_drawing(source, lines, given)


def _read_drawing(source: Source, lines: list[Row], given: Legend) -> Picture:
    rows = without_blank_ends(lines)
    if is_lattice(rows) and given.get("|") != "wall":
        if len(rows) > 3 and all(row.text.lstrip().startswith("|") for row in rows[1:-1]):
            cause = "thin walls need a row of posts here, so this may be a frame of walls."
            raise AmbiguityError(cause, source.place(rows[2].offset), [{**given, **FRAME}])
        return read_lattice(source, rows, lambda s: s if s in given else plain_symbol(s))
    # Pasting can leave an empty line after every row.
    if len(rows) > 3 and not any(row.text for row in rows[1::2]):
        picture = _read_drawing(source, rows[::2], given)
        return picture.noting("skipped the empty lines between rows")
    return read_rows(source, lines, given)


def wrong_size(
    source: Source, size: Sequence[int], found: Sequence[int], offset: int
) -> InputError:
    return source.error(
        f"this gives the size as {size[0]} by {size[1]}, but the picture has "
        f"{found[0]} rows of {found[1]} cells",
        offset,
    )


def read_rows(source: Source, lines: list[Row], given: Legend) -> Picture:
    separators = "".join(each for each in _SEPARATORS if each not in given)
    lines = _unwrapped(lines)
    rows = without_blank_ends(lines, f" {separators}")
    if not rows:
        raise source.error("there is no picture in this file")
    for separator in separators:
        if any(separator in row.text.strip(f" {separators}") for row in rows):
            return _read_table(source, without_blank_ends(lines, " "), separator, given)
    trimmed = _trimmed(rows, separators)
    if _is_spaced(trimmed, given):
        return split_cells(source, trimmed, None, partial(spell, given))

    lines, graphemes = condensed(source, lines, given)
    spellings = {char: spell(given, grapheme) for char, grapheme in graphemes.items()}
    roles = {char: given[symbol] for char, symbol in spellings.items() if symbol in given}
    picture, has_space_floor = _read_characters(source, lines, separators, {**given, **roles})
    symbols = [c if c.isascii() else spellings.get(c) or spell(given, c) for c in picture.symbols]
    picture = picture.respelt(source, symbols)
    return halved(source, picture, given, may_guess=has_space_floor)


def _trimmed(rows: list[Row], separators: str) -> list[Row]:
    return [row.cut(0, len(row.text.rstrip(f" {separators}"))) for row in rows]


def _read_characters(
    source: Source, lines: list[Row], separators: str, given: Legend
) -> tuple[Picture, bool]:
    """One cell to a character, and whether the space is the floor."""
    rows = _trimmed(without_blank_ends(lines, f" {separators}"), separators)
    indent = min(len(row.text) - len(row.text.lstrip()) for row in rows if row.text)
    rows = [row.cut(min(indent, len(row.text))) for row in rows]
    if " " in given or any(" " in row.text for row in rows):
        shows_floor = _shows_floor(rows, given) and " " not in given
    else:
        shows_floor = _shows_floor(rows, given) or len({len(row.text) for row in rows}) == 1
    if not shows_floor:
        lines = [line.cut(0, len(line.text.rstrip(separators))) for line in lines]
        return read_space_floor(source, lines, rows, indent), True
    require_equal(source, [len(row.text) for row in rows], lambda at: rows[at[0]].at(at[1]))
    return split_characters(source, rows, len(rows[0].text)), False


def _unwrapped(lines: list[Row]) -> list[Row]:
    """Rows that are each in quotes or brackets, as when copied from inside a list."""
    rows = []
    for row in without_blank_ends(lines):
        if not (wrapped := _WRAPPED_ROW.fullmatch(row.text)):
            return lines
        rows.append(row.cut(*wrapped.span(wrapped.lastindex or 0)))
    return rows


def _shows_floor(rows: list[Row], given: Legend) -> bool:
    """Whether a visible character is the floor, so that spaces are not."""
    text = "".join([row.text for row in rows])
    if "%" in text and "%" not in given:
        return False
    floors = [each for each in _FLOORS if each not in given]
    if not any(wall in text for wall in WALLS):
        floors += [each for each in "Ff" if each not in given]
    if " " not in text:
        floors += [symbol for symbol, role in given.items() if role == "floor" and symbol != " "]
    return any(floor in text for floor in floors)


def _is_spaced(rows: list[Row], given: Legend) -> bool:
    """Whether spaces part the cells, rather than being cells."""
    if " " in given:
        return False
    texts = [row.text.strip() for row in rows if row.text]
    if not any(" " in text for text in texts):
        # In one column, a cell of several characters must be unmistakable.
        symbols = (spell(given, text) for text in texts)
        are_cells = all(len(each) == 1 or each in given or is_signed(each) for each in symbols)
        return are_cells and any(len(text) > 1 for text in texts)
    tokens = Counter(" ".join(text[:_SAMPLE] for text in texts[:: len(texts) // 20 + 1]).split())
    runs = [token for token in tokens if not _is_one_cell(token, given)]
    if 2 * sum(tokens[run] for run in runs) >= tokens.total():
        return False
    if _shows_floor(rows, given):
        return True
    if any(_DIGIT.search(text) for text in texts):
        # Between Pacman's walls, digits are ghosts.
        return "cell" in given.values() or not any("%%" in text for text in texts)
    # With no floor in sight, only a header, a legend or a full grid of our symbols settles it.
    is_full_grid = len({len(text) for text in texts}) == 1 and all(
        not text[1::2].strip() and " " not in text[::2] for text in texts
    )
    is_ours = all(OURS.role_of(spell(given, token)) or given_role(given, token) for token in tokens)
    names_floor = bool({"floor", "cell"}.intersection(given.values()))
    return (names_floor and not runs) or (is_full_grid and is_ours)


def _is_one_cell(token: str, given: Legend) -> bool:
    symbol = spell(given, token)
    is_known = len(symbol) == 1 or symbol in given or value_of(symbol) is not None
    return is_known or is_one_grapheme(token)


def _read_table(source: Source, rows: list[Row], separator: str, given: Legend) -> Picture:
    """Cells between separators. An empty one is floor, unless the floor has a symbol."""
    picture = split_cells(source, rows, separator, partial(spell, given), pad=True)
    picture = _without_labels(source, picture, given)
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


def _without_labels(source: Source, picture: Picture, given: Legend) -> Picture:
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
        cells = {each: NUMBERS.role_of(each) or "floor" for each in top if int(each) > 1}
        raise AmbiguityError(
            "this row could be cells, or the numbers of the columns. Remove it if it is not cells.",
            source.place(picture.offset_of((0, 0))),
            [cells | dict(given)],
        )
    return labelless.noting("skipped the numbers of the columns")


def _counts_up(labels: list[str]) -> bool:
    return any(all(each == str(n) for n, each in enumerate(labels, first)) for first in (0, 1))


def _part(source: Source, picture: Picture, rows: slice, cols: slice) -> Picture:
    def offset_of(cell: Cell) -> int:
        return picture.offset_of((cell[0] + int(rows.start), cell[1] + int(cols.start or 0)))

    part = picture_of(source, list(picture.symbols), picture.codes[rows, cols], offset_of)
    return picture._replace(symbols=part.symbols, codes=part.codes, offset_of=offset_of)
