"""A table in lines of fields, as NumPy, pandas, a spreadsheet or a loop of prints writes it."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tui_rl.exporting.actions import VALUE_PREFIX, action_names, spelling
from tui_rl.exporting.reading.entries import CHANCE_NAMES, KIND_NAMES, Entries, expectation
from tui_rl.support.errors import InputError, Place
from tui_rl.worlds.world import World

# As numpy.savetxt writes one, and unlike a spreadsheet's #DIV/0!
COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]|N/A)")
# The heading is within so many lines.
TOP = 50
TAIL_BYTES = 2**16
ENCODING = "utf-8-sig"
NUMBER_COLUMNS = (*CHANCE_NAMES, "q", *KIND_NAMES["values"])
CELL_COLUMNS = (("row", "col"), ("row", "column"), ("y", "x"))


class Line(NamedTuple):
    number: int
    fields: list[str]


def parse_number(text: str, delimiter: str | None) -> float:
    return float((text if delimiter == "," else text.replace(",", ".")).replace("−", "-"))


class Sheet:
    """The lines of a file, read only when they are needed, since there may be millions."""

    def __init__(self, path: Path, world: World) -> None:
        self.world, self.path = world, path
        # The end of a table is surer to hold numbers than its beginning.
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - TAIL_BYTES))
            tail = file.read().decode(ENCODING, "ignore").splitlines()
        ends = [each for each in tail if each.strip() and not COMMENT.match(each)][-3:]
        self.last = ends[-1] if ends else ""
        self.delimiter = next((mark for mark in "\t;," if all(mark in each for each in ends)), None)
        # In a picture of a policy, # is a wall.
        words = [word for each in ends for word in re.split(r'[\s,;"]+', each) if word]
        self.is_picture = bool(words) and not any(map(self.is_number, words))
        self.heading: list[str] = []
        self.skipped, self.has_prefix = 0, False
        self._find_heading()

    def is_number(self, text: str) -> bool:
        try:
            self._number(text)
        except ValueError:
            return False
        return True

    def _number(self, text: str) -> float:
        return parse_number(text, self.delimiter)

    def _texts(self) -> Iterator[str]:
        with self.path.open(encoding=ENCODING) as file:
            yield from file

    def count(self, most: int) -> int:
        """Of the lines below the heading, up to `most`."""
        return sum(1 for _ in islice(self._split(), most))

    def _split(self) -> Iterator[Line]:
        texts = islice(self._texts(), self.skipped, None)
        rows = (
            csv.reader(texts, delimiter=self.delimiter, skipinitialspace=True)
            if self.delimiter
            else (text.split() for text in texts)
        )
        try:
            for number, fields in enumerate(rows, self.skipped + 1):
                if any(map(str.strip, fields)) and (
                    self.is_picture or not COMMENT.match(fields[0])
                ):
                    yield Line(number, fields)
        except csv.Error as error:
            raise InputError(f"this is not CSV: {error}") from None

    def _find_heading(self) -> None:
        """It is the line that names the actions, or else the last one before the entries."""
        top, world = list(islice(self._split(), TOP)), self.world
        if self.is_picture:
            first = int(
                bool(top) and spelling(top[0].fields[-1].rstrip(":")) in KIND_NAMES["policy"]
            )
        else:
            first = next((at for at, line in enumerate(top) if self._has_entries(line)), 0)
        if not top[first:]:
            return
        above = [_words(line.fields) for line in top[:first]]
        fields = (field for line in top[:first] for field in line.fields)
        self.has_prefix = any(field.lower().startswith(VALUE_PREFIX) for field in fields)
        if is_numbered := self._numbers_the_columns(top[first], first):
            above.append(_words(top[first].fields))
        elif not first and top[0].number > 1:
            # numpy.savetxt writes its header as a comment.
            comment = next(islice(self._texts(), top[0].number - 2, None))
            words = _words(re.split(r"[\s,;]+", comment.strip("# \n")))
            above = [words] if named_order(words, world) else []
        first += is_numbered
        self.skipped = top[first - 1].number if first else 0
        named = [words for words in above if named_order(words, world)]
        if not above or not top[first:]:
            return
        heading, width = (named or above)[-1], len(top[first].fields)
        if len(heading) == width - 1 and (named or is_numbered):
            # pandas prints nothing above its index.
            heading = ["", *heading]
        self.heading = heading if named or len(heading) == width else []

    def _has_entries(self, line: Line) -> bool:
        fields = line.fields
        is_title = not self.delimiter and len(fields) > 1 and not self.is_number(fields[0])
        return any(map(self.is_number, fields)) and not (is_title and len(fields[0]) > 1)

    def _numbers_the_columns(self, line: Line, above: int) -> bool:
        """pandas names columns 0, 1, 2..., which only the count of lines tells from entries."""
        fields = [field.strip() for field in line.fields]
        has_index = not self.is_number(fields[0])
        numbered = fields[has_index:]
        if not numbered or numbered != [str(column) for column in range(len(numbered))]:
            return False
        if has_index:
            return True
        rest, map = sum(1 for text in self._texts() if text.strip(" ,;\t\n")), self.world.map
        rest -= above + 1 + sum(1 for text in islice(self._texts(), TOP) if COMMENT.match(text))
        sizes = (self.world.dynamics.states, map.rows, map.cols)
        is_whole = rest + 1 == sizes[0] or (rest + 1) * len(numbered) == sizes[0]
        return rest in sizes and not is_whole

    @cached_property
    def lines(self) -> list[Line]:
        lines = list(self._split())
        for line in lines:
            if len(line.fields) != self.width:
                cause = f"this line has {len(line.fields)} values, not {self.width}"
                raise InputError(f"{cause}; {expectation(self.world)}", Place("", line.number))
        return lines

    @cached_property
    def _top(self) -> list[Line]:
        return list(islice(self._split(), TOP))

    @cached_property
    def width(self) -> int:
        return len(self.heading or self._top[0].fields) if self._top else 0

    @property
    def filled(self) -> list[int]:
        """A delimiter at the end of each line makes a column of nothing."""
        used = [
            column
            for column in range(self.width)
            if any("".join(line.fields[column : column + 1]).strip() for line in self._top)
        ]
        return list(range(used[0], used[-1] + 1)) if used else []

    def numbers(self, columns: list[int]) -> np.ndarray | None:
        """By NumPy's far quicker reader, where the text is plain enough for it."""
        if self._top and not self.is_picture:
            # With every column read, NumPy checks the length of each line.
            kinds = [(str(at), "f8" if at in columns else "S1") for at in range(self.width)]
            with suppress(ValueError):
                table = np.loadtxt(
                    self.path,
                    kinds,
                    comments=None,
                    delimiter=self.delimiter,
                    skiprows=self._top[0].number - 1,
                    ndmin=1,
                    encoding=ENCODING,
                    quotechar='"',
                )
                return np.stack([table[str(column)] for column in columns], axis=1)
        return None

    def entries(self, columns: list[int], words: bool) -> np.ndarray:
        """Numbers, with None for an empty field, and with any other text if `words`."""
        if (numbers := self.numbers(columns)) is not None:
            return numbers

        def entry(text: str, line: int) -> float | str | None:
            try:
                return self._number(text) if text.strip() else None
            except ValueError:
                if words:
                    return text.strip()
                cause = f"{text[:40]!r} is not a number; {expectation(self.world)}"
                raise InputError(cause, Place("", line)) from None

        rows = [[entry(fields[at], number) for at in columns] for number, fields in self.lines]
        return np.array(rows, object).reshape(len(rows), len(columns))


def _words(fields: list[str]) -> list[str]:
    return [spelling(field.strip().replace(" ", "_")) for field in fields]


def named_order(heading: list[str], world: World) -> dict[int, int]:
    """The action of each column, if the heading names them all."""
    names = action_names(world) | {"v": -1}
    named = {at: names[name] for at, name in enumerate(heading) if names.get(name, -1) >= 0}
    if len(named) > len(world.actions):
        # The r of r,c is a row.
        named = {at: action for at, action in named.items() if len(heading[at]) > 1}
    return named if sorted(named.values()) == list(range(len(world.actions))) else {}


def read_delimited(path: Path, world: World) -> Entries:
    sheet, states = Sheet(path, world), world.dynamics.states
    heading, filled = sheet.heading, sheet.filled
    keys = _key_columns(heading, filled)
    columns, order, declared = [at for at in filled if at not in keys], None, ""
    if named := named_order(heading, world):
        columns, order = list(named), tuple(named.values())
        declared = "q" * sheet.has_prefix
    elif keys and "action" in heading and (value := _column(heading, NUMBER_COLUMNS)):
        # A line for each state and action, unless each state comes once with its best action.
        rows = sheet.entries([*keys, heading.index("action"), value[0]], words=True).tolist()
        if len({tuple(row[: len(keys)]) for row in rows}) < len(rows):
            keyed = _keyed_rows([(tuple(row[:-1]), row[-1]) for row in rows])
            return Entries(keyed, None, "policy" if heading[value[0]] in CHANCE_NAMES else "q")
    if not named and len(columns) != len(world.actions):
        for kind, names in KIND_NAMES.items():
            if not declared and (found := _column(heading, names)):
                columns, declared = found[:1], kind
    is_guessed = not (keys or named or declared) and len(columns) == len(world.actions) + 1
    is_guessed = is_guessed and states > world.map.rows
    if not keys and not declared and len(columns) == 2 != world.map.cols:
        is_guessed = len(world.actions) != 2
    if is_guessed and not _is_map(sheet, columns):
        keys, columns = columns[:1], columns[1:]
    is_q = bool(named) or (len(columns) == len(world.actions) and not _is_map(sheet, columns))
    table = sheet.entries([*keys, *columns], words=not is_q or _has_cells(sheet, keys))
    labels, table = table[:, : len(keys)], table[:, len(keys) :]
    if not keys:
        return Entries(table, order, declared)
    if len(keys) == 1 and not _has_cells(sheet, keys):
        if np.array_equal(labels[:, 0], np.arange(len(table))):
            return Entries(table, order, declared)
        if is_guessed or heading[keys[0]] != "state" or len(table) == states:
            if set(labels[:, 0].tolist()) != set(range(len(table))):
                raise InputError(
                    f"column {keys[0] + 1} of {sheet.width} should number the states from 0, "
                    f"each once; {expectation(world)}"
                )
            return Entries(table[labels[:, 0].argsort()], order, declared)
    rows = (table if is_q else table[:, 0] if len(columns) == 1 else table).tolist()
    pairs = list(zip(map(tuple, labels.tolist()), rows, strict=True))
    return Entries(_keyed_rows(pairs), order, declared)


def _keyed_rows(pairs: list[tuple[tuple[object, ...], object]]) -> dict[object, object]:
    keyed: dict[object, object] = dict(pairs)
    if len(keyed) < len(pairs):
        raise InputError("two lines are for the same state")
    return keyed


def _is_map(sheet: Sheet, columns: list[int]) -> bool:
    """Whether it has one entry for each cell, in the map's shape or the transposed one."""
    shape, states = sheet.world.map.grid.shape, sheet.world.dynamics.states
    return len(columns) in shape and sheet.count(max(shape) + 1) * len(columns) == states


def _has_cells(sheet: Sheet, keys: list[int]) -> bool:
    """Whether states are written as in "(0, 1)"."""
    return len(keys) == 1 and bool(re.match(r'"?[(\[]', sheet.last))


def _column(heading: list[str], names: tuple[str, ...]) -> list[int]:
    return [heading.index(name) for name in names if name in heading]


def _key_columns(heading: list[str], filled: list[int]) -> list[int]:
    """Those that say which state a line is for."""
    if "state" in heading:
        return [heading.index("state")]
    for pair in CELL_COLUMNS:
        if len(found := _column(heading, pair)) == len(pair):
            return found
    return [0] if heading[:1] in ([""], ["index"], ["s"]) and 0 in filled else []
