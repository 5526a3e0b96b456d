"""A decision process's rows and picture as text, which reads back as the same numbers."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import Transitions
from tui_rl.maps.processes.lines import written
from tui_rl.maps.processes.names import are_whole, natural_order, whole_names
from tui_rl.maps.processes.reading import EMPTY_CELL
from tui_rl.maps.processes.rows import BATCH_ROWS
from tui_rl.support.progress import pieces

_HEADINGS = ("# state", "action", "next", "chance", "reward", "deviation")
# Nobody reads more, and lining them up would make the file half as large again.
_MOST_ALIGNED = 10_000


def named_entries(rows: Transitions) -> dict[str, Any]:
    """The header's keys that hold names. An order is stated only if the rows would give another."""
    visited = np.stack([rows.state, rows.next], axis=1).ravel()
    entries = {
        "start": [rows.states[state] for state in rows.starts],
        "goal": [rows.states[state] for state in rows.goals],
        "states": _stated(rows.states, visited),
        "actions": _stated(rows.actions, rows.action),
    }
    return {key: value for key, value in entries.items() if value}


def _stated(names: tuple[str, ...], used: NDArray[np.uint32]) -> list[str] | int:
    if are_whole(names):
        follows = np.bincount(used, minlength=len(names)).all() and natural_order(names) == names
    else:
        highest = np.maximum.accumulate(used).astype(np.int64)
        follows = highest[-1] == len(names) - 1 and np.diff(highest, prepend=-1).max() == 1
    return 0 if follows else len(names) if names == whole_names(len(names)) else list(names)


def write_sections(rows: Transitions) -> str:
    states = np.array([*map(written, rows.states), EMPTY_CELL], object)
    actions = np.array(list(map(written, rows.actions)), object)
    numbers = [each for each in (rows.chance, rows.reward, rows.deviation) if each is not None]

    def lines(part: slice) -> Iterator[Sequence[str]]:
        names = states[rows.state[part]], actions[rows.action[part]], states[rows.next[part]]
        return zip(*names, *(_decimals(each[part]) for each in numbers), strict=True)

    headings = _HEADINGS[: 3 + len(numbers)]
    if len(rows.state) <= _MOST_ALIGNED:
        text = [_aligned([headings, *lines(slice(None))], "  ")]
    else:
        batches = map(lines, pieces(len(rows.state), BATCH_ROWS))
        text = [" ".join(headings), *("\n".join(map(" ".join, batch)) for batch in batches)]
    if rows.places is not None:
        text += ["", "[map]", _aligned(states[rows.places].tolist(), " ")]
    return "\n".join(["[transitions]", *text, ""])


def _decimals(values: NDArray[np.float64]) -> list[str]:
    return [text.removesuffix(".0") for text in map(repr, values.tolist())]


def _aligned(lines: Sequence[Sequence[str]], gap: str) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    padded = (map(str.ljust, line, widths, strict=True) for line in lines)
    return "\n".join(gap.join(line).rstrip() for line in padded)
