"""A square of rewards, with a row for each state and a column for each next state."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.dialects.decimals import DecimalMarks
from tui_rl.maps.dialects.document import Document, parse_document
from tui_rl.maps.dialects.headings import meaning_of
from tui_rl.maps.dialects.literals import without_comments
from tui_rl.maps.dialects.prose import refuse_settings, skipped
from tui_rl.maps.model import Map, Reading, Transitions
from tui_rl.maps.processes.checking import process_map
from tui_rl.maps.processes.limits import MAX_ACTIONS, excess
from tui_rl.maps.processes.lines import field_start, is_rule, splitter
from tui_rl.maps.processes.names import listed_names, whole_names
from tui_rl.maps.processes.reading import stated_order
from tui_rl.maps.processes.rows import Field, number_of
from tui_rl.maps.source import Row, Source, quoted
from tui_rl.settings.choices import Choices
from tui_rl.settings.layouts import GUESS
from tui_rl.support.errors import InputError, Place
from tui_rl.support.progress import report
from tui_rl.support.text import counted

NO_MOVE = -1.0
_BLANK = re.compile(
    r"[-\N{EN DASH}\N{EM DASH}]?|none|null|(?:\w++\.)?nan|-(?:\w++\.)?inf",
    re.I,
)
_GROUP = re.compile(r"[\[({]([^\[\](){}]*+)[\])}]")
_END_OF_CALL = re.compile(r"[\s,]*+[\])}]?(?:,[\w\s=.]*+(?=\)))?[\s;,)}]*+")
_LINE = re.compile(r"[^\n]++")
_ROW_IN_BRACKETS = re.compile(r"""[^;\n'"\s][^;\n'"]*+""")
_LONGEST_ROW = 2**18
# As in three times 0.33.
_ROUNDING = 0.02
_FOR_CHANCES = (
    "For a Markov chain, write a row for each move under the headings state, next, chance and "
    "reward, or give the matrix and each state's reward to tui_rl.from_arrays(P, R)."
)
_HINT = " If it is a reward matrix and not a maze, add --layout reward-matrix."


class MatrixError(InputError):
    """A file that may be a reward matrix, and has not been called one."""


class Rows(NamedTuple):
    """The text of each row, what parts its cells, and notes on what lies around them."""

    texts: list[Row]
    separator: str
    notes: list[str]

    def cells(self, row: int) -> list[str]:
        text = self.texts[row].text.replace("\n", " ")
        cells = splitter(self.separator)(text)[0] or text.split(self.separator or None)
        return [cell.strip().strip("'") for cell in cells]

    def offset(self, row: int, col: int) -> int:
        return self.texts[row].at(field_start(self.texts[row].text, self.separator, col))


class Matrix(NamedTuple):
    """The rewards begin below `top` rows, and after `left` cells."""

    rows: Rows
    names: tuple[str, ...]
    rewards: NDArray[np.float64]
    top: int
    left: int


def read(file: Document) -> Map:
    source, matrix = file.source, _matrix(file)
    order, size = stated_order(file.header), len(matrix.rewards)
    names = order.states or matrix.names or whole_names(size)
    if len(names) != size or order.actions:
        cause = f"a reward matrix has one name for each of its {size} states, and none for actions"
        raise file.header.error(cause, "actions" if order.actions else "states")
    is_move = matrix.rewards != NO_MOVE
    if cause := excess(size, size, int(is_move.sum())):
        raise source.error(cause)
    state, following = (each.astype(np.uint32) for each in is_move.nonzero())
    if not len(state):
        raise source.error("this reward matrix has no move: every entry is -1 or blank")

    def blame(cause: str, row: int, field: Field = Field.STATE, /) -> InputError:
        at = int(state[row]) + matrix.top, int(following[row]) + matrix.left
        return source.error(cause, matrix.rows.offset(*at))

    columns = state, following, following, np.ones(len(state)), matrix.rewards[is_move]
    notes = [*file.notes, *matrix.rows.notes]
    if line := _summing_to_one(matrix.rewards):
        notes.append(
            f"each {line} sums to 1, as chances do, but the entries are paid as rewards and the "
            f"agent chooses its next state. {_FOR_CHANCES}"
        )
    elif is_move.all() and not matrix.rewards.all():
        notes.append("every entry is a move, since 0 is a reward: write -1 where there is none")
    reading = Reading("reward matrix", (), tuple(notes))
    return process_map(source.name, Transitions(names, names, *columns), blame, reading)


def refuse(file: Document) -> None:
    """A square of numbers may be a maze too, so only the user can say. Digits alone are a maze."""
    try:
        _, names, rewards, *_ = _matrix(file, is_trial=True)
    except InputError:
        return
    # A table with headings may happen to be square.
    is_table = any(meaning_of(name) == Field.CHANCE for name in names if len(name) > 2)
    if len(rewards) < 2 or is_table or np.isin(rewards, range(10)).all():
        return
    if line := _summing_to_one(rewards):
        raise InputError(
            f"each {line} sums to 1, so this looks like a matrix of chances, which says nothing "
            f"of rewards. {_FOR_CHANCES}",
            Place(file.source.name),
        )
    raise MatrixError(
        "this looks like a reward matrix, with a row for each state and a column for each "
        "next state. To read it so, add --layout reward-matrix. If it is a maze, give each "
        "number its role in a --legend, such as wall=-1,floor=0,goal=100, or add "
        "--layout tui-rl if each is a cell's reward.",
        Place(file.source.name),
    )


def digits_hint(text: str, choices: Choices) -> str:
    """To follow the refusal of a maze that is a square of digits, and so may be none."""
    try:
        file = parse_document(text, "", choices)
        if file.layout != GUESS or file.given:
            return ""
        rewards = _matrix(file, is_trial=True).rewards
    except InputError:
        return ""
    return _HINT * (len(rewards) > 1 and bool(np.isin(rewards, range(10)).all()))


def _summing_to_one(entries: NDArray[np.float64]) -> str:
    """Either "row" or "column", if these are a Markov chain's chances. An ending may have none."""
    chances = np.where(entries == NO_MOVE, 0, entries)
    if len(chances) < 2 or chances.min() < 0 or chances.max() > 1:
        return ""
    # With only 0 and 1, a gap or a row of zeros is likelier in a matrix that pays 1 at the goal.
    has_fractions = bool((chances % 1).any())
    for line, axis in (("row", 1), ("column", 0)):
        sums = (chances if has_fractions else entries).sum(axis)
        if ((np.abs(sums - 1) <= _ROUNDING) | ((sums == 0) & has_fractions)).all():
            return line
    return ""


def _matrix(file: Document, is_trial: bool = False) -> Matrix:
    """On trial, settings in the wrong place do not hide that it is one."""
    source = file.source
    rows, around = _in_brackets(source, file.body) or _in_lines(source, file.exact_body)
    for part in around:
        if not is_trial:
            refuse_settings(source, part)
        rows.notes.extend(skipped(source, part))
    rows, names, top, left = _labelled(source, rows)
    size = len(rows.texts) - top
    rewards = np.empty((size, size))
    value, marks = lru_cache(4096)(_value), DecimalMarks()

    def error(row: int, cause: str, col: int) -> InputError:
        return source.error(cause, rows.offset(row, left + col))

    for row in range(top, top + size):
        report((row - top) / size)
        cells = rows.cells(row)[left:]
        # An editor may trim the tabs at the end of a line.
        cells += [""] * (size - len(cells) if rows.separator == "\t" else 0)
        if len(cells) < size or any(cells[size:]):
            cause = f"a reward matrix is square, but this one has {counted(size, 'row')}"
            raise error(row, f"{cause}, and this row has {counted(len(cells), 'cell')}", size)
        if rows.separator == ";":
            cells = marks.with_points(cells, partial(error, row))
        rewards[row - top] = np.fromiter(map(value, cells), np.float64, size)
        for col in np.flatnonzero(np.isnan(rewards[row - top])).tolist():
            cause = f"{quoted(cells[col])} is not a reward. Write a number, or -1 for no move."
            raise error(row, cause, col)
    if not is_trial:
        marks.check()
    return Matrix(rows, names, rewards, top, left)


def _value(cell: str) -> float:
    return NO_MOVE if _BLANK.fullmatch(cell) else number_of(cell)


def _is_word(cell: str) -> bool:
    return math.isnan(_value(cell.replace(",", ".")))


def _limited(source: Source, texts: Iterator[Row]) -> list[Row]:
    rows = []
    for row in texts:
        rows.append(row)
        if len(rows) > 2 * MAX_ACTIONS or len(row.text) > _LONGEST_ROW:
            raise source.error(f"a reward matrix may have at most {MAX_ACTIONS:,} states")
    return rows


def _in_brackets(source: Source, body: Row) -> tuple[Rows, list[Row]] | None:
    """A program's first list of lists, or MATLAB's one list with ; between its rows."""
    if not any(bracket in body.text for bracket in "[({"):
        return None
    code = without_comments(body)
    groups = _limited(source, (code.cut(*each.span(1)) for each in _GROUP.finditer(code.text)))
    runs: list[list[Row]] = []
    end = 0
    for group in groups:
        first = group.offset - code.offset
        if not runs or code.text[end : first - 1].strip(", \t\n"):
            runs.append([])
        runs[-1].append(group)
        end = first + len(group.text) + 1
    for run in runs:
        texts = run
        if len(run) == 1:
            parts = _ROW_IN_BRACKETS.finditer(run[0].text)
            texts = _limited(source, (run[0].cut(*part.span()) for part in parts))
        texts = [text.cut(0, len(text.text.rstrip(", \t\n"))) for text in texts]
        rows = Rows(texts, "," if any("," in text.text for text in texts) else "", [])
        if len(texts) > 1 and rows.cells(0) and not _is_word(rows.cells(0)[0]):
            first, last = run[0].offset - code.offset, run[-1].at(len(run[-1].text)) - code.offset
            opening = len(code.text[:first].rstrip("[({ \t\n"))
            above = body.cut(0, code.text.rfind("\n", 0, opening) + 1)
            closing = _END_OF_CALL.match(code.text, last + 1)
            return rows, [above, body.cut(closing.end() if closing else last)]
    return None


def _in_lines(source: Source, body: Row) -> tuple[Rows, list[Row]]:
    lines = _limited(source, (body.cut(*line.span()) for line in _LINE.finditer(body.text)))
    lines = [line for line in lines if line.text.strip(" ") and not is_rule(line.text)]
    lines = [line for line in lines if not line.text.lstrip().startswith("#")]
    if not any(line.text.strip(" \t,;") for line in lines):
        raise source.error("there is no reward matrix here", body.offset)
    middle = lines[len(lines) // 2].text
    marks = (mark for mark in "|;,\t" if mark in middle.rstrip(" " if mark == "\t" else " ;"))
    rows = Rows(lines, next(marks, ";" * (middle.count(";") > 1)), [])
    if not rows.separator or rows.separator == ",":
        rows = rows._replace(texts=[line.cut(0, len(line.text.rstrip(" ;"))) for line in lines])
    width = len(rows.cells(len(lines) // 2)) or 1

    def words(row: int) -> list[bool]:
        return [_is_word(cell) for cell in rows.cells(row) if cell]

    def is_title(row: int) -> bool:
        found = words(row)
        may_be_labels = len(found) > 1 and len(found) in (width - 1, width)
        return bool(found) and all(found[:2]) and ("=" in lines[row].text or not may_be_labels)

    first = next((row for row in range(len(lines)) if not is_title(row)), 0)
    last = len(lines)
    # The label of a state that has no move looks like a remark too.
    while last - first > width and words(last - 1)[:2] in ([True], [True, True]):
        last -= 1
    texts = rows.texts[first:last]
    while len(texts) > width and not texts[-1].text.strip(" \t,;"):
        texts.pop()
    while len(texts) > width and not texts[0].text.strip(" \t,;"):
        texts.pop(0)
    above = body.cut(0, lines[first].offset - body.offset)
    below = body.cut(lines[last].offset - body.offset if last < len(lines) else len(body.text))
    return rows._replace(texts=texts), [above, below]


def _labelled(source: Source, rows: Rows) -> tuple[Rows, tuple[str, ...], int, int]:
    """The states' names, and how many rows and columns hold them: 0 or 1 of each."""
    count = len(rows.texts)
    if count > MAX_ACTIONS + 1:
        raise source.error(f"a reward matrix may have at most {MAX_ACTIONS:,} states")
    heading, last = rows.cells(0), rows.cells(count - 1)
    while heading[-1:] == [""] and (len(heading) > count or any(map(_is_word, heading[1:]))):
        heading.pop()
    side = [(rows.cells(row) or [""])[0] for row in range(count)]

    def are_labels(cells: list[str]) -> bool:
        counts_up = any(cells == [str(n + first) for n in range(len(cells))] for first in (0, 1))
        return len(cells) > 1 and (counts_up or any(map(_is_word, cells)))

    names: list[str] = []
    top = left = 0
    has_corner = len(heading) == count and (not heading[0] or _is_word(heading[0]))
    if len(heading) == count - 1 and are_labels(heading):
        names, top, left = heading, 1, int(len(last) == count and are_labels(side[1:]))
    elif has_corner and are_labels(heading[1:]) and are_labels(side[1:]):
        names, top, left = heading[1:], 1, 1
    elif are_labels(side) and (all(map(_is_word, side)) or (len(last) > count and last[-1])):
        names, left = side, 1
    for row, name in enumerate(names if left else (), top):
        if side[row] != name:
            cause = f"the rows and columns must have the same order, so expected {quoted(name)}"
            raise source.error(cause, rows.offset(row, 0))
    try:
        return rows, listed_names(names), top, left
    except ValueError as error:
        raise source.error(f"these are the states' names, but {error}", rows.offset(0, 0)) from None
