"""The table of learners. Their names and titles are in `tui_rl.settings`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from tui_rl.learning.agent import Agent, Step, Update
from tui_rl.learning.monte_carlo import Episode, monte_carlo
from tui_rl.learning.one_step import TwoTables, double_q, expected_sarsa, q_learning, sarsa
from tui_rl.learning.planning import Model, Sweeper, dyna_q, prioritized_sweeping
from tui_rl.learning.traces import Traces, q_lambda, sarsa_lambda
from tui_rl.worlds.dynamics import Floats

BEST = "max Q"
CHOSEN = "Q of the next action"
MEAN = "expected Q"


def no_memory(q: Floats, outcomes: int, max_steps: int) -> None:
    return None


class Learner(NamedTuple):
    """`looks_at` names what the rule takes from the next state, and `also` what more it updates."""

    learn: Callable[[Agent[Any], Step], Update]
    looks_at: str
    memory: Callable[[Floats, int, int], Any] = no_memory
    also: str = ""
    reads: tuple[str, ...] = ()

    @property
    def on_policy(self) -> bool:
        return self.looks_at in (CHOSEN, MEAN)


TRACES, PLANS = "earlier moves share the error", "then it plans from its model"
LEARNERS = {
    "q-learning": Learner(q_learning, BEST),
    "sarsa": Learner(sarsa, CHOSEN),
    "expected-sarsa": Learner(expected_sarsa, MEAN),
    "double-q": Learner(double_q, "the other table's Q", TwoTables.blank),
    "sarsa-lambda": Learner(sarsa_lambda, CHOSEN, Traces.blank, TRACES, ("lambda_",)),
    "q-lambda": Learner(q_lambda, BEST, Traces.blank, TRACES, ("lambda_",)),
    "dyna-q": Learner(dyna_q, BEST, Model.blank, PLANS, ("planning_steps",)),
    "prioritized-sweeping": Learner(
        prioritized_sweeping, BEST, Sweeper.blank, PLANS, ("planning_steps",)
    ),
    "monte-carlo": Learner(monte_carlo, MEAN, Episode.blank, "earlier moves learn their returns"),
}
