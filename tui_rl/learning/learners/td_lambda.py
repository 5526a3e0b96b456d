"""TD(λ): TD(0), with each error shared among the states that led to it, by accumulating traces."""

from dataclasses import replace

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, Step, Update, step_size
from tui_rl.learning.credit import Credit, own_credit
from tui_rl.learning.learner import Learner, Predictor
from tui_rl.learning.position import LastUpdate, Position
from tui_rl.learning.prediction import NEXT_V, value
from tui_rl.learning.traces import SMALLEST_TRACE, TRACES, Traces
from tui_rl.worlds.dynamics import Floats

# Where α × z passes 2 the values can diverge, and compiled code takes them to be finite.
LARGEST_ESTIMATE = 1e100


@inlined
def bounded(estimate: float) -> float:
    return min(max(estimate, -LARGEST_ESTIMATE), LARGEST_ESTIMATE)


@inlined
def td_lambda(agent: Agent[Traces], step: Step) -> Update:
    """z ← γ λ z, z(S) ← z(S) + 1, and then V ← V + α δ z."""
    (entries, used), decay = agent.memory, agent.gamma * agent.settings["lambda_"]
    old, ahead = value(agent, step.state), value(agent, step.next_state)
    target = step.reward + step.discount * ahead
    error, own, kept = target - old, 1.0, 0
    for index in range(used[0]):
        state, weight = entries[index]["state"], entries[index]["weight"] * decay
        if state == step.state:
            own += weight
        elif abs(weight) >= SMALLEST_TRACE:
            alpha = step_size(agent, step, state, step.action)
            agent.q[state, 0] = bounded(value(agent, state) + alpha * error * weight)
            trace = entries[kept]
            trace["state"], trace["weight"] = state, weight
            kept += 1
    trace = entries[kept]
    trace["state"], trace["weight"] = step.state, own
    used[0] = 0 if step.last else kept + 1
    agent.q[step.state, 0] = new = bounded(old + step.alpha * error * own)
    return Update(ahead, target, old, new, step.alpha)


def _are_valid(traces: Traces, q: Floats, at: Position) -> bool:
    """Each step adds at most 1 to a trace."""
    by_step = traces.entries.copy()
    by_step["weight"] /= max(at.episode_steps, 1)
    return traces._replace(entries=by_step).is_valid(q, at)


def _credits(traces: Traces, update: LastUpdate) -> list[Credit]:
    # The step's own trace is the last of those that were alive.
    own = int((traces.entries["state"] == update.state).argmax())
    return [own_credit(update, own > 0)._replace(trace=float(traces.entries["weight"][own]))]


LEARNER = Learner(
    title="TD(λ)",
    section="12.2",
    equation="V ← V + α [R + γ V(S′) − V(S)] z",
    update=td_lambda,
    estimate=NEXT_V,
    afterwards="earlier states share the error",
    credits=_credits,
    on_policy=True,
    updates_others=True,
    controls=False,
    predictor=Predictor(
        reach=lambda settings: 1 / max(1 - settings.gamma * settings.lambda_, 1e-12),
        accumulates=True,
    ),
    memory=replace(TRACES, is_valid=_are_valid),
    settings=("lambda_",),
    step_cost=lambda settings: round(2 / max(1 - settings.gamma * settings.lambda_, 0.1)),
)
