"""Where training stands and how far it may go, and the loop's upkeep of that."""

from typing import Any, NamedTuple

import numpy as np

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import State, Step, Update
from tui_rl.learning.history import History, record
from tui_rl.learning.policies import Action
from tui_rl.learning.schedules import Record, changes_each_step
from tui_rl.worlds.dynamics import ENDS, GOAL

NOTHING = -1


class Position(NamedTuple):
    """`action` is one that the learner has already chosen, and `exploring` says how."""

    steps: int = 0
    episodes: int = 0
    goals: int = 0
    episode_steps: int = 0
    episode_return: float = 0.0
    state: int = NOTHING
    action: int = NOTHING
    exploring: int = 0


class Limits(NamedTuple):
    """Go on up to these totals, or until the row of `watched` is updated. `forced` is an action."""

    steps: int
    episodes: int
    goals: int
    watched: int = NOTHING
    forced: int = NOTHING


class LastUpdate(NamedTuple):
    """The loop's own record of its latest step. `last` is whether that finished an episode."""

    state: int
    action: int
    outcome: int
    next_state: int
    next_action: int
    event: int
    explored: int
    forced: int
    last: int
    reward: float
    discount: float
    alpha: float
    ahead: float
    target: float
    old: float
    new: float
    episode_return: float


POSITION, LAST_UPDATE = (
    np.dtype(
        [(name, "f8" if kind is float else "i8") for name, kind in shape.__annotations__.items()]
    )
    for shape in (Position, LastUpdate)
)


@inlined
def next_pause(at: Record, settings: Record, limits: Limits, cut_at: int) -> int:
    """The step up to which α and ε stand still, and no limit can be met but by an ending."""
    steps: int = at["steps"]
    if (
        changes_each_step(settings["alpha"], steps)
        or changes_each_step(settings["exploration"], steps)
        or limits.watched != NOTHING
    ):
        return steps + 1
    return min(cut_at, limits.steps)


@inlined
def action_in_hand(at: Record, limits: Limits) -> tuple[bool, Action, bool]:
    """Whether the user has chosen one, or the learner did before a pause; which; and how."""
    if limits.forced != NOTHING:
        return True, Action(limits.forced), False
    return at["action"] != NOTHING, Action(max(at["action"], 0)), at["exploring"] != 0


@inlined
def last_movers_sign(at: Record, flip: float) -> float:
    """Turns the first agent's return into that of the agent who moved last, and back."""
    return 1.0 if at["episode_steps"] % 2 else flip


@inlined
def count_steps(at: Record, steps: int, total: float, flip: float) -> float:
    """Brings the counts up to `steps`. Returns the episode's return so far."""
    at["steps"], at["episode_steps"] = steps, at["episode_steps"] + steps - at["steps"]
    at["episode_return"] = so_far = total * last_movers_sign(at, flip)
    return so_far


@inlined
def pause_episode(at: Record, state: State, action: Any, exploring: bool) -> None:
    at["state"], at["action"], at["exploring"] = state, action, exploring


@inlined
def end_episode(at: Record, history: History, event: int, exploration: float) -> None:
    record(history, at["episodes"], at["episode_return"], at["episode_steps"], exploration)
    at["episodes"] += 1
    at["goals"] += event == GOAL
    at["state"], at["action"], at["exploring"] = NOTHING, NOTHING, False
    at["episode_steps"], at["episode_return"] = 0, 0.0


@inlined
def has_reached(at: Record, limits: Limits) -> bool:
    return bool(
        at["steps"] >= limits.steps
        or at["episodes"] >= limits.episodes
        or at["goals"] >= limits.goals
    )


@inlined
def note_update(
    note: Record, step: Step, update: Update, event: int, gamma: float, explored: bool, forced: int
) -> None:
    note["state"], note["action"], note["outcome"] = step.state, step.action, step.outcome
    note["next_state"], note["next_action"] = step.next_state, step.next_action
    note["explored"], note["forced"] = explored, forced != NOTHING
    note["event"], note["last"] = event, step.last
    # Reading `step.discount` here would take a register from the loop, and a tenth of its speed.
    note["reward"], note["discount"] = step.reward, 0.0 if event >= ENDS else gamma
    note["ahead"], note["target"], note["old"], note["new"], note["alpha"] = update
