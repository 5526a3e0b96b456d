"""TD(0): look ahead to the next state's value."""

from typing import Any

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, Step, Update, temporal_difference
from tui_rl.learning.learner import Learner, Predictor
from tui_rl.learning.prediction import NEXT_V, value


@inlined
def td(agent: Agent[Any], step: Step) -> Update:
    return temporal_difference(agent.q, step, value(agent, step.next_state))


LEARNER = Learner(
    title="TD(0)",
    section="6.1",
    equation="V(S) ← V(S) + α [R + γ V(S′) − V(S)]",
    update=td,
    estimate=NEXT_V,
    on_policy=True,
    controls=False,
    predictor=Predictor(),
)
