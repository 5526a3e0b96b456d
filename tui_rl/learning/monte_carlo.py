"""Learning from whole episodes (Sutton and Barto, chapter 5)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.compiled import inlined
from tui_rl.errors import InputError
from tui_rl.learning.agent import Agent, Step, Update, row, step_size
from tui_rl.learning.one_step import temporal_difference
from tui_rl.learning.policies import expected
from tui_rl.worlds.dynamics import Floats

LONGEST_EPISODE = 20_000_000
MOVE = np.dtype([("state", "u4"), ("action", "u4"), ("reward", "f8")])


class Episode(NamedTuple):
    """The first `used[0]` of `moves` are the episode so far."""

    moves: NDArray[np.void]
    used: NDArray[np.int64]

    @classmethod
    def blank(cls, q: Floats, outcomes: int, max_steps: int) -> "Episode":
        if max_steps > LONGEST_EPISODE:
            raise InputError(
                f"max-steps is {max_steps:,}, but monte-carlo remembers at most {LONGEST_EPISODE:,}"
            )
        return cls(np.zeros(max_steps, MOVE), np.zeros(1, np.int64))


@inlined
def monte_carlo(agent: Agent[Episode], step: Step) -> Update:
    """Every visit moves towards the return that followed it: Q ← Q + α (G - Q).

    An episode that was cut short is completed by the estimate of the state where it stopped.
    The update handed back is that of the episode's last move.
    """
    q, (moves, used) = agent.q, agent.memory
    move = moves[used[0]]
    move["state"], move["action"], move["reward"] = step.state, step.action, step.reward
    used[0] += 1
    if not step.last:
        old = q[step.state, step.action]
        return Update(0.0, old, old, old)

    ahead = expected(row(agent, step.next_state), step.policy)
    update = temporal_difference(q, step, ahead)
    returned = update.target
    for index in range(used[0] - 2, -1, -1):
        state, action = moves[index]["state"], moves[index]["action"]
        returned = moves[index]["reward"] + agent.gamma * returned
        q[state, action] += step_size(agent, step, state, action) * (returned - q[state, action])
    used[0] = 0
    return update
