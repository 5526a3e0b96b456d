"""Q-learning: look ahead to the best action."""

from typing import Any

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, Step, Update, row, temporal_difference
from tui_rl.learning.learner import MAX_Q, Learner
from tui_rl.learning.policies import highest


@inlined
def q_learning(agent: Agent[Any], step: Step) -> Update:
    return temporal_difference(agent.q, step, highest(row(agent, step.next_state)))


LEARNER = Learner(
    title="Q-learning",
    section="6.5",
    equation="Q(S,A) ← Q(S,A) + α [R + γ max Q(S′,·) − Q(S,A)]",
    update=q_learning,
    estimate=MAX_Q,
)
