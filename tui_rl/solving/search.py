"""Searches backwards from the endings: shortest routes, and gains in value."""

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
        self._first = np.zeros(dynamics.states, np.uint32)
        self._earlier = np.empty(dynamics.next.size + 1, np.uint32)
        kernels.link_predecessors(dynamics, self._first, self._earlier)

    def cheapest(self, rewards: Floats, done: Flags | None = None) -> Search:
        """As if the agent chose its outcomes, each paying `rewards`; -inf forbids one.

        States that are `done` count as endings.
        """
        states, _, outcomes = self.dynamics.next.shape
        shape = (states, -1, 1)
        chosen = self.dynamics._replace(
            next=self.dynamics.next.reshape(shape),
            reward=rewards.reshape(shape),
            event=self.dynamics.event.reshape(shape),
            chance=np.ones((1, rewards[0].size, 1)),
        )
        values = np.full(states, -np.inf)
        if done is not None:
            values[done] = 0.0
        policy = np.zeros(states, np.uint32)
        self.improve(chosen, 1.0, 0.0, values, policy)
        return Search(-values, policy // np.uint32(outcomes))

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
        return self.cheapest(np.full(self.dynamics.event.shape, -1.0))

    def traps(self) -> Flags:
        """The states from which no episode can end."""
        trapped: Flags = np.isinf(self.nearest_ending().cost)
        return trapped

    def sure_to_finish(self, done: Flags) -> Search:
        """A policy that ends or gets to `done` for certain, from every state where one does."""
        dynamics = self.dynamics
        alive = np.ones(dynamics.states, bool)
        while True:
            risky = (~alive[dynamics.next] & (dynamics.event < ENDS)).any(axis=2, keepdims=True)
            # Unlikely outcomes cost more, so that the policy does not wait on luck.
            with np.errstate(divide="ignore"):
                search = self.cheapest(np.where(risky, -np.inf, -1 / dynamics.chance), done)
            if np.array_equal(reached := np.isfinite(search.cost), alive):
                return search
            alive = reached

    def improve(
        self, dynamics: Dynamics, discount: float, tolerance: float, values: Floats, policy: Indices
    ) -> int:
        """`dynamics` may differ from the graph's own in their rewards."""
        queue, spent = Queue.blank(len(values)), np.zeros(len(values), bool)
        return kernels.improve(
            dynamics, self._first, self._earlier, discount, tolerance, values, policy, queue, spent
        )
