"""What all the runs of one combination share: how they are measured, and when."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.comparing.judging import PolicyJudge
from tui_rl.learning.position import Position
from tui_rl.problems.problem import Problem
from tui_rl.runs.checks import Check, Stage
from tui_rl.runs.measuring import UNMET, Points, affordable_points, points_for
from tui_rl.runs.metrics import EPISODES, STEP, STEPS, Gauge, Metric
from tui_rl.worlds.dynamics import GOAL, Floats

# What a run's readings may cost, in Q-values read, unless its training costs more.
READING_EFFORT = 2**23
# The same for the learner's own values, which should add little to any run.
LIGHT_EFFORT = 2**15


class Phase(NamedTuple):
    """One of the worlds that a run goes through. `checks` are the steps of `train`'s checks.

    `falls` is each choice's chance of ending the episode short of the goal, if that is wanted.
    """

    gauge: Gauge
    judge: PolicyJudge
    checks: NDArray[np.int64]
    falls: Floats | None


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
        phases = [
            Phase(metric.gauge(each), PolicyJudge(each), _checks(each), _falls(each, metric))
            for each in worlds
        ]
        gauge, settings = phases[0].gauge, problem.settings
        allowed = max(LIGHT_EFFORT if gauge.only_best else READING_EFFORT, likely_updates(problem))
        most = affordable_points(gauge.effort(problem), allowed)
        length, other = (settings.steps, settings.episodes)[:: 1 if by == STEP else -1]
        return cls(problem, metric, by, points_for(None if other else length, most), tuple(phases))


def likely_updates(problem: Problem) -> int:
    """In one run, at the least."""
    settings = problem.settings
    never_ends = math.isinf(problem.optimum.length)
    episode = settings.max_steps if never_ends else max(problem.distance, 1)
    steps = min(settings.steps or UNMET, (settings.episodes or UNMET) * episode)
    return steps * problem.learner.step_cost(settings) + problem.world.dynamics.states


def _falls(problem: Problem, metric: Metric) -> Floats | None:
    world = problem.world
    if metric not in (STEPS, EPISODES) or not world.has_goal or world.competing:
        return None
    chances = world.dynamics.mean(world.dynamics.event > GOAL)
    return chances if chances[world.playable].any() else None


def _checks(problem: Problem) -> NDArray[np.int64]:
    settings, steps = problem.settings, []
    last = min(settings.steps or (settings.episodes or 0) * settings.max_steps, UNMET - 1)
    stage = Stage.beginning(problem, problem.map.changed_at)
    while stage.next_check <= last and not problem.prediction:
        steps.append(stage.next_check)
        stage = stage.checked(problem, Position(steps[-1]), Check(steps[-1], 0, 0.0, False), False)
    return np.array([*steps, UNMET])
