"""Searches backwards from the endings: shortest routes, and gains in value."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_rl.jit.priority_queue import Queue
from tui_rl.solving import kernels
from tui_rl.worlds.dynamics import ENDS, Dynamics, Event, Flags, Floats, Indices


class Search(NamedTuple):
    """Each state's cost to an ending, which is infinite if it has none, and its first action."""

    cost: Floats
    policy: Indices


class Graph:
    """The dynamics, with the outcomes that lead to each state."""

    def __init__(self, dynamics: Dynamics) -> None:
        self.dynamics = dynamics
        # Searches whose gains are not spread never follow a link.
        self._no_links = np.zeros(1, np.uint32), np.zeros(1, np.uint32)

    @cached_property
    def _links(self) -> tuple[Indices, Indices]:
        first = np.zeros(self.dynamics.states, np.uint32)
        earlier = np.empty(self.dynamics.next.size + 1, np.uint32)
        kernels.link_predecessors(self.dynamics, first, earlier)
        return first, earlier

    def cheapest(self, rewards: Floats, done: Flags | None = None) -> Search:
        """As if the agent chose its outcomes, each paying `rewards`; -inf forbids one.

        States that are `done` count as endings.
        """
        values = np.full(self.dynamics.states, -np.inf)
        if done is not None:
            values[done] = 0.0
        policy = np.zeros(len(values), np.uint32)
        self.improve(self.dynamics._replace(reward=rewards), 1.0, 0.0, values, policy, chooses=True)
        return Search(-values, policy)

    def shortest(self, lengths: Floats | None, safe: bool = True) -> Search:
        """To a goal. A safe route takes only intended moves, and touches no cliff or patrol."""
        event = self.dynamics.event
        rewards = np.full(event.shape, -1.0) if lengths is None else -lengths
        rewards[event > Event.GOAL] = -np.inf
        if safe:
            rewards[(event == Event.CLIFF) | (event == Event.HIT)] = -np.inf
            rewards[:, :, 1:] = -np.inf
        return self.cheapest(rewards)

    def nearest_ending(self) -> Search:
        dynamics = self.dynamics
        if dynamics.event.max() < ENDS:
            return Search(np.full(dynamics.states, np.inf), np.zeros(dynamics.states, np.uint32))
        return self.cheapest(np.full(dynamics.event.shape, -1.0))

    def traps(self) -> Flags:
        """The states from which no episode can end."""
        trapped: Flags = np.isinf(self.nearest_ending().cost)
        return trapped

    def sure_to_finish(self, done: Flags) -> Search:
        """A policy that ends or gets to `done` for certain, from every state where one does."""
        dynamics = self.dynamics
        alive = np.ones(dynamics.states, bool)
        while True:
            risky = dynamics.by_outcome(dynamics.may(~alive[dynamics.next] & dynamics.goes_on))
            # Unlikely outcomes cost more, so that the policy does not wait on luck.
            with np.errstate(divide="ignore"):
                search = self.cheapest(np.where(risky, -np.inf, -1 / dynamics.chances), done)
            if np.array_equal(reached := np.isfinite(search.cost), alive):
                return search
            alive = reached

    def endless(self, among: Flags | bool = True) -> Flags:
        """By state and action: whether it begins a walk that never ends, `among` these alone."""
        dynamics = self.dynamics
        kept = ~dynamics.may(dynamics.event >= ENDS) & dynamics.distinct & among
        left = kept.sum(axis=1, dtype=np.uint32)
        if left.any() and not left.all():
            kernels.keep_endless(dynamics, *self._links, kept, left, np.empty_like(left))
        return kept

    def improve(
        self,
        dynamics: Dynamics,
        discount: float,
        tolerance: float,
        values: Floats,
        policy: Indices,
        *,
        chooses: bool = False,
        spreads: bool = True,
    ) -> int:
        """`dynamics` may differ from the graph's own in their rewards."""
        queue, spent = Queue.blank(len(values)), np.full(len(values), not spreads)
        first, earlier = self._links if spreads else self._no_links
        return kernels.improve(
            dynamics, dynamics.actions, chooses, first, earlier,
            discount, tolerance, values, policy, queue, spent,
        )  # fmt: skip
