"""Monte Carlo: every visit, or each entry's first in an episode, moves towards its return.

An episode that was cut short is completed by the estimate of the state where it stopped.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, State, Step, Update, is_per_visit, move_towards, row
from tui_rl.learning.credit import (
    KEPT_UPDATES,
    UPDATE,
    Credit,
    are_updates,
    keep,
    own_credit,
    update_in,
)
from tui_rl.learning.defaults import Traits, decaying, default_temperature
from tui_rl.learning.learner import EXPECTED_Q, Learner, Memory, Predictor, are_entries, are_moves
from tui_rl.learning.policies import Action, expected
from tui_rl.learning.position import LastUpdate, Position
from tui_rl.learning.schedules import level
from tui_rl.settings.choices import Choices
from tui_rl.settings.schedules import Schedule
from tui_rl.support.arrays import are_below, are_numbers
from tui_rl.worlds.dynamics import Floats

MOVE = np.dtype([("state", "u4"), ("action", "u4"), ("reward", "f8")])
# Of an entry of Q: its first `move` in the latest episode that had it, and its `returns` so far.
FIRST = np.dtype([("move", "i8"), ("returns", "i8")])


class Episode(NamedTuple):
    """The first `used[0]` of `moves` are the episode so far.

    Once it has stopped, `earlier[0]` moves came before its last, and `updates` are theirs.
    `firsts` is like Q under first visits, and otherwise empty. It counts apart from the loop's
    visits, which decide the luck of some worlds.
    """

    moves: NDArray[np.void]
    used: NDArray[np.int64]
    earlier: NDArray[np.int64]
    updates: NDArray[np.void]
    firsts: NDArray[np.void]

    @classmethod
    def blank(cls, q: Floats, outcomes: int, settings: Choices) -> Episode:
        results = blank_results(q.shape) if settings["visits"] else blank_results()
        return cls(np.zeros(settings["max_steps"], MOVE), np.zeros(1, np.int64), **results)

    def is_valid(self, q: Floats, at: Position) -> bool:
        used, earlier = self.used[0], self.earlier[0]
        return (
            are_moves(self.moves[:used], used, q, at)
            and 0 <= earlier < len(self.moves)
            and are_entries(self.moves[:earlier], q)
            and are_numbers(self.moves["reward"][: max(used, earlier)])
            and are_updates(self.updates)
            and are_below(self.firsts["returns"], at.episodes + 1)
        )


def blank_results(counted: tuple[int, ...] = (0, 0)) -> dict[str, np.ndarray]:
    """The part of an `Episode` that is filled when one stops."""
    return {
        "earlier": np.zeros(1, np.int64),
        "updates": np.zeros(KEPT_UPDATES, UPDATE),
        "firsts": np.zeros(counted, FIRST),
    }


@inlined
def learn_return(
    agent: Agent[Episode], step: Step, move: int, state: State, action: Action, returned: float
) -> Update:
    """A visit that does not count has an α of 0."""
    if not agent.settings["visits"]:
        return move_towards(agent, step, state, action, returned)
    first, old = agent.memory.firsts[state, action], agent.q[state, action]
    if first["move"] != move:
        return Update(0.0, returned, old, old, 0.0)
    alpha = level(agent.settings["alpha"], first["returns"]) if is_per_visit(agent) else step.alpha
    first["returns"] += 1
    agent.q[state, action] = new = old + alpha * (returned - old)
    return Update(0.0, returned, old, new, alpha)


@inlined
def monte_carlo(agent: Agent[Episode], step: Step) -> Update:
    """The update handed back is that of the episode's last move."""
    q, visits, (moves, used, earlier, updates, firsts) = agent.q, agent.visits, agent.memory
    last = used[0]
    move = moves[last]
    move["state"], move["action"], move["reward"] = step.state, step.action, step.reward
    used[0] += 1
    if not step.last:
        old = q[step.state, step.action]
        return Update(0.0, old, old, old, step.alpha)

    for index in range(last if agent.settings["visits"] else -1, -1, -1):
        firsts[moves[index]["state"], moves[index]["action"]]["move"] = index
    # An α by visits must count the returns that an entry has had, so count these as they come.
    recount = is_per_visit(agent)
    for index in range(last if recount else 0):
        visits[moves[index]["state"], moves[index]["action"]] -= 1
    ahead = expected(row(agent, step.next_state), step.policy)
    returned = step.reward + step.discount * ahead
    _, _, old, new, alpha = learn_return(agent, step, last, step.state, step.action, returned)
    update = Update(ahead, returned, old, new, alpha)
    visits[step.state, step.action] += recount
    for index in range(last - 1, -1, -1):
        state, action = moves[index]["state"], moves[index]["action"]
        after, returned = returned, moves[index]["reward"] + agent.gamma * returned
        made = learn_return(agent, step, index, state, action, returned)
        if index < KEPT_UPDATES:
            keep(updates[index], after, made)
        if recount:
            visits[state, action] += 1
    # The loop counts the last move itself.
    visits[step.state, step.action] -= recount
    used[0], earlier[0] = 0, last
    return update


def _credits(episode: Episode, step: LastUpdate) -> Iterator[Credit]:
    if not step.last:
        return
    earlier, firsts = int(episode.earlier[0]), episode.firsts["move"]

    def marked(credit: Credit) -> Credit:
        is_repeat = firsts.size > 0 and firsts[credit.state, credit.action] < earlier - credit.back
        return credit._replace(is_repeat=bool(is_repeat))

    for index in range(min(earlier, KEPT_UPDATES)):
        state, action, reward = episode.moves[index].item()
        made, back = update_in(episode.updates[index]), earlier - index
        yield marked(Credit(state, action, made, np.array([reward]), back, True, from_return=True))
    yield marked(own_credit(step))


def _defaults(traits: Traits) -> Choices:
    # Whole returns vary widely.
    alpha = Schedule.constant(0.005 if traits.softmax else 0.02)
    if traits.world.dynamics.is_stochastic and not traits.world.has_goal:
        alpha = Schedule("inverse", alpha.start, 0.0, 2000.0, "visit")
    return {
        "alpha": alpha,
        "epsilon": decaying(0.5, 30_000),
        "temperature": default_temperature(traits, steps=10, half_life=30_000),
        "max_steps": max(100, 8 * traits.distance),
    }


LEARNER = Learner(
    title="Monte Carlo",
    section="5",
    equation="Q(S,A) ← Q(S,A) + α [G − Q(S,A)]",
    update=monte_carlo,
    estimate=EXPECTED_Q,
    afterwards="later moves have learned their returns",
    credits=_credits,
    on_policy=True,
    updates_others=True,
    waits_for_return=True,
    predictor=Predictor(reach=lambda settings: settings.max_steps),
    memory=Memory(Episode.blank, Episode.is_valid, drop_episode=lambda kept: kept.used.fill(0)),
    settings=("visits",),
    defaults=_defaults,
    longest_episode=20_000_000,
)
