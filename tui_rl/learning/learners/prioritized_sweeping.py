"""Prioritized sweeping: after each real step, work backwards from the largest change."""

from typing import NamedTuple

import numpy as np

from tui_rl.jit.kernels import inlined
from tui_rl.jit.priority_queue import Queue, pop, push
from tui_rl.learning.agent import Agent, Step, Update
from tui_rl.learning.learner import MAX_Q, Learner, Memory
from tui_rl.learning.learners.q_learning import q_learning
from tui_rl.learning.model import Model, plan, remember, target_of, times_seen
from tui_rl.learning.position import Position
from tui_rl.settings.choices import Choices
from tui_rl.worlds.dynamics import Floats, Indices
from tui_rl.worlds.spans import pair_of, span

SMALLEST_PRIORITY = 1e-4


class Sweeper(NamedTuple):
    """`first` begins each state's chain of the outcomes that lead to it."""

    model: Model
    first: Indices
    queue: Queue

    @classmethod
    def blank(cls, q: Floats, outcomes: int, settings: Choices) -> Sweeper:
        model = Model.blank(q, outcomes, settings)
        return cls(model, np.zeros(len(q), np.uint32), Queue.blank(q.size))

    def is_valid(self, q: Floats, at: Position) -> bool:
        tried = self.model.tried[: self.model.used[0]]
        return (
            self.model.is_valid(q, at)
            and _are_valid_chains(self)
            and self.queue.is_valid()
            and bool(np.isin(np.flatnonzero(self.queue.slots), tried).all())
        )


@inlined
def expected_target(agent: Agent[Sweeper], model: Model, pair: int) -> float:
    first, count = span(agent.ragged, agent.outcomes, pair)
    total = 0.0
    for outcome in range(count):
        seen = model.seen[first + outcome]
        if seen["count"]:
            total += seen["count"] * target_of(agent, seen)
    return total / times_seen(agent, model, pair)


@inlined
def link_outcome(sweeper: Sweeper, own: int, step: Step) -> None:
    """Puts the step's outcome in its next state's chain, and out of any that it was in."""
    seen = sweeper.model.seen
    entry = seen[own - 1]
    if entry["count"]:
        if entry["next"] == step.next_state:
            return
        link = sweeper.first[entry["next"]]
        if link == own:
            sweeper.first[entry["next"]] = entry["earlier"]
        while link:
            other = seen[link - 1]
            if other["earlier"] == own:
                other["earlier"] = entry["earlier"]
            link = other["earlier"]
    entry["earlier"] = sweeper.first[step.next_state]
    sweeper.first[step.next_state] = own


@inlined
def prioritized_sweeping(agent: Agent[Sweeper], step: Step) -> Update:
    q, sweeper = agent.q, agent.memory
    model, actions = sweeper.model, q.shape[1]
    update = q_learning(agent, step)
    pair = int(step.state * actions + step.action)
    first, _ = span(agent.ragged, agent.outcomes, pair)
    link_outcome(sweeper, first + int(step.outcome) + 1, step)
    remember(agent, model, pair, step)
    changed, turns = step.state, agent.settings["planning_steps"]
    for turn in range(turns + 1):
        link = sweeper.first[changed]
        while link:
            pair = pair_of(agent.ragged, agent.outcomes, link - 1)
            error = abs(expected_target(agent, model, pair) - q[pair // actions, pair % actions])
            if error > SMALLEST_PRIORITY:
                push(sweeper.queue, pair, error)
            link = model.seen[link - 1]["earlier"]
        if turn == turns or sweeper.queue.size[0] == 0:
            break
        pair = pop(sweeper.queue)
        changed = plan(agent, step, pair, expected_target(agent, model, pair))
    return update


def _are_valid_chains(sweeper: Sweeper) -> bool:
    """Each outcome that was seen is once in the chain of its next state, and every chain ends."""
    seen = sweeper.model.seen
    own = np.flatnonzero(seen["count"]) + 1
    earlier, following = seen["earlier"][own - 1], seen["next"][own - 1]
    links = np.concatenate([sweeper.first, earlier])
    chains = np.concatenate([np.arange(len(sweeper.first)), following])[links > 0]
    links = links[links > 0]
    if not (
        np.array_equal(np.sort(links), own) and np.array_equal(seen["next"][links - 1], chains)
    ):
        return False
    # Each round doubles how far along its chain an outcome looks, until it sees the end.
    ahead = np.searchsorted(np.append(0, own), np.append(0, earlier))
    for _ in range(len(own).bit_length()):
        ahead = ahead[ahead]
    return not ahead.any()


LEARNER = Learner(
    title="Prioritized sweeping",
    section="8.4",
    equation="Q(s,a) ← Q(s,a) + α [Σ p(s′,r) (r + γ max Q(s′,·)) − Q(s,a)]",
    update=prioritized_sweeping,
    estimate=MAX_Q,
    afterwards="then it plans from its model",
    updates_others=True,
    memory=Memory(
        Sweeper.blank, Sweeper.is_valid, fits=lambda kept, dynamics: kept.model.fits(dynamics)
    ),
    settings=("planning_steps",),
    step_cost=lambda settings: 1 + settings.planning_steps,
    # A change reaches each predecessor, and its target is a sum over its outcomes.
    cost_of_outcomes=lambda outcomes: 1 + outcomes**2 / 100,
)
