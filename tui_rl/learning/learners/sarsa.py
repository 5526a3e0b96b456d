"""SARSA: look ahead to the action that will be taken."""

from typing import Any

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, Step, Update, temporal_difference
from tui_rl.learning.defaults import Traits, default_alpha, rounded
from tui_rl.learning.learner import NEXT_Q, Learner
from tui_rl.settings.choices import Choices


@inlined
def sarsa(agent: Agent[Any], step: Step) -> Update:
    return temporal_difference(agent.q, step, agent.q[step.next_state, step.next_action])


def sarsa_defaults(traits: Traits) -> Choices:
    # In competition either player's random move can turn a win into a loss, so average many.
    return {"alpha": default_alpha(traits, without_chance=0.1 if traits.world.competing else 0.3)}


def multi_step_defaults(traits: Traits) -> Choices:
    rewards = traits.world.rewards
    if traits.optimistic and rewards.has_danger:
        # A fall is passed on to the good moves before it, which must outlast that.
        return {"alpha": default_alpha(traits, without_chance=rounded(1 / rewards.worst_in_steps))}
    return sarsa_defaults(traits)


LEARNER = Learner(
    title="SARSA",
    section="6.4",
    equation="Q(S,A) ← Q(S,A) + α [R + γ Q(S′,A′) − Q(S,A)]",
    update=sarsa,
    estimate=NEXT_Q,
    on_policy=True,
    defaults=sarsa_defaults,
)
