"""A run's Q-table and its greedy policy, in each format."""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from tui_rl.analysis.reports import settings_report
from tui_rl.exporting.spreadsheet import as_text, write_csv
from tui_rl.runs.run import Run
from tui_rl.solving.evaluation import greedy

VALUE_PREFIX = "q_"
STATES_AT_ONCE = 2**16


def write_q_npy(file: BinaryIO, run: Run) -> None:
    # `numpy.save` writes past `file`, and misses a full disk when the array is small.
    np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(run.q))
    file.write(run.q.data)


def write_q_json(file: BinaryIO, run: Run) -> None:
    map, world = run.problem.map, run.problem.world
    policy = np.where(world.playable, greedy(run.q), np.array(None))
    content = {
        "map": map.name,
        "rows": map.rows,
        "cols": map.cols,
        "settings": settings_report(run.settings),
        "episodes": run.position.episodes,
        "steps": run.position.steps,
        "actions": [action.name for action in world.actions],
        "policy": policy.tolist(),
        "q": run.q.tolist(),
    }
    file.write(json.dumps(content).encode() + b"\n")


def write_q_csv(file: BinaryIO, run: Run) -> None:
    def rows() -> Iterator[tuple[Any, ...]]:
        for first in range(0, len(run.q), STATES_AT_ONCE):
            states = np.arange(first, min(first + STATES_AT_ONCE, len(run.q)))
            yield from zip(*_columns(run, states).values(), strict=True)

    write_csv(file, list(_columns(run, np.arange(0))), rows())


def _columns(run: Run, states: np.ndarray) -> dict[str, list[Any]]:
    world, q = run.problem.world, run.q[states]
    space, map = world.space, world.map
    rows, cols = (part.tolist() for part in np.divmod(space.place(states), map.cols))
    columns = {"state": states.tolist(), "row": rows, "col": cols}
    if map.junctions:
        cells = zip(rows, cols, strict=True)
        columns["junction"] = [as_text(map.junctions.get(cell, "")) for cell in cells]
    if space.situation(0):
        columns["situation"] = [as_text(space.situation(state)) for state in states.tolist()]
    for action, values in zip(world.actions, q.T, strict=True):
        columns[VALUE_PREFIX + action.name] = values.tolist()
    names = np.array([as_text(action.name) for action in world.actions])
    columns["policy"] = np.where(world.playable[states], names[greedy(q)], "").tolist()
    columns["visits"] = run.tables.visits[states].sum(axis=1).tolist()
    return columns
