"""What a learner is given, and what it hands back."""

from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.compiled import fixed, inlined
from tui_rl.learning.policies import Action, Policy, Row
from tui_rl.learning.randomness import Bits
from tui_rl.settings.schedules import CLOCKS, FORMS, Schedule
from tui_rl.worlds.dynamics import Floats

State = np.uint32
Record = Any
"""One element of a structured array."""

EXP, LINEAR, INVERSE = range(len(FORMS))
PER_EPISODE, PER_STEP, PER_VISIT = range(len(CLOCKS))

# `origin` is the tick at which the schedule was set.
SCHEDULE = np.dtype(
    [
        *((name, "f8") for name in ("start", "end", "pace", "settles_at")),
        *((name, "i8") for name in ("form", "clock", "origin")),
    ]
)

Memory = TypeVar("Memory")


class Agent(NamedTuple, Generic[Memory]):
    """`memory` is whatever else one kind of learner keeps."""

    q: Floats
    visits: NDArray[np.int64]
    memory: Memory
    actions: tuple[int, ...]
    alpha: Record
    gamma: float
    lambda_: float
    planning_steps: int


class Step(NamedTuple):
    """One move. `discount` is γ, or 0 where the move ended the episode.

    `last` also holds where the episode was only cut short. `next_action` is chosen ahead for
    on-policy learners alone.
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
    return fixed(agent.q[state], agent.actions)


def schedule_record(schedule: Schedule, origin: int) -> tuple[float, ...]:
    form = list(FORMS).index(schedule.form) if schedule.form in FORMS else EXP
    shape = (schedule.start, schedule.end, schedule.pace, min(schedule.settles_at, 1e300))
    return (*shape, form, CLOCKS.index(schedule.clock), origin)


@inlined
def level(schedule: Record, tick: int) -> float:
    """A schedule's value at one tick of its clock."""
    elapsed = float(tick - schedule["origin"])
    start: float = schedule["start"]
    end: float = schedule["end"]
    pace: float = schedule["pace"]
    if elapsed >= schedule["settles_at"]:
        return end
    if schedule["form"] == INVERSE:
        return start * pace / (pace + elapsed)
    if schedule["form"] == LINEAR:
        return start + (end - start) * elapsed / pace
    return max(end, start * float(pace**elapsed))


@inlined
def is_per_visit(agent: Agent[Any]) -> bool:
    return bool(agent.alpha["clock"] == PER_VISIT)


@inlined
def step_size(agent: Agent[Any], step: Step, state: State, action: Action) -> float:
    """α for any entry, which differs from the step's own only under a /visit schedule."""
    if is_per_visit(agent):
        return level(agent.alpha, agent.visits[state, action])
    return step.alpha
