"""n-step TD: look ahead n rewards, and then to the value of the state after them."""

from tui_rl.learning.learner import Learner, Predictor
from tui_rl.learning.n_steps import WINDOW, n_step_cost, n_step_credits, n_step_update
from tui_rl.learning.prediction import NEXT_V

LEARNER = Learner(
    title="n-step TD",
    section="7.1",
    equation="V(S) ← V(S) + α [R₁ + γ R₂ + … + γⁿ V(Sₙ) − V(S)]",
    update=n_step_update,
    estimate=NEXT_V,
    afterwards="later states learn from the rewards left",
    credits=n_step_credits,
    on_policy=True,
    updates_others=True,
    controls=False,
    predictor=Predictor(reach=lambda settings: settings.n_steps),
    memory=WINDOW,
    settings=("n_steps",),
    step_cost=n_step_cost,
)
