"""The solver's checks on a run: what one holds, when it falls, and when it ends `episodes auto`.

They fall on step counts, never on the clock, so that a run can be made again.
"""

from typing import NamedTuple

from tui_rl.learning.position import Position
from tui_rl.problems.problem import Problem
from tui_rl.solving.evaluation import USUAL_OUTCOMES

# `episodes auto` runs at least this many, so that the chart shows the plateau.
FEWEST_EPISODES = 300
CHECK_GROWTH = 0.25
SHORTEST_CHECK_GAP = 50
# Where actions have many outcomes, the steps between two checks for each that a check adds up.
STEPS_PER_OUTCOME = 50
# What a check may spend on honouring max-steps under chance, in states times steps.
CHECK_EFFORT = 2e5


class Check(NamedTuple):
    """The greedy policy at one moment, as the solver saw it; or a prediction's RMS `error`.

    A run that cannot be replayed keeps its table's `error` and `start_value` too, and the
    `capped_return`, which unlike `expected_return` cuts even a circle at max-steps.
    """

    steps: int
    episodes: int
    expected_return: float
    optimal: bool
    error: float | None = None
    start_value: float | None = None
    capped_return: float | None = None


class Stage(NamedTuple):
    """The stretch since the last edit or change. `ending` is why `episodes auto` has stopped, or
    `closed` once an author has done.
    """

    steps: int
    episodes: int
    next_check: int
    ending: str = ""

    @classmethod
    def beginning(cls, problem: Problem, steps: int = 0, episodes: int = 0) -> Stage:
        return cls(steps, episodes, steps + _check_gap(problem, 0))

    @property
    def plateau(self) -> int:
        """The episode before which `episodes auto` does not stop."""
        return self.episodes + FEWEST_EPISODES

    def checked(self, problem: Problem, at: Position, check: Check, may_end: bool) -> Stage:
        """The stage once `check` has been made."""
        next_check, ending = self.next_check, self.ending
        if at.steps >= next_check:
            next_check = at.steps + _check_gap(problem, at.steps - self.steps)
        if may_end:
            give_up = self.steps + problem.budget
            aim = _aim_met(problem, check)
            if aim and (at.episodes >= self.plateau or at.steps >= give_up):
                ending = aim
            elif at.steps >= give_up:
                ending = "budget"
            else:
                next_check = min(next_check, give_up)
        return self._replace(next_check=next_check, ending=ending)


def _aim_met(problem: Problem, check: Check) -> str:
    if prediction := problem.prediction:
        return "accurate" * (check.error is not None and check.error <= prediction.tolerance)
    return "optimal" * bool(check.optimal)


def _check_gap(problem: Problem, spent: int) -> int:
    """Far enough apart to cost little."""
    dynamics = problem.world.dynamics
    relative_cost = 400 if dynamics.is_stochastic or problem.world.competing else 16
    cost = dynamics.states * min(relative_cost, dynamics.states / 8)
    if dynamics.ragged and not problem.prediction:
        further_outcomes = dynamics.ragged.mean_outcomes - USUAL_OUTCOMES
        cost = max(cost, STEPS_PER_OUTCOME * dynamics.states * further_outcomes)
    return int(max(CHECK_GROWTH * spent, min(cost, problem.budget), SHORTEST_CHECK_GAP))
