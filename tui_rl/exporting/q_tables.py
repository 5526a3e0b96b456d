"""A Q-table and its greedy policy, or a policy's state values, in each format.

`order` has the action of each column.
"""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from tui_rl.analysis.reports import Report, settings_report
from tui_rl.exporting.actions import VALUE_PREFIX
from tui_rl.exporting.spreadsheet import as_name, as_text, write_csv
from tui_rl.runs.run import Run
from tui_rl.solving.evaluation import greedy
from tui_rl.support.arrays import write_npy
from tui_rl.support.progress import part, pieces
from tui_rl.worlds.dynamics import Floats
from tui_rl.worlds.world import World

STATES_AT_ONCE = 2**13
# Of the time that it takes to write JSON.
POLICY_SHARE = 0.1


class QTable(NamedTuple):
    """`q` has -inf for each action that is not allowed. `facts` go into the JSON.

    With a `truth`, its one column estimates those state values.
    """

    world: World
    q: Floats
    facts: Report
    visits: np.ndarray | None = None
    truth: Floats | None = None

    @classmethod
    def of_run(cls, run: Run) -> QTable:
        facts = {
            "settings": settings_report(run.settings),
            "episodes": run.position.episodes,
            "steps": run.position.steps,
        }
        if prediction := run.problem.prediction:
            facts["policy_name"] = prediction.name
        truth = prediction.values if prediction else None
        return cls(run.problem.world, run.q, facts, run.tables.visits, truth)


def _ordered(q: np.ndarray, order: list[int]) -> np.ndarray:
    return q if order == sorted(order) else q.take(order, axis=1)


def _entries(world: World, values: Floats, states: np.ndarray | slice) -> np.ndarray:
    """`values` are those of `states`. None stands for -inf, and for a named ending's values."""
    is_shown = np.isfinite(values)
    if world.map.transitions:
        is_shown &= world.playable[states].reshape(-1, *[1] * (values.ndim - 1))
    return values if is_shown.all() else np.where(is_shown, values, np.array(None))


def write_q_npy(file: BinaryIO, table: QTable, order: list[int]) -> None:
    write_npy(file, _ordered(table.q, order) if table.truth is None else table.q[:, 0])


def write_q_json(file: BinaryIO, table: QTable, order: list[int]) -> None:
    world, map, everywhere = table.world, table.world.map, slice(None)
    content = {"map": map.name, "rows": map.rows, "cols": map.cols} | table.facts
    if map.transitions:
        content["states"] = map.transitions.states
    if table.truth is None:
        content["actions"] = [world.actions[action].name for action in order]
        policy = np.where(world.playable, np.argsort(order)[greedy(table.q)], np.array(None))
        first = "policy", policy
        second = "q", _entries(world, _ordered(table.q, order), everywhere)
    else:
        first = "values", _entries(world, table.q[:, 0], everywhere)
        second = "true_values", _entries(world, table.truth, everywhere)
    file.write(json.dumps(content).encode().removesuffix(b"}"))
    with part(0.0, POLICY_SHARE):
        _write_json_entry(file, *first)
    with part(POLICY_SHARE, 1 - POLICY_SHARE):
        _write_json_entry(file, *second)
    file.write(b"}\n")


def _write_json_entry(file: BinaryIO, key: str, by_state: np.ndarray) -> None:
    """In pieces, since the encoder holds the GIL."""
    file.write(f', "{key}": ['.encode())
    for piece in pieces(len(by_state), STATES_AT_ONCE):
        items = json.dumps(by_state[piece].tolist())[1:-1]
        file.write(f"{', ' if piece.start else ''}{items}".encode())
    file.write(b"]")


def write_q_csv(file: BinaryIO, table: QTable, order: list[int]) -> None:
    def rows() -> Iterator[tuple[Any, ...]]:
        for piece in pieces(len(table.q), STATES_AT_ONCE):
            states = np.arange(piece.start, piece.stop)
            yield from zip(*_columns(table, states, order).values(), strict=True)

    write_csv(file, list(_columns(table, np.arange(0), order)), rows())


def _columns(table: QTable, states: np.ndarray, order: list[int]) -> dict[str, list[Any]]:
    world, q = table.world, table.q[states]
    columns, entries = _state_columns(world, states), _entries(world, q, states)
    if table.truth is None:
        for action in order:
            columns[VALUE_PREFIX + world.actions[action].name] = entries[:, action].tolist()
        names = np.array([as_name(action.name) for action in world.actions])
        columns["policy"] = np.where(world.playable[states], names[greedy(q)], "").tolist()
    else:
        columns["value"] = entries[:, 0].tolist()
        columns["true_value"] = _entries(world, table.truth[states], states).tolist()
    if table.visits is not None:
        columns["visits"] = table.visits[states].sum(axis=1).tolist()
    return columns


def _state_columns(world: World, states: np.ndarray) -> dict[str, list[Any]]:
    space, map = world.space, world.map
    if not map.has_picture:
        return {"state": [as_name(space.places.name(state)) for state in states.tolist()]}
    rows, cols = (part.tolist() for part in np.divmod(space.place(states), map.cols))
    columns = {"state": states.tolist(), "row": rows, "col": cols}
    if map.junctions:
        cells = zip(rows, cols, strict=True)
        columns["junction"] = [as_text(map.junctions.get(cell, "")) for cell in cells]
    if len(space.axes) > 1:
        columns["situation"] = [as_text(space.situation(state)) for state in states.tolist()]
    return columns
