"""The learners that update one entry a step. Sections are those of Sutton and Barto (2018)."""

from typing import Any, NamedTuple

import numpy as np

from tui_rl.jit.compiled import fixed, inlined
from tui_rl.learning.agent import Agent, Step, Update, row
from tui_rl.learning.policies import expected, first_best, highest
from tui_rl.learning.randomness import COIN, below, draw
from tui_rl.worlds.dynamics import Floats


@inlined
def temporal_difference(q: Floats, step: Step, ahead: float) -> Update:
    """Q(s, a) ← Q(s, a) + α [r + γ ahead - Q(s, a)]"""
    target = step.reward + step.discount * ahead
    old = q[step.state, step.action]
    new = old + step.alpha * (target - old)
    q[step.state, step.action] = new
    return Update(ahead, target, old, new, step.alpha)


@inlined
def q_learning(agent: Agent[Any], step: Step) -> Update:
    """6.5: look ahead to the best action."""
    return temporal_difference(agent.q, step, highest(row(agent, step.next_state)))


@inlined
def sarsa(agent: Agent[Any], step: Step) -> Update:
    """6.4: look ahead to the action that will be taken."""
    return temporal_difference(agent.q, step, agent.q[step.next_state, step.next_action])


@inlined
def expected_sarsa(agent: Agent[Any], step: Step) -> Update:
    """6.6: look ahead to the mean over the actions that might be taken."""
    return temporal_difference(agent.q, step, expected(row(agent, step.next_state), step.policy))


class TwoTables(NamedTuple):
    """Indexed by state, table and action, so that a state's two rows share a cache line."""

    tables: Floats

    @classmethod
    def blank(cls, q: Floats, outcomes: int, max_steps: int) -> "TwoTables":
        return cls(np.stack([q, q], axis=1))


@inlined
def double_q(agent: Agent[TwoTables], step: Step) -> Update:
    """6.7: one table picks the best action and the other values it. Q is their mean."""
    tables = agent.memory.tables
    mine = below(draw(step.bits, COIN), 2)
    other = np.uint32(1 - mine)
    best = first_best(fixed(tables[step.next_state, mine], agent.actions))
    ahead = tables[step.next_state, other, best]
    update = temporal_difference(tables[:, mine], step, ahead)
    agent.q[step.state, step.action] = (update.new + tables[step.state, other, step.action]) / 2
    return update
