"""What the worker publishes. Nothing here loads the solver, so the first frame need not wait."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tui_rl.problems.author import AGENT, TABLE
from tui_rl.worlds.dynamics import Floats

if TYPE_CHECKING:
    from tui_rl.analysis.findings import Finding
    from tui_rl.learning.position import LastUpdate, Position
    from tui_rl.problems.problem import Problem
    from tui_rl.runs.replay import Script
    from tui_rl.runs.run import Check
    from tui_rl.session.cures import Cure
    from tui_rl.session.drafts import Draft
    from tui_rl.solving.route import Route


class Curves(NamedTuple):
    """One element for each bucket of episodes, of which `episodes` is the last."""

    episodes: np.ndarray
    returns: Floats
    lowest: Floats
    highest: Floats
    steps: Floats
    epsilon: Floats


class Trail(NamedTuple):
    """The cells that a route leaves, sorted, with the frame and the action of the first time.

    Those left before `frame` are shown. `start` is the route's first state.
    """

    cells: np.ndarray
    left_at: np.ndarray
    actions: np.ndarray
    frame: int
    start: int

    @classmethod
    def of(cls, route: Route) -> Trail:
        places = route.world.space.place(np.array(route.states[:-1], np.intp))
        cells, frames = np.unique(places, return_index=True)
        return cls(
            cells, frames, np.array(route.actions, np.uint8)[frames], route.steps, route.states[0]
        )


class Tables(NamedTuple):
    """With no `visits`, every state counts as known."""

    problem: Problem
    q: Floats
    visits: np.ndarray | None

    def optimum_at(self, state: int) -> tuple[list[float], list[bool]]:
        """Q* for this state alone, which is quick on any map, and which actions are best."""
        alone, optimum = slice(state, state + 1), self.problem.optimum
        q = self.problem.world.dynamics.rows(alone).action_values(optimum.values, optimum.discount)
        return q[0].tolist(), (optimum.gaps(alone)[0] == 0).tolist()


@dataclass(frozen=True)
class Snapshot:
    """`q` and `visits` are read-only views of the live tables: a pane takes only the rows that
    it shows, and so answers a key without asking the worker.

    `reference` has the curves of an earlier run, or the future of a rewound one. `marks` are the
    episodes at which something was changed, and `last_check` is from after them all.
    `looked_at` are the next state's actions whose values
    went into the update that `explanation` is about.
    """

    run_number: int
    problem: Problem
    q: Floats
    visits: np.ndarray
    position: Position
    alpha: float
    exploration: float
    last_return: float | None
    mean_return: float | None
    curves: Curves
    reference: Curves | None
    checks: tuple[Check, ...]
    last_check: Check | None
    marks: tuple[int, ...]
    last_update: LastUpdate | None
    explanation: tuple[str, ...]
    formula: tuple[str, ...]
    looked_at: Sequence[int]
    reading: str
    guess: str
    verdict: str
    context: str
    optimal: bool
    route: Trail | None
    findings: tuple[Finding, ...]
    cures: Sequence[Cure]
    ending: str
    fault: str
    share_done: float
    paused: bool
    pace: float
    pace_is_automatic: bool
    speed: float
    tip_episodes: int
    rewound: bool
    watching: bool
    save_error: str
    script: Script
    draft: Draft

    @property
    def is_table(self) -> bool:
        """Whether it is a table from a file, which has no past."""
        return self.problem.author_kind == TABLE

    @property
    def knows_rates(self) -> bool:
        """Whether α and ε are those that the table was trained with."""
        return self.problem.author_kind in ("", AGENT)

    @property
    def is_still(self) -> bool:
        return self.paused or bool(self.ending)

    @property
    def is_slow(self) -> bool:
        """Whether the eye can follow the agent."""
        return self.is_still or self.pace <= 40
