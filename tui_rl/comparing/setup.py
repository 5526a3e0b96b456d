"""What all the runs of one combination share: how they are measured, and when."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.comparing.judging import PolicyJudge
from tui_rl.learning.position import Position
from tui_rl.problems.problem import Problem
from tui_rl.runs.checks import Check, Stage
from tui_rl.runs.measuring import MOST_POINTS, UNMET, Points, points_for
from tui_rl.runs.metrics import STEP, Gauge, Metric

# What a run's readings may cost, in Q-values read, unless its training costs more.
READING_EFFORT = 2**23
# The same for the learner's own values, which should add little to any run.
LIGHT_EFFORT = 2**15
FEWEST_POINTS = 32


class Phase(NamedTuple):
    """One of the worlds that a run goes through. `checks` are the steps of `train`'s checks."""

    gauge: Gauge
    judge: PolicyJudge
    checks: NDArray[np.int64]


class Setup(NamedTuple):
    problem: Problem
    metric: Metric
    by: str
    points: Points
    phases: tuple[Phase, ...]

    @classmethod
    def of(cls, problem: Problem, metric: Metric, by: str) -> Setup:
        """Raises InputError where the metric does not suit the problem."""
        worlds = [problem]
        while worlds[-1].later:
            worlds.append(worlds[-1].changed())
        phases = [Phase(metric.gauge(each), PolicyJudge(each), _checks(each)) for each in worlds]
        gauge, settings = phases[0].gauge, problem.settings
        effort = len(gauge.q_states) * problem.world.dynamics.actions + gauge.further_effort
        allowed = LIGHT_EFFORT if gauge.only_best else READING_EFFORT
        affordable = max(allowed, likely_updates(problem)) // max(effort, 1)
        most = min(1 << max(affordable, FEWEST_POINTS).bit_length() - 1, MOST_POINTS)
        length, other = (settings.steps, settings.episodes)[:: 1 if by == STEP else -1]
        return cls(problem, metric, by, points_for(None if other else length, most), tuple(phases))


def likely_updates(problem: Problem) -> int:
    """In one run, at the least."""
    settings = problem.settings
    never_ends = math.isinf(problem.optimum.length)
    episode = settings.max_steps if never_ends else max(problem.distance, 1)
    steps = min(settings.steps or UNMET, (settings.episodes or UNMET) * episode)
    return steps * problem.learner.step_cost(settings) + problem.world.dynamics.states


def _checks(problem: Problem) -> NDArray[np.int64]:
    settings, steps = problem.settings, []
    last = min(settings.steps or (settings.episodes or 0) * settings.max_steps, UNMET - 1)
    stage = Stage.beginning(problem, problem.map.changed_at)
    while stage.next_check <= last and not problem.prediction:
        steps.append(stage.next_check)
        stage = stage.checked(problem, Position(steps[-1]), Check(steps[-1], 0, 0.0, False), False)
    return np.array([*steps, UNMET])
