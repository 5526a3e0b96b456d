"""A finite decision process as arrays: all that learners and the solver see of a world."""

from enum import IntEnum
from functools import reduce
from typing import NamedTuple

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


class Dynamics(NamedTuple):
    """The first four are indexed by state, action and outcome. Outcome 0 is the intended one.

    `chance` has a single row where it is the same for every state and action. A state that
    nobody can occupy, such as a wall, ends at once and pays nothing.
    """

    next: Indices
    reward: Floats
    event: NDArray[np.uint8]
    chance: Floats
    starts: Indices
    start_chance: Floats
    start_cumulative: Floats

    @property
    def states(self) -> int:
        return int(self.next.shape[0])

    @property
    def actions(self) -> int:
        return int(self.next.shape[1])

    @property
    def outcomes(self) -> int:
        return int(self.next.shape[2])

    @property
    def is_stochastic(self) -> bool:
        return self.outcomes > 1

    def rows(self, states: Indices | slice) -> "Dynamics":
        """The moves out of these states alone. Next states keep their numbers."""
        return self._replace(
            next=self.next[states],
            reward=self.reward[states],
            event=self.event[states],
            chance=self.chance[states] if len(self.chance) > 1 else self.chance,
        )

    def action_values(self, values: Floats, discount: float) -> Floats:
        """One Bellman backup: Q(s, a) = Σ p (r + γ V(s'))."""
        ahead = values.take(self.next)
        np.putmask(ahead, self.event >= ENDS, 0.0)
        ahead *= discount
        ahead += self.reward
        if not self.is_stochastic:
            return ahead[:, :, 0]
        # An outcome that only pads a row has no chance, and 0 × inf would be NaN.
        expected: Floats = (np.where(self.chance > 0, ahead, 0.0) * self.chance).sum(axis=2)
        return expected


def best_of(q: Floats) -> Floats:
    """Each row's maximum. Column by column, since NumPy is slow along short rows."""
    best: Floats = reduce(np.maximum, q.T)
    return best
