"""Where to draw the states of a world that has no grid."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.maps.model import MAX_CELLS, Cell
from tui_rl.worlds.dynamics import Dynamics, Flags
from tui_rl.worlds.graph_layout import MOST_IN_GRAPH, completed, graph_places

LEAST_IN_CHAIN, MOST_IN_CHAIN = 5, 2000
LEAST_CORRELATION = 0.6
MOST_PANELS = 4
# Such as a `start` among states that are named by their coordinates.
MOST_LEFT_OUT = 2
NUMBER = re.compile(r"[^\W\d]*[ _]?(-?\d{1,15})")
COORDINATES = re.compile(r"[(\[]?(-?\d{1,15}), ?(-?\d{1,15})(?:, ?(\w+))?[)\]]?")
PART = re.compile(r"(?<!\w)-?\d+(?:\.\d+)?|\d+|[^\W\d_]+")

Places = NDArray[np.int32]


class Shape(StrEnum):
    GRAPH = auto()
    CHAIN = auto()
    GRID = auto()
    LIST = auto()


class Panel(NamedTuple):
    """Columns of a grid that empty ones set apart. Its labels are what their states' names share.

    There is a label for each row of the whole grid, and for each of `cols`. Any may be empty.
    """

    cols: range
    title: str
    row_labels: tuple[str, ...]
    col_labels: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Placement:
    """`places` has the state in each cell, or -1. A chain is one row, and a list one column.

    A graph and a list have every state. A chain or a grid may leave some out, such as endings.
    """

    kind: Shape
    places: Places
    names: Sequence[str]

    @cached_property
    def cells(self) -> NDArray[np.intp]:
        """By state: its row and column, or -1 for both."""
        cells = np.full((len(self.names), 2), -1)
        cells[self.places[self.places >= 0]] = np.argwhere(self.places >= 0)
        return cells

    def cell(self, state: int) -> Cell | None:
        row, col = self.cells[state].tolist()
        return (row, col) if row >= 0 else None

    @cached_property
    def panels(self) -> tuple[Panel, ...]:
        used = (self.places >= 0).any(axis=0)
        runs = [list(run) for is_used, run in groupby(range(len(used)), used.item) if is_used]
        if len(runs) > MOST_PANELS:
            runs = [[runs[0][0], runs[-1][-1]]]
        return tuple(self._panel(range(run[0], run[-1] + 1)) for run in runs)

    def _panel(self, cols: range) -> Panel:
        places = self.places[:, cols.start : cols.stop]
        title = self._shared(places.ravel())

        def labels(lines: Places) -> tuple[str, ...]:
            shared = (self._shared(line).items() - title.items() for line in lines)
            own = [dict(sorted(parts)) for parts in shared]
            # A line of one state shares all of its name, which the other lines tell apart.
            common = set.intersection(*[set(parts) for parts in own if parts] or [set()])
            return tuple(" ".join(parts[at] for at in parts if at in common) for parts in own)

        return Panel(cols, " ".join(title.values()), labels(places), labels(places.T))

    def _shared(self, states: Places) -> dict[int, str]:
        """The parts that these states' names have in common, by position. A sample is enough."""
        states = states[states >= 0]
        sample = np.append(states[:: len(states) // 23 + 1], states[-1:])
        parts = zip(*(PART.findall(self.names[state]) for state in sample.tolist()), strict=False)
        return {at: alike[0] for at, alike in enumerate(parts) if len(set(alike)) == 1}


def place_states(
    names: Sequence[str],
    dynamics: Dynamics,
    playable: Flags,
    picture: Places | None,
    has_directions: bool,
) -> Placement:
    """`has_directions` says that the actions are moves such as up and left."""
    is_small = len(names) <= MOST_IN_GRAPH
    if picture is not None:
        shown = picture[picture >= 0]
        if len(picture) == 1 and (playable[shown].sum() >= LEAST_IN_CHAIN or not is_small):
            return Placement(Shape.CHAIN, shown[None], names)
        is_grid = has_directions or all(COORDINATES.fullmatch(names[state]) for state in shown)
        if is_small and not is_grid:
            return Placement(Shape.GRAPH, completed(picture, len(names), moves(dynamics)), names)
        return Placement(Shape.GRID, picture, names)
    if (grid := _by_coordinates(names, playable)) is not None:
        return Placement(Shape.GRID, grid, names)
    if len(names) <= MOST_IN_CHAIN:
        edges = moves(dynamics)
        chain = _along_path(names, edges, playable)
        if chain is None and not is_small:
            chain = _by_number(names, edges, playable)
        if chain is not None:
            return Placement(Shape.CHAIN, np.array([chain], np.int32), names)
        if is_small:
            start = int(dynamics.starts[0])
            return Placement(Shape.GRAPH, graph_places(len(names), edges, start), names)
    return Placement(Shape.LIST, np.arange(len(names), dtype=np.int32)[:, None], names)


def moves(dynamics: Dynamics) -> NDArray[np.intp]:
    """Each pair of a state and another that can follow it, once."""
    states = dynamics.states
    pairs = (dynamics.by_outcome(np.arange(states)) * states + dynamics.next)[dynamics.chances > 0]
    edges = np.column_stack(np.divmod(np.unique(pairs), states))
    return np.asarray(edges[edges[:, 0] != edges[:, 1]])


def _by_coordinates(names: Sequence[str], playable: Flags) -> Places | None:
    """A third part of the names, with few values, makes panels side by side."""
    found, left_out = {}, 0
    for state, name in enumerate(names):
        if match := COORDINATES.fullmatch(name):
            found[state] = match.groups("")
        elif (left_out := left_out + bool(playable[state])) > MOST_LEFT_OUT:
            return None
    if len(found) <= 2 * left_out or len(found) < 4:
        return None
    first, second, third = np.array([*found.values()]).T
    row, col, panel = (
        np.unique(part, return_inverse=True)[1]
        for part in (first.astype(int), second.astype(int), third)
    )
    col += panel * (col.max() + 2)
    shape = int(row.max()) + 1, int(col.max()) + 1
    if panel.max() >= MOST_PANELS or shape[0] * shape[1] > min(10 * len(found), MAX_CELLS):
        return None
    places = np.full(shape, -1, np.int32)
    places[row, col] = list(found)
    # `1,2` and `(1, 2)` would fall on one cell.
    return places if (places >= 0).sum() == len(found) else None


def _along_path(names: Sequence[str], edges: np.ndarray, playable: Flags) -> list[int] | None:
    """Where each state that acts leads only to its neighbours in a line, or to an ending."""
    beside: dict[int, set[int]] = {state: set() for state in np.flatnonzero(playable).tolist()}
    for one, other in edges[playable[edges].all(axis=1)].tolist():
        beside[one].add(other)
        beside[other].add(one)
    ends = [state for state, others in beside.items() if len(others) == 1]
    if len(beside) < LEAST_IN_CHAIN or len(ends) != 2 or max(map(len, beside.values())) > 2:
        return None
    path = [min(ends, key=lambda end: (_number(names[end]) or 0, end))]
    while onward := beside[path[-1]].difference(path[-2:]):
        path += onward
    if len(path) < len(beside):
        return None

    def ending(end: int) -> list[int]:
        """One that follows this end of the line alone."""
        following = edges[(edges[:, 0] == end) & ~playable[edges[:, 1]], 1].tolist()
        return [state for state in following if (edges[:, 1] == state).sum() == 1][:1]

    return [*ending(path[0]), *path, *ending(path[-1])]


def _by_number(names: Sequence[str], edges: np.ndarray, playable: Flags) -> list[int] | None:
    """Where moves tend to lead to nearby numbers. Otherwise a curve would suggest a false order."""
    numbers = np.array([_number(name) for name in names], float)
    known = np.flatnonzero(~np.isnan(numbers))
    if np.isnan(numbers[playable]).any() or len(set(numbers[known])) < len(known):
        return None
    # A state that can follow most others, as a fresh start does, says nothing about their order.
    is_usual = playable & (np.bincount(edges[:, 1], minlength=len(names)) <= 0.75 * len(known))
    pairs = numbers[edges[is_usual[edges[:, 1]] & playable[edges[:, 0]]]]
    is_varied = len(pairs) and pairs.std(axis=0).all()
    if not is_varied or np.corrcoef(pairs.T)[0, 1] < LEAST_CORRELATION:
        return None
    return sorted(known.tolist(), key=numbers.item)


def _number(name: str) -> int | None:
    """Of a name such as `12` or `s12`."""
    return int(match[1]) if (match := NUMBER.fullmatch(name)) else None
