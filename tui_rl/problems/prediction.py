"""The task of estimating a given policy's state values, and the truth that they are held against.

The policy becomes part of the world, which is left with one action. That world's optimum is the
policy's value, so the loop, the solver and the panes need no second kind of table.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_rl.maps.model import Direction, GivenPolicy
from tui_rl.solving.endless import UnboundedError
from tui_rl.solving.evaluation import evaluate, policy_values
from tui_rl.solving.optimum import Optimum, Shaped
from tui_rl.support.errors import InputError
from tui_rl.support.text import percent
from tui_rl.worlds.dynamics import Floats, Indices
from tui_rl.worlds.placement import Shape
from tui_rl.worlds.world import World

FOLLOW = Direction("policy", "π", 0, 0)
# `episodes auto` stops at an RMS error of this share of the largest true value.
TOLERANCE = 0.01
# Values this far below the rewards are 0 but for rounding.
ROUNDING = 1e-9


class Errors(NamedTuple):
    rms: float
    largest: float


class Scale(NamedTuple):
    """What an error is large or small beside."""

    size: float
    name: str


@dataclass(frozen=True, eq=False)
class Prediction:
    """`world` is the one in which the policy chooses, by its `chances`.

    `truth` is the optimum of the world that it leaves. `scored` are the states that the policy can
    reach, and in which it acts.
    """

    name: str
    world: World
    chances: Floats
    truth: Optimum
    scored: Indices

    @classmethod
    def of(cls, policy: GivenPolicy, world: World, gamma: float) -> Prediction:
        chances = _chances(policy, world)
        dynamics, discount = world.dynamics.under(chances), -gamma if world.competing else gamma
        actions = world.actions if len(world.actions) == 1 else (FOLLOW,)
        left = replace(
            world, dynamics=dynamics, actions=actions, allowed=None, turns=None, lengths=None
        )
        only = np.zeros(dynamics.states, np.uint32)
        evaluation = evaluate(dynamics, only, discount)
        scored = evaluation.states[world.playable[evaluation.states]]
        if gamma == 1:
            found = evaluation.performance(1, effort=0)
            if evaluation.is_paid_for_ever:
                raise UnboundedError(_unbounded(policy, world, found.endless_chance))
            if found.is_uncountable:
                raise InputError(
                    f"{world.map.name}: {policy_called(policy.name)} takes so long to finish "
                    "that its value cannot be worked out with gamma 1. Set gamma below 1."
                )
        values = policy_values(dynamics, only, discount)
        truth = Optimum(
            replace(left, has_goal=False),
            discount,
            values,
            values,
            only,
            Shaped(dynamics, values),
            evaluation.longest_mean_length(),
        )
        return cls(policy.name, world, chances, truth, scored)

    @property
    def called(self) -> str:
        return policy_called(self.name)

    @property
    def values(self) -> Floats:
        return self.truth.values

    @cached_property
    def scale(self) -> Scale:
        largest = float(np.abs(self._scored_values).max())
        reward = float(np.abs(self.truth.world.dynamics.rows(self.scored).reward).max())
        if largest > ROUNDING * reward:
            return Scale(largest, "the largest true value")
        return Scale(reward, "the largest reward") if reward else Scale(1.0, "1")

    @property
    def tolerance(self) -> float:
        return TOLERANCE * self.scale.size

    def gaps(self, q: Floats) -> Floats:
        """The estimate less the true value, for each of `scored`."""
        gaps: Floats = q.take(self.scored) - self._scored_values
        return gaps

    def rms_error(self, q: Floats) -> float:
        gaps = self.gaps(q)
        # BLAS would add in an order that depends on the processor, and this decides when to stop.
        return math.sqrt(np.square(gaps, out=gaps).sum() / len(gaps))

    def errors(self, q: Floats) -> Errors:
        return Errors(self.rms_error(q), float(np.abs(self.gaps(q)).max()))

    def in_order(self) -> Indices:
        """`scored` in the map's order, or from end to end of a chain."""
        if self.world.map.has_picture or self.world.placement.kind != Shape.CHAIN:
            return self.scored
        ordered: Indices = self.scored[np.lexsort(self.world.placement.cells[self.scored].T[::-1])]
        return ordered

    def choice(self, state: int, outcome: int) -> tuple[int, int]:
        """The action that the policy took, and its outcome, behind an outcome of the one action."""
        rows = self.world.dynamics.rows(np.array([state]))
        chances = rows.chances * rows.by_outcome(self.chances[[state]])
        entry = int(np.flatnonzero(chances)[outcome])
        by_outcome = rows.by_outcome(np.arange(rows.actions)[None])
        action = int(np.broadcast_to(by_outcome, rows.next.shape).flat[entry])
        return action, entry - int(rows.entry(0, action))

    @cached_property
    def _scored_values(self) -> Floats:
        return self.values[self.scored]


def policy_called(name: str) -> str:
    return {"": "the policy", "random": "the random policy"}.get(name, f"the policy {name}")


def _chances(policy: GivenPolicy, world: World) -> Floats:
    if policy.chances is None:
        allowed = np.ones(world.dynamics.shape) if world.allowed is None else world.allowed
        alike: Floats = allowed / allowed.sum(axis=1, keepdims=True)
        return alike
    if policy.chances.shape != world.dynamics.shape:
        was, now = (
            f"{s:,} states and {a} actions" for s, a in (policy.chances.shape, world.dynamics.shape)
        )
        raise InputError(
            f"{policy_called(policy.name)} is for {was}, but {world.map.name} now has {now}"
        )
    if world.allowed is not None and policy.chances[~world.allowed].any():
        raise InputError(f"{policy_called(policy.name)} takes an action that is not allowed")
    return policy.chances


def _unbounded(policy: GivenPolicy, world: World, endless: float) -> str:
    often = "never ends an episode"
    if endless < 0.9995:
        often = (
            "can go on for ever"
            if endless < 0.001
            else f"never ends {percent(endless)} of its episodes"
        )
    return (
        f"{world.map.name}: {policy_called(policy.name)} {often}, so with gamma 1 its return has "
        "no bound, or never settles. Set gamma below 1."
    )
