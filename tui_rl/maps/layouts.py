"""Finding the picture among what surrounds it, and the reader for its layout."""

import re

from tui_rl.errors import InputError
from tui_rl.maps.header import KEYS, spelt
from tui_rl.maps.lattice import is_lattice, read_lattice
from tui_rl.maps.legends import DIALECTS, Legend, given_role
from tui_rl.maps.literals import find_literal, read_literal
from tui_rl.maps.picture import Picture, require_equal, split_characters, without_blank_ends
from tui_rl.maps.rows import read_rows
from tui_rl.maps.source import Row, Source, quoted

_MOVING_AI = re.compile(
    r"\s*+(?:type .*+\s++)?height +(?P<rows>\d{1,9})\s++width +(?P<cols>\d{1,9})\s++map *+\n", re.I
)
_SIZE = re.compile(r"\s*+(\d{1,7})(?:(?: *+[,;x×\t] *+| ++)(\d{1,7}))?[\s,;]*+", re.I)
_SETTING = re.compile(
    r"^[ \t]*+(?:(?P<key>[a-z][\w-]*+) *+(?P<sign>[=:])|\[+(?P<table>\w+)\])", re.I | re.M
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_SEARCHED = 20_000
_MAX_REMARKS = 40


def read_picture(source: Source, body: Row, given: Legend, is_bare: bool) -> Picture:
    """Only a bare picture, one with no `[map]` line above it, may have prose around it."""
    if heading := _MOVING_AI.match(body.text):
        return _read_moving_ai(source, body, heading)
    if (bracket := find_literal(body)) is not None:
        return _read_pasted(source, body, bracket, given)
    lines = source.lines(body)
    notes: list[str] = []
    if is_bare:
        lines, notes = _without_prose(source, lines, given)
    return _read_sized(source, lines, given).noting(*notes)


def refuse_settings(source: Source, part: Row, any_key: bool = False) -> None:
    """Settings with no `[map]` line below them must not pass for a title."""
    for line in _SETTING.finditer(part.text, 0, _SEARCHED):
        key = spelt(line["key"] or line["table"])
        is_caption = line["sign"] == ":" and key in ("title", "description", "legend")
        if (key in KEYS and not is_caption) or (any_key and line["sign"] == "=" and key != "sep"):
            raise source.error(
                "this looks like a setting. Settings go at the top, like gamma = 0.9, "
                "with a line [map] between them and the picture.",
                part.offset + line.start(),
            )


def skipped(source: Source, part: Row) -> list[str]:
    """A note on text that is no part of the map, if there is any."""
    text = part.text.strip()
    if not text:
        return []
    line = source.place(part.offset + part.text.index(text[0])).line
    more = text.count("\n")
    where = f"lines {line} to {line + more}" if more else f"line {line}"
    return [f"skipped {where}: {quoted(text.partition(chr(10))[0].strip())}"]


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
    above = body.cut(0, body.text.rfind("\n", 0, bracket) + 1)
    refuse_settings(source, body.cut(0, bracket))
    picture, rest = read_literal(source, body.cut(bracket), given)
    below = rest.cut(len(rest.text) - len(re.sub(r"^[^\[\]{\n]*+\s*+\)?", "", rest.text, count=1)))
    if (another := find_literal(below)) is not None or below.text.startswith(("[", "]")):
        cause = "there is more after the end of the grid. A file holds one map."
        raise source.error(cause, below.offset + (another or 0))
    return picture.noting(*skipped(source, above), *skipped(source, below))


def _without_prose(source: Source, lines: list[Row], given: Legend) -> tuple[list[Row], list[str]]:
    """Drops a title above the picture and remarks below it."""
    filled = [index for index, line in enumerate(lines) if line.text.strip(" \t,;")]
    if not filled:
        return lines, []
    ends = {*filled[:_MAX_REMARKS], *filled[-_MAX_REMARKS:]}
    wordy = {index for index in ends if _is_wordy(lines[index].text, given)}
    drawn = [index for index in filled if index not in wordy]
    if not drawn:
        for index in sorted(wordy):
            refuse_settings(source, lines[index])
        return lines, []
    familiar = set("SGH").union(*(lines[index].text[:200].upper() for index in drawn[:200]))
    width = len(lines[drawn[len(drawn) // 2]].text.strip())

    def is_prose(index: int) -> bool:
        """A row with a slip of the finger is wordy too, but it resembles the others."""
        text = lines[index].text.strip().upper()
        letters = [char for char in text[:200] if char.isalpha()]
        resembles = 2 * sum(char in familiar for char in letters) >= len(letters)
        return index in wordy and not (resembles and abs(len(text) - width) <= 1)

    first = next(index for index in filled if not is_prose(index))
    last = next(index for index in reversed(filled) if not is_prose(index))
    above = [index for index in filled if index < first]
    below = [index for index in filled if index > last]
    notes = []
    for index in above + below:
        refuse_settings(source, lines[index], any_key=True)
        notes += skipped(source, lines[index])
    return lines[above[-1] + 1 if above else 0 : below[0] if below else None], notes


def _is_wordy(text: str, given: Legend) -> bool:
    """Whether a line has a word that is not a run of any dialect's symbols."""
    if len(text) > _SEARCHED:
        return False
    if "=" not in given and (setting := _SETTING.match(text)) and setting["sign"] == "=":
        return True
    for word in set(_WORD.findall(text)):
        letters = {char for char in word if not given_role(given, char)}
        is_run = any(all(each.role_of(char) for char in letters) for each in DIALECTS)
        if not is_run and len(set(word)) >= (3 if word.isascii() else 2):
            return True
    return False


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
    if is_lattice(rows):
        return read_lattice(source, rows, tuple(given))
    return read_rows(source, lines, given)


def _wrong_size(
    source: Source, size: tuple[int, int], found: tuple[int, int], offset: int
) -> InputError:
    return source.error(
        f"this gives the size as {size[0]} by {size[1]}, but the picture has "
        f"{found[0]} rows of {found[1]} cells",
        offset,
    )
