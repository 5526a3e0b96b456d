"""A finite decision process, with names for its states and actions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_rl.maps.model import DIRECTIONS, Direction, Map
from tui_rl.support.errors import InputError
from tui_rl.worlds.dynamics import Dynamics, Event, Flags, Floats, Indices
from tui_rl.worlds.holdings import Holding, Holdings
from tui_rl.worlds.layout import Layout
from tui_rl.worlds.reward_range import RewardRange
from tui_rl.worlds.states import StateSpace
lazy from tui_rl.worlds.placement import Placement, place_states

MAX_STATES = 2048 * 2048
MAX_OUTCOMES = 64_000_000
# The loop is unrolled over actions and over outcomes, and compiling more would take minutes.
MOST_BRANCHES = 128


@dataclass(frozen=True, eq=False)
class World:
    """`allowed` is by state and action, or None where every action is allowed everywhere.

    In `dynamics` an action that is not allowed repeats its state's first allowed one. That changes
    no value, so the solver need not know of it.

    `turns[action, outcome]` is the action whose move then happens, and `gusts[outcome]` is what is
    added to the wind. `lengths` is for roads.
    """

    map: Map
    dynamics: Dynamics
    space: StateSpace
    actions: tuple[Direction, ...]
    playable: Flags
    allowed: Flags | None = None
    has_goal: bool = True
    competing: bool = False
    turns: np.ndarray | None = None
    lengths: Floats | None = None
    gusts: np.ndarray | None = None

    @cached_property
    def rewards(self) -> RewardRange:
        rewards = RewardRange.of(self.dynamics, self.playable)
        if not (holdings := self.holdings):
            return rewards
        held = self.space.value(holdings, np.arange(self.space.size, dtype=np.uint32))
        repeats = held[self.dynamics.next] == self.dynamics.by_outcome(held)
        return rewards.with_pickups(self.dynamics, repeats, holdings.most_paid)

    @cached_property
    def holdings(self) -> Holdings | None:
        """The axis that says which items, prizes and goals have been taken."""
        return next((axis for axis in self.space.axes if isinstance(axis, Holdings)), None)

    @property
    def needs_all_goals(self) -> bool:
        """Whether reaching "the goal" means visiting several."""
        return self.has_goal and self.holdings is not None and len(self.holdings.pickups.goals) > 0

    def holding(self, state: int) -> Holding:
        """It is empty in a world with nothing to take."""
        axis = self.holdings
        return axis.holding(self.space.value(axis, state)) if axis else Holding()

    @cached_property
    def layout(self) -> Layout:
        if not self.map.has_picture:
            raise InputError(f"{self.map.name} has no picture, so its states have no cells")
        return Layout(self.map, self.space)

    @cached_property
    def placement(self) -> Placement:
        """For a world with no picture, in place of `layout`."""
        rows = self.map.transitions
        return place_states(
            rows.states if rows else [self.space.name(state) for state in range(self.space.size)],
            self.dynamics,
            self.playable,
            rows.places if rows else None,
            len(set(self.actions) & set(DIRECTIONS)) > 2,
        )

    def allows(self, state: int, action: int) -> bool:
        is_action = 0 <= action < len(self.actions)
        return is_action and (self.allowed is None or bool(self.allowed[state, action]))

    def masked(self, q: Floats) -> Floats:
        """With -inf for each action that is not allowed."""
        return q if self.allowed is None else np.where(self.allowed, q, -np.inf)

    def permitted(self, policy: Indices) -> Indices:
        """With the first allowed action in place of each that is not."""
        if self.allowed is None:
            return policy
        is_allowed = self.allowed[np.arange(len(policy)), policy]
        return np.where(is_allowed, policy, self.allowed.argmax(axis=1)).astype(np.uint32)


def close_unplayable(reward: Floats, event: np.ndarray, playable: Flags) -> None:
    """Makes the states that nobody occupies end at once, so that they cost the solver nothing."""
    reward[~playable] = 0.0
    event[~playable] = Event.HOLE
