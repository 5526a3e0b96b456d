"""The choice of a reader for a picture, by its layout."""

import re

from tui_rl.maps.advice import AmbiguityError
from tui_rl.maps.lattice import is_lattice, read_lattice
from tui_rl.maps.legends import FRAME, Legend
from tui_rl.maps.literals import find_literal, read_literal
from tui_rl.maps.picture import Picture, require_equal, split_characters, without_blank_ends
from tui_rl.maps.prose import refuse_settings, skipped, without_prose
from tui_rl.maps.rows import read_rows
from tui_rl.maps.source import Row, Source, quoted
from tui_rl.support.errors import InputError

_MOVING_AI = re.compile(
    r"^[ \t]*+(?:type .*+\s++)?height +(?P<rows>\d{1,9})\s++width +(?P<cols>\d{1,9})\s++map\s*?\n",
    re.I | re.M,
)
_SIZE = re.compile(r"\s*+(\d{1,7})(?:(?: *+[,;x×\t] *+| ++)(\d{1,7}))?[\s,;]*+", re.I)
_SEARCHED = 2000
_END_OF_CALL = re.compile(r"(?:,[\w\s=.]*+(?=\)))?[\s;,)}]*+")


def read_picture(source: Source, body: Row, given: Legend, is_bare: bool) -> Picture:
    """Only a bare picture, one with no `[map]` line above it, may have prose around it."""
    if heading := _MOVING_AI.search(body.text, 0, _SEARCHED):
        above = body.cut(0, heading.start())
        refuse_settings(source, above, any_key=True)
        return _read_moving_ai(source, body, heading).noting(*skipped(source, above))
    if (bracket := find_literal(body)) is not None:
        return _read_pasted(source, body, bracket, given)
    lines = source.lines(body)
    if not is_bare:
        refuse_settings(source, body, signs="=")
    lines, notes = without_prose(source, lines, given) if is_bare else (lines, [])
    return _read_sized(source, lines, given).noting(*notes)


def _read_moving_ai(source: Source, body: Row, heading: re.Match[str]) -> Picture:
    size = int(heading["rows"]), int(heading["cols"])
    source.check_size(*size)
    lines = without_blank_ends(source.lines(body.cut(heading.end())))
    rows = [
        line.cut(len(line.text) - len(line.text.lstrip()), len(line.text.rstrip()))
        for line in lines
    ]
    require_equal(source, [len(row.text) for row in rows], lambda at: rows[at[0]].offset + at[1])
    found = len(rows), len(rows[0].text) if rows else 0
    if found != size or not rows:
        raise _wrong_size(source, size, found, body.offset + heading.start("rows"))
    return split_characters(source, rows, size[1])._replace(dialect="Moving AI")


def _read_pasted(source: Source, body: Row, bracket: int, given: Legend) -> Picture:
    refuse_settings(source, body.cut(0, bracket + len("[[patrols]]")))
    above = body.cut(0, max(body.text.rfind(mark, 0, bracket) for mark in "\n,") + 1)
    picture, rest = read_literal(source, body.cut(bracket), given)
    below = rest.cut(end.end() if (end := _END_OF_CALL.match(rest.text)) else 0)
    if (another := find_literal(below)) is not None or below.text.startswith(tuple("[]*+.")):
        cause = (
            "there is more after the end of the grid. A file holds one map, written out in full."
        )
        raise source.error(cause, below.offset + (another or 0))
    return picture.noting(*skipped(source, above), *skipped(source, below))


def _read_sized(source: Source, lines: list[Row], given: Legend) -> Picture:
    """A first line of one or two numbers is a size only if the rest is of that size."""
    rows = without_blank_ends(lines, " \t,;")
    stated = _SIZE.fullmatch(rows[0].text) if len(rows) > 1 else None
    # A leading 0 marks a row of cells, such as 0110.
    if not stated or "cell" in given.values() or any(n[0] == "0" for n in stated.groups("1")):
        return _read_drawing(source, lines, given)
    size = int(stated[1]), int(stated[2] or stated[1])
    picture = _read_drawing(source, lines[lines.index(rows[0]) + 1 :], given)
    found = picture.codes.shape[0], picture.codes.shape[1]
    could_be_a_row = found[1] == (2 if stated[2] else len(stated[1]))
    if found == size or (found == size[::-1] and not could_be_a_row):
        return picture.noting(f"skipped the size line {quoted(rows[0].text.strip())}")
    if stated[2] and not could_be_a_row:
        raise _wrong_size(source, size, found, rows[0].offset)
    return _read_drawing(source, lines, given)


def _read_drawing(source: Source, lines: list[Row], given: Legend) -> Picture:
    rows = without_blank_ends(lines)
    if is_lattice(rows) and given.get("|") != "wall":
        if len(rows) > 3 and all(row.text.lstrip().startswith("|") for row in rows[1:-1]):
            cause = "thin walls need a row of posts here, so this may be a frame of walls."
            raise AmbiguityError(cause, source.place(rows[2].offset), [{**given, **FRAME}])
        return read_lattice(source, rows, tuple(given))
    # Pasting can leave an empty line after every row.
    if len(rows) > 3 and not any(row.text for row in rows[1::2]):
        return _read_drawing(source, rows[::2], given).noting(
            "skipped the empty lines between rows"
        )
    return read_rows(source, lines, given)


def _wrong_size(
    source: Source, size: tuple[int, int], found: tuple[int, int], offset: int
) -> InputError:
    return source.error(
        f"this gives the size as {size[0]} by {size[1]}, but the picture has "
        f"{found[0]} rows of {found[1]} cells",
        offset,
    )
