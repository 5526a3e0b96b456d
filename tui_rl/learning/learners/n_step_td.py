"""n-step TD: the state of n steps ago moves towards the n rewards since, and the value after them.

When an episode stops, the states that still wait are updated in order, each with the rewards that
are left. If it was only cut short, the value of the state where it stopped follows those.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, Step, Update, move_towards
from tui_rl.learning.learner import Credit, Learner, Memory, Predictor
from tui_rl.learning.position import LastUpdate, Position
from tui_rl.learning.prediction import NEXT_V, value
from tui_rl.settings.choices import Choices
from tui_rl.support.arrays import are_below, are_numbers
from tui_rl.worlds.dynamics import Floats

# From a move on: `returned` adds up the rewards, and `discount` is that of the value after them.
MOVE = np.dtype([("state", "u4"), ("reward", "f8"), ("returned", "f8"), ("discount", "f8")])
HELD, NEWEST, STOPPED = range(3)


class Window(NamedTuple):
    """The latest moves, round and round. `counts` say how many of this episode's are HELD, where
    the NEWEST is, and whether the episode has STOPPED since.
    """

    moves: NDArray[np.void]
    counts: NDArray[np.int64]

    @classmethod
    def blank(cls, q: Floats, outcomes: int, settings: Choices) -> Window:
        size = min(settings["n_steps"], settings["max_steps"])
        return cls(np.zeros(size, MOVE), np.zeros(3, np.int64))

    def is_valid(self, q: Floats, at: Position) -> bool:
        held, newest, _ = self.counts.tolist()
        return (
            0 <= held <= len(self.moves)
            and 0 <= newest < len(self.moves)
            and are_below(self.moves["state"], len(q))
            and are_numbers(self.moves["reward"])
        )

    def drop_episode(self) -> None:
        self.counts[STOPPED] = True


@inlined
def n_step_td(agent: Agent[Window], step: Step) -> Update:
    """The update handed back is that of the earliest state."""
    moves, counts = agent.memory
    size = len(moves)
    held = 1 if counts[STOPPED] else min(counts[HELD] + 1, size)
    newest = counts[NEWEST] + 1 if counts[NEWEST] + 1 < size else 0
    counts[HELD], counts[NEWEST], counts[STOPPED] = held, newest, step.last
    move = moves[newest]
    move["state"], move["reward"] = step.state, step.reward
    if held < size and not step.last:
        old = value(agent, step.state)
        return Update(0.0, old, old, old, step.alpha)

    # A negative index counts from the end, which takes these round.
    returned, discount = step.reward, step.discount
    move["returned"], move["discount"] = returned, discount
    for back in range(1, held):
        move = moves[newest - back]
        returned, discount = move["reward"] + agent.gamma * returned, agent.gamma * discount
        move["returned"], move["discount"] = returned, discount

    ahead = value(agent, step.next_state)
    target = returned + discount * ahead
    _, _, old, new, alpha = move_towards(agent, step, move["state"], step.action, target)
    for back in range(held - 2 if step.last else -1, -1, -1):
        move = moves[newest - back]
        later = move["returned"] + move["discount"] * value(agent, step.next_state)
        move_towards(agent, step, move["state"], step.action, later)
    return Update(ahead, target, old, new, alpha)


def _credit(window: Window, update: LastUpdate) -> Credit | None:
    held, newest, _ = window.counts.tolist()
    if not held or (held < len(window.moves) and not update.last):
        return None
    moves = window.moves[np.arange(newest - held + 1, newest + 1)]
    return Credit(int(moves["state"][0]), moves["reward"].tolist(), held > 1 and bool(update.last))


LEARNER = Learner(
    title="n-step TD",
    section="7.1",
    equation="V(S) ← V(S) + α [R₁ + γ R₂ + … + γⁿ V(Sₙ) − V(S)]",
    update=n_step_td,
    estimate=NEXT_V,
    afterwards="later states learn from the rewards left",
    on_policy=True,
    updates_others=True,
    controls=False,
    predictor=Predictor(credit=_credit, reach=lambda settings: settings.n_steps),
    memory=Memory(Window.blank, Window.is_valid, Window.drop_episode),
    settings=("n_steps",),
    step_cost=lambda settings: 2 + min(settings.n_steps, settings.max_steps) // 4,
)
