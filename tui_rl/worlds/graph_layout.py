"""Puts a small graph's states in rows and columns, so that its edges are short and seldom cross."""

import numpy as np
from numpy.typing import NDArray

SHAPES = ((1, 1), (1, 2), (2, 2), (2, 3), (3, 3), (3, 4), (3, 5))
MOST_IN_GRAPH = 15
TRIES = 12
# With more pairs of neighbours for each state than this, the edges would be a tangle.
DENSEST = 2
# Beside an edge's squared length, in cells.
CROSSING, OVER_A_STATE, BACKWARDS, START_INSIDE = 3.0, 3.0, 0.05, 0.02


def graph_places(states: int, edges: np.ndarray, start: int) -> NDArray[np.int32]:
    """The state in each cell, or -1. Each try swaps two cells for as long as that helps."""
    shape = next(shape for shape in SHAPES if shape[0] * shape[1] >= states)
    cells = np.argwhere(np.ones(shape))
    one, other = np.unique(np.sort(edges, axis=1), axis=0).T
    # Nobody will see a tangle's crossings, which are slow to count.
    may_cross = np.arange(len(one) * (len(one) <= DENSEST * states))
    length, is_between, crosses = _geometry(cells)
    reading_order = cells @ [1.1, 1.0]

    def costs(at: np.ndarray) -> np.ndarray:
        """`at` has each state's cell, by candidate."""
        a, b = at[:, one], at[:, other]
        c, d = a[:, may_cross], b[:, may_cross]
        crossings = crosses[c[:, :, None], d[:, :, None], c[:, None], d[:, None]]
        passed = is_between[a[:, :, None], b[:, :, None], at[:, None, :states]]
        order = reading_order[at[:, :states]]
        total: np.ndarray = (
            length[a, b].sum(axis=1)
            + CROSSING * crossings.sum(axis=(1, 2)) / 2
            + OVER_A_STATE * passed.sum(axis=(1, 2))
            + BACKWARDS * (order[:, edges[:, 0]] > order[:, edges[:, 1]]).sum(axis=1)
            + START_INSIDE * (order[:, start] + at[:, :states] @ np.arange(states, 0, -1) / 1000)
        )
        return total.round(9)

    swaps = np.tile(np.arange(len(cells)), (len(cells) * (len(cells) - 1) // 2 + 1, 1))
    for swap, pair in zip(swaps[1:], np.argwhere(np.tri(len(cells), k=-1)), strict=True):
        swap[pair] = pair[::-1]
    # NumPy keeps this generator's stream the same in every release.
    random, tries = np.random.RandomState(0), []
    for _ in range(TRIES):
        at = random.permutation(len(cells))
        while best := costs(at[swaps]).argmin():
            at = at[swaps[best]]
        grid = np.arange(len(cells)).reshape(shape)
        tries += [np.flip(grid, axes).ravel()[at] for axes in ((), 0, 1, (0, 1))]
    places = np.full(shape, -1, np.int32)
    places.flat[tries[costs(np.array(tries)).argmin()][:states]] = np.arange(states)
    return _trimmed(places)


def completed(picture: NDArray[np.int32], states: int, edges: np.ndarray) -> NDArray[np.int32]:
    """With each state that the picture lacks in the free cell nearest to its neighbours."""
    places = _trimmed(picture)
    for state in np.setdiff1d(np.arange(states), places):
        places = np.pad(places, 1, constant_values=-1)
        near = np.argwhere(np.isin(places, edges[(edges == state).any(axis=1)]))
        free = np.argwhere(places < 0)[::-1]
        distances = ((free[:, None] - near) ** 2).sum(axis=(1, 2))
        places[tuple(free[distances.argmin()])] = state
        places = _trimmed(places)
    return places


def _trimmed(places: NDArray[np.int32]) -> NDArray[np.int32]:
    return places[np.ix_((places >= 0).any(axis=1), (places >= 0).any(axis=0))]


def _geometry(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By the two cells of an edge: its squared length, the cells on it, and the edges across it."""
    towards = cells[None] - cells[:, None]
    edge, third = towards[:, :, None], towards[:, None]
    side = np.sign(edge[..., 0] * third[..., 1] - edge[..., 1] * third[..., 0])
    is_between = (side == 0) & ((third * towards[None]).sum(axis=3) < 0)
    parts = side[:, :, :, None] * side[:, :, None] < 0
    return (towards**2).sum(axis=2), is_between, parts & parts.transpose(2, 3, 0, 1)
