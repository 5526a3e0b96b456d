"""The arrays that hold a learner's whole state."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.learning.learner import Learner
from tui_rl.learning.parameters import Parameters
from tui_rl.learning.position import LAST_UPDATE, POSITION, Position
from tui_rl.settings.declarations import SETTINGS, Scope
from tui_rl.worlds.dynamics import Flags, Floats


class Tables(NamedTuple):
    """`memory` is the learner's own. The last two have one element each."""

    q: Floats
    visits: NDArray[np.int64]
    memory: Any
    position: NDArray[np.void]
    last_update: NDArray[np.void]

    @classmethod
    def around(cls, q: Floats, learner: Learner, outcomes: int, parameters: Parameters) -> Tables:
        # A setting that can change during a run must not decide the size of a memory.
        names = ("max_steps", *(n for n in learner.settings if SETTINGS[n].scope == Scope.RESTART))
        memory = learner.memory.blank(q, outcomes, {name: parameters[0][name] for name in names})
        position, visits = np.array([tuple(Position())], POSITION), np.zeros(q.shape, np.int64)
        return cls(q, visits, memory, position, np.zeros(1, LAST_UPDATE))

    def open_states(self, learner: Learner, opened: Flags, initial_q: float) -> None:
        """Gives states that an edit has opened for the first time their starting values."""
        fresh = opened & ~self.visits.any(axis=1)
        self.q[fresh] = initial_q
        learner.memory.reset(self.memory, fresh, initial_q)

    def drop_episode(self, learner: Learner) -> None:
        at = Position(*self.position.item())
        self.position[0] = tuple(Position(at.steps, at.episodes, at.goals))
        learner.memory.drop_episode(self.memory)
