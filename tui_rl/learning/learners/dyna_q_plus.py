"""Dyna-Q+: Dyna-Q, whose planning adds κ √τ to the reward of a pair last tried τ steps ago.

It also plans the untried actions of the states that it has acted in, as staying put for nothing.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined
from tui_rl.jit.primitives import entry, width
from tui_rl.learning.agent import Agent, State, Step, Update, row
from tui_rl.learning.defaults import Traits, rounded
from tui_rl.learning.learner import MAX_Q, Learner, Memory
from tui_rl.learning.learners.dyna_q import LEARNER as DYNA_Q
from tui_rl.learning.learners.q_learning import q_learning
from tui_rl.learning.model import Model, plan, remember, sampled_target
from tui_rl.learning.policies import DISALLOWED, highest
from tui_rl.learning.position import Position
from tui_rl.learning.randomness import PLANNING, below, draw
from tui_rl.settings.choices import Choices
from tui_rl.settings.parsers import LARGEST_REWARD
from tui_rl.support.arrays import are_below
from tui_rl.worlds.dynamics import Floats, Indices

KNOWN, NOW = range(2)
# By default, the bonus outweighs a wasted step once τ is this many steps for each entry of Q.
STEPS_PER_ENTRY = 100
# Under chance, or with no goal, actions may differ by this part of a step's reward.
SMALL_PART = 0.01


class TimedModel(NamedTuple):
    """`tried_at` is by pair, and 0 for never. `known` lists the pairs of the states acted in.

    `counts` say how many are KNOWN, and which step it is NOW.
    """

    model: Model
    tried_at: NDArray[np.int64]
    known: Indices
    counts: NDArray[np.int64]

    @classmethod
    def blank(cls, q: Floats, outcomes: int, settings: Choices) -> TimedModel:
        by_pair = np.zeros(q.size, np.int64), np.zeros(q.size, np.uint32)
        return cls(Model.blank(q, outcomes, settings), *by_pair, np.zeros(2, np.int64))

    def is_valid(self, q: Floats, at: Position) -> bool:
        count, now = self.counts.tolist()
        tried = self.model.tried[: self.model.used[0]]
        acted_in = self.tried_at.reshape(q.shape).any(axis=1, keepdims=True)
        known = np.flatnonzero(acted_in & np.isfinite(q))
        return (
            self.model.is_valid(q, at)
            and (count, now) == (len(known), at.steps)
            and are_below(self.tried_at, now + 1)
            and np.array_equal(np.sort(tried), np.flatnonzero(self.tried_at))
            and np.array_equal(np.sort(self.known[:count]), known)
        )


@inlined
def meet_state(agent: Agent[TimedModel], state: State) -> None:
    """Lists its allowed actions, unless one of them has been tried."""
    _, tried_at, known, counts = agent.memory
    values = row(agent, state)
    first = int(state * width(values))
    for action in range(width(values)):
        if tried_at[first + action]:
            return
    for action in range(width(values)):
        if entry(values, action) > DISALLOWED:
            known[counts[KNOWN]] = first + action
            counts[KNOWN] += 1


@inlined
def dyna_q_plus(agent: Agent[TimedModel], step: Step) -> Update:
    (model, tried_at, known, counts), actions = agent.memory, agent.q.shape[1]
    update = q_learning(agent, step)
    pair, now = int(step.state * actions + step.action), counts[NOW] + 1
    if not tried_at[pair]:
        meet_state(agent, step.state)
    remember(agent, model, pair, step)
    tried_at[pair] = counts[NOW] = now
    for turn in range(agent.settings["planning_steps"]):
        bits = draw(step.bits, PLANNING + turn)
        pair = int(known[below(bits, counts[KNOWN])])
        if tried_at[pair]:
            target = sampled_target(agent, model, pair, bits)
        else:
            # In competition γ is negative because the turn passes, which here it does not.
            target = abs(agent.gamma) * highest(row(agent, State(pair // actions)))
        plan(agent, step, pair, target + agent.settings["kappa"] * math.sqrt(now - tried_at[pair]))
    return update


def _defaults(traits: Traits) -> Choices:
    world = traits.world
    entries = int(world.playable.sum()) * world.dynamics.actions
    kappa = traits.wasted_step / math.sqrt(STEPS_PER_ENTRY * max(entries, 1))
    if world.dynamics.is_stochastic or not world.has_goal:
        kappa *= SMALL_PART
    return {"kappa": rounded(min(kappa, LARGEST_REWARD))}


LEARNER = Learner(
    title="Dyna-Q+",
    section="8.3",
    equation="Q(s,a) ← Q(s,a) + α [r + κ √τ + γ max Q(s′,·) − Q(s,a)]",
    update=dyna_q_plus,
    estimate=MAX_Q,
    afterwards="then it plans, with the bonus κ √τ",
    updates_others=True,
    memory=Memory(
        TimedModel.blank, TimedModel.is_valid, fits=lambda kept, dynamics: kept.model.fits(dynamics)
    ),
    settings=("planning_steps", "kappa"),
    defaults=_defaults,
    step_cost=DYNA_Q.step_cost,
    cost_of_outcomes=DYNA_Q.cost_of_outcomes,
)
