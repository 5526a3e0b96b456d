"""What can be measured as a run goes on. A metric is one function, and its row in `METRICS`."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tui_rl.analysis.accuracy import reachable
from tui_rl.problems.problem import Problem
from tui_rl.support.errors import InputError, suggestion
from tui_rl.support.text import printable, shortened
from tui_rl.worlds.dynamics import Floats, Indices, best_of
from tui_rl.worlds.naming import find_choice, require_choice
lazy from tui_rl.solving.returns import capped_returns

EPISODE, STEP = AXES = ("episode", "step")
HIGHEST, LOWEST = "highest", "lowest"
NO_STATES = np.zeros(0, np.uint32)
NOT_READ = np.zeros(0)
# Most policies end their episodes early, or act as the one before did.
OUTCOMES_PER_Q_VALUE = 16
# In lengths of the optimum's episode: about when a policy that ends has surely done so.
LONGEST_FOLLOWED = 64


class Readings(NamedTuple):
    """A run at some points. Each array has an entry for each point.

    The first three are sums over the episodes that ended since the point before. `choices` counts
    each action since then, in a gauge's `choice_states`. The others are as they stood at the point,
    and `q` has the rows of a gauge's `q_states`.
    """

    ended: Floats = NOT_READ
    returns: Floats = NOT_READ
    lengths: Floats = NOT_READ
    episodes: Floats = NOT_READ
    total_reward: Floats = NOT_READ
    episode_steps: Floats = NOT_READ
    episode_return: Floats = NOT_READ
    choices: Floats = NOT_READ
    q: Floats = NOT_READ


class Gauge(NamedTuple):
    """A metric in one problem. Where it has `counts`, the metric is `values` divided by those.

    `further_effort` is what a value costs besides reading Q, in as many Q-values read. With
    `only_best`, a row of Q may come as its maximum alone. A mean over episodes has `in_hand`,
    which is what the episode that is under way has come to.
    """

    values: Callable[[Readings], Floats]
    counts: Callable[[Readings], Floats] | None = None
    q_states: Indices = NO_STATES
    choice_states: Indices = NO_STATES
    further_effort: int = 0
    only_best: bool = False
    in_hand: Callable[[Readings], Floats] | None = None

    def effort(self, problem: Problem) -> int:
        """Of one value, in Q-values read."""
        return len(self.q_states) * problem.world.dynamics.actions + self.further_effort

    def of_table(self, q: Floats) -> float:
        """For a metric that `reads_q`."""
        return float(self.values(Readings(q=q[self.q_states][None]))[0])


class Metric(NamedTuple):
    """`noun` is what a curve shows, and `score` is the name of its mean over a run.

    `best` is empty where no value is better than another. One that `is_mean` covers all that has
    happened since the point before, and any other is as it stands at the point.
    """

    name: str
    noun: str
    score: str
    best: str
    function: Callable[[Problem, str], Gauge]
    is_mean: bool = False
    is_share: bool = False
    is_total: bool = False
    reads_q: bool = False
    # What follows the first colon: in `METRICS` its form, and otherwise as the user wrote it.
    argument: str = ""

    @property
    def lower_wins(self) -> bool:
        return self.best == LOWEST

    @property
    def title(self) -> str:
        return self.score[0].upper() + self.score[1:]

    @property
    def written(self) -> str:
        """As `--metric` takes it."""
        return f"{self.name}:{self.argument}" if self.argument else self.name

    def worse(self, values: Floats, others: Floats | float) -> Floats:
        return np.maximum(values, others) if self.lower_wins else np.minimum(values, others)

    def gauge(self, problem: Problem) -> Gauge:
        """Raises InputError where the metric does not suit the problem."""
        return self.function(problem, self.argument)


def episode_return(problem: Problem, argument: str) -> Gauge:
    return Gauge(lambda at: at.returns, lambda at: at.ended, in_hand=lambda at: at.episode_return)


def episode_steps(problem: Problem, argument: str) -> Gauge:
    return Gauge(lambda at: at.lengths, lambda at: at.ended, in_hand=lambda at: at.episode_steps)


def episodes_so_far(problem: Problem, argument: str) -> Gauge:
    return Gauge(lambda at: at.episodes)


def total_reward(problem: Problem, argument: str) -> Gauge:
    return Gauge(lambda at: at.total_reward)


def greedy_return(problem: Problem, argument: str) -> Gauge:
    _require_control(problem, "greedy-return")
    optimum, dynamics = problem.optimum, problem.world.dynamics
    # Under chance, each step of an episode may go through every outcome of the policy's actions.
    outcomes = dynamics.next.size // dynamics.actions * dynamics.is_stochastic
    steps = int(min(optimum.max_steps, LONGEST_FOLLOWED * optimum.length))
    return Gauge(
        lambda at: capped_returns(optimum, at.q.argmax(axis=2).astype(np.uint32)),
        q_states=np.arange(dynamics.states, dtype=np.uint32),
        further_effort=outcomes * steps // OUTCOMES_PER_Q_VALUE,
    )


def rms_error(problem: Problem, argument: str) -> Gauge:
    """Over the entries that the verdict on a table counts too."""
    if prediction := problem.prediction:
        states, truth = prediction.scored, prediction.values[prediction.scored]
    else:
        states = np.flatnonzero(reachable(problem.world)).astype(np.uint32)
        truth = problem.optimum.q[states].ravel()
    counted = np.flatnonzero(np.isfinite(truth))
    truth = truth[counted]

    def values(at: Readings) -> Floats:
        gaps = at.q.reshape(len(at.q), -1).take(counted, axis=1)
        gaps -= truth
        # The squares of a table that has diverged may overflow.
        with np.errstate(over="ignore"):
            errors: Floats = np.sqrt(np.square(gaps, out=gaps).sum(axis=1) / max(len(truth), 1))
        return np.fmin(errors, math.inf)

    return Gauge(values, q_states=states)


def start_value(problem: Problem, argument: str) -> Gauge:
    dynamics = problem.world.dynamics
    return Gauge(
        lambda at: (best_of(at.q).T * dynamics.start_chance).sum(axis=1),
        q_states=dynamics.starts,
        only_best=True,
    )


def action_share(problem: Problem, argument: str) -> Gauge:
    _require_control(problem, "action-share")
    states, action = find_choice(problem.world, argument)
    # A cell may be open in only some of a map's worlds.
    if not problem.map.changed_at:
        require_choice([each.world for each in problem.phases()], states, action)
    # A product, since NumPy is slow to sum short rows. Counts add up alike in any order.
    every_action = np.ones(problem.world.dynamics.actions)
    return Gauge(
        lambda at: at.choices[:, action], lambda at: at.choices @ every_action, choice_states=states
    )


def _require_control(problem: Problem, name: str) -> None:
    if problem.prediction:
        raise InputError(
            f"the metric {name} is for learners that choose their actions, and here "
            f"{problem.prediction.called} chooses them all. Try error or start-value."
        )


METRICS = {
    metric.name: metric
    for metric in (
        Metric("return", "return", "mean return", HIGHEST, episode_return, is_mean=True),
        Metric("steps", "steps per episode", "mean steps", LOWEST, episode_steps, is_mean=True),
        Metric(
            "episodes", "episodes so far", "mean episodes", HIGHEST, episodes_so_far, is_total=True
        ),
        Metric(
            "total-reward", "total reward", "mean total reward", HIGHEST, total_reward,
            is_total=True,
        ),
        Metric(
            "greedy-return", "greedy return", "mean greedy return", HIGHEST, greedy_return,
            reads_q=True,
        ),
        Metric("error", "error", "mean RMS error", LOWEST, rms_error, reads_q=True),
        Metric("start-value", "start value", "mean start value", "", start_value, reads_q=True),
        Metric(
            "action-share", "share", "share", "", action_share,
            is_mean=True, is_share=True, argument="STATE:ACTION",
        ),
    )
}  # fmt: skip
RETURN, STEPS, EPISODES, ERROR = map(METRICS.__getitem__, ("return", "steps", "episodes", "error"))


def default_metric(is_prediction: bool) -> Metric:
    return ERROR if is_prediction else RETURN


def parse_metric(written: object) -> Metric:
    name, _, argument = str(written).strip().partition(":")
    if not (metric := METRICS.get(name.lower().replace("_", "-"))):
        forms = ", ".join(each.written for each in METRICS.values())
        raise InputError(
            f"metric is {shortened(str(written), 60)!r}, but must be one of {forms}."
            + (" Give one at a time." if "," in name else suggestion(name, METRICS))
        )
    if not metric.argument:
        if argument:
            raise InputError(f"the metric {metric.name} takes nothing after its name")
        return metric
    if ":" not in argument:
        raise InputError(
            f"the metric {metric.name} needs a state and an action, as in {metric.name}:3,0:up"
        )
    state, _, action = printable(argument).rpartition(":")
    noun = f"share of {action.strip()} in {state.strip()}"
    return metric._replace(noun=noun, score=noun, argument=argument)


def parse_axis(written: object) -> str:
    """`by`, which says what a curve's points are counted in."""
    if (axis := str(written).strip().lower().removesuffix("s")) not in AXES:
        raise InputError(f"by is {shortened(str(written), 60)!r}, but must be episode or step")
    return axis
