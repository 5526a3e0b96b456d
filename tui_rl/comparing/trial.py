"""One run of a comparison, and the little that is kept of it."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.agents.run import AgentRun
from tui_rl.learning.history import RETURN
from tui_rl.problems.problem import Problem
from tui_rl.runs.checks import CHECK_EFFORT
from tui_rl.runs.run import Run
from tui_rl.solving.evaluation import Performance, greedy
from tui_rl.worlds.dynamics import Floats

UNJUDGED = Performance(math.nan, math.nan, math.nan, loops=False)


class Outcome(NamedTuple):
    """`values` are the metric's, and `score` is its mean over the run.

    A return is the mean of the episodes since the one before in `ends`. An error is the one left
    after that episode, and `rms_error` the one at the end.
    """

    ends: NDArray[np.int64]
    values: Floats
    score: float
    mean_return: float
    mean_return_last_100: float
    episodes_to_optimal: int | None = None
    rms_error: float = math.nan


class Trial(Run):
    """A run of fixed length, which no check steers.

    Judging takes longer than a small run's training. So a check only notes the greedy policy,
    and at the end these are judged backwards, as far as the first that is not optimal.
    """

    def __init__(self, problem: Problem, *more: Any) -> None:
        self._noted: list[tuple[int, bytes]] = []
        self._action_type = np.min_scalar_type(problem.world.dynamics.actions)
        super().__init__(problem, *more)

    def assess(self, effort: float = CHECK_EFFORT) -> tuple[Performance, bool]:
        self._note_policy()
        return UNJUDGED, False

    def outcome(self) -> Outcome:
        count = self.position.episodes
        ends, buckets = self.history.summary(count)
        lately = self.history.mean_of_last(count)
        mean = float(self.history.buckets[: len(ends), RETURN].sum()) / count if count else math.nan
        returns = (mean, math.nan if lately is None else lately)
        if prediction := self.problem.prediction:
            ends, errors = self.error_curve()
            ends, errors = ends[1:], errors[1:]
            score = _mean_over_episodes(ends, errors)
            return Outcome(ends, errors, score, *returns, None, prediction.rms_error(self.q))
        return Outcome(ends, buckets[:, RETURN].copy(), mean, *returns, self._optimal_since())

    def _note_policy(self) -> None:
        policy = greedy(self.q).astype(self._action_type).tobytes()
        if not self._noted or policy != self._noted[-1][1]:
            self._noted.append((self.position.episodes, policy))

    def _optimal_since(self) -> int | None:
        """The episode of the first check from which the greedy policy stayed optimal."""
        self._note_policy()
        since = None
        for episodes, noted in reversed(self._noted):
            policy = np.frombuffer(noted, self._action_type).astype(np.uint32)
            if not self.problem.assess(policy, effort=0).optimal:
                break
            since = episodes
        return since


class AgentTrial(Trial, AgentRun):
    pass


def _mean_over_episodes(ends: NDArray[np.int64], values: Floats) -> float:
    """An episode that was not measured lies on the line between its neighbours that were."""
    if not len(ends):
        return math.nan
    gaps, before = np.diff(ends, prepend=0), np.append(values[0], values[:-1])
    return float((values * (gaps + 1) + before * (gaps - 1)).sum() / 2 / ends[-1])
