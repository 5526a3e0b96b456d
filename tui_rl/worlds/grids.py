"""The world of a map: one agent's moves, then each further axis of the state, then chance."""

import math

import numpy as np

from tui_rl.maps.doubts import require_endpoints
from tui_rl.maps.model import Direction, Map
from tui_rl.settings.declarations import Rules
from tui_rl.support.errors import InputError
from tui_rl.support.text import sentence
from tui_rl.worlds.dynamics import Dynamics, Event, Flags, Floats, Indices
from tui_rl.worlds.holdings import Holdings
from tui_rl.worlds.moves import GridAxis, action_set, cell_moves, exit_cells, gusts_of, road_lengths
from tui_rl.worlds.patrols import PatrolPhase
from tui_rl.worlds.reach import leads_to_goal
from tui_rl.worlds.second_agent import OtherAgent, is_competition
from tui_rl.worlds.states import Cells, StateSpace
from tui_rl.worlds.world import MAX_OUTCOMES, MAX_STATES, World, close_unplayable

# Each extends the moves of those before it. Holdings are first, since doors change where a move
# leads. The other agent is last, to give each agent a block.
AXES: tuple[type[GridAxis], ...] = (Holdings, PatrolPhase, OtherAgent)


def grid_shape(map: Map, rules: Rules) -> tuple[int, int, int]:
    axes, actions = _axes(map, rules), len(action_set(map, rules))
    states, outcomes = _space(map, axes).size, len(_chances(map, rules))
    most = min(MAX_STATES, MAX_OUTCOMES // (actions * outcomes))
    if states > most and axes and isinstance(axes[0], Holdings):
        raise _too_many_pickups(axes[0], axes[1:], most)
    if states > MAX_STATES:
        raise InputError(
            f"{map.name} has {states:,} states ({_factors(map, axes)}), "
            f"and the limit is {MAX_STATES:,}"
        )
    if (size := states * actions * outcomes) > MAX_OUTCOMES:
        raise InputError(
            f"{map.name} has {size:,} outcomes ({states:,} states × {actions} actions × "
            f"{outcomes}), and the limit is {MAX_OUTCOMES:,}"
        )
    return states, actions, outcomes


def _factors(map: Map, axes: list[GridAxis]) -> str:
    return " × ".join([f"{map.grid.size:,} cells", *(f"{a.size:,} {a.counts}" for a in axes)])


def _too_many_pickups(holdings: Holdings, others: list[GridAxis], most: int) -> InputError:
    map, pickups = holdings.map, holdings.pickups
    rest = _space(map, others).size
    digits = pickups.bits * math.log10(2) + math.log10(rest)
    count = f"{holdings.size * rest:,}" if digits < 15 else f"about 10^{digits:.0f}"
    room = (most // rest).bit_length() - 1
    how = ", such as with --goal" * (len(pickups.goals) == pickups.bits)
    cures = [f"keep at most {room} of them{how}" if room > 1 else "make the map smaller"]
    cures += ["turn all-goals off, so that any goal ends the episode"] * bool(len(pickups.goals))
    return InputError(
        f"{map.name} has {count} states (2^{pickups.bits} × {_factors(map, others)}), and the "
        f"limit is {most:,}. The map has {pickups.describe()}. Each doubles the count, because a "
        f"state says whether it has been taken. {sentence(', or '.join(cures))}"
    )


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
    states = len(moves.next)
    # With all-goals, a goal is an exit only in the states in which it is the last.
    exits = np.resize(exit_cells(map, rules), states)
    if rules.rewards_on == "leaving":
        exits |= moves.event[:, 0] == Event.GOAL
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
    if len(chances) > 1 and exits.any():
        chance = np.where(exits[:, None, None], np.arange(len(chances)) == 0, chance)
    lengths = None
    if map.junctions:
        lengths = np.resize(road_lengths(map, rules), moves.next.shape).take(turns, axis=1)
        lengths[exits] = 0.0
    dynamics = Dynamics(following, reward, event, chance, *_evenly(starts))
    if map.starts_anywhere and axes and isinstance(axes[0], Holdings):
        starts = _not_locked_in(dynamics, axes[0])
        dynamics = Dynamics(following, reward, event, chance, *_evenly(starts))
    return World(
        map,
        dynamics,
        _space(map, axes),
        actions,
        moves.playable,
        has_goal=not rules.continuing,
        competing=is_competition(map),
        turns=turns,
        gusts=gusts if gusts.any() else None,
        lengths=lengths,
    )


def _evenly(starts: Indices) -> tuple[Indices, Floats, Floats]:
    chance = np.full(len(starts), 1 / len(starts))
    return starts, chance, chance.cumsum()


def _not_locked_in(dynamics: Dynamics, holdings: Holdings) -> Indices:
    """The starts, without those from which only an agent that began with keys could finish."""
    starts = dynamics.starts
    if not holdings.all_items:
        return starts
    finishes = leads_to_goal(dynamics)
    with_keys = starts + holdings.all_items * holdings.map.grid.size
    free: Indices = starts[finishes[starts] | ~finishes[with_keys]]
    return free if finishes[starts].any() else starts


def _start_cells(map: Map, playable: Flags) -> Indices:
    """`playable` is by cell, with every other axis at its first value."""
    if not map.starts_anywhere:
        cells = np.array([map.index(start) for start in map.starts], np.uint32)
        # Reading has checked them, but perhaps under another value of rewards-on.
        if not playable[cells].all():
            raise InputError(
                f"{map.name}: a start can be on a teleport, an item or a prize only with "
                "rewards-on leaving"
            )
        return cells
    if not playable.any():
        raise InputError(f"{map.name} has no cell in which the agent can start")
    return np.flatnonzero(playable).astype(np.uint32)


def _axes(map: Map, rules: Rules) -> list[GridAxis]:
    axes = [kind(map, rules) for kind in AXES if kind.is_needed(map, rules)]
    if map.second_agent and isinstance(axes[0], Holdings):
        what = "all-goals" if len(axes[0].pickups.goals) else "items and prizes"
        raise InputError(
            f"{map.name}: {what} cannot be combined with a second agent, "
            "since a state does not say which agent has taken what"
        )
    return axes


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
