"""What the solver and the loop take for granted about a saved table of transitions."""

import math

import numpy as np

from tui_rl.maps.model import Map, Table, Transitions
from tui_rl.maps.processes.limits import excess
from tui_rl.maps.processes.names import are_names
from tui_rl.settings.parsers import LARGEST_REWARD
from tui_rl.storage.damage import is_count
from tui_rl.support.arrays import are_below, are_numbers
from tui_rl.worlds.taxi import TAXI_AXES
from tui_rl.worlds.world import MAX_OUTCOMES, MAX_STATES, MOST_BRANCHES

TAXI_GRID, TAXI_STRIDE = (5, 5), math.prod(axis.size for axis in TAXI_AXES)


def is_valid_table(table: Table, map: Map) -> bool:
    return (
        _has_valid_shapes(table)
        and _fits_picture(table, map)
        and all(name and name.isprintable() for name in table.actions)
        and are_below(table.next, len(table.next))
        and are_numbers(table.reward, LARGEST_REWARD)
        and _are_chances(table.chance)
        and _are_chances(table.start_chance)
        and bool((table.chance[:, :, 0] > 0).all())
        and not (table.wins & ~table.ends).any()
    )


def are_valid_transitions(rows: Transitions) -> bool:
    states, actions, count = len(rows.states), len(rows.actions), len(rows.state)
    columns: list[np.ndarray] = [rows.state, rows.action, rows.next, rows.chance, rows.reward]
    columns.append(np.zeros(count) if rows.deviation is None else rows.deviation)
    expected = [((count,), np.dtype(kind)) for kind in ("u4", "u4", "u4", "f8", "f8", "f8")]
    places = np.zeros((0, 0), np.int32) if rows.places is None else rows.places
    return bool(
        [(column.shape, column.dtype) for column in columns] == expected
        and not excess(states, actions, count)
        and all(map(_are_distinct_names, (rows.states, rows.actions)))
        and all(is_count(state) and state < states for state in (*rows.starts, *rows.goals))
        and are_below(rows.state, states)
        and are_below(rows.action, actions)
        and are_below(rows.next, states)
        and all(are_numbers(column, LARGEST_REWARD) for column in columns[3:])
        and (rows.chance > 0).all()
        and (columns[-1] >= 0).all()
        and len(set(rows.starts)) == len(rows.starts)
        and _sum_to_one(rows)
        and (places.ndim, places.dtype) == (2, np.dtype("i4"))
        and are_below(places + 1, states + 1)
        and rows.playable.any()
        and rows.playable[list(rows.starts)].all()
    )


def _are_distinct_names(names: tuple[str, ...]) -> bool:
    return are_names(names) and len(set(names)) == len(names)


def _sum_to_one(rows: Transitions) -> bool:
    sums = np.bincount(rows.state * np.uint32(len(rows.actions)) + rows.action, rows.chance)
    return bool(np.allclose(sums[sums > 0], 1))


def _has_valid_shapes(table: Table) -> bool:
    states, actions, outcomes = shape = table.next.shape
    expected: list[object] = [(shape, np.dtype(kind)) for kind in ("u4", "f8", "f8", "?", "?")]
    expected.append(((states,), np.dtype("f8")))
    arrays = (table.next, table.reward, table.chance, table.ends, table.wins, table.start_chance)
    return bool(
        [(array.shape, array.dtype) for array in arrays] == expected
        and 0 < table.next.size <= MAX_OUTCOMES
        and states <= MAX_STATES
        and max(actions, outcomes) <= MOST_BRANCHES
        and actions == len(table.actions)
    )


def _fits_picture(table: Table, map: Map) -> bool:
    if not map.has_picture:
        return table.kind == ""
    is_taxi = (table.kind, map.grid.shape, table.stride) == ("taxi", TAXI_GRID, TAXI_STRIDE)
    return (
        is_count(table.stride)
        and map.grid.size * table.stride == len(table.next)
        and (table.kind == "" or is_taxi)
        and not (map.patrols or map.second_agent or map.junctions)
    )


def _are_chances(chances: np.ndarray) -> bool:
    """Along the last axis."""
    return bool(
        are_numbers(chances, largest=1) and chances.min() >= 0 and np.allclose(chances.sum(-1), 1)
    )
