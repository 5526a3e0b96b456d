"""The spec of a learner: all that the rest of the program knows about one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from tui_rl.learning.agent import Agent, State, Step, Update, choose_by_q
from tui_rl.learning.credit import Credit, own_credit
from tui_rl.learning.defaults import Traits
from tui_rl.learning.policies import Action, Policy
from tui_rl.learning.position import LastUpdate, Position
from tui_rl.learning.randomness import Bits
from tui_rl.settings.choices import Choices
from tui_rl.settings.declarations import LARGEST_CAP, Settings
from tui_rl.support.arrays import are_below
from tui_rl.worlds.dynamics import Dynamics, Flags, Floats


class LooksAt(Enum):
    """Which Q-values of the next state go into the target."""

    BEST = auto()
    NEXT_ACTION = auto()
    ALL = auto()


class Estimate(NamedTuple):
    """The value of the next state in a target, with its name in symbols and in words."""

    looks_at: LooksAt
    symbol: str
    caption: str


MAX_Q = Estimate(LooksAt.BEST, "max Q(S′,·)", "max Q")
NEXT_Q = Estimate(LooksAt.NEXT_ACTION, "Q(S′,A′)", "Q of the next action")
EXPECTED_Q = Estimate(LooksAt.ALL, "Σ π Q(S′,·)", "expected Q")


@dataclass(frozen=True)
class Memory[Kept]:
    """What a learner keeps beside Q: arrays in named tuples, which are saved by their names.

    `blank` takes the Q-table, the number of all outcomes, and the run's fixed settings.
    `is_valid` checks a saved one against its Q-table, since compiled code checks no bounds, and
    `fits` against its world.
    After an edit, `drop_episode` forgets the episode in hand, and `reset` gives states a value.
    """

    blank: Callable[[Floats, int, Choices], Kept]
    is_valid: Callable[[Kept, Floats, Position], bool]
    drop_episode: Callable[[Kept], None] = lambda kept: None
    reset: Callable[[Kept, Flags, float], None] = lambda kept, states, value: None
    fits: Callable[[Kept, Dynamics], bool] = lambda kept, dynamics: True


NO_MEMORY = Memory(lambda q, outcomes, settings: None, lambda kept, q, at: True)


@dataclass(frozen=True, kw_only=True)
class Predictor:
    """How a learner estimates the state values of a given policy."""

    # About how many rewards go into a target.
    reach: Callable[[Settings], float] = lambda settings: 1
    # Whether an update can move a value by more than α times its error.
    accumulates: bool = False


@dataclass(frozen=True, kw_only=True)
class Learner:
    title: str
    section: str
    equation: str
    # It is `@inlined`, as is all that it calls, and it allocates nothing.
    update: Callable[[Agent[Any], Step], Update]
    # The action, and whether it explores. It is called once for each step that is not driven.
    chooses: Callable[[Agent[Any], State, Policy, Bits], tuple[Action, bool]] = choose_by_q
    estimate: Estimate
    # For an explained update: the table that is updated, and what more the learner then does.
    table_symbol: str = "Q"
    afterwards: str = ""
    # From its memory after a step: the updates with a target of their own, from the earliest move.
    credits: Callable[[Any, LastUpdate], Iterable[Credit]] = lambda kept, step: [
        own_credit(step, others=True)
    ]

    # Whether it learns the value of its own exploring policy, and so cannot be driven by hand.
    on_policy: bool = False
    # Whether a step can change rows of Q other than that of its own state.
    updates_others: bool = False
    # Whether it learns nothing until an episode has ended.
    waits_for_return: bool = False

    # Whether it looks for the best policy. With a `predictor` it can be given one.
    controls: bool = True
    predictor: Predictor | None = None

    memory: Memory[Any] = NO_MEMORY
    # Its own settings. `update` finds them in `agent.settings`, a choice as the option's number.
    settings: tuple[str, ...] = ()
    # Its defaults, where they differ from the usual ones.
    defaults: Callable[[Traits], Choices] = lambda traits: {}
    # About how many times longer a step takes than one update.
    step_cost: Callable[[Settings], int] = lambda settings: 1
    # How many times longer again, by the mean outcomes of an action, where they may be many.
    cost_of_outcomes: Callable[[float], float] = lambda outcomes: 1
    longest_episode: int = LARGEST_CAP


def are_moves(moves: np.ndarray, used: int, q: Floats, at: Position) -> bool:
    """For `is_valid`: whether a memory of this episode has at most one entry of Q for each step."""
    return len(moves) == used <= at.episode_steps and are_entries(moves, q)


def are_entries(moves: np.ndarray, q: Floats) -> bool:
    """Whether each has a state, and an action that is allowed in it."""
    return (
        are_below(moves["state"], q.shape[0])
        and are_below(moves["action"], q.shape[1])
        and bool(np.isfinite(q[moves["state"], moves["action"]]).all())
    )
