"""Watkins's Q(λ): Q-learning with traces, which a move that is not greedy cuts off."""

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, Step, Update, row
from tui_rl.learning.defaults import default_alpha
from tui_rl.learning.learner import MAX_Q, Learner
from tui_rl.learning.learners.q_learning import q_learning
from tui_rl.learning.policies import highest
from tui_rl.learning.traces import TRACES, Traces, share_error


@inlined
def q_lambda(agent: Agent[Traces], step: Step) -> Update:
    if agent.q[step.state, step.action] < highest(row(agent, step.state)):
        agent.memory.used[0] = 0
    return share_error(agent, step, q_learning(agent, step))


LEARNER = Learner(
    title="Q(λ)",
    section="12.10",
    equation="Q ← Q + α [R + γ max Q(S′,·) − Q(S,A)] z",
    update=q_lambda,
    estimate=MAX_Q,
    afterwards="earlier moves share the error",
    updates_others=True,
    memory=TRACES,
    settings=("lambda_",),
    defaults=lambda traits: {"alpha": default_alpha(traits, without_chance=0.5)},
    step_cost=lambda settings: 10,
)
