"""Monte Carlo: every visit moves towards the return that followed it.

An episode that was cut short is completed by the estimate of the state where it stopped.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, Step, Update, is_per_visit, move_towards, row
from tui_rl.learning.defaults import Traits, decaying, default_temperature
from tui_rl.learning.learner import EXPECTED_Q, Credit, Learner, Memory, Predictor, are_moves
from tui_rl.learning.policies import expected
from tui_rl.learning.position import LastUpdate, Position
from tui_rl.settings.choices import Choices
from tui_rl.settings.schedules import Schedule
from tui_rl.support.arrays import are_numbers
from tui_rl.worlds.dynamics import Floats

MOVE = np.dtype([("state", "u4"), ("action", "u4"), ("reward", "f8")])


class Episode(NamedTuple):
    """The first `used[0]` of `moves` are the episode so far."""

    moves: NDArray[np.void]
    used: NDArray[np.int64]

    @classmethod
    def blank(cls, q: Floats, outcomes: int, settings: Choices) -> Episode:
        return cls(np.zeros(settings["max_steps"], MOVE), np.zeros(1, np.int64))

    def is_valid(self, q: Floats, at: Position) -> bool:
        moves = self.moves[: self.used[0]]
        return are_moves(moves, self.used[0], q, at) and are_numbers(moves["reward"])


@inlined
def monte_carlo(agent: Agent[Episode], step: Step) -> Update:
    """The update handed back is that of the episode's last move."""
    q, visits, (moves, used) = agent.q, agent.visits, agent.memory
    move = moves[used[0]]
    move["state"], move["action"], move["reward"] = step.state, step.action, step.reward
    used[0] += 1
    if not step.last:
        old = q[step.state, step.action]
        return Update(0.0, old, old, old, step.alpha)

    # An α by visits must count the returns that an entry has had, so count these as they come.
    recount = is_per_visit(agent)
    for index in range(used[0] - 1 if recount else 0):
        visits[moves[index]["state"], moves[index]["action"]] -= 1
    ahead = expected(row(agent, step.next_state), step.policy)
    returned = step.reward + step.discount * ahead
    _, _, old, new, alpha = move_towards(agent, step, step.state, step.action, returned)
    update = Update(ahead, returned, old, new, alpha)
    visits[step.state, step.action] += recount
    for index in range(used[0] - 2, -1, -1):
        state, action = moves[index]["state"], moves[index]["action"]
        returned = moves[index]["reward"] + agent.gamma * returned
        move_towards(agent, step, state, action, returned)
        if recount:
            visits[state, action] += 1
    # The loop counts the last move itself.
    visits[step.state, step.action] -= recount
    used[0] = 0
    return update


def _credit(episode: Episode, update: LastUpdate) -> Credit | None:
    return Credit(update.state, [update.reward], others=True) if update.last else None


def _defaults(traits: Traits) -> Choices:
    # Whole returns vary widely.
    alpha = Schedule.constant(0.005 if traits.softmax else 0.02)
    if traits.world.dynamics.is_stochastic and not traits.world.has_goal:
        alpha = Schedule("inverse", alpha.start, 0.0, 2000.0, "visit")
    return {
        "alpha": alpha,
        "epsilon": decaying(0.5, 30_000),
        "temperature": default_temperature(traits, steps=10, half_life=30_000),
        "max_steps": max(100, 8 * traits.distance),
    }


LEARNER = Learner(
    title="Monte Carlo",
    section="5",
    equation="Q(S,A) ← Q(S,A) + α [G − Q(S,A)]",
    update=monte_carlo,
    estimate=EXPECTED_Q,
    afterwards="earlier moves learn their returns",
    on_policy=True,
    updates_others=True,
    waits_for_return=True,
    predictor=Predictor(credit=_credit, reach=lambda settings: settings.max_steps),
    memory=Memory(Episode.blank, Episode.is_valid, drop_episode=lambda kept: kept.used.fill(0)),
    defaults=_defaults,
    longest_episode=20_000_000,
)
