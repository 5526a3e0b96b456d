"""SARSA(λ): SARSA, with each error shared among the moves that led to it."""

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, Step, Update
from tui_rl.learning.learner import NEXT_Q, Learner
from tui_rl.learning.learners.sarsa import multi_step_defaults, sarsa
from tui_rl.learning.traces import TRACES, Traces, share_error


@inlined
def sarsa_lambda(agent: Agent[Traces], step: Step) -> Update:
    return share_error(agent, step, sarsa(agent, step))


LEARNER = Learner(
    title="SARSA(λ)",
    section="12.7",
    equation="Q ← Q + α [R + γ Q(S′,A′) − Q(S,A)] z",
    update=sarsa_lambda,
    estimate=NEXT_Q,
    afterwards="earlier moves share the error",
    on_policy=True,
    updates_others=True,
    memory=TRACES,
    settings=("lambda_",),
    defaults=multi_step_defaults,
    step_cost=lambda settings: 10,
)
