"""A long text as lines of fields, a batch at a time, and the way back to a field for an error."""

import csv
import json
import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import compress

from tui_rl.maps.processes.rows import Field
from tui_rl.maps.source import Row, Source
from tui_rl.support.errors import InputError

_BATCH_CHARACTERS = 2**16
# No row is nearly so long, and cutting one into fields would take many times its size.
_LONGEST_LINE = 2**22
# A name in quotes, a comment, or a bare word.
_FIELD = re.compile(r'"(?:[^"\\]|\\.)*+"(?!\S)|#.*|\S+')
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
    if '"' in text:
        rows = [_csv_fields(line, separator) for line in lines]
    else:
        rows = [line.split(separator) for line in lines]
    return [row if row and (row[0].strip() or "".join(row).strip()) else [] for row in rows]


def _csv_fields(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]


def splitter(separator: str) -> Splitter:
    """For a spreadsheet's comma, semicolon or tab, or with no `separator` for our own format."""
    return partial(_split_at, separator) if separator else split_at_spaces


def field_starts(line: str, separator: str) -> list[int]:
    if not separator:
        return [field.start() for field in spaced_fields(line)]
    marks = re.finditer(rf'"[^"]*+"|({separator}) *+', line)
    return [0, *(mark.end() for mark in marks if mark[1])]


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

    def error(self, cause: str, row: int, column: int) -> InputError:
        skipped = re.compile(rf"(?:.*+\n){{{self._numbers[row]}}}+(.*)").match(self._part.text)
        assert skipped
        starts = field_starts(skipped[1], self._separator)
        within = starts[column] if column < len(starts) else len(skipped[1].rstrip())
        return self._source.error(cause, self._part.offset + skipped.start(1) + within)
