"""Replacing eligibility traces (chapter 12)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, Step, Update, step_size
from tui_rl.learning.learner import Memory, are_moves
from tui_rl.learning.position import Position
from tui_rl.settings.choices import Choices
from tui_rl.support.arrays import are_numbers
from tui_rl.worlds.dynamics import Floats

# Dropping smaller traces keeps a step's cost apart from the table's size.
SMALLEST_TRACE = 1e-6
TRACE = np.dtype([("state", "u4"), ("action", "u4"), ("weight", "f8")])


class Traces(NamedTuple):
    """The first `used[0]` of `entries` are alive."""

    entries: NDArray[np.void]
    used: NDArray[np.int64]

    @classmethod
    def blank(cls, q: Floats, outcomes: int, settings: Choices) -> Traces:
        return cls(np.zeros(min(q.size, settings["max_steps"]), TRACE), np.zeros(1, np.int64))

    def is_valid(self, q: Floats, at: Position) -> bool:
        alive = self.entries[: self.used[0]]
        return (
            are_moves(alive, self.used[0], q, at)
            and are_numbers(alive["weight"], largest=1)
            # There is room for one trace of each entry.
            and len(np.unique(alive[["state", "action"]])) == len(alive)
        )


TRACES = Memory(Traces.blank, Traces.is_valid, drop_episode=lambda traces: traces.used.fill(0))


@inlined
def share_error(agent: Agent[Traces], step: Step, update: Update) -> Update:
    """z ← γ λ z and Q ← Q + α δ z for the earlier entries; then the step's own trace is 1."""
    (entries, used), lambda_ = agent.memory, agent.settings["lambda_"]
    kept = 0
    for index in range(used[0]):
        state, action = entries[index]["state"], entries[index]["action"]
        weight = entries[index]["weight"] * agent.gamma * lambda_
        if abs(weight) >= SMALLEST_TRACE and (state != step.state or action != step.action):
            alpha = step_size(agent, step, state, action)
            agent.q[state, action] += alpha * (update.target - update.old) * weight
            trace = entries[kept]
            trace["state"], trace["action"], trace["weight"] = state, action, weight
            kept += 1
    trace = entries[kept]
    trace["state"], trace["action"], trace["weight"] = step.state, step.action, 1.0
    used[0] = 0 if step.last else kept + 1
    return update
