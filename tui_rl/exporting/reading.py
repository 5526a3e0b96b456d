"""Somebody else's Q-table, from an array or a file, checked against the world that it is for."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tui_rl.exporting.q_tables import VALUE_PREFIX
from tui_rl.support.errors import InputError, Place
from tui_rl.support.files import user_path
from tui_rl.worlds.dynamics import Floats
from tui_rl.worlds.world import World

# As numpy.savetxt writes one, and unlike a spreadsheet's #DIV/0!
COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]|N/A)")


class Line(NamedTuple):
    number: int
    fields: Sequence[str]


def read_q_table(source: str | Path | ArrayLike, world: World) -> Floats:
    if not isinstance(source, str | Path):
        return _checked(source, world, None)
    path = user_path(source)
    readers, place = {".npy": _read_npy, ".csv": _read_csv}, Place(str(source))
    if path.suffix.lower() not in readers:
        raise InputError(f"a Q-table is read from {' or '.join(readers)}", place)
    try:
        return _checked(readers[path.suffix.lower()](path, world), world, place)
    except OSError as error:
        raise InputError(f"cannot read the table: {error.strerror}", place) from None


def _shapes(world: World) -> list[tuple[int, ...]]:
    states, actions, map = world.dynamics.states, world.dynamics.actions, world.map
    return [(states, actions)] + [(map.rows, map.cols, actions)] * (states == map.grid.size)


def _expectation(world: World) -> str:
    shapes = " or ".join(map(str, _shapes(world)))
    return f"{world.map.name} needs {shapes}: states, walls counted, by actions"


def _checked(given: ArrayLike, world: World, place: Place | None) -> Floats:
    try:
        table = np.asarray(given)
    except ValueError:
        raise InputError(f"the table's rows differ in length; {_expectation(world)}") from None
    if table.dtype.kind not in "biuf":
        raise InputError(f"the table is not an array of numbers; {_expectation(world)}", place)
    if table.shape not in _shapes(world):
        raise InputError(f"the table has shape {table.shape}, but {_expectation(world)}", place)
    q = np.array(table, np.float64, order="C").reshape(world.dynamics.states, -1)
    if np.isnan(q).any():
        state, action = np.argwhere(np.isnan(q))[0].tolist()
        raise InputError(
            f"the table has NaN at state {state}, action {action}, "
            f"but each of its {q.shape} entries must be a number",
            place,
        )
    return q


def _read_npy(path: Path, world: World) -> np.ndarray:
    try:
        # Mapped, so that the shape is checked before any memory is taken on the file's word.
        table: np.ndarray = np.lib.format.open_memmap(path, "r")
    except (ValueError, EOFError):
        raise InputError(
            "this is not an array of numbers as numpy.save writes it. Pickles are never loaded.",
            Place(str(path)),
        ) from None
    return table


def _read_csv(path: Path, world: World) -> Floats:
    lines, decimal_mark = _split(path)
    heading, lines = _take_heading(lines, world)
    width = len(heading or lines[0].fields) if lines else 0
    for line in lines:
        if len(line.fields) != width:
            cause = f"this line has {len(line.fields)} values, not {width}; {_expectation(world)}"
            raise InputError(cause, Place(str(path), line.number))

    # A delimiter at the end of each line makes a column of nothing.
    filled = [each for each in range(width) if any(line.fields[each].strip() for line in lines)]

    def numbers(columns: list[int]) -> Floats:
        texts = (fields[column] for _, fields in lines for column in columns)
        if decimal_mark != ".":
            texts = (text.replace(decimal_mark, ".") for text in texts)
        try:
            return np.fromiter(map(float, texts), float).reshape(len(lines), len(columns))
        except ValueError:
            number, text = next(
                (number, fields[column])
                for number, fields in lines
                for column in columns
                if not _is_number(fields[column], decimal_mark)
            )
            cause = f"{text[:40]!r} is not a number; {_expectation(world)}"
            raise InputError(cause, Place(str(path), number)) from None

    state_column, value_columns = _find_columns(heading, filled, world)
    table = numbers(value_columns)
    if state_column is None or len(table) != world.dynamics.states:
        return table
    states = numbers([state_column])[:, 0]
    if np.array_equal(np.sort(states), np.arange(len(states))):
        return table[states.argsort()]
    raise InputError(
        f"column {state_column + 1} of {width} should number the states from 0, each once; "
        f"{_expectation(world)}",
        Place(str(path)),
    )


def _split(path: Path) -> tuple[list[Line], str]:
    """The lines that hold anything, and the decimal mark that goes with their delimiter."""
    try:
        texts = path.read_text("utf-8-sig").splitlines()
        # The end of a table is surer to hold numbers than its beginning.
        sample = [text for text in texts if text.strip() and not COMMENT.match(text)][-3:]
        delimiter = next((mark for mark in "\t;," if all(mark in text for text in sample)), None)
        rows = (
            csv.reader(texts, delimiter=delimiter, skipinitialspace=True)
            if delimiter
            else (text.split() for text in texts)
        )
        lines = [
            Line(number, tuple(fields))
            for number, fields in enumerate(rows, 1)
            if any(map(str.strip, fields)) and not COMMENT.match(fields[0])
        ]
    except (UnicodeDecodeError, csv.Error):
        raise InputError("this is not CSV in UTF-8", Place(str(path))) from None
    return lines, "." if delimiter == "," else ","


def _take_heading(lines: list[Line], world: World) -> tuple[list[str], list[Line]]:
    """The heading is the last line before the numbers. Those above it are titles."""
    actions = world.dynamics.actions
    numbered = [str(action) for action in range(actions)]
    first = next(
        (at for at, line in enumerate(lines) if any(map(_is_number, line.fields))), len(lines)
    )
    # pandas names columns 0, 1, 2..., which only the count of lines tells from values.
    if first < len(lines):
        fields = [field.strip() for field in lines[first].fields]
        is_extra = len(lines) - first == world.dynamics.states + 1
        if fields[-actions:] == numbered and (is_extra or not _is_number(fields[0])):
            first += 1
    heading = lines[first - 1].fields if first else []
    return [name.strip().lower().replace(" ", "_") for name in heading], lines[first:]


def _find_columns(
    heading: list[str], filled: list[int], world: World
) -> tuple[int | None, list[int]]:
    """The column that numbers the states, if one does, and that of each action."""
    names = [action.name for action in world.actions]
    state_column = heading.index("state") if "state" in heading else None
    for prefix in (VALUE_PREFIX, ""):
        if all(prefix + name in heading for name in names):
            if state_column is None and heading[0] == "":
                state_column = 0
            return state_column, [heading.index(prefix + name) for name in names]
    if len(filled) == len(names) + 1 and state_column is None:
        state_column = filled[0]
    return state_column, [column for column in filled if column != state_column]


def _is_number(text: str, decimal_mark: str = ",") -> bool:
    try:
        float(text.replace(decimal_mark, "."))
    except ValueError:
        return False
    return True
