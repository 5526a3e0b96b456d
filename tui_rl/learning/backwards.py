"""Plans a whole model without chance at once: backwards from its endings, the best state first."""

from typing import Any, NamedTuple

import numpy as np

from tui_rl.jit.kernels import inlined
from tui_rl.jit.primitives import FLOOR, entry, signed, width
from tui_rl.jit.priority_queue import Queue, pop, push
from tui_rl.learning.agent import Agent, State, row
from tui_rl.learning.model import Model
from tui_rl.learning.policies import highest
from tui_rl.worlds.dynamics import Floats, Indices

# Where moves only cost, this is Dijkstra's search and updates each pair once. A circle that pays
# would keep it going for ever.
MOST_UPDATES_OF_A_PAIR = 8


class Workspace(NamedTuple):
    """`first` begins each state's chain of the pairs that lead to it. Each plan fills it anew."""

    first: Indices
    queue: Queue

    @classmethod
    def blank(cls, states: int) -> Workspace:
        return cls(np.zeros(states, np.uint32), Queue.blank(states))

    def is_valid(self) -> bool:
        return self.queue.is_valid() and bool(self.queue.size[0] == 0)


@inlined
def begin_at_endings(agent: Agent[Any], model: Model, values: Floats, work: Workspace) -> None:
    """An untried action counts as an ending that is worth its Q."""
    for state in range(len(values)):
        work.first[state] = 0
    for state in range(len(values)):
        own, best = row(agent, State(state)), FLOOR
        for action in range(width(own)):
            pair = state * width(own) + action
            seen = model.seen[pair]
            if seen["discount"] != 0:
                seen["earlier"], work.first[seen["next"]] = work.first[seen["next"]], pair + 1
            else:
                best = max(best, seen["reward"] if seen["count"] else entry(own, action))
        values[state] = best
    for state in range(len(values)):
        if work.first[state] and values[state] > FLOOR:
            push(work.queue, state, values[state])


@inlined
def plan_backwards(agent: Agent[Any], model: Model, values: Floats, work: Workspace) -> None:
    """Leaves each state's highest Q in `values`."""
    q, actions = agent.q, agent.q.shape[1]
    begin_at_endings(agent, model, values, work)
    left, lowest = MOST_UPDATES_OF_A_PAIR * model.used[0], -FLOOR
    while work.queue.size[0]:
        following = pop(work.queue)
        link = signed(work.first[following])
        while link:
            seen, state = model.seen[link - 1], (link - 1) // actions
            q.flat[link - 1] = target = seen["reward"] + seen["discount"] * values[following]
            if target > values[state] and (left > 0 or values[state] == FLOOR):
                values[state] = target
                push(work.queue, state, target)
            link, left, lowest = signed(seen["earlier"]), left - 1, min(lowest, target)
    # A move into a trap with no ending must not keep its optimism.
    for state in range(len(values)):
        link = signed(work.first[state]) if values[state] == FLOOR else 0
        while link:
            q.flat[link - 1] = min(q.flat[link - 1], lowest)
            link = signed(model.seen[link - 1]["earlier"])
    for state in range(len(values)):
        values[state] = highest(row(agent, State(state)))
