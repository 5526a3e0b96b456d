"""What a picture of a grid shows: values and actions by cell, in one situation."""

import math
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tui_rl.analysis.accuracy import has_choice, reachable
from tui_rl.maps.model import Cell, Direction, Map, Role
from tui_rl.solving.route import Route
from tui_rl.worlds.dynamics import Flags, Floats, Indices
from tui_rl.worlds.states import AGENTS, Actor, Actors
from tui_rl.worlds.world import World

# Past this many cells a side, arrows and letters would be specks.
LARGEST_WITH_ARROWS = 45
MOST_PANELS = 4


class GridView(NamedTuple):
    """It holds no world, so many are cheap to keep.

    `values` is by `block` of cells, with NaN where the agent never acts. `chosen` is by row,
    column and action.
    """

    map: Map
    starts: tuple[Cell, ...]
    actors: Actors
    situation: str = ""
    values: Floats | None = None
    chosen: Flags | None = None
    actions: tuple[Direction, ...] = ()
    block: int = 1

    def shrunk(self, most: int) -> GridView:
        """With at most so many values a side. A block has the highest of its cells'."""
        block = -(-max(self.map.grid.shape) // most)
        if block == 1 or self.values is None:
            return self
        return self._replace(values=by_block(np.fmax, self.values, block), block=block)


class Panel(NamedTuple):
    """One agent's policy, in the situation of the route's state at `first`, until step `last`."""

    agent: int
    first: int
    last: int


def by_block(combine: np.ufunc, cells: np.ndarray, block: int) -> np.ndarray:
    for axis in (0, 1):
        cells = combine.reduceat(cells, np.arange(0, cells.shape[axis], block), axis)
    return cells


def panels_of(route: Route) -> list[Panel]:
    """One for each agent, or for what is held along the route, evenly chosen if that is much."""
    world = route.world
    if not world.holdings or world.space.agents > 1:
        agents = range(world.space.agents)
        return [Panel(agent, min(agent, route.steps), route.steps) for agent in agents]
    held = world.space.value(world.holdings, np.array(route.states[: max(route.steps, 1)]))
    firsts = [0, *(np.flatnonzero(held[1:] != held[:-1]) + 1).tolist()]
    panels = [Panel(0, first, last) for first, last in pairwise([*firsts, route.steps])]
    chosen = np.linspace(0, len(panels) - 1, min(len(panels), MOST_PANELS)).round()
    return [panels[int(index)] for index in chosen]


def arrangement(panels: int) -> tuple[int, int]:
    """Rows and columns."""
    cols = math.ceil(math.sqrt(panels))
    return math.ceil(panels / cols), cols


def map_as_held(world: World, state: int) -> Map:
    """With floor where something has been taken. A door that is open needs nothing."""
    map, (_, taken, opened) = world.map, world.holding(state)
    if not (taken or opened):
        return map
    grid, tiles = map.grid.copy(), list(map.tiles)
    for cell in taken:
        grid[cell] = Role.FLOOR
    for cell in opened:
        tiles[grid[cell]] = tiles[grid[cell]]._replace(needs="")
    return replace(map, grid=grid, tiles=tuple(tiles))


def situation_in_words(world: World, state: int) -> str:
    """A state's own name has a code for what is held, and nothing while that is nothing."""
    space, holdings = world.space, world.holdings
    return ", ".join(
        (holdings.words if holdings and axis is holdings else axis.name)(space.value(axis, state))
        for axis in space.axes
        if axis is not space.places
    )


def map_view(map: Map) -> GridView:
    """The map alone, which need not be complete."""
    actors = [(patrol.cells[0], Actor.PATROL) for patrol in map.patrols]
    if map.second_agent:
        actors += zip((*map.starts[:1], map.second_agent.start), AGENTS, strict=False)
    return GridView(map, () if map.second_agent or map.starts_anywhere else map.starts, actors)


def grid_view(
    world: World, state: int, values: Floats | None, policy: Indices | Flags | None = None
) -> GridView:
    """Where a state is more than a cell, the rest stays as in `state`.

    `policy` has an action for each state, or flags every best one.
    """
    states = _states_beside(world, state)
    chosen = None if policy is None or not _has_arrows(world) else policy[states]
    if chosen is not None and chosen.ndim == 1:
        chosen = chosen[:, None] == np.arange(len(world.actions))
    return _view(world, state, None if values is None else values[states], chosen)


def table_view(world: World, state: int, q: Floats, followed: Route | None = None) -> GridView:
    """Where all actions tie nothing has been learned, so there is no arrow unless `followed`."""
    states = _states_beside(world, state)
    rows = q.take(states, axis=0)
    # By columns, which is many times as fast as along short rows.
    values, chosen = reduce(np.maximum, rows.T), None
    if _has_arrows(world):
        is_shown = values > rows.min(axis=1)
        if followed:
            is_shown |= np.isin(states, followed.states[:-1])
        chosen = (rows.argmax(axis=1)[:, None] == np.arange(rows.shape[1])) & is_shown[:, None]
    return _view(world, state, values, chosen)


def _states_beside(world: World, state: int) -> np.ndarray:
    return world.space.with_place(state, np.arange(world.map.grid.size))


def _has_arrows(world: World) -> bool:
    return max(world.map.rows, world.map.cols) <= LARGEST_WITH_ARROWS


def _view(world: World, state: int, values: Floats | None, chosen: Flags | None) -> GridView:
    map, states, is_alone = world.map, _states_beside(world, state), world.space.agents == 1
    # Behind a door without its key, values mean nothing.
    acts = (reachable(world) if world.holdings else world.playable)[states]
    if values is not None:
        is_shown = acts & np.isfinite(values)
        values = np.where(is_shown, values, np.nan).reshape(map.grid.shape)
    if chosen is not None:
        chosen = (chosen & (acts & has_choice(world)[states])[:, None]).reshape(*map.grid.shape, -1)
    has_starts = is_alone and not map.starts_anywhere
    return GridView(
        map_as_held(world, state),
        (map.starts or (world.layout.cell(state),)) if has_starts else (),
        [each for each in world.layout.actors(state) if not (is_alone and each[1] in AGENTS)],
        situation_in_words(world, state),
        values,
        chosen,
        world.actions,
    )
