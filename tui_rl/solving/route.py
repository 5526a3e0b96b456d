"""One episode of a policy, move by move."""

import math
import random
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_rl.maps.model import Cell
from tui_rl.worlds.dynamics import ENDS, Event, Floats, Indices
from tui_rl.worlds.spans import span
from tui_rl.worlds.world import World
lazy from tui_rl.solving.chains import Chain

MAX_ROUTE_STEPS = 5_000_000


class Move(NamedTuple):
    state: int
    action: int
    outcome: int
    reward: float
    next_state: int
    event: Event


@dataclass(frozen=True, eq=False)
class Route:
    """`outcome` is goal, hole (any other ending), loop or cut-short. The start is in `states`.

    In a world with no goal, an ending's outcome is end.
    """

    world: World
    outcome: str
    states: list[int]
    actions: list[int]
    outcomes: list[int]

    @property
    def steps(self) -> int:
        return len(self.actions)

    def move(self, index: int) -> Move:
        taken = (self.states[index], self.actions[index], self.outcomes[index])
        dynamics = self.world.dynamics
        entry = dynamics.entry(*taken)
        reward, event = dynamics.reward.item(entry), Event(dynamics.event.item(entry))
        return Move(*taken, reward, self.states[index + 1], event)

    @cached_property
    def returns(self) -> Floats:
        """The first agent's return before each move, and after the last."""
        rewards = self._along(self.world.dynamics.reward)
        if self.world.competing:
            rewards[1::2] *= -1
        return np.concatenate([[0.0], np.cumsum(rewards)])

    @property
    def total(self) -> float:
        return float(self.returns[-1])

    @property
    def length(self) -> float:
        lengths = self.world.lengths
        return self.steps if lengths is None else math.fsum(self._along(lengths))

    @cached_property
    def places(self) -> np.ndarray:
        """The start, then where each move left the agent that made it."""
        space, states = self.world.space, np.array(self.states)
        return np.concatenate([space.place(states[:1]), space.landing(states[1:])])

    @property
    def cells(self) -> list[Cell]:
        return [divmod(place, self.world.layout.map.cols) for place in self.places.tolist()]

    def _along(self, table: Floats) -> Floats:
        entries = np.array([self.states[:-1], self.actions, self.outcomes], np.intp)
        along: Floats = table.flat[self.world.dynamics.entry(*entries)]
        return along


def follow(
    world: World,
    policy: Indices,
    start: int,
    max_steps: int,
    seed: int | None,
    stops_at_loop: bool = True,
) -> Route:
    """Under chance this is one sample, drawn apart from any run's random state.

    With no `seed`, every move goes as intended, or as is likeliest. A normal reward counts as its
    mean.
    """
    dynamics = world.dynamics
    draws = random.Random(seed)
    stuck: set[int] | None = None
    if dynamics.is_stochastic and seed is not None:
        chain = Chain(dynamics, policy, np.array([start], np.uint32))
        stuck = set(chain.states[chain.stuck].tolist())
    width, branches, chances = dynamics.actions, dynamics.outcomes, dynamics.chances
    states, actions, outcomes, seen = [start], [], [], {start}
    state, ending = start, "cut-short"
    for _ in range(min(max_steps, MAX_ROUTE_STEPS)):
        action, outcome = policy.item(state), 0
        first, count = span(dynamics.ragged, branches, state * width + action)
        if stuck is not None:
            outcome = draws.choices(range(count), chances.flat[first : first + count].tolist())[0]
        elif dynamics.ragged:
            outcome = int(chances[first : first + count].argmax())
        event, state = dynamics.event.item(first + outcome), dynamics.next.item(first + outcome)
        states.append(state)
        actions.append(action)
        outcomes.append(outcome)
        if event >= ENDS:
            ending = {Event.GOAL: "goal", Event.END: "end"}.get(Event(event), "hole")
            break
        if stops_at_loop and state in seen and (stuck is None or state in stuck):
            ending = "loop"
            break
        seen.add(state)
    return Route(world, ending, states, actions, outcomes)
