"""Bellman backups of all of a world's states."""

from typing import NamedTuple

import numpy as np

from tui_rl.jit.kernels import work_left
from tui_rl.solving import sweep_kernels
from tui_rl.solving.sweep_kernels import Backups, Watch
from tui_rl.worlds.dynamics import Flags, Floats, Indices
from tui_rl.worlds.world import World

NO_POLICY = np.empty((0, 0))


class Lookahead(NamedTuple):
    """One step ahead of some values. `greedy` flags the actions that tie for the best `q`.

    Every other action is at least `lead` behind.
    """

    q: Floats
    greedy: Flags
    lead: float


class Swept(NamedTuple):
    """The values after some sweeps, with the residual and the error of each."""

    values: Floats
    residuals: Floats
    errors: Floats
    settled: bool


class Bellman:
    """`size` counts the terms that one sweep adds up."""

    def __init__(self, world: World, discount: float) -> None:
        self._world, self._backups = world, _flattened(world, discount)
        self.size = self._backups.size

    def sweep(
        self, values: Floats, policy: Floats | None, in_place: bool, watch: Watch, most: int
    ) -> Swept:
        """Up to `most` times, under `policy` or with None under the best action."""
        # They may well settle within what is left to the interpreter.
        if (left := int(work_left() / 2 / self.size)) > 0:
            most = min(most, left)
        values, residuals, errors = values.copy(), np.empty(most), np.empty(most)
        chances = NO_POLICY if policy is None else policy
        spare = values if in_place else values.copy()
        made, settled = sweep_kernels.sweep(
            self._backups, chances, values, spare, watch, residuals, errors
        )
        return Swept(values, residuals[:made], errors[:made], bool(settled))

    def look_ahead(self, values: Floats) -> Lookahead:
        shape = self._world.dynamics.shape
        q, greedy = np.zeros(shape), np.zeros(shape, bool)
        lead = sweep_kernels.look_ahead(self._backups, values, q, greedy)
        return Lookahead(q, greedy, float(lead))

    def may_go_wrong(self, greedy: Flags, best: Flags) -> bool:
        """Whether some way of breaking ties takes an action that is not best, from the starts."""
        dynamics = self._world.dynamics
        seen = np.zeros(dynamics.states, bool)
        stack: Indices = np.empty(dynamics.states, np.uint32)
        return sweep_kernels.may_go_wrong(
            self._backups, greedy, best, dynamics.starts.copy(), seen, stack
        )


def _flattened(world: World, discount: float) -> Backups:
    dynamics = world.dynamics
    states, actions = dynamics.shape
    pairs = np.arange(states * actions, dtype=np.uint32).reshape(states, actions)
    kept = dynamics.goes_on & (discount != 0)
    pair = np.broadcast_to(dynamics.by_outcome(pairs), kept.shape)[kept]
    first = np.zeros(pairs.size + 1, np.uint32)
    first[1:] = np.bincount(pair, minlength=pairs.size).cumsum()
    return Backups(
        np.flatnonzero(world.playable).astype(np.uint32),
        np.array(world.masked(dynamics.mean(dynamics.reward)), order="C"),
        first,
        dynamics.next[kept],
        discount * dynamics.chances[kept],
    )
