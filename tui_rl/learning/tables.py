"""The arrays that hold a learner's whole state."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.learning.agent import SCHEDULE, schedule_record
from tui_rl.learning.learners import LEARNERS
from tui_rl.learning.monte_carlo import Episode
from tui_rl.learning.one_step import TwoTables
from tui_rl.learning.traces import Traces
from tui_rl.settings.declarations import Settings
from tui_rl.settings.schedules import Schedule
from tui_rl.worlds.dynamics import Flags, Floats
from tui_rl.worlds.world import World

NOTHING = -1


def _fields(kind: str, names: str) -> list[tuple[str, str]]:
    return [(name, kind) for name in names.split()]


# The settings that the loop reads. `explore` is the schedule of ε, or of the temperature.
KNOBS = np.dtype(
    [
        ("alpha", SCHEDULE),
        ("explore", SCHEDULE),
        *_fields("f8", "gamma lambda_"),
        *_fields("i8", "planning_steps max_steps seed random_ties"),
    ]
)


class Position(NamedTuple):
    """Where training stands. `action` is one that an on-policy learner has already chosen."""

    steps: int = 0
    episodes: int = 0
    goals: int = 0
    episode_steps: int = 0
    episode_return: float = 0.0
    state: int = NOTHING
    action: int = NOTHING
    exploring: int = 0


class LastUpdate(NamedTuple):
    """The loop's own record of its latest step. `last` is whether that finished an episode."""

    state: int
    action: int
    outcome: int
    next_state: int
    next_action: int
    event: int
    explored: int
    forced: int
    last: int
    reward: float
    discount: float
    alpha: float
    ahead: float
    target: float
    old: float
    new: float
    episode_return: float


POSITION, LAST_UPDATE = (
    np.dtype(
        [(name, "f8" if kind is float else "i8") for name, kind in shape.__annotations__.items()]
    )
    for shape in (Position, LastUpdate)
)


class Tables(NamedTuple):
    """`memory` is the learner's own. The last three have one element each."""

    q: Floats
    visits: NDArray[np.int64]
    memory: Any
    knobs: NDArray[np.void]
    position: NDArray[np.void]
    last_update: NDArray[np.void]

    @classmethod
    def blank(cls, world: World, settings: Settings) -> "Tables":
        dynamics = world.dynamics
        q = np.zeros((dynamics.states, dynamics.actions))
        if settings.initial_q:
            q[world.playable] = settings.initial_q
        return cls.around(q, settings.algorithm, dynamics.outcomes, settings.max_steps)

    @classmethod
    def around(cls, q: Floats, algorithm: str, outcomes: int, max_steps: int) -> "Tables":
        memory = LEARNERS[algorithm].memory(q, outcomes, max_steps)
        position = np.array([tuple(Position())], POSITION)
        visits = np.zeros(q.shape, np.int64)
        return cls(q, visits, memory, np.zeros(1, KNOBS), position, np.zeros(1, LAST_UPDATE))

    def tune(self, settings: Settings, discount: float, before: Settings | None = None) -> None:
        """Sets the knobs. A schedule that differs from `before` starts from now."""
        at, knobs = Position(*self.position.item()), self.knobs[0]

        def restarted(name: str, schedule: Schedule, old: Schedule | None) -> tuple[Any, ...]:
            if schedule == old:
                return tuple(knobs[name].item())
            now = {"episode": at.episodes, "step": at.steps, "visit": 0}[schedule.clock]
            return schedule_record(schedule, now)

        self.knobs[0] = (
            restarted("alpha", settings.alpha, before.alpha if before else None),
            restarted("explore", settings.exploration, before.exploration if before else None),
            discount,
            settings.lambda_,
            settings.planning_steps,
            settings.max_steps,
            settings.seed,
            settings.ties == "random",
        )

    def open_states(self, opened: Flags, initial_q: float) -> None:
        """Gives states that an edit has opened for the first time their starting values."""
        fresh = opened & ~self.visits.any(axis=1)
        self.q[fresh] = initial_q
        if isinstance(self.memory, TwoTables):
            self.memory.tables[fresh] = initial_q

    def abandon_episode(self) -> None:
        at = Position(*self.position.item())
        self.position[0] = tuple(Position(at.steps, at.episodes, at.goals))
        if isinstance(self.memory, Traces | Episode):
            self.memory.used[0] = 0
