"""Plain value iteration from zero, to be watched. The solver itself takes a quicker way."""

import time
from array import array
from typing import NamedTuple

import numpy as np

from tui_rl.solving.optimum import Optimum
from tui_rl.worlds.dynamics import Floats, best_of

KEPT_BYTES = 64 * 2**20
SETTLED = 1e-9


class Sweep(NamedTuple):
    """`changes`, and `errors` against V*, have the largest of each sweep up to this one."""

    number: int
    q: Floats
    changes: Floats
    errors: Floats
    settled: bool

    @property
    def change(self) -> float:
        return float(self.changes[-1]) if self.number else 0.0


class Sweeps:
    """Keeps the values of evenly spaced sweeps, so that going back is quick in bounded memory."""

    def __init__(self, optimum: Optimum) -> None:
        self._dynamics, self._discount = optimum.world.dynamics, optimum.discount
        self._masked = optimum.world.masked
        self._bounded = np.isfinite(optimum.values)
        self._truth = np.where(self._bounded, optimum.values, 0.0)
        self._changes, self._errors = array("d"), array("d")
        self._kept = {0: np.zeros(self._dynamics.states)}
        self._spacing = 1
        self._latest = (0, self._kept[0])

    def towards(self, wanted: int, seconds: float) -> Sweep:
        """Sweep `wanted`, or an earlier one if the values settle or the time runs out."""
        if wanted == 0:
            return self._sweep(0, np.zeros(self._dynamics.next.shape[:2]), False)
        deadline = time.monotonic() + seconds
        known = [each for each in (*self._kept.items(), self._latest) if each[0] < wanted]
        number, values = max(known, key=lambda each: each[0])
        while True:
            q = self._dynamics.action_values(values, self._discount)
            before, values, number = values, best_of(q), number + 1
            self._keep(number, values)
            if number > len(self._changes):
                self._changes.append(self._largest(values - before))
                self._errors.append(self._largest(values - self._truth))
            settled = bool(self._changes[number - 1] <= SETTLED * np.abs(values).max())
            if settled or number == wanted or time.monotonic() > deadline:
                return self._sweep(number, q, settled)

    def _largest(self, differences: Floats) -> float:
        return float(np.abs(differences).max(where=self._bounded, initial=0))

    def _sweep(self, number: int, q: Floats, settled: bool) -> Sweep:
        changes, errors = (np.array(each[:number]) for each in (self._changes, self._errors))
        return Sweep(number, self._masked(q), changes, errors, settled)

    def _keep(self, number: int, values: Floats) -> None:
        self._latest = (number, values)
        if number % self._spacing == 0:
            self._kept[number] = values
        if len(self._kept) > max(2, min(1000, KEPT_BYTES // values.nbytes)):
            self._spacing *= 2
            self._kept = {at: kept for at, kept in self._kept.items() if at % self._spacing == 0}
