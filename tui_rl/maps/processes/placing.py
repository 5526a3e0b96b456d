"""What is chosen on top of a process's rows: its settings, starts, goals and picture."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.header import DRAWN_KEYS, Header
from tui_rl.maps.model import ANYWHERE, MAX_CELLS, Cell, Map, Transitions
from tui_rl.maps.processes.checking import absorbing
from tui_rl.maps.processes.names import find_states, name_of, near_name, numbers_of
from tui_rl.maps.source import TOO_MANY_CELLS, quoted
from tui_rl.settings.choices import Choices, overlay, public_name
from tui_rl.settings.declarations import RULES, SETTINGS, Scope
from tui_rl.support.errors import InputError
from tui_rl.support.text import counted, some

_GRID_SETTINGS = (*RULES, "legend")
_ABSORBING = "never left and pays nothing, but the episode goes on there"


def with_choices(map: Map, choices: Choices) -> Map:
    """A process that has been read, with `choices` on top of its own settings."""
    chosen = _settled(map, choices, {}, None)
    return replace(chosen, flags=overlay(map.flags, choices))


def with_keywords(map: Map, choices: Choices, keywords: Mapping[str, Any]) -> Map:
    """As a header would. `choices` are the `keywords` once parsed."""
    return _settled(map, choices, keywords, None)


def with_process_header(map: Map, header: Header, choices: Choices) -> Map:
    """`choices` beat the header's settings."""
    for key in (key for key in DRAWN_KEYS if key in header.values):
        raise header.error(_only_for_grids(key), key)
    written = {key: value for key, value in header.values.items() if key not in choices}
    map = _settled(map, overlay(header.settings, choices), written, header)
    title, description = header.text("title"), header.text("description")
    return replace(map, title=title, description=description, flags=dict(choices))


def _settled(map: Map, choices: Choices, written: Mapping[str, Any], header: Header | None) -> Map:
    """`written` has values as they were before parsing. Any `header` holds those keys."""

    def blaming(key: str) -> Any:
        return header.errors_at(key) if header and key in written else nullcontext()

    for name in (name for name in _GRID_SETTINGS if name in choices):
        with blaming(public_name(name)):
            raise InputError(_only_for_grids(public_name(name)))
    rows = cast(Transitions, map.transitions)
    for key, field in (("start", "starts"), ("goal", "goals")):
        if places := choices.get(key):
            with blaming(key):
                found: Any = _states(rows, key, places, written.get(key))
            rows = rows._replace(**{field: found})
    with blaming("start" if "start" in written and rows.starts else "goal"):
        _check_starts(rows)
    settings = {name: choices[name] for name in choices if SETTINGS[name].scope != Scope.READING}
    # A goal may be chosen after the rows have been read, and then that note no longer holds.
    notes = (*(note for note in map.reading.notes if _ABSORBING not in note), *_on_absorbing(rows))
    reading = map.reading._replace(notes=notes)
    return replace(map, table=rows, settings=overlay(map.settings, settings), reading=reading)


def _on_absorbing(rows: Transitions) -> list[str]:
    """Textbooks write a terminal state as such a loop."""
    if not (names := [rows.states[each] for each in np.flatnonzero(absorbing(rows)).tolist()]):
        return []
    subject = "each of the states" if len(names) > 1 else "the state"
    advice = "To make it an ending, remove its rows, or name it with --goal"
    return [f"{subject} {some(names)} is {_ABSORBING}. {advice}"]


def _only_for_grids(key: str) -> str:
    return f"{key} is only for grids. In a decision process, the rows give every move and reward."


def _states(rows: Transitions, key: str, places: tuple[str, ...], written: Any) -> tuple[int, ...]:
    """What was `written` comes first, since parsing loses where one name ends."""
    if key == "start" and places == (ANYWHERE,) and ANYWHERE not in rows.states:
        return ()
    if written is not None:
        names = list(map(name_of, written if isinstance(written, list) else [written]))
        numbers = numbers_of(rows.states)
        if all(name in numbers for name in names):
            return tuple(dict.fromkeys(numbers[name] for name in names))
    return find_states(rows.states, places, f"the {key}")


def _check_starts(rows: Transitions) -> None:
    playable = rows.playable
    for start in (start for start in rows.starts if not playable[start]):
        reason = "is a goal" if start in rows.goals else "has no row"
        raise InputError(
            f"the start {quoted(rows.states[start])} {reason}, so an episode would end before "
            "its first step. Start in another state."
        )
    if not playable.any():
        raise InputError("every state that has a row is a goal, so there is nowhere to start")


def with_picture(
    map: Map, picture: Iterable[Sequence[str | None]], blame: Callable[[str, Cell], InputError]
) -> Map:
    """`picture` has the states' names row by row, and None in an empty cell."""
    rows = cast(Transitions, map.transitions)
    numbers = numbers_of(rows.states)
    unplaced = dict(numbers)
    lines: list[NDArray[np.int32]] = []
    for row, names in enumerate(picture):
        if (row + 1) * len(names) > MAX_CELLS:
            raise blame(TOO_MANY_CELLS, (row, 0))
        if lines and len(names) != len(lines[0]):
            cause = f"this row has {counted(len(names), 'cell')}, but the first has {len(lines[0])}"
            raise blame(cause, (row, min(len(names), len(lines[0]))))
        line = np.full(len(names), -1, np.int32)
        for col, name in enumerate(names):
            if name in unplaced:
                line[col] = unplaced.pop(name)
            elif name in numbers:
                raise blame(f"the state {quoted(name)} is in the picture twice", (row, col))
            elif name is not None:
                cause = f"{quoted(name)} is not a state.{near_name(name, rows.states)}"
                raise blame(cause, (row, col))
        lines.append(line)
    if len(unplaced) == len(numbers):
        raise blame("the picture has no state in it", (0, 0))
    return replace(map, table=rows._replace(places=np.stack(lines)))
