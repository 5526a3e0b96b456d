"""What a notebook shows where there is no picture, or where the picture leaves numbers out."""

from typing import NamedTuple

import numpy as np

from tui_rl.analysis.accuracy import has_choice
from tui_rl.comparing.comparison import Comparison
from tui_rl.comparing.study import Study
from tui_rl.comparing.wording import describe_study, study_rows, table_rows
from tui_rl.maps.model import Map, Role
from tui_rl.maps.model import Table as Arrays
from tui_rl.maps.writing import write_picture
from tui_rl.notebook.cards import Card, Values
from tui_rl.support.text import number, shortened
from tui_rl.worlds.states import Names

MOST_ROWS, MOST_COLS, LARGEST_PICTURE, LONGEST_NAME, MOST_TIES = 25, 20, 60, 40, 4
ROW_HEADING = ["state", "action", "next", "chance", "reward"]


class Table(NamedTuple):
    """Its first row is the heading, and it has some of `total` others. `text` is a map's own."""

    rows: list[list[str]]
    total: int = 0
    text: str = ""
    note: str = ""


def table_of(card: Card, has_picture: bool) -> Table:
    match card.subject:
        case Comparison() as comparison if rows := comparison.rows():
            if (study := comparison.study()) and len(study.lines) > 1:
                return _of_study(study, comparison)
            return Table(table_rows(rows[:MOST_ROWS], comparison.plan.metric), len(rows))
        case Map() as map if not has_picture:
            return _of_map(map)
        case Values() as shown if not has_picture or _needs_numbers(shown):
            return _by_cell(shown) if _fits_by_cell(shown) else _by_state(shown)
    return Table([])


def _of_study(study: Study, comparison: Comparison) -> Table:
    heading, *rows = study_rows(study, comparison.plan.metric)
    note = describe_study(study, comparison.plan.metric)
    if len(heading) > 1 + MOST_COLS:
        note += f" These are the first {MOST_COLS} values."
    return Table(
        [row[: 1 + MOST_COLS] for row in (heading, *rows[:MOST_ROWS])], len(rows), note=note
    )


def _needs_numbers(shown: Values) -> bool:
    """A process's picture marks no wrong state."""
    return not shown.world.map.has_picture and shown.wrong is not None and len(shown.wrong) > 0


def _of_map(map: Map) -> Table:
    if map.has_picture:
        fits = max(map.grid.shape) <= LARGEST_PICTURE
        return Table([], text=write_picture(map, {}) if fits else "")
    columns: tuple[np.ndarray, ...]
    if rows := map.transitions:
        columns = rows.state, rows.action, rows.next, rows.chance, rows.reward
        states, actions = Names(len(rows.states), rows.states), rows.actions
    else:
        arrays = map.table
        assert isinstance(arrays, Arrays)
        at = np.nonzero(arrays.chance)
        columns = at[0], at[1], arrays.next[at], arrays.chance[at], arrays.reward[at]
        states, actions = Names(len(arrays.next)), arrays.actions
    lines = [
        [*_short(states.name(state), actions[action], states.name(to)), number(p), number(reward)]
        for state, action, to, p, reward in zip(
            *(column[:MOST_ROWS].tolist() for column in columns), strict=True
        )
    ]
    return Table([ROW_HEADING, *lines], len(columns[0]))


def _short(*names: str) -> list[str]:
    return [shortened(name, LONGEST_NAME) for name in names]


def _fits_by_cell(shown: Values) -> bool:
    map, is_plain = shown.world.map, len(shown.world.space.axes) == 1
    fits = map.has_picture and map.rows <= MOST_ROWS and map.cols <= MOST_COLS
    return fits and is_plain and not map.junctions


def _by_cell(shown: Values) -> Table:
    world, map = shown.world, shown.world.map

    def entry(row: int, col: int) -> str:
        state, tile = map.index((row, col)), map.tiles[map.grid[row, col]]
        if not world.playable[state]:
            return "█" if tile.role == Role.WALL else tile.symbol
        arrows = "".join(world.actions[action].arrow for action in _actions(shown, state))
        value = "" if shown.values is None else number(shown.values[state], 3)
        return f"{value} {arrows}{_if_wrong(shown, state)}".strip()

    rows = [[str(row), *(entry(row, col) for col in range(map.cols))] for row in range(map.rows)]
    return Table([[shown.label, *(str(col) for col in range(map.cols))], *rows])


def _by_state(shown: Values) -> Table:
    """Of many states, the wrong ones, or else those that begin the route."""
    world, states = shown.world, np.flatnonzero(shown.world.playable)
    count = len(states)
    if count > MOST_ROWS and shown.wrong is not None and len(shown.wrong):
        states = shown.wrong
    elif count > MOST_ROWS and shown.route and world.has_goal:
        states = np.array([*dict.fromkeys(shown.route.states[:-1][: 100 * MOST_ROWS])], int)
    listed = states[:MOST_ROWS].tolist()
    columns = {"state": _short(*(world.space.name(state) for state in listed))}
    for label, values in ((shown.label, shown.values), ("true value", shown.truth)):
        if values is not None:
            columns[label] = [number(values[state]) for state in listed]
    if len(world.actions) > 1:
        columns["action"] = [_action_names(shown, state) for state in listed]
    return Table([[*columns], *(list(row) for row in zip(*columns.values(), strict=True))], count)


def _actions(shown: Values, state: int) -> list[int]:
    if shown.world.map.has_picture and not has_choice(shown.world)[state]:
        return []
    best = [shown.policy[state]] if shown.best is None else np.flatnonzero(shown.best[state])
    return [int(action) for action in best]


def _action_names(shown: Values, state: int) -> str:
    actions = _actions(shown, state)
    names = _short(*(shown.world.actions[action].name for action in actions[:MOST_TIES]))
    return ", ".join(names + ["…"] * (len(actions) > MOST_TIES)) + _if_wrong(shown, state)


def _if_wrong(shown: Values, state: int) -> str:
    return " ✗" * (shown.wrong is not None and state in shown.wrong)
