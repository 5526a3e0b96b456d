"""Worlds that are given as rows of state, action, next state, chance and reward."""

from typing import Any, NamedTuple

import numpy as np

from tui_rl.maps.model import Map, Transitions
from tui_rl.worlds.dynamics import RAGGED, Dynamics, Event, Floats, Indices, Ragged
from tui_rl.worlds.states import Names, StateSpace
from tui_rl.worlds.tables import action_named
from tui_rl.worlds.world import World


class Moves(NamedTuple):
    """Rows by column. `pair` is state × actions + action."""

    pair: Indices
    next: Indices
    chance: Floats
    reward: Floats
    deviation: Floats | None


def process_shape(rows: Transitions) -> tuple[int, int, int]:
    """Without chance, the one outcome of each action needs no ragged layout."""
    is_sure = rows.deviation is None and bool((rows.chance == 1).all())
    return len(rows.states), len(rows.actions), 1 if is_sure else RAGGED


def allows_everything(rows: Transitions) -> bool:
    allowed = np.zeros((len(rows.states), len(rows.actions)), bool)
    allowed[rows.state, rows.action] = True
    return bool(allowed[rows.playable].all())


def process_world(map: Map, rows: Transitions) -> World:
    states, actions, outcomes = process_shape(rows)
    moves = _sorted_moves(rows)
    pair, playable = moves.pair, np.zeros(states, bool)
    playable[pair[_firsts(pair)[:-1]] // actions] = True
    if len(endings := np.flatnonzero(~playable)):
        # A state that ends the episode gets one move, which ends at once and pays nothing.
        at, added = pair.searchsorted(endings * actions), (endings * actions, endings, 1, 0, 0)
        moves = Moves(*(_inserted(at, *each) for each in zip(moves, added, strict=True)))
    pair, first = moves.pair, _firsts(moves.pair)
    event = np.where(playable, Event.NONE, Event.END).astype(np.uint8)

    allowed = np.zeros((states, actions), bool)
    allowed.flat[pair[first[:-1]]] = True
    row = (allowed.cumsum(dtype=np.uint32) - np.uint32(1)).reshape(allowed.shape)
    row = np.where(allowed, row, row[np.arange(states), allowed.argmax(axis=1), None])
    allowed[endings] = True

    starts = np.array(rows.starts or np.flatnonzero(playable), np.uint32)
    start_chance = np.full(len(starts), 1 / len(starts))
    dynamics = Dynamics(
        moves.next,
        moves.reward,
        event[moves.next] if len(endings) else np.zeros(len(pair), np.uint8),
        moves.chance,
        starts,
        start_chance,
        start_chance.cumsum(),
        Ragged(row, first.astype(np.uint32), pair),
        moves.deviation,
    )
    if outcomes != RAGGED:
        regular = {name: getattr(dynamics, name)[row[:, :, None]] for name in Dynamics._fields[:3]}
        dynamics = dynamics._replace(**regular, chance=np.ones((1, actions, 1)), ragged=None)
    names = Names(states, rows.states)
    return World(
        map,
        dynamics,
        StateSpace((names,), names),
        tuple(action_named(name) for name in rows.actions),
        playable,
        allowed=None if allowed.all() else allowed,
        has_goal=False,
    )


def _sorted_moves(rows: Transitions) -> Moves:
    """Without those from a goal. Columns that need no change are shared, since they may be long."""
    pair = rows.state * np.uint32(len(rows.actions))
    pair += rows.action
    order: Any = slice(None) if (pair[1:] >= pair[:-1]).all() else pair.argsort(kind="stable")
    if rows.goals:
        order = np.arange(len(pair))[order][rows.playable[rows.state[order]]]
    columns = (pair, rows.next, rows.chance, rows.reward, rows.deviation)
    # Compiled code has one version, for arrays that are contiguous and writable.
    flags: Any = ["C", "W"]
    kept: Any = (each if each is None else np.require(each[order], None, flags) for each in columns)
    return Moves(*kept)


def _firsts(pair: Indices) -> np.ndarray:
    """Where each run of equal pairs begins, and where the last one ends."""
    return np.flatnonzero(np.concatenate([[True], pair[1:] != pair[:-1], [True]]))


def _inserted(at: np.ndarray, column: np.ndarray | None, values: Any) -> Any:
    return None if column is None else np.insert(column, at, values)
