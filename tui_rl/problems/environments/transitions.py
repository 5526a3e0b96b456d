"""Reads an environment's `P` table, and where its episodes start, into arrays."""

import math
import operator
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete

from tui_rl.maps.model import Map, Table
from tui_rl.maps.transitions import from_transitions
from tui_rl.settings.parsers import LARGEST_REWARD
from tui_rl.support.text import counted
from tui_rl.worlds.dynamics import Flags, Floats
from tui_rl.worlds.tables import reachable_states
from tui_rl.worlds.world import MAX_OUTCOMES, MAX_STATES, MOST_BRANCHES

SAMPLED_STARTS = 1000
CHANCE_ROUNDING = 1e-6

Outcome = tuple[float, int, float, bool]


def read_table(env: Any) -> tuple[Table, list[str]]:
    """The table, and notes on its starts. Raises ValueError with what the environment lacks."""
    spaces = (env.observation_space, env.action_space)
    if not hasattr(env, "P") or not all(
        isinstance(space, Discrete) and space.start == 0 for space in spaces
    ):
        raise ValueError("it needs states and actions numbered from 0, and a table `P` of moves")
    states, actions = (int(space.n) for space in spaces)
    _require_room(states, actions, 1)
    listed = [
        _outcomes(env.P, state, action, states)
        for state in range(states)
        for action in range(actions)
    ]
    width = max(map(len, listed))
    _require_room(states, actions, width)
    padded = [each + [(0.0, *each[0][1:])] * (width - len(each)) for each in listed]
    chance, following, reward, ends = np.moveaxis(
        np.reshape(padded, (states, actions, -1, 4)), 3, 0
    )
    table = Table(
        np.ascontiguousarray(following, np.uint32),
        np.ascontiguousarray(reward),
        np.ascontiguousarray(chance / chance.sum(axis=2, keepdims=True)),
        np.ascontiguousarray(ends, bool),
        np.zeros(ends.shape, bool),
        _start_chance(env, states),
        tuple(str(action) for action in range(actions)),
    )
    starts = np.where(_endings(table), 0.0, table.start_chance)
    if not starts.any():
        raise ValueError("every state that it starts in is an ending")
    notes = _start_notes(env, table.start_chance, starts)
    table = table._replace(start_chance=starts / starts.sum())
    return table._replace(wins=_wins(table)) if table.ends.any() else table, notes


def as_process(name: str, table: Table) -> Map:
    """For one that never terminates, and so has no goal to draw."""
    state, action, _ = at = np.nonzero(table.chance)
    parts = (state, action, table.next[at], table.chance[at], table.reward[at])
    (states, actions, _), starts = table.next.shape, np.flatnonzero(table.start_chance)
    return from_transitions(
        zip(*(part.tolist() for part in parts), strict=True),
        name=name,
        states=states,
        actions=actions,
        start="anywhere" if len(starts) == states else list(map(str, starts.tolist())),
    )


def declares_starts(env: Any) -> bool:
    return hasattr(env, "initial_state_distrib")


def _require_room(states: int, actions: int, outcomes: int) -> None:
    size = states * actions * outcomes
    if states > MAX_STATES or max(actions, outcomes) > MOST_BRANCHES or size > MAX_OUTCOMES:
        raise ValueError(
            f"the limits are {MAX_STATES:,} states, {MOST_BRANCHES} actions, {MOST_BRANCHES} "
            f"outcomes of an action, and {MAX_OUTCOMES:,} outcomes in all"
        )


def _outcomes(moves: Any, state: int, action: int, states: int) -> list[Outcome]:
    """The likeliest first. Of equal ones the middle is, which on ice is the move intended."""
    entry = f"P[{state}][{action}]"
    try:
        outcomes = [
            (float(chance), operator.index(following), float(reward), bool(ends))
            for chance, following, reward, ends in moves[state][action]
            if chance != 0
        ]
    except LookupError, TypeError, ValueError:
        raise ValueError(f"{entry} must list (chance, next state, reward, terminated)") from None
    chances = [chance for chance, *_ in outcomes]
    if not (math.isclose(sum(chances), 1, abs_tol=CHANCE_ROUNDING) and min(chances) > 0):
        raise ValueError(f"the chances in {entry} must be positive and add up to 1")
    if not all(0 <= each[1] < states and abs(each[2]) <= LARGEST_REWARD for each in outcomes):
        raise ValueError(f"{entry} has a next state or a reward out of range")
    if len({each[1:] for each in outcomes}) == 1:
        return [(1.0, *outcomes[0][1:])]
    middle = (len(outcomes) - 1) // 2
    order = sorted(range(len(outcomes)), key=lambda n: (-round(chances[n], 9), n != middle))
    return [outcomes[index] for index in order]


def _start_chance(env: Any, states: int) -> Floats:
    if declares_starts(env):
        weights = np.array(env.initial_state_distrib, float)
    else:
        starts = [env.reset(seed=seed)[0] for seed in range(SAMPLED_STARTS)]
        weights = np.bincount(starts, minlength=states).astype(float)
    if weights.shape != (states,) or not (weights.min() >= 0 and 0 < weights.sum() < math.inf):
        raise ValueError(f"its starts must have a chance for each of the {states:,} states")
    chances: Floats = weights / weights.sum()
    return chances


def _endings(table: Table) -> Flags:
    """The states with nothing left to choose: the episode has ended, or ends whatever is done."""
    states = np.arange(len(table.next))
    outcomes = (table.next, table.reward, table.chance)
    no_choice = np.all([(part == part[:, :1]).all(axis=(1, 2)) for part in outcomes], axis=0)
    absorbs = (table.next == states[:, None, None]).all(axis=(1, 2))
    has_ended = absorbs & np.isin(states, table.next[table.ends])
    endings: Flags = no_choice & (has_ended | table.ends.all(axis=(1, 2)))
    return endings


def _start_notes(env: Any, given: Floats, kept: Floats) -> list[str]:
    notes, count = [], int(np.count_nonzero(kept))
    if count > 1:
        notes.append(f"episodes begin in any of {count:,} states")
        if not declares_starts(env):
            notes.append(f"their chances are estimated from {SAMPLED_STARTS:,} resets")
    if endings := int(np.count_nonzero(given)) - count:
        notes.append(f"its starts include {counted(endings, 'ending')}, where no episode is begun")
    return notes


def _wins(table: Table) -> Flags:
    """The endings that pay something, or if none does, those that cost least."""
    possible = table.ends & reachable_states(table)[:, None, None]
    if not possible.any():
        raise ValueError("it has endings, but none can be reached from where it starts")
    best = table.reward[possible].max()
    wins: Flags = possible & (table.reward > 0 if best > 0 else table.reward == best)
    return wins
