"""Solves (I - γP) x = b: by LU factors where those stay sparse, and otherwise by iterating.

The two suit opposite worlds. On a grid or a chain the factors are small, and iterating is slow.
Where each state is a few steps from each other, the factors fill up, and iterating is quick.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import splu

from tui_rl.solving import kernels
from tui_rl.solving.kernels import UNDERFLOW
from tui_rl.support.progress import report
from tui_rl.worlds.dynamics import Floats

# The diagonal dominates, so no pivoting is needed, and most moves have a way back.
FOR_GRIDS = {
    "diag_pivot_thresh": 0.0,
    "permc_spec": "MMD_AT_PLUS_A",
    "relax": 1,
    "panel_size": 4,
    "options": {"SymmetricMode": True},
}
# Iterating is done when each equation holds to this share of its own terms, as after LU.
RESIDUAL = 2e-14
ITERATIONS_A_ROUND = 60
MOST_ROUNDS = 300
# About how many of LU's multiplications take as long as a round spends on one entry of P.
ROUND_COST = 500
# A state with this many times the usual number of neighbours, such as a start that all fall to.
HUB = 50


class SingularError(ArithmeticError):
    """In float64."""


class System:
    def __init__(self, steps: sparse.csr_array, discount: float, is_grid: bool) -> None:
        self._steps, self._discount = steps, discount
        self._iterates = not is_grid and _rounds_worth_lu(steps, steps.nnz) > 0

    def solve(self, pay: Floats, guess: Floats | None = None, transposed: bool = False) -> Floats:
        if self._iterates:
            found = self._iterate(self._steps.T.tocsr() if transposed else self._steps, pay, guess)
            if found is not None:
                return found
            self._iterates = False
        solved: Floats = self._factors.solve(pay, "T" if transposed else "N")
        return solved

    @cached_property
    def _factors(self) -> Any:
        report()
        identity = sparse.eye_array(self._steps.shape[0], format="csc")
        try:
            return splu(identity - self._discount * self._steps.tocsc(), **FOR_GRIDS)
        except RuntimeError as error:
            if "singular" in str(error):
                raise SingularError from None
            # SuperLU's other failures are those of its allocations.
            raise MemoryError(str(error)) from None

    @cached_property
    def _most_rounds(self) -> int:
        """As many as would take the time of LU, going by the best order of the states."""
        links = self._steps + self._steps.T
        degrees = np.diff(links.indptr)
        usual = np.flatnonzero(degrees < HUB * degrees.mean())
        links = links[usual][:, usual]
        order = reverse_cuthill_mckee(links, symmetric_mode=True)
        return min(_rounds_worth_lu(links[order][:, order], self._steps.nnz), MOST_ROUNDS)

    def _iterate(self, steps: sparse.csr_array, pay: Floats, guess: Floats | None) -> Floats | None:
        sweep = _Sweep(steps, self._discount)
        found = np.zeros(len(pay)) if guess is None else guess.copy()
        for round in range(MOST_ROUNDS + 2):
            report()
            change = sweep(found, pay) - found
            allowed = RESIDUAL * (np.abs(pay) + np.abs(found) + steps @ np.abs(found))
            if not np.isfinite(allowed).all():
                break
            if not (wrong := np.abs(change) > allowed + UNDERFLOW).any():
                return found + change
            if round > 1 and round > self._most_rounds:
                break
            # The rounding in large equations would drown those of small values.
            change *= np.abs(change) > allowed / 8
            size = np.abs(change).max()
            found += size * _correction(sweep, change / size, allowed[wrong].mean() / size)
        return None


class _Sweep:
    """One pass of Gauss and Seidel's method, on a copy of the values."""

    def __init__(self, steps: sparse.csr_array, discount: float) -> None:
        self._first, self._next = (each.astype(np.uint32) for each in (steps.indptr, steps.indices))
        self._weights, self._nothing = discount * steps.data, np.zeros(steps.shape[0])
        self._order, seen = np.empty(steps.shape[0], np.uint32), np.zeros(steps.shape[0], bool)
        kernels.order_backwards(self._first, self._next, self._weights, self._order, seen)

    def __call__(self, values: Floats, pay: Floats | None = None) -> Floats:
        swept, pay = values.copy(), self._nothing if pay is None else np.ascontiguousarray(pay)
        kernels.gauss_seidel(self._order, self._first, self._next, self._weights, pay, swept)
        return swept


def _correction(sweep: _Sweep, change: Floats, enough: float) -> Floats:
    """All that endless sweeps would change, where the first makes this `change`."""
    with np.errstate(all="ignore"):
        total = _bicgstab(lambda x: x - sweep(x), change, max(enough / 4, 1e-15))
        left = change - total + sweep(total)
        if _dot(left, left) < _dot(change, change) / 4:
            return total
    # Plain sweeps are slower, and never go astray.
    total = change.copy()
    for _ in range(2 * ITERATIONS_A_ROUND):
        total += (change := sweep(change))
    return total


def _bicgstab(times: Callable[[Floats], Floats], wanted: Floats, enough: float) -> Floats:
    """Van der Vorst's method (1992). SciPy's waits for BLAS's threads at every dot product."""
    found, residual, direction = np.zeros(len(wanted)), wanted.copy(), wanted.copy()
    overlap = _dot(wanted, residual)
    for _ in range(ITERATIONS_A_ROUND):
        moved = times(direction)
        alpha = overlap / _dot(wanted, moved)
        found += alpha * direction
        residual -= alpha * moved
        if not np.abs(residual).max() > enough:
            break
        pulled = times(residual)
        omega = _dot(pulled, residual) / _dot(pulled, pulled)
        found += omega * residual
        residual -= omega * pulled
        before, overlap = overlap, _dot(wanted, residual)
        direction = residual + overlap / before * alpha / omega * (direction - omega * moved)
    return found


def _dot(a: Floats, b: Floats) -> np.float64:
    product: np.float64 = np.einsum("i,i", a, b)
    return product


def _rounds_worth_lu(steps: sparse.csr_array, entries: int) -> int:
    """LU ends with a dense block about as wide as the band round the diagonal."""
    if not steps.nnz:
        return 0
    rows = np.repeat(np.arange(steps.shape[0], dtype=np.int32), np.diff(steps.indptr))
    band = int(np.abs(steps.indices - rows).max())
    return band**3 // (ROUND_COST * (entries + 10_000))
