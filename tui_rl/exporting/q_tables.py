"""A run's Q-table and its greedy policy, in each format.

`order` has the action of each column.
"""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from tui_rl.analysis.reports import settings_report
from tui_rl.exporting.actions import VALUE_PREFIX
from tui_rl.exporting.spreadsheet import as_text, write_csv
from tui_rl.runs.run import Run
from tui_rl.solving.evaluation import greedy
from tui_rl.support.arrays import write_npy
from tui_rl.support.progress import part, pieces

STATES_AT_ONCE = 2**13
# Of the time that it takes to write JSON.
POLICY_SHARE = 0.1


def _ordered(q: np.ndarray, order: list[int]) -> np.ndarray:
    return q if order == sorted(order) else q.take(order, axis=1)


def write_q_npy(file: BinaryIO, run: Run, order: list[int]) -> None:
    write_npy(file, _ordered(run.q, order))


def write_q_json(file: BinaryIO, run: Run, order: list[int]) -> None:
    map, world = run.problem.map, run.problem.world
    policy = np.where(world.playable, np.argsort(order)[greedy(run.q)], np.array(None))
    content = {
        "map": map.name,
        "rows": map.rows,
        "cols": map.cols,
        "settings": settings_report(run.settings),
        "episodes": run.position.episodes,
        "steps": run.position.steps,
        "actions": [world.actions[action].name for action in order],
    }
    file.write(json.dumps(content).encode().removesuffix(b"}"))
    with part(0.0, POLICY_SHARE):
        _write_json_entry(file, "policy", policy)
    with part(POLICY_SHARE, 1 - POLICY_SHARE):
        _write_json_entry(file, "q", _ordered(run.q, order))
    file.write(b"}\n")


def _write_json_entry(file: BinaryIO, key: str, by_state: np.ndarray) -> None:
    """In pieces, since the encoder holds the GIL."""
    file.write(f', "{key}": ['.encode())
    for piece in pieces(len(by_state), STATES_AT_ONCE):
        items = json.dumps(by_state[piece].tolist())[1:-1]
        file.write(f"{', ' if piece.start else ''}{items}".encode())
    file.write(b"]")


def write_q_csv(file: BinaryIO, run: Run, order: list[int]) -> None:
    def rows() -> Iterator[tuple[Any, ...]]:
        for piece in pieces(len(run.q), STATES_AT_ONCE):
            states = np.arange(piece.start, piece.stop)
            yield from zip(*_columns(run, states, order).values(), strict=True)

    write_csv(file, list(_columns(run, np.arange(0), order)), rows())


def _columns(run: Run, states: np.ndarray, order: list[int]) -> dict[str, list[Any]]:
    world, q = run.problem.world, run.q[states]
    space, map = world.space, world.map
    rows, cols = (part.tolist() for part in np.divmod(space.place(states), map.cols))
    columns = {"state": states.tolist(), "row": rows, "col": cols}
    if map.junctions:
        cells = zip(rows, cols, strict=True)
        columns["junction"] = [as_text(map.junctions.get(cell, "")) for cell in cells]
    if space.situation(0):
        columns["situation"] = [as_text(space.situation(state)) for state in states.tolist()]
    for action in order:
        columns[VALUE_PREFIX + world.actions[action].name] = q[:, action].tolist()
    names = np.array([as_text(action.name) for action in world.actions])
    columns["policy"] = np.where(world.playable[states], names[greedy(q)], "").tolist()
    columns["visits"] = run.tables.visits[states].sum(axis=1).tolist()
    return columns
