"""n-step SARSA: look ahead n rewards, and then to the action that will be taken after them."""

from tui_rl.learning.defaults import Traits
from tui_rl.learning.learner import NEXT_Q, Learner
from tui_rl.learning.learners.sarsa import multi_step_defaults, sarsa_defaults
from tui_rl.learning.n_steps import WINDOW, n_step_cost, n_step_credits, n_step_update
from tui_rl.settings.choices import Choices


def _defaults(traits: Traits) -> Choices:
    return (sarsa_defaults if traits.chosen.get("n_steps") == 1 else multi_step_defaults)(traits)


LEARNER = Learner(
    title="n-step SARSA",
    section="7.2",
    equation="Q(S,A) ← Q(S,A) + α [R₁ + γ R₂ + … + γⁿ Q(Sₙ,Aₙ) − Q(S,A)]",
    update=n_step_update,
    estimate=NEXT_Q,
    afterwards="later moves learn from the rewards left",
    credits=n_step_credits,
    on_policy=True,
    updates_others=True,
    memory=WINDOW,
    settings=("n_steps",),
    defaults=_defaults,
    step_cost=n_step_cost,
)
