"""SARSA(λ): SARSA, with each error shared among the moves that led to it."""

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, Step, Update
from tui_rl.learning.defaults import Traits, default_alpha, rounded
from tui_rl.learning.learner import NEXT_Q, Learner
from tui_rl.learning.learners.sarsa import sarsa, sarsa_defaults
from tui_rl.learning.traces import TRACES, Traces, share_error
from tui_rl.settings.choices import Choices


@inlined
def sarsa_lambda(agent: Agent[Traces], step: Step) -> Update:
    return share_error(agent, step, sarsa(agent, step))


def _defaults(traits: Traits) -> Choices:
    rewards = traits.world.rewards
    if traits.optimistic and rewards.has_danger:
        # A trace passes a fall on to the good moves before it, which must outlast that.
        return {"alpha": default_alpha(traits, without_chance=rounded(1 / rewards.worst_in_steps))}
    return sarsa_defaults(traits)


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
    defaults=_defaults,
    step_cost=lambda settings: 10,
)
