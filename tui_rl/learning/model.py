"""The model that a planning learner keeps of what it has seen (chapter 8)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, State, Step, move_towards, row
from tui_rl.learning.policies import Action, highest
from tui_rl.learning.position import Position
from tui_rl.learning.randomness import Bits, uniform
from tui_rl.learning.schedules import Record
from tui_rl.settings.choices import Choices
from tui_rl.support.arrays import are_below, are_numbers
from tui_rl.worlds.dynamics import RAGGED, Dynamics, Floats, Indices
from tui_rl.worlds.spans import span

# `earlier` chains the outcomes that lead to one state. Links count from 1, and 0 ends a chain.
SEEN = np.dtype(
    [("reward", "f8"), ("discount", "f8"), ("count", "i8"), ("next", "u4"), ("earlier", "u4")]
)


class Model(NamedTuple):
    """The agent's own record of each outcome, laid out as the world's. `tried` lists pairs.

    After the map is edited it stays wrong until the agent finds out.
    """

    seen: NDArray[np.void]
    tried: Indices
    used: NDArray[np.int64]

    @classmethod
    def blank(cls, q: Floats, outcomes: int, settings: Choices) -> Model:
        return cls(np.zeros(outcomes, SEEN), np.zeros(q.size, np.uint32), np.zeros(1, np.int64))

    def is_valid(self, q: Floats, at: Position) -> bool:
        seen, tried = self.seen, self.tried[: self.used[0]]
        return (
            are_below(seen["count"], at.steps + 1)
            and are_below(seen["next"], len(q))
            and are_numbers(seen["reward"])
            and are_numbers(seen["discount"], largest=1)
            and len(tried) == self.used[0]
            and are_below(tried, q.size)
            and bool(np.isfinite(q.flat[tried]).all())
        )

    def fits(self, dynamics: Dynamics) -> bool:
        """Whether the pairs that were tried are those with an outcome that was seen."""
        seen = np.flatnonzero(self.seen["count"])
        pairs = dynamics.ragged.pair[seen] if dynamics.ragged else seen // dynamics.outcomes
        return np.array_equal(np.sort(self.tried[: self.used[0]]), np.unique(pairs))


@inlined
def times_seen(agent: Agent[Any], model: Model, pair: int) -> int:
    first, count = span(agent.ragged, agent.outcomes, pair)
    total = 0
    for outcome in range(count):
        total += model.seen[first + outcome]["count"]
    return total


@inlined
def remember(agent: Agent[Any], model: Model, pair: int, step: Step) -> None:
    seen = model.seen[span(agent.ragged, agent.outcomes, pair)[0] + step.outcome]
    if seen["count"] == 0 and times_seen(agent, model, pair) == 0:
        model.tried[model.used[0]] = pair
        model.used[0] += 1
    seen["count"] += 1
    seen["discount"], seen["next"] = step.discount, step.next_state
    if agent.outcomes == RAGGED:
        # Here a reward may be random, and no edit can change it.
        seen["reward"] += (step.reward - seen["reward"]) / seen["count"]
    else:
        seen["reward"] = step.reward


@inlined
def target_of(agent: Agent[Any], seen: Record) -> float:
    return float(seen["reward"] + seen["discount"] * highest(row(agent, seen["next"])))


@inlined
def sampled_target(agent: Agent[Any], model: Model, pair: int, bits: Bits) -> float:
    """That of one outcome of a tried pair, each as often as it was seen."""
    first, count = span(agent.ragged, agent.outcomes, pair)
    left, outcome = uniform(bits) * times_seen(agent, model, pair), 0
    for earlier in range(count - 1):
        left -= model.seen[first + earlier]["count"]
        outcome += left >= 0
    return target_of(agent, model.seen[first + outcome])


@inlined
def plan(agent: Agent[Any], step: Step, pair: int, target: float) -> State:
    """Updates a pair from the model, and returns its state."""
    actions = agent.q.shape[1]
    state = State(pair // actions)
    move_towards(agent, step, state, Action(pair % actions), target)
    return state
