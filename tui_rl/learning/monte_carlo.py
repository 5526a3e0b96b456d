"""Learning from whole episodes (Sutton and Barto, chapter 5)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.compiled import inlined
from tui_rl.learning.agent import Agent, State, Step, Update, is_per_visit, row, step_size
from tui_rl.learning.policies import Action, expected
from tui_rl.support.errors import InputError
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
    q, visits, (moves, used) = agent.q, agent.visits, agent.memory
    move = moves[used[0]]
    move["state"], move["action"], move["reward"] = step.state, step.action, step.reward
    used[0] += 1
    if not step.last:
        old = q[step.state, step.action]
        return Update(0.0, old, old, old, step.alpha)

    # An α by visits must count the returns that an entry has had, so count these as they come.
    recount = is_per_visit(agent)
    for index in range(used[0] - 1 if recount else 0):
        visits[moves[index]["state"], moves[index]["action"]] -= 1
    ahead = expected(row(agent, step.next_state), step.policy)
    returned = step.reward + step.discount * ahead
    update = _learn_return(agent, step, step.state, step.action, ahead, returned)
    for index in range(used[0] - 2, -1, -1):
        returned = moves[index]["reward"] + agent.gamma * returned
        _learn_return(agent, step, moves[index]["state"], moves[index]["action"], ahead, returned)
    # The loop counts the last move itself.
    visits[step.state, step.action] -= recount
    used[0] = 0
    return update


@inlined
def _learn_return(
    agent: Agent[Episode], step: Step, state: State, action: Action, ahead: float, returned: float
) -> Update:
    alpha, old = step_size(agent, step, state, action), agent.q[state, action]
    new = old + alpha * (returned - old)
    agent.q[state, action] = new
    if is_per_visit(agent):
        agent.visits[state, action] += 1
    return Update(ahead, returned, old, new, alpha)
