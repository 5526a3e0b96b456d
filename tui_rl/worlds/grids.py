"""The world of a map: one agent's moves, then each further axis of the state, then chance."""

import numpy as np

from tui_rl.maps.doubts import require_endpoints
from tui_rl.maps.model import Direction, Map
from tui_rl.settings.declarations import Rules
from tui_rl.support.errors import InputError
from tui_rl.worlds.dynamics import Dynamics, Event, Flags, Indices
from tui_rl.worlds.moves import GridAxis, action_set, cell_moves, exit_cells, gusts_of, road_lengths
from tui_rl.worlds.patrols import PatrolPhase
from tui_rl.worlds.second_agent import OtherAgent, is_competition
from tui_rl.worlds.states import Cells, StateSpace
from tui_rl.worlds.world import MAX_OUTCOMES, MAX_STATES, World, close_unplayable

# Each extends the moves of those before it. The other agent is last, to give each agent a block.
AXES: tuple[type[GridAxis], ...] = (PatrolPhase, OtherAgent)


def grid_shape(map: Map, rules: Rules) -> tuple[int, int, int]:
    axes, actions = _axes(map, rules), len(action_set(map, rules))
    states, outcomes = _space(map, axes).size, len(_chances(map, rules))
    if states > MAX_STATES:
        factors = "".join(f" × {axis.size:,} {axis.counts}" for axis in axes)
        raise InputError(
            f"{map.name} has {states:,} states ({map.grid.size:,} cells{factors}), "
            f"and the limit is {MAX_STATES:,}"
        )
    if (size := states * actions * outcomes) > MAX_OUTCOMES:
        raise InputError(
            f"{map.name} has {size:,} outcomes ({states:,} states × {actions} actions × "
            f"{outcomes}), and the limit is {MAX_OUTCOMES:,}"
        )
    return states, actions, outcomes


def grid_world(map: Map, rules: Rules) -> World:
    grid_shape(map, rules)
    require_endpoints(map)
    axes, actions = _axes(map, rules), action_set(map, rules)
    ground = map
    for axis in axes:
        ground = axis.ground(ground)
    moves, first = cell_moves(ground, rules), 0
    for axis in axes:
        first += axis.first * len(moves.next)
        moves = axis.extend(moves)
    if rules.continuing:
        moves.event[np.isin(moves.event, (Event.GOAL, Event.HOLE))] = Event.END
    close_unplayable(moves.reward, moves.event, moves.playable)
    starts = first + _start_cells(map, moves.playable[first : first + map.grid.size])

    chances = _chances(map, rules)
    turns = np.array([[_turned(actions, each, side) for _, side in chances] for each in actions])
    gusts = np.array([gust for gust, _ in chances])
    columns = turns + [len(actions) * gusts_of(map, rules).index(gust) for gust in gusts]

    def by_outcome(part: np.ndarray) -> np.ndarray:
        return np.take(part, columns, axis=1) if len(chances) > 1 else part[:, :, None]

    following, reward, event = (by_outcome(part) for part in moves[:3])
    chance = np.tile(list(chances.values()), (1, len(turns), 1))
    if len(chances) > 1 and (exits := exit_cells(map, rules)).any():
        is_exit = np.resize(exits, len(following))[:, None, None]
        chance = np.where(is_exit, np.arange(len(chances)) == 0, chance)
    start_chance = np.full(len(starts), 1 / len(starts))
    return World(
        map,
        Dynamics(following, reward, event, chance, starts, start_chance, start_chance.cumsum()),
        _space(map, axes),
        actions,
        moves.playable,
        has_goal=not rules.continuing,
        competing=is_competition(map),
        turns=turns,
        gusts=gusts if gusts.any() else None,
        lengths=np.take(road_lengths(map, rules), turns, axis=1) if map.junctions else None,
    )


def _start_cells(map: Map, playable: Flags) -> Indices:
    """`playable` is by cell, with every other axis at its first value."""
    if not map.starts_anywhere:
        cells = np.array([map.index(start) for start in map.starts], np.uint32)
        # Reading has checked them, but perhaps under another value of rewards-on.
        if not playable[cells].all():
            raise InputError(
                f"{map.name}: a start can be on a teleport only with rewards-on leaving"
            )
        return cells
    if not playable.any():
        raise InputError(f"{map.name} has no cell in which the agent can start")
    return np.flatnonzero(playable).astype(np.uint32)


def _axes(map: Map, rules: Rules) -> list[GridAxis]:
    return [kind(map, rules) for kind in AXES if kind.is_needed(map, rules)]


def _space(map: Map, axes: list[GridAxis]) -> StateSpace:
    cells = Cells(map)
    return StateSpace((*reversed(axes), cells), cells)


def _chances(map: Map, rules: Rules) -> dict[tuple[int, int], float]:
    """Of each outcome, by its gust and the quarter turns to the right that it slips."""
    gusts, slip = gusts_of(map, rules), rules.slip
    sides = {0: 1.0 - slip, -1: slip / 2, 1: slip / 2}
    return {
        (gust, side): chance / len(gusts)
        for gust in gusts
        for side, chance in sides.items()
        if chance > 0
    }


def _turned(actions: tuple[Direction, ...], action: Direction, side: int) -> int:
    moved = (action.right * side, -action.down * side) if side else (action.down, action.right)
    return [(each.down, each.right) for each in actions].index(moved)
