"""Lays views out in their world's shape: on grids, or as charts along a chain."""

import math
from collections.abc import Sequence
from string import ascii_letters
from typing import NamedTuple

import numpy as np

from tui_rl.analysis.accuracy import has_choice, reachable
from tui_rl.drawing.chart import Chart, Series
from tui_rl.exporting.grid_views import situation_in_words
from tui_rl.exporting.names import whole_number
from tui_rl.exporting.views import View, shown_values
from tui_rl.support.text import printable, shortened
from tui_rl.worlds.dynamics import Flags, Floats
from tui_rl.worlds.placement import Shape
from tui_rl.worlds.world import World

LONGEST_NAME, MOST_DOTTED = 14, 25
MOST_DECIMALS = 6
# Among dots, the actions that do something stand out.
DIGITS = dict(zip("0123456789", ".123456789", strict=True))


class Grid(NamedTuple):
    """`states` has the state in each cell, or -1. A picture has no labels."""

    title: str
    states: np.ndarray
    row_labels: Sequence[str] = ()
    col_labels: Sequence[str] = ()


def grids_of(world: World) -> list[Grid]:
    """Empty if the world has another shape. What else a state holds stays as at the start."""
    map = world.map
    if map.has_picture:
        start = int(world.dynamics.starts[0])
        states = world.space.with_place(start, np.arange(map.grid.size)).reshape(map.grid.shape)
        return [Grid(printable(situation_in_words(world, start)), states)]
    if world.placement.kind != Shape.GRID:
        return []
    return [
        Grid(
            _name(panel.title),
            world.placement.places[:, panel.cols],
            _names(panel.row_labels),
            _names(panel.col_labels),
        )
        for panel in world.placement.panels
    ]


def _names(names: Sequence[str]) -> list[str]:
    return [_name(name) for name in names]


def _name(text: str) -> str:
    return shortened(printable(text), LONGEST_NAME)


def titled(title: str, grid: Grid) -> str:
    return f"{title}, {grid.title}" if grid.title else title


def symbol_of(world: World, state: int) -> str:
    """What stands in a cell that has no value or no choice."""
    if state < 0 or not world.map.has_picture:
        return ""
    return printable(world.map.tiles[world.map.grid.flat[world.space.place(state)]].symbol)


def acting(world: World) -> Flags:
    """Nobody stands behind a door without its key."""
    return reachable(world) if world.holdings else world.playable


def choosing(world: World) -> Flags:
    """The one action that a process allows in a state is still its policy there."""
    return acting(world) & has_choice(world) if world.map.has_picture else world.playable


def number_form(values: Floats) -> str:
    """Three figures for the largest of these, or two if it is below 1."""
    largest = float(np.nanmax(np.abs(values), initial=0)) or 1.0
    power = math.floor(math.log10(largest))
    decimals = max(2 - power, 0) if power >= 0 else 1 - power
    return f"z.{decimals}f" if decimals <= MOST_DECIMALS and power < 6 else "z.1e"


def action_numbers(world: World) -> list[int] | None:
    """Where every action is named by a number, as a stake is."""
    numbers = [whole_number(action.name) for action in world.actions]
    return None if None in numbers else [each or 0 for each in numbers]


def action_marks(world: World) -> list[str]:
    """One character each, unless there are too many: an arrow, a digit, an initial or a letter."""
    actions = world.actions
    if len({action.arrow for action in actions}) == len(actions) and not action_numbers(world):
        return [printable(action.arrow) for action in actions]
    marks = {at: DIGITS[each.name] for at, each in enumerate(actions) if each.name in DIGITS}
    sizes = np.abs(action_numbers(world) or range(len(actions)))
    rest = [at for at in sizes.argsort(kind="stable").tolist() if at not in marks]
    if len(rest) > len(ascii_letters):
        return [f"{_name(action.name)} " for action in actions]
    marks |= dict(zip(rest, ascii_letters, strict=False))
    return [marks[at] for at in range(len(actions))]


def action_key(views: Sequence[View], marks: Sequence[str]) -> str:
    """What the marks that appear stand for, if they are neither arrows nor names."""
    world = views[0].world
    flags = [each.actions[world.playable] for each in views if each.actions is not None]
    used = np.flatnonzero(np.concatenate(flags).any(axis=0)).tolist() if flags else []
    pairs = {marks[at].strip(): _name(world.actions[at].name) for at in used}
    unclear = sorted(mark for mark, name in pairs.items() if mark != name and mark.isascii())
    return ", ".join(f"{mark} = {pairs[mark]}" for mark in unclear)


def is_chain(world: World) -> bool:
    return not world.map.has_picture and world.placement.kind == Shape.CHAIN


def chain_charts(views: Sequence[View]) -> list[Chart]:
    """All the values on one chart, and then one for each policy but those of earlier moments."""
    world = views[0].world
    states = world.placement.places[0]
    states = states[world.playable[states]]
    names = [world.space.name(state) for state in states.tolist()]
    numbers = [whole_number(name) for name in names]
    is_numbered = None not in numbers and numbers == sorted(each or 0 for each in numbers)
    x = np.array(numbers if is_numbered else range(len(states)), np.float64)
    blank = Chart("value", "state", [], x_names=() if is_numbered else tuple(_names(names)))

    valued = [view for view in views if view.values is not None]
    lines = [
        Series(_label(view), x, shown_values(view)[states], reference=view.is_truth)
        for view in valued
    ]
    charts = [blank._replace(series=lines, points=len(states) <= MOST_DOTTED)] if lines else []
    heights = np.array(action_numbers(world) or range(len(world.actions)), np.float64)
    for view in views:
        if view.actions is not None and (view.values is None or view is valued[-1]):
            places, actions = np.nonzero(view.actions[states])
            dots = Series(view.actions_title.lower(), x[places], heights[actions], joined=False)
            notes = () if action_numbers(world) else (_numbered_actions(world),)
            charts.append(blank._replace(y_title="action", series=[dots], notes=notes))
    return charts


def _label(view: View) -> str:
    _, after, moment = view.title.partition("after ")
    return after + moment if after else view.title.replace(" values", "").lower()


def _numbered_actions(world: World) -> str:
    pairs = (f"{at} = {_name(action.name)}" for at, action in enumerate(world.actions))
    return shortened(", ".join(pairs), 70)
