"""A finite decision process as arrays: all that learners and the solver see of a world."""

from enum import IntEnum
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.uint32]
Flags = NDArray[np.bool_]


class Event(IntEnum):
    """What a move ran into. Those from GOAL on end the episode."""

    NONE = 0
    BUMP = 1
    TELEPORT = 2
    CLIFF = 3
    HIT = 4
    GOAL = 5
    HOLE = 6
    CAUGHT = 7
    CRASH = 8
    # In a world with no goal, where an ending is neither a win nor a loss.
    END = 9


# Plain integers, which compiled code compares without a conversion.
GOAL = int(Event.GOAL)
ENDS = GOAL
# In place of the number of an action's outcomes, where that varies.
RAGGED = 0


class Ragged(NamedTuple):
    """Where each action's outcomes lie in flat arrays: from `first[row]` up to `first[row + 1]`.

    `row` is by state and action. An action that is not allowed shares another's row. `pair` has
    each outcome's state × actions + action.
    """

    row: Indices
    first: Indices
    pair: Indices

    @property
    def mean_outcomes(self) -> float:
        return len(self.pair) / (len(self.first) - 1)


class Outcomes(NamedTuple):
    """Those of one action, by their numbers. One that only pads a row has no chance."""

    next: Indices
    reward: Floats
    event: NDArray[np.uint8]
    chance: Floats
    deviation: Floats


class Dynamics(NamedTuple):
    """The first four are "by outcome": indexed by state, action and outcome, or flat if `ragged`.

    Arithmetic on them is the same either way. The methods do all that is not.

    On a grid, outcome 0 is the intended one. `chance` has a single row where it is the same for
    every state and action. A state that nobody can occupy, such as a wall, ends at once and pays
    nothing. Only a ragged world has normal rewards, of which `reward` is the mean.
    """

    next: Indices
    reward: Floats
    event: NDArray[np.uint8]
    chance: Floats
    starts: Indices
    start_chance: Floats
    start_cumulative: Floats
    ragged: Ragged | None = None
    deviation: Floats | None = None

    @property
    def shape(self) -> tuple[int, int]:
        """That of a Q-table."""
        states, actions = (self.ragged.row if self.ragged else self.next).shape[:2]
        return states, actions

    @property
    def states(self) -> int:
        return self.shape[0]

    @property
    def actions(self) -> int:
        return self.shape[1]

    @property
    def outcomes(self) -> int:
        """Of each action, or RAGGED."""
        return RAGGED if self.ragged else int(self.next.shape[2])

    @property
    def is_stochastic(self) -> bool:
        return self.outcomes != 1

    @property
    def chances(self) -> Floats:
        """`chance`, with an entry for every outcome."""
        return np.broadcast_to(self.chance, self.next.shape)

    @property
    def goes_on(self) -> Flags:
        """By outcome: whether it can happen, and does not end the episode."""
        return (self.event < ENDS) & (self.chance > 0)

    @property
    def distinct(self) -> Flags | bool:
        """By state and action: whether it has outcomes of its own, and shares no other's."""
        if not self.ragged:
            return True
        own = np.zeros(self.shape, bool)
        own.flat[self.ragged.pair[self.ragged.first[:-1]]] = True
        return own

    def entry(self, state: Any, action: Any, outcome: Any = 0) -> Any:
        """The index of an outcome in the flattened arrays. Each may be a number or an array."""
        if self.ragged:
            return self.ragged.first[self.ragged.row[state, action]].astype(np.intp) + outcome
        return (np.intp(self.actions) * state + action) * self.outcomes + outcome

    def outcomes_of(self, state: int, action: int) -> Outcomes:
        at: Any = (state, action)
        if self.ragged:
            row = self.ragged.row[at]
            at = slice(*self.ragged.first[row : row + 2])
        chance = self.chances[at]
        deviation = np.zeros(len(chance)) if self.deviation is None else self.deviation[at]
        return Outcomes(self.next[at], self.reward[at], self.event[at], chance, deviation)

    def by_outcome(self, table: np.ndarray) -> np.ndarray:
        """A table by state, or by state and action, in a shape that broadcasts by outcome."""
        if not self.ragged:
            return table[:, None, None] if table.ndim == 1 else table[:, :, None]
        pair = self.ragged.pair
        return table.take(pair // np.uint32(self.actions) if table.ndim == 1 else pair)

    def over_outcomes(self, combine: np.ufunc, by_outcome: np.ndarray) -> np.ndarray:
        """By state and action, such as with `np.maximum` or `np.logical_or`."""
        if self.ragged:
            return combine.reduceat(by_outcome, self.ragged.first[:-1])[self.ragged.row]
        combined: np.ndarray = combine.reduce(by_outcome, axis=2)
        return combined

    def may(self, flags: Flags) -> Flags:
        """By state and action: whether it has one of the outcomes that are flagged."""
        return self.over_outcomes(np.logical_or, flags)

    def mean(self, by_outcome: np.ndarray) -> Floats:
        """By state and action."""
        if not self.is_stochastic:
            return np.asarray(by_outcome[:, :, 0], np.float64)
        if self.ragged:
            return self.over_outcomes(np.add, by_outcome * self.chance)
        if not self.chance.all():
            # An outcome that only pads a row has no chance, and 0 × inf would be NaN.
            by_outcome = np.where(self.chance > 0, by_outcome, 0.0)
        means: Floats = np.einsum("sao,sao->sa", self.chances, by_outcome)
        return means

    def rows(self, states: NDArray[np.integer] | slice) -> Dynamics:
        """The moves out of these states alone. Next states keep their numbers."""
        if self.ragged:
            is_all = isinstance(states, slice) and states == slice(None)
            return self if is_all else self._with_rows(self.ragged, self.ragged.row[states])
        chance = self.chance[states] if len(self.chance) > 1 else self.chance
        return self._with_entries(states, chance)

    def taking(self, states: NDArray[np.integer], actions: NDArray[np.integer]) -> Dynamics:
        """As `rows`, with one action for each of `states`."""
        if self.ragged:
            return self._with_rows(self.ragged, self.ragged.row[states, actions, None])
        at = (states, actions, None)
        return self._with_entries(at, self.chances[at])

    def under(self, policy: Floats) -> Dynamics:
        """The world of one action that is left when `policy` chooses. It is ragged.

        `policy` has the chance of each action, by state, and 0 for any that is not allowed.
        """
        chance = (self.chances * self.by_outcome(policy)).ravel()
        kept = np.flatnonzero(chance)
        numbers = np.arange(self.states, dtype=np.uint32)
        state = np.broadcast_to(self.by_outcome(numbers), self.next.shape).ravel()[kept]
        first = np.searchsorted(state, np.arange(self.states + 1)).astype(np.uint32)
        flat = self._replace(
            next=self.next.ravel(), reward=self.reward.ravel(), event=self.event.ravel()
        )
        induced = flat._with_entries(kept, chance[kept])
        return induced._replace(ragged=Ragged(numbers[:, None].copy(), first, state))

    def action_values(self, values: Floats, discount: float) -> Floats:
        """One Bellman backup: Q(s, a) = Σ p (r + γ V(s'))."""
        ahead = values.take(self.next)
        np.putmask(ahead, self.event >= ENDS, 0.0)
        ahead *= discount
        ahead += self.reward
        return self.mean(ahead)

    def _with_entries(self, at: Any, chance: Floats) -> Dynamics:
        return self._replace(
            next=self.next[at],
            reward=self.reward[at],
            event=self.event[at],
            chance=chance,
            deviation=None if self.deviation is None else self.deviation[at],
        )

    def _with_rows(self, ragged: Ragged, wanted: Indices) -> Dynamics:
        """With a copy of these rows, of which those that one state shares stay shared."""
        pairs = row = np.arange(len(wanted))
        if wanted.shape[1] > 1:
            owners = pairs[:, None] * len(ragged.first)
            _, pairs, row = np.unique(owners + wanted, return_index=True, return_inverse=True)
        kept = wanted.ravel()[pairs]
        sizes = (ragged.first[kept + 1] - ragged.first[kept]).astype(np.intp)
        first = np.append(0, sizes.cumsum())
        at = np.repeat(ragged.first[kept] - first[:-1], sizes) + np.arange(first[-1])
        parts = (row.reshape(wanted.shape), first, np.repeat(pairs, sizes))
        copy = self._with_entries(at, self.chance[at])
        return copy._replace(ragged=Ragged(*(part.astype(np.uint32) for part in parts)))


def best_of(q: Floats) -> Floats:
    """Each row's maximum. Column by column, since NumPy is slow along short rows."""
    best: Floats = reduce(np.maximum, q.T)
    return best
