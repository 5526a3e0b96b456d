"""What the worker publishes. Nothing here loads the solver, so the first frame need not wait."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tui_rl.maps.model import Direction, Map
from tui_rl.problems.author import AGENT, TABLE
from tui_rl.runs.moments import so_far
from tui_rl.worlds.dynamics import Flags, Floats, Indices

if TYPE_CHECKING:
    from tui_rl.analysis.findings import Finding
    from tui_rl.learning.position import LastUpdate, Position
    from tui_rl.problems.problem import Problem
    from tui_rl.runs.checks import Check
    from tui_rl.runs.curves import Record
    from tui_rl.runs.events import Logged
    from tui_rl.runs.optima import Expected, Stretch
    from tui_rl.runs.replay import Script
    from tui_rl.session.cures import Cure
    from tui_rl.session.drafts import Draft
    from tui_rl.solving.route import Route

ROUNDING_ERROR = 1e-14
MOST_LINES = 6


class Curves(NamedTuple):
    """One element for each bucket of episodes, of which `episodes` is the last."""

    episodes: np.ndarray
    returns: Floats
    lowest: Floats
    highest: Floats
    steps: Floats
    epsilon: Floats
    record: Record


class Trail(NamedTuple):
    """The cells that a route leaves, sorted, with the frame and the action of the first time.

    Those left before `frame` are shown. `start` is the route's first state. Where things are picked
    up, a cell comes once for each holding that it is left with, and those are `held`.
    """

    cells: np.ndarray
    left_at: np.ndarray
    actions: np.ndarray
    frame: int
    start: int
    held: np.ndarray | None = None

    @classmethod
    def of(cls, route: Route) -> Trail:
        space, axis = route.world.space, route.world.holdings
        states = np.array(route.states[:-1], np.intp)
        places, held = space.place(states), space.value(axis, states) if axis else None
        keys = places * axis.size + held if axis else places
        _, frames = np.unique(keys, return_index=True)
        actions, held = np.array(route.actions, np.intp), None if held is None else held[frames]
        return cls(places[frames], frames, actions[frames], route.steps, route.states[0], held)

    @property
    def holdings(self) -> list[int]:
        """In the route's order. A holding only grows."""
        return [] if self.held is None else np.unique(self.held).tolist()

    def leg(self, held: int) -> Trail:
        """The part that is walked with this holding."""
        return self if self.held is None else self._only(self.held == held)

    def latest(self) -> Trail:
        """Each cell once, with the last holding that it has been left with."""
        if self.held is None:
            return self
        walked = self._only(self.left_at < self.frame)
        return walked._only(np.diff(walked.cells, append=-1) != 0)

    def _only(self, kept: Flags) -> Trail:
        assert self.held is not None
        cells, left_at, actions = (part[kept] for part in self[:3])
        return Trail(cells, left_at, actions, self.frame, self.start, self.held[kept])


class Tables(NamedTuple):
    """With no `visits`, every state counts as known.

    Where they are given, `values` are shown in place of the best Q, `best` has the stars, and
    `policy` is drawn in place of the greedy one, as one of the `arrows` that are alike.
    """

    problem: Problem
    q: Floats
    visits: np.ndarray | None
    values: Floats | None = None
    best: Flags | None = None
    policy: Indices | None = None
    arrows: Flags | None = None

    @property
    def has_choice(self) -> bool:
        return bool(self.q.shape[1] > 1)

    @property
    def truth_name(self) -> str:
        return "V*" if self.has_choice else "true"

    @property
    def actions(self) -> tuple[Direction, ...]:
        """Those that a policy chooses among, even where `q` has one column for them all."""
        problem = self.problem
        return (problem.prediction.world if problem.prediction else problem.world).actions

    def greedy_at(self, states: np.ndarray) -> tuple[Indices, Floats]:
        """The actions that the verdict judges in these states, and their values."""
        problem, q = self.problem, self.q[states]
        if (allowed := problem.world.allowed) is not None:
            problem = replace(problem, world=replace(problem.world, allowed=allowed[states]))
        actions = problem.greedy_policy(q) if self.policy is None else self.policy[states]
        values = q[np.arange(len(q)), actions] if self.values is None else self.values[states]
        return actions, values

    def truth_at(self, states: np.ndarray) -> Floats:
        return self._tidy(self.problem.optimum.values[states])

    def allowed_at(self, state: int) -> list[int]:
        allowed = self.problem.world.allowed
        return (
            [*range(self.q.shape[1])] if allowed is None else allowed[state].nonzero()[0].tolist()
        )

    def ranked_at(self, state: int) -> list[int]:
        """The allowed actions, the best first."""
        q, stars = self.q[state].tolist(), self.stars_at(state)
        return sorted(self.allowed_at(state), key=lambda action: (not stars[action], -q[action]))

    def best_few_at(self, state: int) -> list[int]:
        """As many actions as a chart has lines for, by their Q*, the best first."""
        return self.truly_ranked_at(state)[:MOST_LINES]

    def truly_ranked_at(self, state: int) -> list[int]:
        optimal = self.optimum_at(state)[0]
        return sorted(self.allowed_at(state), key=lambda action: -optimal[action])

    def stars_at(self, state: int) -> list[bool]:
        """The first of the best, which is the verdict's choice; none while all are alike."""
        if self.best is not None:
            return list(self.best[state].tolist())
        q, allowed = self.q[state].tolist(), self.allowed_at(state)
        best, worst = (pick(allowed, key=q.__getitem__) for pick in (max, min))
        is_marked = best != worst or (len(allowed) == 1 and self.has_choice)
        return [is_marked and action == best for action in range(len(q))]

    def optimum_at(self, state: int) -> tuple[list[float], list[bool]]:
        """Q* for this state alone, which is quick on any map, and which actions are best."""
        alone, optimum = slice(state, state + 1), self.problem.optimum
        q = self.problem.world.dynamics.rows(alone).action_values(optimum.values, optimum.discount)
        is_best = optimum.gaps(alone)[0] == 0
        if (allowed := self.problem.world.allowed) is not None:
            q, is_best = np.where(allowed[alone], q, -np.inf), is_best & allowed[state]
        return self._tidy(q[0]).tolist(), is_best.tolist()

    def _tidy(self, exact: Floats) -> Floats:
        """Rewards that cancel leave the likes of 7e-18. Far from a goal, such a value is real."""
        if self.problem.world.has_goal:
            return exact
        return np.where(np.abs(exact) < ROUNDING_ERROR, 0.0, exact)


@dataclass(frozen=True)
class Snapshot:
    """`q` and `visits` are read-only views of the live tables: a pane takes only the rows that
    it shows, and so answers a key without asking the worker.

    `reference` has the curves of an earlier run, or the future of a rewound one. `tip` is as far
    as the run has got, and `marks` and `stretches` go that far. The marks are where something was
    changed, and `last_check` is from after them all. `looked_at` are the next state's actions whose
    values went into the update that `explanation` is about.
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
    expected: Expected
    stretches: tuple[Stretch, ...]
    last_check: Check | None
    marks: tuple[Logged, ...]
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
    tip: Position
    tip_script: Script
    rewound: bool
    watching: bool
    save_error: str
    script: Script
    draft: Draft
    edited_map: Map
    rms_error: float | None = None
    # The state that `explanation` is about. Under n-step TD it is an earlier one than the move's.
    updated: tuple[int, int] = (0, 0)
    is_held: bool = False

    def farthest(self, by: str) -> int:
        """The episodes or the steps that its curves and their reference span."""
        before = so_far(self.reference.record.at, by) if self.reference else 0
        return max(so_far(self.tip, by), before, 1)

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
