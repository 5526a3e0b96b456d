"""A policy under chance is a Markov chain, and its values solve a sparse linear system."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, connected_components
from scipy.sparse.linalg import splu

from tui_rl.support.progress import report
from tui_rl.worlds.dynamics import ENDS, Dynamics, Flags, Floats, Indices

# The diagonal dominates, so no pivoting is needed, and most moves have a way back.
FOR_GRIDS = {
    "diag_pivot_thresh": 0.0,
    "permc_spec": "MMD_AT_PLUS_A",
    "relax": 1,
    "panel_size": 4,
    "options": {"SymmetricMode": True},
}
# In a chain that lasts longer on average, rounding outweighs a step's chance of ending.
LONGEST_MEAN = 1e13


class Chain:
    """The part of a world that `policy` can reach from `roots`. Arrays follow `states`."""

    def __init__(self, dynamics: Dynamics, policy: Indices, roots: Indices) -> None:
        rows = np.arange(dynamics.states)
        chance = np.broadcast_to(dynamics.chance, dynamics.next.shape)[rows, policy]
        event = dynamics.event[rows, policy]
        goes_on = (event < ENDS) & (chance > 0)
        whole = sparse.csr_array(
            (chance[goes_on], (np.nonzero(goes_on)[0], dynamics.next[rows, policy][goes_on])),
            shape=(dynamics.states, dynamics.states),
        )
        states = np.flatnonzero(_reached(whole, roots))
        self.states = states.astype(np.uint32)
        self.steps = whole[states][:, states]
        self.chance: Floats = chance[states]
        self.event = event[states]
        self.reward: Floats = dynamics.reward[states, policy[states]]
        self.stuck: Flags = ~self.leads_to(self.mean(self.event >= ENDS) > 0)
        self._factors: dict[float, Any] = {}
        # The discounts under which `totals` had to cut episodes short.
        self.cut_under: set[float] = set()

    def mean(self, by_outcome: np.ndarray) -> Floats:
        means: Floats = np.einsum("so,so->s", self.chance, by_outcome)
        return means

    def leads_to(self, targets: Flags) -> Flags:
        if not targets.any():
            return targets
        return _reached(self.steps.T.tocsr(), np.flatnonzero(targets))

    def totals(self, pay: Floats, discount: float) -> Floats:
        """The expected sum of `pay`, which is infinite where it goes on being paid for ever."""
        if abs(discount) < 1 or not self.stuck.any():
            return self._solve(pay, discount, slice(None))
        closed, labels, weights = self._closed_classes
        totals, gain = np.zeros(len(pay)), np.zeros(len(pay))
        if not closed.all():
            totals[~closed] = self._solve(pay, discount, ~closed)
        gain[closed] = np.bincount(labels, weights * pay[closed])[labels]
        totals[self.leads_to(gain > 0)] = np.inf
        totals[self.leads_to(gain < 0)] = -np.inf
        return totals

    def _solve(self, pay: Floats, discount: float, among: Flags | slice) -> Floats:
        if discount not in self._factors:
            steps = self.steps if isinstance(among, slice) else self.steps[among][:, among]
            factors = _factorize(steps, discount)
            if factors is None or (discount > 0 and not _ends_in_time(factors)):
                # Such a policy is valued as if its episodes stopped at about that length.
                factors = _factorize(steps, discount * (1 - 1 / LONGEST_MEAN))
                self.cut_under.add(discount)
            self._factors[discount] = factors
        totals: Floats = self._factors[discount].solve(pay[among])
        return totals

    @cached_property
    def _closed_classes(self) -> tuple[Flags, np.ndarray, Floats]:
        """The states in classes that are never left, with their class and long-run weight."""
        _, labels = connected_components(self.steps, connection="strong")
        sources, targets = self.steps.nonzero()
        leaky = labels[sources[labels[sources] != labels[targets]]]
        closed = self.stuck & ~np.isin(labels, leaky)
        # One step in a million restarts anywhere, which gives each class its own steady state.
        factors = _factorize(self.steps[closed][:, closed], 1 - 1e-6)
        return closed, labels[closed], factors.solve(np.ones(factors.shape[0]), "T")


def _factorize(steps: sparse.csr_array, discount: float) -> Any:
    """I - γP as LU factors, or None if it is singular in float64."""
    report()
    system = sparse.eye_array(steps.shape[0], format="csc") - discount * steps.tocsc()
    try:
        return splu(system, **FOR_GRIDS)
    except RuntimeError as error:
        if "singular" in str(error):
            return None
        # SuperLU's other failures are those of its allocations.
        raise MemoryError(str(error)) from None


def _ends_in_time(factors: Any) -> bool:
    """Every episode takes a step or more, so a smaller answer is rounding gone wrong."""
    steps = factors.solve(np.ones(factors.shape[0]))
    return bool(steps.min() > 0.5 and steps.max() < LONGEST_MEAN)


def _reached(steps: sparse.csr_array, roots: np.ndarray) -> Flags:
    count = steps.shape[0]
    # A search has one origin, so an extra state leads to all of the roots.
    indices = np.concatenate([steps.indices, roots.astype(steps.indices.dtype)])
    offsets = np.append(steps.indptr, len(indices))
    joined = sparse.csr_array((np.ones(len(indices)), indices, offsets), (count + 1, count + 1))
    reached = np.zeros(count + 1, bool)
    reached[breadth_first_order(joined, count, return_predecessors=False)] = True
    return reached[:count]
