"""Learners that also learn from a model of what they have seen (Sutton and Barto, chapter 8)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.compiled import inlined
from tui_rl.jit.priority_queue import Queue, pop, push
from tui_rl.learning.agent import Agent, Record, State, Step, Update, row, step_size
from tui_rl.learning.one_step import q_learning
from tui_rl.learning.policies import Action, highest
from tui_rl.learning.randomness import PLANNING, below, draw, uniform
from tui_rl.worlds.dynamics import Floats, Indices

SMALLEST_PRIORITY = 1e-4
# `earlier` chains the outcomes that lead to one state. Links count from 1, and 0 ends a chain.
SEEN = np.dtype(
    [("reward", "f8"), ("discount", "f8"), ("count", "i8"), ("next", "u4"), ("earlier", "u4")]
)


class Model(NamedTuple):
    """The agent's own record, by pair (state × actions + action) and outcome.

    After the map is edited it stays wrong until the agent finds out.
    """

    seen: NDArray[np.void]
    tried: Indices
    used: NDArray[np.int64]

    @classmethod
    def blank(cls, q: Floats, outcomes: int, max_steps: int) -> "Model":
        return cls(
            np.zeros((q.size, outcomes), SEEN), np.zeros(q.size, np.uint32), np.zeros(1, np.int64)
        )


class Sweeper(NamedTuple):
    """`first` begins each state's chain of the outcomes that lead to it."""

    model: Model
    first: Indices
    queue: Queue

    @classmethod
    def blank(cls, q: Floats, outcomes: int, max_steps: int) -> "Sweeper":
        return cls(
            Model.blank(q, outcomes, max_steps), np.zeros(len(q), np.uint32), Queue.blank(q.size)
        )


Planner = Agent[Model] | Agent[Sweeper]


@inlined
def times_seen(model: Model, pair: int) -> int:
    total = 0
    for outcome in range(model.seen.shape[1]):
        total += model.seen[pair, outcome]["count"]
    return total


@inlined
def remember(model: Model, pair: int, step: Step) -> None:
    if times_seen(model, pair) == 0:
        model.tried[model.used[0]] = pair
        model.used[0] += 1
    seen = model.seen[pair, step.outcome]
    seen["reward"], seen["discount"], seen["next"] = step.reward, step.discount, step.next_state
    seen["count"] += 1


@inlined
def target_of(agent: Planner, seen: Record) -> float:
    return float(seen["reward"] + seen["discount"] * highest(row(agent, seen["next"])))


@inlined
def plan(agent: Planner, step: Step, pair: int, target: float) -> State:
    actions = agent.q.shape[1]
    state, action = State(pair // actions), Action(pair % actions)
    alpha = step_size(agent, step, state, action)
    agent.q[state, action] += alpha * (target - agent.q[state, action])
    return state


@inlined
def dyna_q(agent: Agent[Model], step: Step) -> Update:
    """8.2: after each real step, replay tried pairs at random, each outcome as often as seen."""
    model = agent.memory
    update = q_learning(agent, step)
    remember(model, int(step.state * agent.q.shape[1] + step.action), step)
    for turn in range(agent.planning_steps):
        bits = draw(step.bits, PLANNING + turn)
        pair = model.tried[below(bits, model.used[0])]
        left, outcome = uniform(bits) * times_seen(model, pair), 0
        for earlier in range(model.seen.shape[1] - 1):
            left -= model.seen[pair, earlier]["count"]
            outcome += left >= 0
        plan(agent, step, pair, target_of(agent, model.seen[pair, outcome]))
    return update


@inlined
def expected_target(agent: Planner, model: Model, pair: int) -> float:
    total = 0.0
    for outcome in range(model.seen.shape[1]):
        total += model.seen[pair, outcome]["count"] * target_of(agent, model.seen[pair, outcome])
    return total / times_seen(model, pair)


@inlined
def link_outcome(sweeper: Sweeper, pair: int, step: Step) -> None:
    """Puts the step's outcome in its next state's chain, and out of any that it was in."""
    seen, outcomes = sweeper.model.seen, sweeper.model.seen.shape[1]
    entry, own = seen[pair, step.outcome], pair * outcomes + step.outcome + 1
    if entry["count"]:
        if entry["next"] == step.next_state:
            return
        link = sweeper.first[entry["next"]]
        if link == own:
            sweeper.first[entry["next"]] = entry["earlier"]
        while link:
            other = seen[(link - 1) // outcomes, (link - 1) % outcomes]
            if other["earlier"] == own:
                other["earlier"] = entry["earlier"]
            link = other["earlier"]
    entry["earlier"] = sweeper.first[step.next_state]
    sweeper.first[step.next_state] = own


@inlined
def prioritized_sweeping(agent: Agent[Sweeper], step: Step) -> Update:
    """8.4: after each real step, work backwards from where the values changed the most."""
    q, sweeper = agent.q, agent.memory
    model, actions, outcomes = sweeper.model, q.shape[1], sweeper.model.seen.shape[1]
    update = q_learning(agent, step)
    pair = int(step.state * actions + step.action)
    link_outcome(sweeper, pair, step)
    remember(model, pair, step)
    changed = step.state
    for turn in range(agent.planning_steps + 1):
        link = sweeper.first[changed]
        while link:
            pair = (link - 1) // outcomes
            error = abs(expected_target(agent, model, pair) - q[pair // actions, pair % actions])
            if error > SMALLEST_PRIORITY:
                push(sweeper.queue, pair, error)
            link = model.seen[pair, (link - 1) % outcomes]["earlier"]
        if turn == agent.planning_steps or sweeper.queue.size[0] == 0:
            break
        pair = pop(sweeper.queue)
        changed = plan(agent, step, pair, expected_target(agent, model, pair))
    return update
