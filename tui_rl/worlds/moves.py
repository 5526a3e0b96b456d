"""Where one agent's moves lead on a map, and what they pay."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tui_rl.maps.model import DIRECTIONS, STRAIGHT, Direction, Map, Role, Tile, Wind
from tui_rl.maps.pickups import Pickups
from tui_rl.settings.declarations import Rules
from tui_rl.worlds.dynamics import ENDS, Event, Flags, Floats, Indices
from tui_rl.worlds.states import Axis

WAIT = Direction("wait", "○", 0, 0)
ROLE_EVENTS = {Role.GOAL: Event.GOAL, Role.HOLE: Event.HOLE, Role.CLIFF: Event.CLIFF}


class Moves(NamedTuple):
    """A world before chance: where each action leads from each state, and which states exist.

    With gusts, each action has a column for every gust.
    """

    next: Indices
    reward: Floats
    event: np.ndarray
    playable: Flags

    @classmethod
    def flattened(cls, next: Indices, reward: Floats, event: np.ndarray, playable: Flags) -> Moves:
        """From arrays with several axes for the state."""
        shape = (playable.size, -1)
        return cls(
            next.reshape(shape), reward.reshape(shape), event.reshape(shape), playable.ravel()
        )


class Effects(NamedTuple):
    """What each cell does to the agent: where it sends it, what it pays, and its event."""

    next: Indices
    reward: Floats
    event: np.ndarray


class GridAxis(Axis):
    """What a map adds to the agent's cell. Episodes start with the value `first`."""

    # What its values are, for the message on too many states.
    counts: str
    first = 0

    def __init__(self, map: Map, rules: Rules) -> None:
        self.map, self.rules = map, rules

    @staticmethod
    @abstractmethod
    def is_needed(map: Map, rules: Rules) -> bool: ...

    def ground(self, map: Map) -> Map:
        """`map` for the moves that it extends: with plain floor wherever it decides by itself."""
        return map

    @abstractmethod
    def extend(self, moves: Moves) -> Moves:
        """With this axis added: state = value × the states of `moves` + one of those."""

    def cells_of(self, moves: Moves) -> tuple[Indices, Indices]:
        """By state and action: the cell that a move starts from, and the one that it leads to."""
        cells = np.uint32(self.map.grid.size)
        return np.arange(len(moves.next), dtype=np.uint32)[:, None] % cells, moves.next % cells


def with_floor(map: Map, is_cleared: Callable[[Tile], bool]) -> Map:
    floor = map.tiles[Role.FLOOR]
    return replace(map, tiles=tuple(floor if is_cleared(tile) else tile for tile in map.tiles))


def action_set(map: Map, rules: Rules) -> tuple[Direction, ...]:
    diagonal = rules.diagonal or any(road.direction >= len(STRAIGHT) for road in map.roads)
    return (DIRECTIONS if diagonal else STRAIGHT) + ((WAIT,) if rules.wait else ())


def road_lengths(map: Map, rules: Rules) -> Floats:
    """By cell and action. Staying put counts as 1."""
    lengths = np.ones((map.grid.size, len(action_set(map, rules))))
    for road in map.roads:
        lengths[map.index(road.origin), road.direction] = road.length
    return lengths


def exit_cells(map: Map, rules: Rules) -> Flags:
    """By cell: whether the agent acts in it, and yet every action does the same."""
    leaving = rules.rewards_on == "leaving"
    by_tile = [leaving and bool(tile.teleport or tile.role in ROLE_EVENTS) for tile in map.tiles]
    exits: Flags = np.array(by_tile)[map.grid.ravel()]
    exits[Pickups.of(map, rules.all_goals).goals] = False
    return exits


def gusts_of(map: Map, rules: Rules) -> tuple[int, ...]:
    """What may be added to the wind's strength. Each is as likely as the others."""
    return (0, -1, 1) if rules.gusts and map.wind and any(map.wind.strengths) else (0,)


def cell_moves(map: Map, rules: Rules) -> Moves:
    """With a column for each action in each gust: gust × actions + action."""
    each = [_moves_in_steady_wind(_in_gust(map, gust), rules) for gust in gusts_of(map, rules)]
    if len(each) == 1:
        return each[0]
    following, reward, event, _ = zip(*each, strict=True)
    return Moves(np.hstack(following), np.hstack(reward), np.hstack(event), each[0].playable)


def _in_gust(map: Map, gust: int) -> Map:
    if not (map.wind and gust):
        return map
    strengths = tuple(strength and strength + gust for strength in map.wind.strengths)
    return replace(map, wind=map.wind._replace(strengths=strengths))


def _moves_in_steady_wind(map: Map, rules: Rules) -> Moves:
    actions = action_set(map, rules)
    here = np.arange(map.grid.size, dtype=np.uint32)
    landing = _by_road(map, actions, here) if map.junctions else _on_foot(map, actions, here)
    pays, events = _tile_effects(map, rules)
    tiles = map.grid.ravel()
    cells = Effects(_destinations(map, here, events[tiles]), pays[tiles], events[tiles])
    moving = _paid_on_leaving if rules.rewards_on == "leaving" else _paid_on_entering
    return moving(map, rules, landing, cells)


def _paid_on_entering(map: Map, rules: Rules, landing: Indices, cells: Effects) -> Moves:
    playable = (map.roles.ravel() != Role.WALL) & (cells.event == Event.NONE)
    # A teleport onto an ending takes it over.
    pads = np.flatnonzero(cells.event == Event.TELEPORT)
    pads = pads[cells.event[cells.next[pads]] >= ENDS]
    for part in (cells.reward, cells.event):
        part[pads] = part[cells.next[pads]]
    moves = Moves(cells.next[landing], cells.reward[landing], cells.event[landing], playable)
    if map.junctions:
        moves.reward[moves.event < ENDS] = 0.0
        moves.reward[:] += rules.step_reward * road_lengths(map, rules)
    _add_bumps(map, rules, landing, moves)
    return moves


def _paid_on_leaving(map: Map, rules: Rules, landing: Indices, cells: Effects) -> Moves:
    reward, event = rules.step_reward * road_lengths(map, rules), np.zeros(landing.shape, np.uint8)
    moves = Moves(landing, reward, event, map.roles.ravel() != Role.WALL)
    _add_bumps(map, rules, landing, moves)
    is_priced = np.array([tile.reward is not None for tile in map.tiles])[map.grid.ravel()]
    # A crash keeps its own price, or it would be a cheap way out of the episode.
    np.copyto(reward, cells.reward[:, None], where=is_priced[:, None] & (event != Event.CRASH))
    exits = exit_cells(map, rules)
    moves.next[exits] = cells.next[exits, None]
    moves.reward[exits] = cells.reward[exits, None]
    moves.event[exits] = cells.event[exits, None]
    return moves


def _add_bumps(map: Map, rules: Rules, landing: Indices, moves: Moves) -> None:
    stayed = landing == np.arange(map.grid.size, dtype=np.uint32)[:, None]
    moves.reward[stayed] = rules.bump_reward
    moves.event[stayed] = Event.CRASH if rules.bump_ends else Event.BUMP
    if rules.wait or map.wind:
        rested = stayed & _goes_nowhere(map, action_set(map, rules))
        moves.reward[rested], moves.event[rested] = rules.step_reward, Event.NONE


def _goes_nowhere(map: Map, actions: tuple[Direction, ...]) -> Flags:
    """By cell and action: waiting, and a move that the wind just cancels. Neither is a bump."""
    still = np.tile([action is WAIT for action in actions], (map.grid.size, 1))
    if map.wind:
        upwind = (map.wind.direction + 2) % len(STRAIGHT)
        still[:, upwind] = _pushes(map, map.wind) == 1
    return still


def _pushes(map: Map, wind: Wind) -> np.ndarray:
    """The wind's strength at each cell."""
    strengths = np.array(wind.strengths)
    lined_up = strengths if STRAIGHT[wind.direction].down else strengths[:, None]
    return np.broadcast_to(lined_up, map.grid.shape).ravel()


def _tile_effects(map: Map, rules: Rules) -> tuple[Floats, np.ndarray]:
    """What each kind of tile pays, and its event."""
    by_role = {
        Role.GOAL: rules.goal_reward,
        Role.HOLE: rules.hole_reward,
        Role.CLIFF: rules.cliff_reward,
    }
    pays, events = [], []
    for tile in map.tiles:
        usual = by_role.get(tile.role, rules.step_reward)
        pays.append(usual if tile.reward is None else tile.reward)
        events.append(Event.TELEPORT if tile.teleport else ROLE_EVENTS.get(tile.role, Event.NONE))
    return np.array(pays, np.float64), np.array(events, np.uint8)


def _destinations(map: Map, here: Indices, event: np.ndarray) -> Indices:
    """Where each cell sends the agent."""
    destination = here.copy()
    for kind, tile in enumerate(map.tiles):
        if tile.teleport:
            destination[map.grid.ravel() == kind] = map.index(tile.teleport)
    if (cliffs := event == Event.CLIFF).any():
        destination[cliffs] = _nearest_starts(map)[cliffs]
    return destination


def _nearest_starts(map: Map) -> Indices:
    """For each cell, by rows plus columns. Of equally near starts the first is taken."""
    starts, count = np.array([map.index(start) for start in map.starts], np.uint32), len(map.starts)
    # A key is distance × count + the start's number, and spreads along each axis in turn.
    keys: np.ndarray = np.full(map.grid.shape, sum(map.grid.shape) * count, np.int64)
    np.minimum.at(keys.ravel(), starts, np.arange(count))
    for _ in range(2):
        ramp = np.arange(keys.shape[1]) * count
        from_left = np.minimum.accumulate(keys - ramp, axis=1) + ramp
        from_right = np.minimum.accumulate((keys + ramp)[:, ::-1], axis=1)[:, ::-1] - ramp
        keys = np.minimum(from_left, from_right).T
    nearest: Indices = starts[keys.ravel() % count]
    return nearest


def _by_road(map: Map, actions: tuple[Direction, ...], here: Indices) -> Indices:
    landing = np.repeat(here[:, None], len(actions), axis=1)
    for road in map.roads:
        landing[map.index(road.origin), road.direction] = map.index(road.destination)
    return landing


def _on_foot(map: Map, actions: tuple[Direction, ...], here: Indices) -> Indices:
    steps = {
        (action.down, action.right): _neighbours(map, edge, here)
        for edge, action in enumerate(STRAIGHT)
    }
    steps[0, 0] = here
    for action in actions[len(STRAIGHT) :]:
        if action is not WAIT:
            upright, level = steps[action.down, 0], steps[0, action.right]
            steps[action.down, action.right] = _round_corner(upright, level, here)
    columns = [
        _in_wind(map, map.wind, action, steps) if map.wind else steps[action.down, action.right]
        for action in actions
    ]
    return np.stack(columns, axis=1)


def _neighbours(map: Map, edge: int, here: Indices) -> Indices:
    """The cell across each cell's `edge`, or the cell itself where that is closed."""
    _, _, down, right = STRAIGHT[edge]
    floor = np.pad(map.roles != Role.WALL, 1)
    is_open: Flags = floor[1 + down : 1 + down + map.rows, 1 + right : 1 + right + map.cols]
    if map.thin_walls is not None:
        is_open = is_open & (map.thin_walls & (1 << edge) == 0)
    return (here + is_open.ravel() * np.int32(down * map.cols + right)).astype(np.uint32)


def _round_corner(first: Indices, second: Indices, here: Indices) -> Indices:
    """A diagonal move needs one open way round the corner, so it never slips between walls."""
    landing = here
    for out, on in ((first, second), (second, first)):
        landing = np.where((out != here) & (on[out] != out), on[out], landing)
    return landing


def _in_wind(
    map: Map, wind: Wind, action: Direction, steps: dict[tuple[int, int], Indices]
) -> Indices:
    _, _, down, right = STRAIGHT[wind.direction]
    pushes = _pushes(map, wind)
    landing = steps[action.down, action.right]
    if action.down * down + action.right * right < 0:
        # A move into the wind cancels one push, rather than hitting a wall that it never nears.
        landing = np.where(pushes > 0, steps[action.down + down, action.right + right], landing)
        pushes = pushes - 1
    for push in range(min(max(wind.strengths), max(map.grid.shape))):
        landing = np.where(pushes > push, steps[down, right][landing], landing)
    return landing
