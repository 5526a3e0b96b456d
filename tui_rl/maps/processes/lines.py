"""A long text as lines of fields, a batch at a time, and the way back to a field for an error."""

import csv
import json
import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import compress

from tui_rl.maps.processes.limits import MAX_ROWS, excess
from tui_rl.maps.processes.rows import Field
from tui_rl.maps.source import Row, Source
from tui_rl.support.errors import InputError

_BATCH_CHARACTERS = 2**16
# No row is nearly so long, and cutting one into fields would take many times its size.
_LONGEST_LINE = 2**22
# For comments and blanks. Counting lines is far quicker than reading rows until there are too many.
_SPARE_LINES = 100_000
# A name in quotes, a comment, or a bare word.
_FIELD = re.compile(r'"(?:[^"\\]|\\.)*+"(?!\S)|#.*|\S+')
# An escaped one, or that of the heading p(s'|s,a), where the escape is often forgotten.
_BAR_IN_CELL = re.compile(r"\\\||\|(?= ?s, ?a\))")
_IS_BARE = re.compile(r'(?!\.$)[^\s"#\[`~][^\s"]*+').fullmatch

Splitter = Callable[[str], list[list[str]]]
"""The fields of each line in a text. A line with none is skipped."""


def written(name: str) -> str:
    """A name as one field of a line."""
    return name if _IS_BARE(name) else json.dumps(name, ensure_ascii=False)


def spaced_fields(line: str) -> list[re.Match[str]]:
    return [field for field in _FIELD.finditer(line) if field[0][0] != "#"]


def unquoted(field: str) -> str:
    if len(field) > 1 and field[0] == field[-1] == '"':
        return re.sub(r'\\(["\\])', r"\1", field[1:-1])
    return field


def split_at_spaces(text: str) -> list[list[str]]:
    lines = text.split("\n")
    if '"' not in text and "#" not in text:
        return list(map(str.split, lines))
    return [[unquoted(each) for each in _FIELD.findall(line) if each[0] != "#"] for line in lines]


def _split_at(separator: str, text: str) -> list[list[str]]:
    lines = text.split("\n")
    if '"' not in text:
        rows = [line.split(separator) for line in lines]
    elif len(rows := _csv_rows(lines, separator)) != len(lines):
        # A quote that is left open must not take the lines below it.
        rows = [(_csv_rows([line], separator) or [[line]])[0] for line in lines]
    return [row if row and (row[0].strip() or "".join(row).strip()) else [] for row in rows]


def _csv_rows(lines: list[str], separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return []


def _split_at_bars(text: str) -> list[list[str]]:
    """A table in Markdown, without its outer bars and the rule below its headings."""
    lines = ("" if is_rule(line) else line.strip() for line in text.split("\n"))
    inner = "\n".join(line.removeprefix("|").removesuffix("|") for line in lines)
    masked, bars = _BAR_IN_CELL.subn("\0", inner)
    rows = _split_at("|", masked)
    return [[cell.replace("\0", "|") for cell in row] for row in rows] if bars else rows


def is_rule(line: str) -> bool:
    return "--" in line and not line.strip(" |:-")


def splitter(separator: str) -> Splitter:
    """For a spreadsheet's comma, semicolon or tab, a bar, or no `separator` for our own format."""
    if separator == "|":
        return _split_at_bars
    return partial(_split_at, separator) if separator else split_at_spaces


def field_start(line: str, separator: str, column: int) -> int:
    """Or the line's end, if it has no such field."""
    if separator == "|":
        line = _BAR_IN_CELL.sub(lambda bar: "_" * len(bar[0]), line)
    if separator:
        marks = re.finditer(rf'"[^"]*+"|([{separator}]) *+', line)
        starts = [0, *(mark.end() for mark in marks if mark[1])]
        column += separator == "|" and line.lstrip().startswith("|")
    else:
        starts = [field.start() for field in spaced_fields(line)]
    return starts[column] if column < len(starts) else len(line.rstrip())


class Lines:
    """The lines of `part` that are rows. Calling it makes the error at a field of one of them.

    `columns` says which of a line's fields holds each `Field`.
    """

    def __init__(
        self,
        source: Source,
        part: Row,
        separator: str = "",
        columns: Sequence[int] = tuple(Field),
    ) -> None:
        self._source, self._part = source, part
        self._separator, self._columns = separator, columns
        self._numbers = array("I")

    def batches(self, split: Splitter | None = None) -> Iterator[list[list[str]]]:
        split = split or splitter(self._separator)
        text, first, line = self._part.text, 0, 0
        if (lines := text.count("\n")) > MAX_ROWS + _SPARE_LINES:
            raise self._source.error(f"{excess(0, 0, lines)}, and this has {lines:,} lines")
        while first < len(text):
            end = text.find("\n", first + _BATCH_CHARACTERS)
            end = end if end >= 0 else len(text)
            if end - first > _LONGEST_LINE:
                start = text.rfind("\n", 0, end) + 1
                raise self._source.error("this line is too long", self._part.offset + start)
            rows = split(text[first:end])
            self._numbers.extend(compress(range(line, line + len(rows)), rows))
            first, line = end + 1, line + len(rows)
            if batch := list(filter(None, rows)):
                yield batch

    @property
    def count(self) -> int:
        """Of the rows that have been read."""
        return len(self._numbers)

    def __call__(self, cause: str, row: int, field: Field = Field.STATE, /) -> InputError:
        return self.error(cause, row, self._columns[field])

    def line(self, row: int) -> Row:
        skipped = re.compile(rf"(?:.*+\n){{{self._numbers[row]}}}+(.*)").match(self._part.text)
        assert skipped
        return self._part.cut(*skipped.span(1))

    def error(self, cause: str, row: int, column: int) -> InputError:
        line = self.line(row)
        return self._source.error(cause, line.at(field_start(line.text, self._separator, column)))
