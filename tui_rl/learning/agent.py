"""What a learner is given, what it hands back, and the update that all learners share."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined
from tui_rl.jit.primitives import fixed
from tui_rl.learning.policies import Action, Policy, Row, choose
from tui_rl.learning.randomness import Bits
from tui_rl.learning.schedules import PER_VISIT, Record, level
from tui_rl.worlds.dynamics import Floats, Ragged

State = np.uint32


class Agent[Kept](NamedTuple):
    """`memory` is whatever else one kind of learner keeps.

    An action that is not allowed has a Q of -inf. Where there are any, `row` gives them `floor`.
    `actions` is None where they are many. `outcomes` and `ragged` only lay out a model.
    """

    q: Floats
    visits: NDArray[np.int64]
    memory: Kept
    settings: Record
    gamma: float
    actions: tuple[int, ...] | None
    floor: float | None
    outcomes: int
    ragged: Ragged | None


class Step(NamedTuple):
    """One move. `discount` is γ, or 0 where the move ended the episode.

    `last` also holds where the episode was only cut short. `next_action` is chosen ahead for the
    learners alone whose target needs it.
    """

    state: State
    action: Action
    outcome: np.uint32
    reward: float
    next_state: State
    next_action: Action
    discount: float
    last: bool
    alpha: float
    policy: Policy
    bits: Bits


class Update(NamedTuple):
    """The arithmetic of a step's own update: `ahead` is its estimate of the next state."""

    ahead: float
    target: float
    old: float
    new: float
    alpha: float


@inlined
def row(agent: Agent[Any], state: State) -> Row:
    """Q(state, ·)"""
    return fixed(agent.q[state], agent.actions, agent.floor)


@inlined
def choose_by_q(agent: Agent[Any], state: State, policy: Policy, bits: Bits) -> tuple[Action, bool]:
    return choose(row(agent, state), policy, bits)


@inlined
def temporal_difference(q: Floats, step: Step, ahead: float) -> Update:
    """Q(S, A) ← Q(S, A) + α [R + γ ahead - Q(S, A)]"""
    target = step.reward + step.discount * ahead
    old = q[step.state, step.action]
    new = old + step.alpha * (target - old)
    q[step.state, step.action] = new
    return Update(ahead, target, old, new, step.alpha)


@inlined
def move_towards(
    agent: Agent[Any], step: Step, state: State, action: Action, target: float
) -> Update:
    """Q(s, a) ← Q(s, a) + α [target - Q(s, a)], for any entry."""
    alpha, old = step_size(agent, step, state, action), agent.q[state, action]
    agent.q[state, action] = new = old + alpha * (target - old)
    return Update(0.0, target, old, new, alpha)


@inlined
def is_per_visit(agent: Agent[Any]) -> bool:
    return bool(agent.settings["alpha"]["clock"] == PER_VISIT)


@inlined
def step_size(agent: Agent[Any], step: Step, state: State, action: Action) -> float:
    """α for any entry, which differs from the step's own only under a /visit schedule."""
    if is_per_visit(agent):
        return level(agent.settings["alpha"], agent.visits[state, action])
    return step.alpha
