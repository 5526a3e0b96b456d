"""Learners with replacing eligibility traces (Sutton and Barto, chapter 12)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.compiled import inlined
from tui_rl.learning.agent import Agent, Step, Update, row, step_size
from tui_rl.learning.one_step import q_learning, sarsa
from tui_rl.learning.policies import highest
from tui_rl.worlds.dynamics import Floats

# Dropping fainter traces keeps a step's cost apart from the table's size.
FAINTEST = 1e-6
TRACE = np.dtype([("state", "u4"), ("action", "u4"), ("weight", "f8")])


class Traces(NamedTuple):
    """The first `used[0]` of `entries` are alive."""

    entries: NDArray[np.void]
    used: NDArray[np.int64]

    @classmethod
    def blank(cls, q: Floats, outcomes: int, max_steps: int) -> "Traces":
        return cls(np.zeros(min(q.size, max_steps), TRACE), np.zeros(1, np.int64))


@inlined
def share_error(agent: Agent[Traces], step: Step, update: Update) -> Update:
    """e ← γ λ e and Q ← Q + α δ e for the earlier entries; then the step's own trace is 1."""
    entries, used = agent.memory
    kept = 0
    for index in range(used[0]):
        state, action = entries[index]["state"], entries[index]["action"]
        weight = entries[index]["weight"] * agent.gamma * agent.lambda_
        if abs(weight) >= FAINTEST and (state != step.state or action != step.action):
            alpha = step_size(agent, step, state, action)
            agent.q[state, action] += alpha * (update.target - update.old) * weight
            trace = entries[kept]
            trace["state"], trace["action"], trace["weight"] = state, action, weight
            kept += 1
    trace = entries[kept]
    trace["state"], trace["action"], trace["weight"] = step.state, step.action, 1.0
    used[0] = 0 if step.last else kept + 1
    return update


@inlined
def sarsa_lambda(agent: Agent[Traces], step: Step) -> Update:
    """12.7: SARSA, with each error shared among the moves that led to it."""
    return share_error(agent, step, sarsa(agent, step))


@inlined
def q_lambda(agent: Agent[Traces], step: Step) -> Update:
    """12.10, Watkins: a move that is not greedy cuts off the moves before it."""
    if agent.q[step.state, step.action] < highest(row(agent, step.state)):
        agent.memory.used[0] = 0
    return share_error(agent, step, q_learning(agent, step))
