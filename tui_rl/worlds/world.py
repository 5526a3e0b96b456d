"""Builds the World that a map and its rules describe."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_rl.maps.editing import require_endpoints
from tui_rl.maps.model import Direction, Map
from tui_rl.support.errors import InputError
from tui_rl.worlds.dynamics import Dynamics, Event, Flags, Floats, Moves
from tui_rl.worlds.layout import Layout
from tui_rl.worlds.moves import Rules, action_set, cell_moves, road_lengths
from tui_rl.worlds.patrols import PatrolLayout, patrol_moves, phases
from tui_rl.worlds.reward_range import RewardRange
from tui_rl.worlds.tables import table_dynamics, table_layout
from tui_rl.worlds.two_agents import TwoAgentLayout, two_agent_moves

MAX_STATES = 2048 * 2048
MAX_OUTCOMES = 64_000_000
# The loop is unrolled over actions and over outcomes, and compiling more would take minutes.
MOST_BRANCHES = 128


@dataclass(frozen=True, eq=False)
class World:
    """`turns[action, outcome]` is the action whose move then happens. `lengths` is for roads."""

    dynamics: Dynamics
    layout: Layout
    playable: Flags
    competing: bool = False
    turns: np.ndarray | None = None
    lengths: Floats | None = None

    @cached_property
    def rewards(self) -> RewardRange:
        return RewardRange.of(self.dynamics, self.playable)


def is_competition(map: Map) -> bool:
    return map.second_agent is not None and map.second_agent.game == "chase"


def world_shape(map: Map, rules: Rules) -> tuple[int, int, int]:
    """States, actions and outcomes, without building anything. Refuses a world past the limits."""
    if map.table:
        states, actions, outcomes = map.table.next.shape
        return states, actions, outcomes
    cells, actions = map.grid.size, action_set(map, rules)
    slices, reason = (
        (2 * cells, "turns and places of the other agent")
        if map.second_agent
        else (phases(map), "phases of the patrols")
    )
    states, outcomes = cells * slices, len(_slip_chances(rules.slip))
    if states > MAX_STATES:
        raise InputError(
            f"{map.name} has {states:,} states ({cells:,} cells × {slices:,} {reason}), "
            f"and the limit is {MAX_STATES:,}"
        )
    if (size := states * len(actions) * outcomes) > MAX_OUTCOMES:
        raise InputError(
            f"{map.name} has {size:,} outcomes ({states:,} states × {len(actions)} actions × "
            f"{outcomes}), and the limit is {MAX_OUTCOMES:,}"
        )
    return states, len(actions), outcomes


def layout_of(map: Map, rules: Rules) -> Layout:
    if map.table:
        return table_layout(map, map.table)
    kind = TwoAgentLayout if map.second_agent else PatrolLayout if map.patrols else Layout
    return kind(map, action_set(map, rules))


def build_world(map: Map, rules: Rules) -> World:
    world_shape(map, rules)
    layout = layout_of(map, rules)
    if map.table:
        dynamics, playable = table_dynamics(map.table)
        _close(dynamics, playable)
        return World(dynamics, layout, playable)

    require_endpoints(map)
    starts = np.array([map.index(start) for start in map.starts], np.uint32)
    if map.second_agent:
        moves = two_agent_moves(map, rules, is_competition(map))
        starts += map.index(map.second_agent.start) * map.grid.size
    else:
        moves = patrol_moves(map, rules) if map.patrols else cell_moves(map, rules)
    _close(moves, moves.playable)

    chances = _slip_chances(rules.slip)
    turns = np.array(
        [[_turned(layout.actions, action, side) for side in chances] for action in layout.actions]
    )

    def by_outcome(part: np.ndarray) -> np.ndarray:
        return np.take(part, turns, axis=1) if rules.slip else part[:, :, None]

    following, reward, event = (by_outcome(part) for part in moves[:3])
    chance = np.tile(list(chances.values()), (1, len(turns), 1))
    start_chance = np.full(len(starts), 1 / len(starts))
    dynamics = Dynamics(
        following, reward, event, chance, starts, start_chance, start_chance.cumsum()
    )
    lengths = np.take(road_lengths(map, len(turns)), turns, axis=1) if map.junctions else None
    return World(dynamics, layout, moves.playable, is_competition(map), turns, lengths)


def _close(moves: Moves | Dynamics, playable: Flags) -> None:
    """Makes the states that nobody occupies end at once, so that they cost the solver nothing."""
    moves.reward[~playable] = 0.0
    moves.event[~playable] = Event.HOLE


def _slip_chances(slip: float) -> dict[int, float]:
    """By quarter turns to the right."""
    chances = {0: 1.0 - slip, -1: slip / 2, 1: slip / 2}
    return {side: chance for side, chance in chances.items() if chance > 0}


def _turned(actions: tuple[Direction, ...], action: Direction, side: int) -> int:
    moved = (action.right * side, -action.down * side) if side else (action.down, action.right)
    return [(each.down, each.right) for each in actions].index(moved)
