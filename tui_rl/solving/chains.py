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
# Rewards cancel where their sum is below this share of their sizes.
CANCELLING = 1e-11


class Chain:
    """The part of a world that `policy` can reach from `roots`. Arrays follow `states`.

    `moves` has their one action each.
    """

    def __init__(self, dynamics: Dynamics, policy: Indices, roots: Indices) -> None:
        moves = dynamics.taking(np.arange(dynamics.states), policy)
        steps = steps_of(moves)
        states = np.flatnonzero(_reached(steps, roots))
        if len(states) < dynamics.states:
            moves, steps = moves.rows(states), steps[states][:, states]
        self.states, self.moves, self.steps = states.astype(np.uint32), moves, steps
        self._factors: dict[float, Any] = {}
        # The discounts under which `totals` had to cut episodes short.
        self.cut_under: set[float] = set()

    @cached_property
    def stuck(self) -> Flags:
        return ~self.leads_to(self.mean(self.moves.event >= ENDS) > 0)

    def mean(self, by_outcome: np.ndarray) -> Floats:
        return self.moves.mean(by_outcome)[:, 0]

    def leads_to(self, targets: Flags) -> Flags:
        if not targets.any():
            return targets
        return _reached(self.steps.T.tocsr(), np.flatnonzero(targets))

    def totals(self, pay: Floats, discount: float) -> Floats:
        """The expected sum of `pay`, which is infinite where it goes on being paid for ever."""
        if abs(discount) < 1 or not self.stuck.any():
            return self._solve(pay, discount, slice(None))
        closed, totals, gain = self._closed_classes[0], np.zeros(len(pay)), np.zeros(len(pay))
        if not closed.all():
            totals[~closed] = self._solve(pay, discount, ~closed)
        gain[closed] = self._gain(pay[closed])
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

    def _gain(self, pay: Floats) -> Floats:
        """For the closed states, a number with the sign of their class's long-run mean pay."""
        labels = self._closed_classes[1]
        weights = 1.0 if pay.min() >= 0 or pay.max() <= 0 else self._long_run_weights
        gain, size = (np.bincount(labels, weights * each) for each in (pay, np.abs(pay)))
        signs: Floats = np.where(np.abs(gain) > CANCELLING * size, gain, 0.0)[labels]
        return signs

    @cached_property
    def _closed_classes(self) -> tuple[Flags, np.ndarray]:
        """The states in classes that are never left, with their class."""
        _, labels = connected_components(self.steps, connection="strong")
        sources, targets = self.steps.nonzero()
        leaky = labels[sources[labels[sources] != labels[targets]]]
        closed = self.stuck & ~np.isin(labels, leaky)
        return closed, labels[closed]

    @cached_property
    def _long_run_weights(self) -> Floats:
        """The mean visits to each closed state, between two visits to its class's busiest."""
        closed, labels = self._closed_classes
        steps = self.steps[closed][:, closed]
        # One step in a million restarts anywhere, which is near enough to find the busiest.
        roughly = _factorize(steps, 1 - 1e-6).solve(np.ones(len(labels)), "T")
        order = np.argsort(-roughly)
        busiest = np.zeros(len(labels))
        busiest[order[np.unique(labels[order], return_index=True)[1]]] = 1.0
        factors = _factorize(steps @ sparse.diags_array(1 - busiest), 1.0)
        weights: Floats = roughly if factors is None else factors.solve(busiest, "T")
        return weights


def components(dynamics: Dynamics, among: Flags) -> np.ndarray:
    """Each state's strongly connected component, by the actions `among` these."""
    labels: np.ndarray = connected_components(steps_of(dynamics, among), connection="strong")[1]
    return labels


def steps_of(dynamics: Dynamics, among: Flags | None = None) -> sparse.csr_array:
    """From each state to the next, the chances of its actions, or of those `among` these."""
    goes_on = dynamics.goes_on if among is None else dynamics.goes_on & dynamics.by_outcome(among)
    states = np.arange(dynamics.states)
    first = np.append(dynamics.entry(states, 0), dynamics.next.size).astype(np.int32)
    parts = ((dynamics.chance * goes_on).ravel(), dynamics.next.ravel().astype(np.int32), first)
    steps = sparse.csr_array(parts, shape=(len(states), len(states)))
    steps.eliminate_zeros()
    return steps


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
