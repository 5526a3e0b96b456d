"""Worlds that are given as rows of state, action, next state, chance and reward."""

import numpy as np

from tui_rl.maps.model import Map, Transitions
from tui_rl.worlds.dynamics import RAGGED, Dynamics, Event, Ragged, likeliest_first
from tui_rl.worlds.states import Names, StateSpace
from tui_rl.worlds.tables import action_named
from tui_rl.worlds.world import World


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
    playable = rows.playable
    # A state that ends the episode gets one move, which ends at once and pays nothing.
    kept, endings = np.flatnonzero(playable[rows.state]), np.flatnonzero(~playable)

    def column(given: np.ndarray, for_endings: np.ndarray | float) -> np.ndarray:
        added = np.broadcast_to(for_endings, len(endings)).astype(given.dtype)
        return np.concatenate([given[kept], added])

    pair = column(rows.state * np.uint32(actions) + rows.action, endings * actions)
    chance = column(rows.chance, 1)
    order = pair.argsort(kind="stable")
    order = order[likeliest_first(pair[order], chance[order])]
    pair, following = pair[order], column(rows.next, endings)[order]
    first = np.flatnonzero(np.concatenate([[True], pair[1:] != pair[:-1], [True]]))

    allowed = np.zeros((states, actions), bool)
    allowed.flat[pair[first[:-1]]] = True
    row = (allowed.cumsum(dtype=np.uint32) - np.uint32(1)).reshape(allowed.shape)
    row = np.where(allowed, row, row[np.arange(states), allowed.argmax(axis=1), None])
    allowed[endings] = True

    starts = np.array(rows.starts or np.flatnonzero(playable), np.uint32)
    start_chance = np.full(len(starts), 1 / len(starts))
    dynamics = Dynamics(
        following,
        column(rows.reward, 0)[order],
        np.where(playable[following], Event.NONE, Event.END).astype(np.uint8),
        chance[order],
        starts,
        start_chance,
        start_chance.cumsum(),
        Ragged(row, first.astype(np.uint32), pair),
        None if rows.deviation is None else column(rows.deviation, 0)[order],
    )
    if outcomes != RAGGED:
        parts = (part[row][:, :, None] for part in dynamics[:3])
        dynamics = Dynamics(*parts, np.ones((1, actions, 1)), *dynamics[4:7])  # type: ignore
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
