"""A map as plain text, and a route's arrows on it."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping
from itertools import batched, groupby, islice, zip_longest

import numpy as np

from tui_rl.analysis.accuracy import has_choice, reachable
from tui_rl.cli.value_tables import GAP, WIDTH
from tui_rl.maps.model import Cell, Map
from tui_rl.solving.route import Route
from tui_rl.support.text import columns, counted
from tui_rl.worlds.dynamics import Indices
from tui_rl.worlds.world import World

# Larger pictures would only scroll past. `--json` and `export` have everything.
WIDEST_PICTURE, EXCERPT, MOST_PICTURES = 60, 20, 12
NARROWEST_CAPTION = 22
CLOSED_RIGHT, CLOSED_BELOW = 1 << 1, 1 << 2


def picture(map: Map, marks: Mapping[Cell, str], around: Cell | None = None) -> list[str]:
    """The map with `marks` on it. A large one is left out, or cut to the part `around` a cell."""
    if not map.has_picture or (max(map.grid.shape) > WIDEST_PICTURE and around is None):
        return []
    centre_row, centre_col = around or (0, 0)
    rows, cols = _window(map.rows, centre_row), _window(map.cols, centre_col)
    starts = set(map.starts)

    def symbol(cell: Cell) -> str:
        if map.junctions:
            return map.junctions.get(cell, "") + marks.get(cell, "")
        return marks.get(cell) or ("S" if cell in starts else map.tiles[map.grid[cell]].symbol)

    symbols = [[symbol((row, col)) for col in cols] for row in rows]
    width = max(len(text) for line in symbols for text in line)
    lines = []
    for row, line in zip(rows, symbols, strict=True):
        cells = [text.rjust(width) for text in line]
        if map.thin_walls is None:
            lines.append(" ".join(cells))
        else:
            lines += _with_thin_walls(cells, map.thin_walls[row, cols].tolist())
    return [f"  {line}".rstrip() for line in lines] + [""]


def _window(size: int, centre: int) -> range:
    if size <= WIDEST_PICTURE:
        return range(size)
    return range(max(0, centre - EXCERPT // 2), min(size, centre + EXCERPT // 2 + 1))


def _with_thin_walls(cells: list[str], walls: list[int]) -> tuple[str, str]:
    """A row of cells, and the line below it."""
    beside = below = ""
    for cell, edges in zip(cells, walls, strict=True):
        beside += cell + (" | " if edges & CLOSED_RIGHT else "   ")
        below += ("-" if edges & CLOSED_BELOW else " ") * len(cell) + " + "
    return beside, below


def cleared(world: World, state: int) -> dict[Cell, str]:
    """Marks that show as floor what has been taken, and the doors that are open."""
    _, taken, doors = world.holding(state)
    return {} if world.map.junctions else dict.fromkeys(taken | doors, ".")


def route_pictures(route: Route, policy: Indices) -> list[str]:
    """One for each holding that the route passes through, since it may cross itself."""
    world = route.world
    if max(world.map.grid.shape) > WIDEST_PICTURE:
        return []
    if not world.holdings:
        return _with_arrows(route, policy, 0, route.steps)
    held = world.space.value(world.holdings, np.array(route.states[:-1], np.intp)).tolist()
    legs, first = [], 0
    for value, steps in groupby(held):
        legs.append((value, first, first := first + len(list(steps))))
    blocks = []
    for value, first, end in legs[:MOST_PICTURES]:
        drawn = [line[2:] for line in _with_arrows(route, policy, first, end)[:-1]]
        steps_text = f"Step {end:,}" if end == first + 1 else f"Steps {first + 1:,} to {end:,}"
        width = max(NARROWEST_CAPTION, *map(len, drawn))
        words = textwrap.wrap(world.holdings.words(value), width)
        blocks.append(([f"{steps_text},", *words], drawn))
    left_out = counted(len(legs) - len(blocks), "more picture")
    more = [f"The rest of the route would take {left_out}.", ""] * (len(legs) > len(blocks))
    return [*_side_by_side(blocks), *more]


def _with_arrows(route: Route, policy: Indices, first: int, end: int) -> list[str]:
    """For the steps from `first` up to `end`, in which nothing is taken but by the last."""
    world, map, space = route.world, route.world.map, route.world.space
    shown: Iterable[int] = route.states[first:end]
    is_spread = world.dynamics.is_stochastic or map.starts_anywhere
    if is_spread and all(axis in (space.places, world.holdings) for axis in space.axes):
        # Chance can lead anywhere, so the whole policy matters.
        states = space.with_place(route.states[first], np.arange(map.grid.size))
        shown = states[(reachable(world) if world.holdings else world.playable)[states]].tolist()
    marks = cleared(world, route.states[first]) | {
        world.layout.cell(state): world.actions[policy[state]].arrow
        for state in islice(shown, WIDEST_PICTURE**2)
        if has_choice(world)[state]
    }
    is_only_arrow = world.holdings is not None and end == 1
    if not (first or is_only_arrow or map.junctions or map.starts_anywhere):
        marks.pop(world.layout.cell(route.states[0]), None)
    return picture(map, marks)


def _side_by_side(blocks: list[tuple[list[str], list[str]]]) -> Iterator[str]:
    """Each block is a caption and a picture."""
    width = max((len(line) for caption, drawn in blocks for line in caption + drawn), default=0)
    for row in batched(blocks, max(1, WIDTH // (width + GAP)), strict=False):
        captions, pictures = zip(*row, strict=True)
        lines = [*zip_longest(*captions, fillvalue=""), *zip(*pictures, strict=True)]
        padded = [[text.ljust(width) for text in line] for line in lines]
        yield from (f"  {line}".rstrip() for line in columns(padded, range(len(row)), GAP))
        yield ""
