"""A policy under chance is a Markov chain, and its values solve a sparse linear system."""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, connected_components

from tui_rl.solving.linear import SingularError, System
from tui_rl.worlds.dynamics import ENDS, Dynamics, Flags, Floats, Indices

# In a chain that lasts longer on average, rounding outweighs a step's chance of ending.
LONGEST_MEAN = 1e13
# Rewards cancel where their sum is below this share of their sizes.
CANCELLING = 1e-11
STEPS_TO_MIX = 30


class Chain:
    """The part of a world that `policy` can reach from `roots`. Arrays follow `states`.

    `moves` has their one action each.
    """

    def __init__(self, dynamics: Dynamics, policy: Indices, roots: Indices) -> None:
        moves = dynamics.taking(np.arange(dynamics.states), policy)
        steps = steps_of(moves)
        reached = np.zeros(dynamics.states, bool)
        reached[roots] = True
        states = np.flatnonzero(reached if reached.all() else _reached(steps, roots))
        if len(states) < dynamics.states:
            moves, steps = moves.rows(states), steps[states][:, states]
        self.states, self.moves, self.steps = states.astype(np.uint32), moves, steps
        self._systems: dict[float, System] = {}
        # The discounts under which `totals` had to cut episodes short.
        self.cut_under: set[float] = set()

    @cached_property
    def stuck(self) -> Flags:
        return ~self.leads_to(self.moves.mean(self.moves.event >= ENDS)[:, 0] > 0)

    def leads_to(self, targets: Flags) -> Flags:
        if not targets.any() or targets.all():
            return targets
        return _reached(self.steps.T.tocsr(), np.flatnonzero(targets))

    def totals(self, pay: Floats, discount: float, guess: Floats | None = None) -> Floats:
        """The expected sum of `pay`, which is infinite where it goes on being paid for ever."""
        if not pay.any():
            return np.zeros(len(pay))
        if abs(discount) < 1 or not self.stuck.any():
            return self._solve(pay, discount, slice(None), guess)
        closed, totals, gain = self._closed_classes[0], np.zeros(len(pay)), np.zeros(len(pay))
        gain[closed] = self._gain(pay[closed])
        rises, falls = self.leads_to(gain > 0), self.leads_to(gain < 0)
        if not (closed | rises | falls).all():
            totals[~closed] = self._solve(pay, discount, ~closed, guess)
        totals[rises], totals[falls] = np.inf, -np.inf
        return totals

    def _solve(
        self, pay: Floats, discount: float, among: Flags | slice, guess: Floats | None
    ) -> Floats:
        """`among` follows from the discount, so that alone names the system."""
        if discount not in self._systems:
            steps = self.steps if isinstance(among, slice) else self.steps[among][:, among]
            system = self._system(steps, discount)
            if abs(discount) > 1 - 1 / LONGEST_MEAN and not _ends_in_time(system, steps, discount):
                # Such a policy is valued as if its episodes stopped at about that length.
                system = self._system(steps, discount * (1 - 1 / LONGEST_MEAN))
                self.cut_under.add(discount)
            self._systems[discount] = system
        if guess is not None:
            # Iterating would never bring a value to exactly 0.
            is_paid = pay.all() or self.leads_to(pay != 0)
            guess = np.where(is_paid & np.isfinite(guess), guess, 0.0)[among]
        return self._systems[discount].solve(pay[among], guess)

    def _system(self, steps: sparse.csr_array, discount: float) -> System:
        return System(steps, discount, is_grid=not self.moves.ragged)

    def _gain(self, pay: Floats) -> Floats:
        """For the closed states, a number with the sign of their class's long-run mean pay."""
        closed, labels = self._closed_classes
        later: Floats = pay
        weights: Floats | float = 1.0
        if pay.min() < 0 < pay.max():
            # The mean lies among the states' expected pay some steps on, which is cheaper to find.
            steps, rounding = self.steps[closed][:, closed], CANCELLING * np.abs(pay).max()
            for _ in range(STEPS_TO_MIX):
                later = np.asarray(later + steps @ later) / 2
                if later.min() > rounding or later.max() < -rounding:
                    return later
            weights = self._long_run_weights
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
        roughly = self._system(steps, 1 - 1e-6).solve(np.ones(len(labels)), transposed=True)
        order = np.argsort(-roughly)
        busiest = np.zeros(len(labels))
        busiest[order[np.unique(labels[order], return_index=True)[1]]] = 1.0
        until_busiest = self._system(steps @ sparse.diags_array(1 - busiest), 1.0)
        try:
            return until_busiest.solve(busiest, transposed=True)
        except SingularError:
            return roughly


def components(dynamics: Dynamics, among: Flags) -> np.ndarray:
    """Each state's strongly connected component, by the actions `among` these."""
    labels: np.ndarray = connected_components(steps_of(dynamics, among), connection="strong")[1]
    return labels


def steps_of(dynamics: Dynamics, among: Flags | None = None) -> sparse.csr_array:
    """From each state to the next, the chances of its actions, or of those `among` these."""
    if among is not None:
        dynamics = dynamics._replace(chance=dynamics.chance * dynamics.by_outcome(among))
    first = np.append(dynamics.entry(np.arange(dynamics.states), 0), dynamics.next.size)
    steps = steps_by_row(dynamics, first).copy()
    steps.eliminate_zeros()
    return steps


def steps_by_row(dynamics: Dynamics, first: np.ndarray) -> sparse.csr_array:
    """The chances of going on to each state, with a row for the outcomes from each of `first`.

    It may share its arrays with `dynamics`.
    """
    chances = dynamics.chances
    if dynamics.event.max() >= ENDS:
        chances = chances * (dynamics.event < ENDS)
    parts = (chances.ravel(), dynamics.next.ravel().view(np.int32), first.astype(np.int32))
    return sparse.csr_array(parts, shape=(len(first) - 1, dynamics.states))


def _ends_in_time(system: System, steps: sparse.csr_array, discount: float) -> bool:
    """Every episode takes a step or more, so a smaller answer is rounding gone wrong."""
    try:
        lengths = system.solve(np.ones(steps.shape[0]))
    except SingularError:
        return False
    return bool(discount < 0 or (lengths.min() > 0.5 and lengths.max() < LONGEST_MEAN))


def _reached(steps: sparse.csr_array, roots: np.ndarray) -> Flags:
    count = steps.shape[0]
    # A search has one origin, so an extra state leads to all of the roots.
    indices = np.concatenate([steps.indices, roots.astype(steps.indices.dtype)])
    offsets = np.append(steps.indptr, len(indices))
    joined = sparse.csr_array((np.ones(len(indices)), indices, offsets), (count + 1, count + 1))
    reached = np.zeros(count + 1, bool)
    reached[breadth_first_order(joined, count, return_predecessors=False)] = True
    return reached[:count]
