"""Dyna-Q: after each real step, replay tried pairs at random, each outcome as often as seen."""

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, Step, Update
from tui_rl.learning.learner import MAX_Q, Learner, Memory
from tui_rl.learning.learners.q_learning import q_learning
from tui_rl.learning.model import Model, plan, remember, sampled_target
from tui_rl.learning.randomness import PLANNING, below, draw


@inlined
def dyna_q(agent: Agent[Model], step: Step) -> Update:
    model = agent.memory
    update = q_learning(agent, step)
    remember(agent, model, int(step.state * agent.q.shape[1] + step.action), step)
    for turn in range(agent.settings["planning_steps"]):
        bits = draw(step.bits, PLANNING + turn)
        pair = int(model.tried[below(bits, model.used[0])])
        plan(agent, step, pair, sampled_target(agent, model, pair, bits))
    return update


LEARNER = Learner(
    title="Dyna-Q",
    section="8.2",
    equation="Q(s,a) ← Q(s,a) + α [r + γ max Q(s′,·) − Q(s,a)]",
    update=dyna_q,
    estimate=MAX_Q,
    afterwards="then it plans from its model",
    updates_others=True,
    memory=Memory(Model.blank, Model.is_valid, fits=Model.fits),
    settings=("planning_steps",),
    step_cost=lambda settings: 1 + settings.planning_steps,
    cost_of_outcomes=lambda outcomes: 1 + outcomes / 40,
)
