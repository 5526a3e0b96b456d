"""Expected SARSA: look ahead to the mean over the actions that might be taken."""

from typing import Any

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, Step, Update, row, temporal_difference
from tui_rl.learning.learner import EXPECTED_Q, Learner
from tui_rl.learning.policies import expected


@inlined
def expected_sarsa(agent: Agent[Any], step: Step) -> Update:
    return temporal_difference(agent.q, step, expected(row(agent, step.next_state), step.policy))


LEARNER = Learner(
    title="Expected SARSA",
    section="6.6",
    equation="Q(S,A) ← Q(S,A) + α [R + γ Σ π(a) Q(S′,a) − Q(S,A)]",
    update=expected_sarsa,
    estimate=EXPECTED_Q,
    on_policy=True,
)
