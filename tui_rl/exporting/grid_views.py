"""What a picture of a grid shows: values and actions by cell, in one situation."""

import math
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tui_rl.analysis.accuracy import has_choice, reachable
from tui_rl.maps.model import Cell, Direction, Map, Role
from tui_rl.problems.author import TABLE
from tui_rl.runs.run import Run
from tui_rl.solving.route import Route
from tui_rl.support.text import counted
from tui_rl.worlds.dynamics import Flags, Floats, Indices
from tui_rl.worlds.states import AGENTS, Actor, Actors
from tui_rl.worlds.world import World

# Past this many cells a side, arrows and letters would be specks.
LARGEST_WITH_ARROWS = 45
MOST_PANELS = 4
NO_UPDATE = " (white: no update)"


class GridView(NamedTuple):
    """It holds no world, so many are cheap to keep.

    `values` is by `block` of cells, with NaN where the agent never acts, or if it `has_blanks`
    has not acted yet. `chosen` is by row, column and action.
    """

    map: Map
    starts: tuple[Cell, ...]
    actors: Actors
    situation: str = ""
    values: Floats | None = None
    chosen: Flags | None = None
    actions: tuple[Direction, ...] = ()
    block: int = 1
    has_blanks: bool = False

    def shrunk(self, most: int) -> GridView:
        """With at most so many values a side. A block has the highest of its cells'."""
        block = -(-max(self.map.grid.shape) // most)
        if block == 1 or self.values is None:
            return self
        return self._replace(values=by_block(np.fmax, self.values, block), block=block)


class Panel(NamedTuple):
    """One agent's policy, in the situation of the route's state at `first`, until step `last`.

    Just before it, so many panels are `left_out`.
    """

    agent: int
    first: int
    last: int
    left_out: int = 0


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
    chosen = np.linspace(0, len(panels) - 1, min(len(panels), MOST_PANELS)).round().astype(int)
    pairs = pairwise([-1, *chosen.tolist()])
    return [panels[index]._replace(left_out=index - before - 1) for before, index in pairs]


def situations_along(route: Route) -> np.ndarray:
    """For each of its states, a number that is the same where all but the place is."""
    space, states = route.world.space, np.array(route.states)
    return np.asarray(states - space.place(states) * space.strides[space.places])


def steps_of(route: Route, panel: Panel) -> slice:
    """Those at which the panel's agent moves."""
    return slice(panel.first, panel.last, route.world.space.agents)


def changes_situation(route: Route, panel: Panel) -> bool:
    """As when patrols or another agent move meanwhile."""
    met = situations_along(route)[steps_of(route, panel)]
    return bool((met != met[:1]).any())


def with_gap_named(view: GridView, panel: Panel) -> GridView:
    gap = f"(after {counted(panel.left_out, 'panel')} left out) " * bool(panel.left_out)
    return view._replace(situation=gap + view.situation)


def with_route(view: GridView, route: Route, panel: Panel, values: Floats | None) -> GridView:
    """The route's cells show the states that it meets there, or their arrows would point off it.

    `values` is by state, or by state and action. A cell that is crossed twice has the arrows of
    both times, and the value of the first.
    """
    if not changes_situation(route, panel):
        return with_gap_named(view, panel)
    world, steps = route.world, steps_of(route, panel)
    states, shape = np.array(route.states[steps]), world.map.grid.shape
    places = world.space.place(states)
    cells, firsts = np.unique(places, return_index=True)
    if view.values is not None and values is not None:
        met, shown = values[states[firsts]].reshape(len(cells), -1), view.values.copy()
        shown.flat[cells] = met.max(axis=1)
        view = view._replace(values=shown)
    if view.chosen is not None:
        chosen = view.chosen.copy()
        chosen[np.unravel_index(cells, shape)] = False
        rows, cols = np.unravel_index(places, shape)
        chosen[rows, cols, route.actions[steps]] = True
        view = view._replace(chosen=chosen)
    return with_gap_named(view._replace(situation=f"off the route: {view.situation}"), panel)


def visits_of(run: Run) -> np.ndarray | None:
    """None where the values were not learned in this run, so that none is to be left blank."""
    author = run.problem.author
    is_given = author is not None and (author.kind == TABLE or author.holds == "policy")
    return None if is_given else run.tables.visits


def where_updated(values: Floats, visits: np.ndarray | None) -> Floats:
    """NaN for a state that still has its first value, which may well look like the best."""
    return values if visits is None else np.where(visits.any(axis=1), values, np.nan)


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


def table_view(
    world: World,
    state: int,
    q: Floats,
    followed: Route | None = None,
    visits: np.ndarray | None = None,
) -> GridView:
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
    view = _view(world, state, values, chosen)
    if visits is None or view.values is None:
        return view
    learned = where_updated(view.values.ravel(), visits.take(states, axis=0))
    has_blanks = bool(np.isnan(learned).sum() > np.isnan(view.values).sum())
    return view._replace(values=learned.reshape(view.values.shape), has_blanks=has_blanks)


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
