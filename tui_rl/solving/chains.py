"""A policy under chance is a Markov chain, and its values solve a sparse linear system."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, connected_components
from scipy.sparse.linalg import splu

from tui_rl.worlds.dynamics import ENDS, GOAL, Dynamics, Flags, Floats, Indices

# The diagonal dominates, so no pivoting is needed, and most moves have a way back.
FOR_GRIDS = {
    "diag_pivot_thresh": 0.0,
    "permc_spec": "MMD_AT_PLUS_A",
    "relax": 1,
    "panel_size": 4,
    "options": {"SymmetricMode": True},
}


class Chain:
    """The part of a world that `policy` can reach from `roots`. Arrays follow `states`."""

    def __init__(self, dynamics: Dynamics, policy: Indices, roots: Indices) -> None:
        rows = np.arange(dynamics.states)
        chance = np.broadcast_to(dynamics.chance, dynamics.next.shape)[rows, policy]
        event = dynamics.event[rows, policy]
        ends, goes_on = (event >= ENDS) & (chance > 0), (event < ENDS) & (chance > 0)
        whole = sparse.csr_array(
            (chance[goes_on], (np.nonzero(goes_on)[0], dynamics.next[rows, policy][goes_on])),
            shape=(dynamics.states, dynamics.states),
        )
        states = np.flatnonzero(_reached(whole, roots))
        self.states = states.astype(np.uint32)
        self.steps = whole[states][:, states]
        self.reward: Floats = (chance * dynamics.reward[rows, policy]).sum(axis=1)[states]
        self.wins: Floats = (chance * (event == GOAL)).sum(axis=1)[states]
        self.stuck: Flags = ~self.leads_to(np.asarray(ends[states].any(axis=1)))

    def leads_to(self, targets: Flags) -> Flags:
        return _reached(self.steps.T.tocsr(), np.flatnonzero(targets))

    def totals(self, pay: Floats, discount: float) -> Floats:
        """The expected sum of `pay`, which is infinite where it goes on being paid for ever."""
        if abs(discount) < 1 or not self.stuck.any():
            return self._solve(pay, discount, np.ones(len(pay), bool))
        gain = self._gains(pay)
        rising, falling = self.leads_to(gain > 0), self.leads_to(gain < 0)
        totals = self._solve(pay, discount, np.isnan(gain) & ~rising & ~falling)
        totals[rising], totals[falling] = np.inf, -np.inf
        return totals

    def _solve(self, pay: Floats, discount: float, among: Flags) -> Floats:
        totals = np.zeros(len(pay))
        if among.any():
            steps = self.steps if among.all() else self.steps[among][:, among]
            system = sparse.eye_array(steps.shape[0], format="csc") - discount * steps.tocsc()
            try:
                totals[among] = splu(system, **FOR_GRIDS).solve(pay[among])
            except RuntimeError:
                # Singular in float64: the policy ends so rarely that it might as well not.
                totals[among] = -np.inf if pay.min() < 0 else 0.0
        return totals

    def _gains(self, pay: Floats) -> Floats:
        """The long-run pay per step in each class that is never left, and NaN elsewhere."""
        _, labels = connected_components(self.steps, connection="strong")
        sources, targets = self.steps.nonzero()
        leaky = labels[sources[labels[sources] != labels[targets]]]
        closed = np.flatnonzero(self.stuck & ~np.isin(labels, leaky))
        # One step in a million restarts anywhere, which gives each class its own steady state.
        inside = self.steps[closed][:, closed].T.tocsc()
        system = sparse.eye_array(len(closed), format="csc") - (1 - 1e-6) * inside
        weights = splu(system).solve(np.ones(len(closed)))
        gain = np.full(len(pay), np.nan)
        gain[closed] = np.bincount(labels[closed], weights * pay[closed])[labels[closed]]
        return gain


def _reached(steps: sparse.csr_array, roots: np.ndarray) -> Flags:
    count = steps.shape[0]
    # A search has one origin, so an extra state leads to all of the roots.
    indices = np.concatenate([steps.indices, roots.astype(steps.indices.dtype)])
    offsets = np.append(steps.indptr, len(indices))
    joined = sparse.csr_array((np.ones(len(indices)), indices, offsets), (count + 1, count + 1))
    reached = np.zeros(count + 1, bool)
    reached[breadth_first_order(joined, count, return_predecessors=False)] = True
    return reached[:count]
