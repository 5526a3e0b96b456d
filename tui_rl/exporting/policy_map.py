"""Draws a map with a run's values, greedy actions and route on it."""

import textwrap
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, to_rgba_array
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from tui_rl.analysis.accuracy import has_choice
from tui_rl.maps.model import STRAIGHT, Cell, Map, Role
from tui_rl.runs.run import Run
from tui_rl.solving.evaluation import greedy
from tui_rl.solving.route import Route
from tui_rl.support.text import number, printable
from tui_rl.worlds.states import AGENTS
from tui_rl.worlds.world import World

# Users' text is neither mathtext nor TeX.
AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}
ROLE_COLOURS = {
    Role.FLOOR: "white",
    Role.WALL: "#30343b",
    Role.GOAL: "#f2c14e",
    Role.HOLE: "#b9a0c9",
    Role.CLIFF: "#c9a88e",
}
ROUTE_COLOUR = "#e4572e"
# The light part of the scale, on which dark arrows can be read.
VALUE_COLOURS = ListedColormap(colormaps["GnBu"](np.linspace(0.05, 0.7, 256)))
# Past this many cells a side, arrows and letters would be specks.
LARGEST_WITH_ARROWS = 45
MOST_MARKERS = 100


def draw_policy(axes: Axes, run: Run, route: Route, agent: int) -> None:
    """Where a state is more than a cell, the rest stays as at this agent's first move."""
    world = run.problem.world
    map = world.map
    first = route.states[min(agent, route.steps)]
    states = world.space.with_place(first, np.arange(map.grid.size))
    open_cells = world.playable[states].reshape(map.grid.shape)
    side = max(map.grid.shape)
    letter_size = min(13.0, 170 / side)

    _draw_cells(axes, map, np.ma.masked_where(~open_cells, _by_cell(map, run.q[states].max(1))))
    _draw_thin_walls(axes, map, min(2.5, 60 / side))
    _draw_route(axes, route, agent, max(1.4, min(5.0, 70 / side)))
    if side <= LARGEST_WITH_ARROWS:
        choosing = _by_cell(map, has_choice(world)[states])
        _draw_actions(axes, world, _by_cell(map, greedy(run.q[states])), choosing, letter_size)
        _draw_roads(axes, map, letter_size)
        _draw_letters(axes, world, first, letter_size)
    else:
        for cells, marker in ((map.starts, "o"), (map.goals, "*")):
            rows, cols = np.reshape(cells[:MOST_MARKERS], (-1, 2)).T
            colour = ROLE_COLOURS[Role.GOAL]
            axes.plot(cols, rows, marker, ms=9, mfc=colour, mec="black", clip_on=False, zorder=5)

    situation = world.space.situation(first)
    shown = "Greedy policy and route" if side <= LARGEST_WITH_ARROWS else "Greedy route"
    axes.set_title(f"{shown}\n{situation}".strip(), fontsize=10, **AS_TYPED)
    axes.set(xlim=(-0.5, map.cols - 0.5), ylim=(map.rows - 0.5, -0.5))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.tick_params(length=0, labelsize=8, labelleft=not map.junctions)
    axes.tick_params(labelbottom=not map.junctions)


def _by_cell(map: Map, values: np.ndarray) -> np.ndarray:
    return values.reshape(map.grid.shape)


def _draw_cells(axes: Axes, map: Map, values: np.ndarray) -> None:
    colours = to_rgba_array([ROLE_COLOURS[role] for role in Role])
    if map.junctions:
        colours[Role.WALL] = colours[Role.FLOOR]
    aspect: Any = "equal" if max(map.grid.shape) <= 20 * min(map.grid.shape) else "auto"
    axes.imshow((colours * 255).astype(np.uint8)[map.roles], aspect=aspect)
    add_scale(axes, axes.imshow(values, cmap=VALUE_COLOURS, aspect=aspect), "max Q")


def add_scale(axes: Axes, colours: ScalarMappable, label: str) -> None:
    bar = axes.figure.colorbar(colours, cax=axes.inset_axes((1.03, 0, 0.04, 1)), label=label)
    bar.ax.tick_params(labelsize=8)


def _draw_thin_walls(axes: Axes, map: Map, width: float) -> None:
    if map.thin_walls is None:
        return
    # Both neighbours hold a wall, so the right and the lower edges are all of them.
    for side in (1, 2):
        rows, cols = np.nonzero(map.thin_walls & (1 << side))
        down, right = STRAIGHT[side].down / 2, STRAIGHT[side].right / 2
        ends = np.array([-1, 1, np.nan])
        xs, ys = (cols + right)[:, None] + ends * down, (rows + down)[:, None] + ends * right
        colour = ROLE_COLOURS[Role.WALL]
        axes.plot(xs.ravel(), ys.ravel(), color=colour, lw=width, rasterized=len(rows) > 20_000)


def _draw_route(axes: Axes, route: Route, agent: int, width: float) -> None:
    world = route.world
    start = world.space.place(route.states[min(agent, route.steps)])
    cells = np.append(start, route.places[1 + agent :: world.space.agents])
    rows, cols = np.divmod(cells, world.map.cols)
    axes.plot(cols, rows, color=ROUTE_COLOUR, lw=width, alpha=0.8, solid_capstyle="round", zorder=2)


def _draw_actions(
    axes: Axes, world: World, policy: np.ndarray, open_cells: np.ndarray, letter_size: float
) -> None:
    for index, action in enumerate(world.actions):
        rows, cols = np.nonzero(open_cells & (policy == index))
        if not (action.down or action.right):
            for cell in zip(rows.tolist(), cols.tolist(), strict=True):
                write(axes, cell, action.arrow, letter_size)
        elif len(rows):
            # A junction's name has the middle of its cell, so the arrow leaves from there.
            axes.quiver(
                cols,
                rows,
                np.full(len(rows), action.right),
                np.full(len(rows), action.down),
                angles="xy",
                units="xy",
                scale_units="xy",
                scale=np.hypot(action.down, action.right) / (0.4 if world.map.junctions else 0.5),
                width=0.025 if world.map.junctions else 0.045,
                headwidth=4.5,
                pivot="tail" if world.map.junctions else "middle",
                zorder=3,
            )


def _draw_roads(axes: Axes, map: Map, letter_size: float) -> None:
    lengths: dict[tuple[Cell, ...], dict[float, None]] = {}
    for road in map.roads:
        lengths.setdefault(tuple(sorted((road.origin, road.destination))), {})[road.length] = None
    segments = [[cell[::-1] for cell in ends] for ends in lengths]
    axes.add_collection(LineCollection(segments, colors="0.45", linewidths=1, zorder=1.5))
    for ends, both_ways in lengths.items():
        row, col = np.mean(ends, axis=0)
        text = "/".join(number(length) for length in both_ways)
        write(axes, (row, col), text, letter_size * 0.7, bbox={"fc": "white", "lw": 0, "pad": 1})
    for cell, name in map.junctions.items():
        shown = textwrap.fill(printable(name), 10, max_lines=2, placeholder="…")
        size = letter_size * (0.9 if len(name) <= 3 else 0.55)
        write(axes, cell, shown, size, bbox={"boxstyle": "round", "fc": "white", "lw": 0.8})


def _draw_letters(axes: Axes, world: World, state: int, letter_size: float) -> None:
    """Special tiles are named, and a corner shows the starts and whatever else moves."""
    map = world.map
    corners: dict[tuple[float, float], str] = {}
    if world.space.agents == 1 and not map.starts_anywhere:
        corners = dict.fromkeys(
            map.starts or [world.layout.cell(state)], "start" if map.junctions else "S"
        )
    for cell, actor in world.layout.actors(state):
        if world.space.agents > 1 or actor not in AGENTS:
            corners[cell] = corners.get(cell, "") + actor.value
    for (row, col), tile_index in np.ndenumerate(map.grid):
        tile = map.tiles[tile_index]
        if tile.role == Role.WALL or tile_index == Role.FLOOR:
            continue
        if map.junctions:
            corners[row, col] = tile.role.name.lower()
        elif tile.role == Role.FLOOR or world.space.situation(state):
            corners[row, col] = printable(tile.symbol) + corners.get((row, col), "")
        else:
            write(axes, (row, col), printable(tile.symbol), letter_size, weight="bold")
    for (down, right), text in corners.items():
        write(axes, (down - 0.3, right - 0.27), text, letter_size * 0.75, weight="bold")


def write(axes: Axes, at: tuple[float, float], text: str, size: float, **style: Any) -> Text:
    style |= AS_TYPED | {"ha": "center", "va": "center", "zorder": 4, "in_layout": False}
    return axes.text(at[1], at[0], text, fontsize=size, **style)
