"""Rows of a decision process: in our order, or under headings, as a spreadsheet saves them."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any, override

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.dialects.decimals import DecimalMarks
from tui_rl.maps.dialects.document import Document
from tui_rl.maps.dialects.headings import (
    DONE,
    SEPARATORS,
    Headings,
    first_lines,
    headings_in,
    unknown_headings,
)
from tui_rl.maps.dialects.prose import refuse_settings, skipped
from tui_rl.maps.model import Map, Reading, Transitions
from tui_rl.maps.processes.checking import ROUNDING, ending_at, noting, process_map
from tui_rl.maps.processes.lines import Lines, Splitter, field_start, splitter
from tui_rl.maps.processes.names import name_of
from tui_rl.maps.processes.reading import gathered, with_drawn_picture, without_picture
from tui_rl.maps.processes.rows import Batch, Field, in_columns, lacks_action, names_of, number_of
from tui_rl.maps.source import Row, quoted
from tui_rl.support.errors import InputError
from tui_rl.support.text import counted, some

_DIALECTS = {"\t": "TSV", ";": "CSV", ",": "CSV", "|": "Markdown", "": "transitions"}
_NAMED_SEPARATORS = {"csv": (";", ","), "tsv": ("\t",)}
# Without these columns there is one action, and every move is sure.
_ABSENT = {Field.ACTION: "go", Field.CHANCE: "1"}
_USUAL_HEADINGS = "The headings are state, action, next, chance and reward."
_INDEX = re.compile(r"|index|unnamed: ?\d+|#|id|row", re.I)
_FLAGS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False, "": False}
_WHOLE_FLOAT = re.compile(r"-?\d++\.\d++(?:e[+-]\d\d)?")


class _OwnLines(Lines):
    """Adds the likely slip, where a line in our own format is not a row."""

    @override
    def error(self, cause: str, row: int, column: int) -> InputError:
        text, hint = self.line(row).text, ""
        fields = splitter("")(text)[0]
        if not _is_row(fields) and re.match(r"\s*+[\w-]++ *+=", text):
            hint = "Settings go above [transitions]."
        elif len(fields) > 5 and not 0 <= number_of(fields[Field.CHANCE]) <= 1 + ROUNDING:
            hint = "A name with a space goes in double quotes."
        return super().error(f"{cause.removesuffix('.')}. {hint}" if hint else cause, row, column)


def matches(file: Document) -> bool:
    return file.has_transitions or bool(_find_headings(file))


def read(file: Document) -> Map:
    part, picture = without_picture(file.exact_body)
    if headings := _find_headings(file):
        map = _read_headed(file, part, headings)
    else:
        if not file.has_transitions:
            refuse_settings(file.source, part, "=", divider="transitions")
        _refuse_unknown_headings(file, _uncommented(part), most_above=0)
        separator = _separator_of_rows(part, file.layout)
        lines = (Lines if separator else _OwnLines)(file.source, part, separator)
        rows = _gathered(file, in_columns(lines.batches(), lines), lines, separator)
        map = process_map(file.source.name, rows, lines, Reading(_DIALECTS[separator]))
    return with_drawn_picture(noting(map, *file.notes), file.source, picture)


def refuse_unmarked(file: Document) -> None:
    """For a file that is no picture, and has what look like our rows."""
    _refuse_unknown_headings(file, first_lines(file.body), most_above=3)
    for line in first_lines(file.body):
        for separator in SEPARATORS:
            fields = splitter(separator)(line.text)[0]
            words = (each for each in fields[:3] if len(each.strip()) > 1)
            if not any(math.isnan(number_of(word)) for word in words):
                continue
            if _is_row(fields):
                raise file.source.error(
                    "this looks like a row of a decision process. Put a line [transitions] "
                    "above the rows, and any settings above that.",
                    line.offset,
                )
            if lacks_action(fields) and all(math.isnan(number_of(each)) for each in fields[:2]):
                headings = (separator or " ").join(("state", "next", "chance", "reward"))
                raise file.source.error(
                    "this looks like a row of a reward process, which has no actions. "
                    f"Put a line of headings above the rows: {headings}",
                    line.offset,
                )


def _refuse_unknown_headings(file: Document, lines: list[Row], most_above: int) -> None:
    if (headings := unknown_headings(lines, most_above)) and (unknown := _unknown(headings)):
        words = some([quoted(headings.words[column]) for column in unknown])
        raise file.source.error(
            f"this looks like a table of transitions, but these headings are not known: {words}. "
            f"{_USUAL_HEADINGS}",
            headings.line.at(field_start(headings.line.text, headings.separator, unknown[0])),
        )


def _uncommented(part: Row) -> list[Row]:
    return [line for line in first_lines(part) if not line.text.lstrip().startswith("#")]


def _find_headings(file: Document) -> Headings | None:
    """Below [transitions] they are the first line that is no comment. Elsewhere a title may be."""
    lines = _uncommented(file.body)[:1] if file.has_transitions else first_lines(file.body)
    found = [headings for line in lines if (headings := headings_in(line))]
    plain = [each for each in found if not each.line.text.lstrip().startswith("#")]
    return next(iter(plain or found), None)


def _is_row(fields: Sequence[str]) -> bool:
    numbers = (number_of(field.replace(",", ".")) for field in fields[Field.CHANCE :] if field)
    return len(fields) in (5, 6) and all(fields[:5]) and not any(map(math.isnan, numbers))


def _separator_of_rows(part: Row, layout: str) -> str:
    """The layout's, or our own spaces unless the first row is one only with another separator."""
    lines = _uncommented(part)
    separators = _NAMED_SEPARATORS.get(layout, (";", ",", "", "\t"))
    for separator in separators if lines else ():
        if _is_row(fields := splitter(separator)(lines[0].text)[0]) or lacks_action(fields):
            return separator
    return separators[-1] if layout in _NAMED_SEPARATORS else ""


def _gathered(
    file: Document, batches: Iterable[Batch], lines: Lines, separator: str
) -> Transitions:
    batches = _with_points(batches, lines) if separator == ";" else batches
    namer = names_of if file.has_transitions and not separator else _without_decimals
    return gathered(file.header, batches, lines, namer)


def _without_decimals(values: Iterable[Any]) -> list[str]:
    """pandas and numpy.savetxt write whole numbers as 3.0, in some columns or in all."""
    names = names_of(values)
    floats = {name: name_of(float(name)) for name in filter(_WHOLE_FLOAT.fullmatch, names)}
    if not floats or not all(floats.get(name, name).lstrip("-").isdecimal() for name in names):
        return names
    return [floats.get(name, name) for name in names]


def _with_points(batches: Iterable[Batch], lines: Lines) -> Iterator[Batch]:
    marks = DecimalMarks()

    def error(field: Field, first: int, cause: str, row: int) -> InputError:
        return lines(cause, first + row, field)

    for batch in batches:
        columns, first = list(batch), lines.count - len(batch[0])
        for field in map(Field, range(Field.CHANCE, len(columns))):
            cells, blame = list(map(str, columns[field])), partial(error, field, first)
            columns[field] = marks.with_points(cells, blame, are_small=field == Field.CHANCE)
        yield columns
    marks.check()


def _read_headed(file: Document, part: Row, headings: Headings) -> Map:
    source, line, separator = file.source, headings.line, headings.separator
    above = part.cut(0, line.offset - part.offset)
    refuse_settings(source, above, any_key=True, divider="transitions")
    for title in first_lines(above):
        if any(_is_row(splitter(each)(title.text)[0]) for each in SEPARATORS):
            raise source.error("this row is above the headings", title.offset)
    places = _places(file, headings)
    below = part.cut(len(above.text) + len(line.text))
    lines = Lines(source, below, separator, [places.get(field, 0) for field in Field])
    flags: list[bool] = []

    def batches() -> Iterator[Batch]:
        for batch in lines.batches(_rows_splitter(headings)):
            first = lines.count - len(batch)
            columns = list(zip(*_even(batch, first, headings, lines), strict=True))
            if DONE in places:
                flags.extend(_flags(columns[places[DONE]], first, places[DONE], lines))
            yield [
                columns[places[field]] if field in places else [_ABSENT[field]] * len(batch)
                for field in Field
                if field in places or field in _ABSENT
            ]

    rows = _gathered(file, batches(), lines, separator)
    notes = [] if file.has_transitions else skipped(source, above)
    if unknown := [quoted(headings.words[column]) for column in _unknown(headings)]:
        notes.append(f"skipped the column{'s' * (len(unknown) > 1)} {some(unknown)}")
    reading = Reading(_DIALECTS[separator], (), tuple(notes))
    if any(flags):
        return _with_endings(source.name, rows, np.array(flags), lines, reading)
    return process_map(source.name, rows, lines, reading)


def _unknown(headings: Headings) -> list[int]:
    columns = enumerate(zip(headings.words, headings.meanings, strict=True))
    return [at for at, (word, meaning) in columns if meaning is None and not _INDEX.fullmatch(word)]


def _places(file: Document, headings: Headings) -> dict[int, int]:
    """The column of each meaning."""
    line, words = headings.line, headings.words

    def error(cause: str, column: int) -> InputError:
        return file.source.error(cause, line.at(field_start(line.text, headings.separator, column)))

    places: dict[int, int] = {}
    for column, meaning in enumerate(headings.meanings):
        if meaning is not None and places.setdefault(meaning, column) != column:
            cause = f"{quoted(words[places[meaning]])} and {quoted(words[column])} mean the same"
            raise error(f"{cause}. Remove one of the columns.", column)
    # A column that is absent may only have a heading that is not known.
    unknown = _unknown(headings)
    for field in (Field.NEXT, Field.REWARD, *(_ABSENT if unknown else ())):
        if field not in places:
            raise error(
                f"no column has the heading {field.name.lower()}. {_USUAL_HEADINGS}",
                unknown[0] if unknown else 0,
            )
    return places


def _rows_splitter(headings: Headings) -> Splitter:
    """It skips comments, and the headings again, as where two files have been joined."""
    split, width = splitter(headings.separator), len(headings.words)

    def is_skipped(row: list[str]) -> bool:
        is_comment = len(row) != width and "".join(row[:1]).lstrip().startswith("#")
        return is_comment or list(map(str.strip, row)) == headings.words

    def split_rows(text: str) -> list[list[str]]:
        if "#" not in text and headings.line.text not in text:
            return split(text)
        return [[] if is_skipped(row) else row for row in split(text)]

    return split_rows


def _even(batch: list[list[str]], first: int, headings: Headings, lines: Lines) -> Batch:
    """Every row with a field for each heading. Only blank fields may be missing or spare."""
    width = len(headings.words)
    if set(map(len, batch)) == {width}:
        return batch
    meanings = enumerate(headings.meanings)
    least = 1 + max(column for column, each in meanings if each not in (None, Field.DEVIATION))
    for row, fields in enumerate(batch):
        if len(fields) < least or "".join(fields[width:]).strip():
            cause = f"this row has {counted(len(fields), 'field')}, but there are {width} headings."
            if len(fields) > width and headings.separator in (",", ""):
                mark = "comma" if headings.separator else "space"
                cause += f" A name with a {mark} goes in double quotes, and decimals have a point."
            raise lines.error(cause, first + row, min(len(fields), width))
    return [(*fields, *[""] * (width - len(fields)))[:width] for fields in batch]


def _flags(texts: Sequence[str], first: int, column: int, lines: Lines) -> Iterator[bool]:
    for row, text in enumerate(texts, first):
        if (flag := _FLAGS.get(text.strip().lower().removesuffix(".0"))) is None:
            cause = f"whether a move ends the episode must be true or false, not {quoted(text)}"
            raise lines.error(cause, row, column)
        yield flag


def _with_endings(
    name: str, rows: Transitions, done: NDArray[np.bool_], lines: Lines, reading: Reading
) -> Map:
    """Here only a state ends an episode, so a move that is `done` must lead to one that does."""
    goes_on = np.zeros(len(rows.states), bool)
    goes_on[rows.state[~done | (rows.reward != 0)]] = True
    # A state from which nothing follows may still be a start, unless some move ends in it.
    ends = np.zeros_like(goes_on)
    ends[rows.next[done & (rows.next != rows.state)]] = True
    ends &= ~goes_on
    if (is_cut := done & ~ends[rows.next] & rows.playable[rows.next]).any():
        taken = set(rows.states)
        end = next(each for n in count() if (each := f"end{n or ''}") not in taken)
        following = np.where(is_cut, np.uint32(len(rows.states)), rows.next)
        rows, ends = rows._replace(states=(*rows.states, end), next=following), np.append(ends, 1)
        note = f"a move that is done leads to the added state {end} if its next state goes on"
        reading = reading._replace(notes=(*reading.notes, note))
    return ending_at(process_map(name, rows, lines, reading), ends.astype(bool))
