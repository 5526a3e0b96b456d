"""n-step updates (chapter 7): the move of n steps ago goes towards the n rewards since, and the
value after them. A prediction's table has one action, so one rule serves both Q and V.

When an episode stops, the moves that still wait are updated in order, each with the rewards that
are left. If it was only cut short, the value where it stopped follows those.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, Step, Update, move_towards
from tui_rl.learning.credit import UPDATE, Credit, are_updates, keep, own_credit, update_in
from tui_rl.learning.learner import Memory, are_entries
from tui_rl.learning.position import LastUpdate, Position
from tui_rl.settings.choices import Choices
from tui_rl.settings.declarations import Settings
from tui_rl.support.arrays import are_numbers
from tui_rl.worlds.dynamics import Floats

# From a move on: `returned` adds up the rewards, and `discount` is that of the value after them.
MOVE = np.dtype(
    [("state", "u4"), ("action", "u4"), ("reward", "f8"), ("returned", "f8"), ("discount", "f8")]
)
HELD, NEWEST, STOPPED = range(3)


class Window(NamedTuple):
    """The latest moves, round and round. `counts` say how many of this episode's are HELD, where
    the NEWEST is, and whether the episode has STOPPED since.

    `updates` are those that its stopping brought about, by how many steps back the move was.
    """

    moves: NDArray[np.void]
    counts: NDArray[np.int64]
    updates: NDArray[np.void]

    @classmethod
    def blank(cls, q: Floats, outcomes: int, settings: Choices) -> Window:
        size = min(settings["n_steps"], settings["max_steps"])
        return cls(np.zeros(size, MOVE), np.zeros(3, np.int64), np.zeros(size, UPDATE))

    def held(self) -> NDArray[np.void]:
        """From the earliest."""
        held, newest, _ = self.counts.tolist()
        return self.moves[np.arange(newest - held + 1, newest + 1)]

    def is_valid(self, q: Floats, at: Position) -> bool:
        held, newest, _ = self.counts.tolist()
        return (
            0 <= held <= len(self.moves)
            and 0 <= newest < len(self.moves)
            and are_entries(self.held(), q)
            and are_numbers(self.moves["reward"])
            and are_updates(self.updates)
        )

    def drop_episode(self) -> None:
        self.counts[STOPPED] = True


WINDOW = Memory(Window.blank, Window.is_valid, Window.drop_episode)


@inlined
def n_step_update(agent: Agent[Window], step: Step) -> Update:
    """The update handed back is that of the earliest move."""
    q, (moves, counts, updates) = agent.q, agent.memory
    size = len(moves)
    held = 1 if counts[STOPPED] else min(counts[HELD] + 1, size)
    newest = counts[NEWEST] + 1 if counts[NEWEST] + 1 < size else 0
    counts[HELD], counts[NEWEST], counts[STOPPED] = held, newest, step.last
    move = moves[newest]
    move["state"], move["action"], move["reward"] = step.state, step.action, step.reward
    if held < size and not step.last:
        old = q[step.state, step.action]
        return Update(0.0, old, old, old, step.alpha)

    # A negative index counts from the end, which takes these round.
    returned, discount = step.reward, step.discount
    move["returned"], move["discount"] = returned, discount
    for back in range(1, held):
        move = moves[newest - back]
        returned, discount = move["reward"] + agent.gamma * returned, agent.gamma * discount
        move["returned"], move["discount"] = returned, discount

    ahead = q[step.next_state, step.next_action]
    target = returned + discount * ahead
    _, _, old, new, alpha = move_towards(agent, step, move["state"], move["action"], target)
    for back in range(held - 2 if step.last else -1, -1, -1):
        move, after = moves[newest - back], q[step.next_state, step.next_action]
        later = move["returned"] + move["discount"] * after
        keep(updates[back], after, move_towards(agent, step, move["state"], move["action"], later))
    return Update(ahead, target, old, new, alpha)


def n_step_credits(window: Window, update: LastUpdate) -> Iterator[Credit]:
    moves = window.held()
    if not len(moves) or (len(moves) < len(window.moves) and not update.last):
        return
    for index in range(len(moves) if update.last else 1):
        back, (state, action) = len(moves) - 1 - index, moves[["state", "action"]][index].item()
        made = update_in(window.updates[back]) if index else own_credit(update).update
        others = bool(update.last and back)
        yield Credit(state, action, made, moves["reward"][index:], back, others)


def n_step_cost(settings: Settings) -> int:
    return 2 + min(settings.n_steps, settings.max_steps) // 4
