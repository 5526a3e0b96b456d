"""Values and best actions as plain text: in the world's shape, or as a table by name."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from tui_rl.support.text import columns, number, printable, shortened
from tui_rl.worlds.dynamics import Flags, Floats
from tui_rl.worlds.placement import Placement, Shape
from tui_rl.worlds.world import World

# Larger pictures and tables would only scroll past. `--json` and `export` have everything.
LONGEST_TABLE, EXCERPT = 200, 20
MOST_ROWS, MOST_COLS, MOST_ACTIONS = 60, 25, 9
LONGEST_NAME, MOST_TIES = 40, 8
DECIMALS = 4
# A picture gives up decimals to fit this width, for as long as three figures are left.
WIDTH = 100


def value_lines(
    world: World,
    values: Floats,
    best: Flags | None = None,
    *,
    title: str = "V",
    q: Floats | None = None,
    route: Sequence[int] = (),
) -> list[str]:
    """`best` flags the best actions of each state.

    With `q`, a small world gets a table that has those too. A long table is cut to its first
    states, or to those that begin `route`.
    """
    is_tabled = q is not None and (world.map.has_picture or world.playable.sum() <= EXCERPT)
    if is_tabled or not _has_shape(world):
        return _table(world, values, best, title, q, route)
    draw = _grid if world.map.has_picture else _panels
    shown = values[world.playable & np.isfinite(values)]
    decimals = _decimals(shown, world.map.cols or max(len(p.cols) for p in world.placement.panels))

    def value(state: int) -> str:
        return _entry(world, values[state], decimals)

    lines = draw(world, title, value)
    if best is not None:
        lines += ["", *draw(world, "Best actions", lambda state: _brief(world, best[state]))]
    if not world.map.has_picture:
        left_out = np.flatnonzero(world.playable & (world.placement.cells[:, 0] < 0))
        if len(left_out):
            lines += ["", *_rows(world, left_out[:EXCERPT], values, best, title, None)]
    return lines


def best_names(world: World, best: Flags) -> str:
    """Of the actions that are flagged."""
    names = [_name(world.actions[action].name) for action in np.flatnonzero(best)]
    more = f" and {len(names) - MOST_TIES} more" * (len(names) > MOST_TIES)
    return " ".join(names[:MOST_TIES]) + more


def _has_shape(world: World) -> bool:
    map = world.map
    if map.has_picture:
        is_grid, shape = (
            world.dynamics.states == map.grid.size and not map.junctions,
            map.grid.shape,
        )
    else:
        is_grid, shape = world.placement.kind == Shape.GRID, world.placement.places.shape
    return is_grid and shape[0] <= MOST_ROWS and shape[1] <= MOST_COLS


def _decimals(values: Floats, cols: int) -> int:
    largest = float(np.abs(values).max(initial=0))
    whole = len(f"{largest:.0f}")
    room = WIDTH // cols - whole - 2 - bool((values < 0).any())
    return min(DECIMALS, max(room, 3 - whole, 0))


def _entry(world: World, value: float, decimals: int = DECIMALS) -> str:
    if not math.isfinite(value):
        return "trap" if world.has_goal else number(value)
    is_plain = abs(value) >= 0.01 or not value or decimals < DECIMALS
    return f"{value:z.{decimals}f}" if is_plain else number(value)


def _name(text: str) -> str:
    return shortened(printable(text), LONGEST_NAME)


def _brief(world: World, best: Flags) -> str:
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


def _table(
    world: World,
    values: Floats,
    best: Flags | None,
    title: str,
    q: Floats | None,
    route: Sequence[int],
) -> list[str]:
    states, note = np.flatnonzero(world.playable), []
    if len(states) > LONGEST_TABLE:
        which = "begin the route" if route else "are the first"
        note = [f"These {which}, out of {len(states):,} states. `--json` has them all."]
        states = np.array(list(dict.fromkeys(route[:EXCERPT]))) if route else states[:EXCERPT]
    elif not world.map.has_picture and world.placement.kind == Shape.CHAIN:
        states = states[world.placement.cells[states, 1].argsort(kind="stable")]
    q = q if len(world.actions) <= MOST_ACTIONS else None
    return _rows(world, states, values, best, title, q) + note


def _rows(
    world: World,
    states: np.ndarray,
    values: Floats,
    best: Flags | None,
    title: str,
    q: Floats | None,
) -> list[str]:
    actions = [] if q is None else [_name(action.name) for action in world.actions]
    rows = [["state", title, *actions, *["best"] * (best is not None)]]
    for state in states.tolist():
        row = [_name(world.space.name(state)), _entry(world, values[state])]
        for action, value in enumerate(() if q is None else q[state]):
            row.append(_entry(world, value) if world.allows(state, action) else "-")
        rows.append(row if best is None else [*row, best_names(world, best[state])])
    return columns(rows, left=(0, 2 + len(actions)))
