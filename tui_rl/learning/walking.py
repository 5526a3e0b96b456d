"""Exploring a world without chance: walk to the nearest untried action, by the agent's own model.

It goes in rounds, each of which tries every action once, since the world may have been edited.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined
from tui_rl.jit.primitives import entry, signed, width
from tui_rl.learning.agent import Agent, State, Step, row
from tui_rl.learning.model import Model
from tui_rl.learning.policies import DISALLOWED
from tui_rl.learning.position import NOTHING
from tui_rl.support.arrays import are_below
from tui_rl.worlds.dynamics import Flags, Floats, Indices

HEAD, TAIL = range(2)
MOVES_LEFT, NEXT_ROUND, UNDER_WAY = range(3)
# The next round begins when the run is twice as old as at this one's last try, and this much more.
SHORTEST_REST = 100


class Search(NamedTuple):
    """Breadth first from `queue[0]`. `via` has the pair that led to a state, counted from 1."""

    queue: Indices
    via: Indices
    ends: NDArray[np.int64]

    @classmethod
    def blank(cls, states: int) -> Search:
        return cls(np.zeros(states, np.uint32), np.zeros(states, np.uint32), np.zeros(2, np.int64))

    def is_valid(self, q: Floats) -> bool:
        """Each state is queued once, and after the one that led to it."""
        head, tail = self.ends.tolist()
        queued = self.queue[: max(tail, 0)]
        if not (
            0 <= head <= tail <= len(q)
            and np.array_equal(np.sort(queued), np.flatnonzero(self.via))
            and are_below(self.via, q.size + 1)
        ):
            return False
        place, pairs = np.full(len(q), tail), self.via[queued[1:]] - 1
        place[queued] = np.arange(tail)
        is_earlier = place[pairs // q.shape[1]] < np.arange(1, tail)
        return bool(is_earlier.all() and np.isfinite(q.flat[pairs]).all())


class Walk(NamedTuple):
    """A state's actions below `tried` have had their turn. From one that is `done`, all have.

    `route` has the pairs still to take, the next one last. The search `from_start` goes on where
    it stopped, so that a fall into a hole costs no new one. `counts` are the MOVES_LEFT, the step
    of the NEXT_ROUND, and whether an episode is UNDER_WAY.
    """

    tried: Indices
    done: Flags
    route: Indices
    from_start: Search
    nearby: Search
    counts: NDArray[np.int64]

    @classmethod
    def blank(cls, states: int) -> Walk:
        by_state = np.zeros(states, np.uint32), np.zeros(states, bool), np.zeros(states, np.uint32)
        counts = np.array([0, SHORTEST_REST, 0], np.int64)
        return cls(*by_state, Search.blank(states), Search.blank(states), counts)

    def is_valid(self, q: Floats) -> bool:
        route = self.route[: max(self.counts[MOVES_LEFT], 0)]
        return (
            are_below(self.tried, q.shape[1] + 1)
            and len(route) == self.counts[MOVES_LEFT]
            and are_below(route, q.size)
            and bool(np.isfinite(q.flat[route]).all())
            and self.from_start.is_valid(q)
            and self.nearby.is_valid(q)
        )


@inlined
def untried_action(agent: Agent[Any], walk: Walk, state: int) -> int:
    values = row(agent, State(state))
    for action in range(signed(walk.tried[state]), width(values)):
        if entry(values, action) > DISALLOWED:
            return action
    return NOTHING


@inlined
def clear(search: Search) -> None:
    for place in range(search.ends[TAIL]):
        search.via[search.queue[place]] = 0
    search.ends[HEAD] = search.ends[TAIL] = 0


@inlined
def enqueue(search: Search, state: int, pair: int) -> None:
    search.queue[search.ends[TAIL]], search.via[state] = state, pair + 1
    search.ends[TAIL] += 1


@inlined
def nearest_untried(agent: Agent[Any], model: Model, walk: Walk, search: Search) -> int:
    """The first state in the search that has an untried action, or NOTHING."""
    actions = agent.q.shape[1]
    while search.ends[HEAD] < search.ends[TAIL]:
        state = signed(search.queue[search.ends[HEAD]])
        if untried_action(agent, walk, state) != NOTHING:
            return state
        for pair in range(state * actions, (state + 1) * actions):
            seen = model.seen[pair]
            following = signed(seen["next"])
            if seen["discount"] != 0 and not (search.via[following] or walk.done[following]):
                enqueue(search, following, pair)
        search.ends[HEAD] += 1
    return NOTHING


@inlined
def find_route(agent: Agent[Any], model: Model, walk: Walk, origin: int) -> None:
    """Where there is none that an episode is long enough for, the states searched are done."""
    search = walk.nearby if walk.counts[UNDER_WAY] else walk.from_start
    if search.ends[TAIL] == 0 or search.queue[0] != origin:
        clear(search)
        enqueue(search, origin, 0)
    state, moves = nearest_untried(agent, model, walk, search), 0
    while state != NOTHING and state != origin:
        walk.route[moves] = pair = signed(search.via[state]) - 1
        state, moves = pair // agent.q.shape[1], moves + 1
    is_too_far = moves >= agent.settings["max_steps"]
    if state == NOTHING or (is_too_far and not walk.counts[UNDER_WAY]):
        for place in range(search.ends[TAIL]):
            walk.done[search.queue[place]] = True
        moves = 0
    walk.counts[MOVES_LEFT] = moves


@inlined
def next_move(agent: Agent[Any], model: Model, walk: Walk, state: int) -> int:
    """An untried action, or the way to one, or NOTHING."""
    action, actions = untried_action(agent, walk, state), agent.q.shape[1]
    if action != NOTHING or walk.done[state]:
        return action
    left = walk.counts[MOVES_LEFT]
    if left == 0 or signed(walk.route[left - 1]) // actions != state:
        find_route(agent, model, walk, state)
    if walk.counts[MOVES_LEFT] == 0:
        return NOTHING
    walk.counts[MOVES_LEFT] -= 1
    return signed(walk.route[walk.counts[MOVES_LEFT]] % actions)


@inlined
def note_move(agent: Agent[Any], walk: Walk, step: Step, now: int, is_news: bool) -> None:
    """A move that `is_news` though it has had its turn shows that the world has changed."""
    state, action = signed(step.state), signed(step.action)
    if now >= walk.counts[NEXT_ROUND] or (is_news and action < walk.tried[state]):
        for each in range(len(walk.tried)):
            walk.tried[each], walk.done[each] = 0, False
        clear(walk.from_start)
        clear(walk.nearby)
        walk.counts[MOVES_LEFT], walk.counts[NEXT_ROUND] = 0, 2 * now + SHORTEST_REST
    if action == untried_action(agent, walk, state):
        walk.tried[state], walk.counts[NEXT_ROUND] = action + 1, 2 * now + SHORTEST_REST
    walk.counts[UNDER_WAY] = not step.last
