"""Values and best actions as plain text: in the world's shape, or as a table by name."""

import math
from collections.abc import Callable, Sequence
from itertools import batched, zip_longest
from typing import NamedTuple

import numpy as np

from tui_rl.analysis.accuracy import has_choice, reachable
from tui_rl.support.text import columns, number, shortened
from tui_rl.worlds.dynamics import Flags, Floats
from tui_rl.worlds.placement import Placement, Shape
from tui_rl.worlds.world import World

# Larger pictures and tables would only scroll past. `--json` and `export` have everything.
LONGEST_TABLE, EXCERPT = 200, 20
MOST_ROWS, MOST_COLS, MOST_ACTIONS = 60, 25, 9
LONGEST_NAME, MOST_TIES = 40, 8
DECIMALS, MOST_DECIMALS, SMALL = 4, 8, 0.01
# Values this far below the largest are 0 but for rounding.
ROUNDING = 1e-13
# A picture gives up decimals to fit this width, for as long as three figures are left.
WIDTH = 100
GAP = 4


class Shown(NamedTuple):
    """What `value_lines` was given, under its headings."""

    world: World
    values: Floats | None
    best: Flags | None
    title: str
    choice: str


def value_lines(
    world: World,
    values: Floats | None,
    best: Flags | None = None,
    *,
    title: str = "V",
    choice: str = "best",
    q: Floats | None = None,
    route: Sequence[int] = (),
) -> list[str]:
    """`best` flags actions in each state. `title` and `choice` are the headings of the two.

    With `q`, a small world gets a table that has those too. A long table is cut to its first
    states, or to those that begin `route`.
    """
    if len(world.actions) == 1:
        best, q = best if values is None else None, None
    shown = Shown(world, values, best, title, choice)
    is_tabled = q is not None and (world.map.has_picture or world.playable.sum() <= EXCERPT)
    if is_tabled or not has_shape(world):
        return _table(shown, q, route)
    draw, lines = _grid if world.map.has_picture else _panels, []
    if values is not None:
        cols = world.map.cols or max(len(panel.cols) for panel in world.placement.panels)
        form = _picture_form(values[world.playable & np.isfinite(values)], cols)
        lines += ["", *draw(world, title, lambda state: _entry(world, values[state], form))]
    if best is not None:
        heading = f"{choice.capitalize()} actions"
        lines += ["", *draw(world, heading, lambda state: _brief(world, state, best[state]))]
    if not world.map.has_picture:
        left_out = np.flatnonzero(world.playable & (world.placement.cells[:, 0] < 0))
        if len(left_out):
            lines += ["", *_rows(shown, left_out[:EXCERPT], None)]
    return lines[1:]


def best_names(world: World, best: Flags) -> str:
    """Of the actions that are flagged."""
    names = [_name(world.actions[action].name) for action in np.flatnonzero(best)]
    more = f" and {len(names) - MOST_TIES} more" * (len(names) > MOST_TIES)
    return " ".join(names[:MOST_TIES]) + more


def has_shape(world: World) -> bool:
    map = world.map
    if map.has_picture:
        is_grid, shape = (
            world.dynamics.states == map.grid.size and not map.junctions,
            map.grid.shape,
        )
    else:
        is_grid, shape = world.placement.kind == Shape.GRID, world.placement.places.shape
    return is_grid and shape[0] <= MOST_ROWS and shape[1] <= MOST_COLS


def _picture_form(values: Floats, cols: int) -> str:
    largest = float(np.abs(values).max(initial=0))
    whole = len(f"{largest:.0f}")
    room = WIDTH // cols - whole - 2 - bool((values < 0).any())
    decimals = min(DECIMALS, max(room, 3 - whole, 0))
    return _form(values) if 0 < largest < SMALL else f"z.{decimals}f"


def _form(values: Floats) -> str:
    """One format for them all, in which even the smallest is right to about two figures."""
    sizes = np.abs(values[np.isfinite(values)])
    sizes = sizes[(sizes > ROUNDING * sizes.max(initial=0)) & (sizes < SMALL)]
    for decimals in range(DECIMALS, MOST_DECIMALS + 1):
        if np.allclose(sizes.round(decimals), sizes, rtol=0.05, atol=0):
            return f"z.{decimals}f"
    return "z.3e"


def _entry(world: World, value: float, form: str) -> str:
    if not math.isfinite(value):
        return "trap" if world.has_goal else number(value)
    return format(value, form)


def _name(text: str) -> str:
    return shortened(text, LONGEST_NAME)


def _state_name(world: World, state: int) -> str:
    """Those of a grid differ at their ends, and have a limit already."""
    return world.space.name(state) if world.map.has_picture else _name(world.space.name(state))


def _brief(world: World, state: int, best: Flags) -> str:
    if world.map.has_picture and not has_choice(world)[state]:
        return world.map.tiles[world.map.grid.flat[state]].symbol
    tied = [world.actions[action] for action in np.flatnonzero(best)]
    if world.map.has_picture or all(action.down or action.right for action in tied):
        return "".join(action.arrow for action in tied)
    return "/".join(_name(action.name) for action in tied[:2]) + "/…" * (len(tied) > 2)


def _grid(world: World, title: str, text: Callable[[int], str]) -> list[str]:
    map = world.map
    cells = [
        text(state) if world.playable[state] else map.tiles[tile].symbol
        for state, tile in enumerate(map.grid.flat)
    ]
    rows = [cells[first : first + map.cols] for first in range(0, len(cells), map.cols)]
    return [f"{title}:", *(f"  {line}" for line in columns(rows, left=()))]


def _panels(world: World, title: str, text: Callable[[int], str]) -> list[str]:
    """One below another, with the parts of the names that each row and column shares."""
    placement: Placement = world.placement
    lines: list[str] = []
    for panel in placement.panels:
        rows = [["", *map(_name, panel.col_labels)]] * any(panel.col_labels)
        for label, states in zip(panel.row_labels, placement.places[:, panel.cols], strict=True):
            cells = ("." if s < 0 or not world.playable[s] else text(s) for s in states.tolist())
            rows.append([_name(label), *cells])
        heading = f"{title}, {_name(panel.title)}:" if panel.title else f"{title}:"
        lines += ["", heading, *(f"  {line}" for line in columns(rows, left=(), gap=1))]
    return lines[1:]


def _table(shown: Shown, q: Floats | None, route: Sequence[int]) -> list[str]:
    world = shown.world
    # Doors and the order of a corridor's prizes rule out many holdings.
    states, note = np.flatnonzero(reachable(world) if world.holdings else world.playable), []
    if len(states) > LONGEST_TABLE:
        which = "begin the route" if route else "are the first"
        among = f"{len(states):,} states{' that can be reached' * bool(world.holdings)}"
        note = [f"These {which}, out of {among}. `--json` has them all."]
        states = np.array(list(dict.fromkeys(route[:EXCERPT]))) if route else states[:EXCERPT]
    elif not world.map.has_picture and world.placement.kind == Shape.CHAIN:
        states = states[world.placement.cells[states, 1].argsort(kind="stable")]
    q = q if len(world.actions) <= MOST_ACTIONS else None
    lines = _rows(shown, states, q)
    return (lines if world.map.has_picture else _folded(lines)) + note


def _folded(lines: list[str]) -> list[str]:
    """A long and narrow table, in parts side by side."""
    heading, *rows = lines
    parts = min(WIDTH // (max(map(len, lines)) + GAP), len(rows) // EXCERPT)
    if parts < 2:
        return lines
    pieces = [(heading, *piece) for piece in batched(rows, -(-len(rows) // parts), strict=False)]
    return columns(list(zip_longest(*pieces, fillvalue="")), range(parts), GAP)


def _rows(shown: Shown, states: np.ndarray, q: Floats | None) -> list[str]:
    world, values, best, title, choice = shown
    listed = states.tolist()
    numbers = [each[states].ravel() for each in (values, q) if each is not None]
    form = _form(np.concatenate([*numbers, []]))
    table = [["state", *(_state_name(world, state) for state in listed)]]
    if values is not None:
        table.append([title, *(_entry(world, values[state], form) for state in listed)])
    for action, (name, *_) in enumerate(() if q is None else world.actions):
        assert q is not None
        entries = (
            _entry(world, q[s, action], form) if world.allows(s, action) else "-" for s in listed
        )
        table.append([_name(name), *entries])
    left = (0, len(table))
    if best is not None:
        table.append([choice, *(best_names(world, best[state]) for state in listed)])
    return columns(list(zip(*table, strict=True)), left)
