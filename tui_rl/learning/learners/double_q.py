"""Double Q-learning: one table picks the best action and the other values it. Q is their mean."""

from typing import NamedTuple

import numpy as np

from tui_rl.jit.kernels import inlined
from tui_rl.jit.primitives import fixed
from tui_rl.learning.agent import Agent, Step, Update, temporal_difference
from tui_rl.learning.defaults import Traits, default_alpha, default_temperature
from tui_rl.learning.learner import Estimate, Learner, LooksAt, Memory
from tui_rl.learning.policies import first_best
from tui_rl.learning.position import Position
from tui_rl.learning.randomness import COIN, below, draw
from tui_rl.settings.choices import Choices
from tui_rl.settings.schedules import Schedule
from tui_rl.support.arrays import is_q_table
from tui_rl.worlds.dynamics import Flags, Floats


class TwoTables(NamedTuple):
    """Indexed by state, table and action, so that a state's two rows share a cache line."""

    tables: Floats

    @classmethod
    def blank(cls, q: Floats, outcomes: int, settings: Choices) -> TwoTables:
        return cls(np.stack([q, q], axis=1))

    def is_valid(self, q: Floats, at: Position) -> bool:
        return all(is_q_table(self.tables[:, table], np.isfinite(q)) for table in range(2))

    def reset(self, states: Flags, value: float) -> None:
        self.tables[states] = value


@inlined
def double_q(agent: Agent[TwoTables], step: Step) -> Update:
    tables = agent.memory.tables
    mine = below(draw(step.bits, COIN), 2)
    other = np.uint32(1 - mine)
    best = first_best(fixed(tables[step.next_state, mine], agent.actions, agent.floor))
    update = temporal_difference(tables[:, mine], step, tables[step.next_state, other, best])
    agent.q[step.state, step.action] = (update.new + tables[step.state, other, step.action]) / 2
    return update


def _defaults(traits: Traits) -> Choices:
    # Its values can fall too low for good, and only exploring tries those actions again.
    return {
        "alpha": default_alpha(traits, without_chance=0.3),
        "epsilon": Schedule.constant(0.5 if traits.world.rewards.has_danger else 0.3),
        "temperature": default_temperature(traits, steps=2, half_life=10_000),
    }


LEARNER = Learner(
    title="Double Q",
    section="6.7",
    equation="Q₁(S,A) ← Q₁(S,A) + α [R + γ Q₂(S′, argmax Q₁(S′,·)) − Q₁(S,A)]",
    update=double_q,
    estimate=Estimate(LooksAt.ALL, "Q₂(S′,A*)", "the other table's Q"),
    table_symbol="Q₁",
    afterwards="Q is the mean of both tables",
    memory=Memory(TwoTables.blank, TwoTables.is_valid, reset=TwoTables.reset),
    defaults=_defaults,
)
