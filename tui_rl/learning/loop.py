"""The one training loop: choose, act, observe, learn, as in the book's boxes in 6.4 and 6.5."""

from functools import cache
from typing import NamedTuple

import numpy as np

from tui_rl.jit.kernels import Kernel, inlined
from tui_rl.jit.primitives import entry, width
from tui_rl.learning.agent import Agent, State, Step, row
from tui_rl.learning.environment import (
    GOES_ON,
    RAGGED_MOVES,
    REGULAR_MOVES,
    Environment,
    start_state,
)
from tui_rl.learning.history import History
from tui_rl.learning.learner import LooksAt
from tui_rl.learning.parameters import Parameters
from tui_rl.learning.policies import DISALLOWED, Action, Policy, Row, choose
from tui_rl.learning.position import (
    NOTHING,
    Limits,
    action_in_hand,
    count_steps,
    end_episode,
    has_reached,
    last_movers_sign,
    next_pause,
    note_update,
    pause_episode,
)
from tui_rl.learning.randomness import draw
from tui_rl.learning.registry import LEARNERS
from tui_rl.learning.schedules import current, level
from tui_rl.learning.tables import Tables
from tui_rl.worlds.dynamics import ENDS, RAGGED

Loop = Kernel[[Environment, Tables, Parameters, History, Limits], bool]
# The loop is unrolled over at most this many actions. One variant serves all larger numbers.
MOST_UNROLLED, MANY = 16, 0
# In the interpreter, the units of work that one update takes.
STEP_WORK = 10


class Variant(NamedTuple):
    """What is fixed when the loop is compiled, so that it costs nothing at each step."""

    algorithm: str
    actions: int
    outcomes: int
    softmax: bool
    alpha_per_visit: bool
    disallows: bool = False

    def shared(self) -> Variant:
        return self._replace(actions=MANY, disallows=True) if self.actions > MOST_UNROLLED else self


@cache
def training_loop(variant: Variant) -> Loop:
    """The loop returns whether it stopped because the watched row was updated."""
    algorithm, actions, outcomes, softmax, alpha_per_visit, disallows = variant
    each_action, each_outcome = tuple(range(actions)) or None, tuple(range(outcomes))
    fits, prepare, act = RAGGED_MOVES if outcomes == RAGGED else REGULAR_MOVES
    floor = DISALLOWED if disallows else None
    learner = LEARNERS[algorithm]
    chooses, learn, updates_others = learner.chooses, learner.update, learner.updates_others
    chooses_ahead = learner.estimate.looks_at == LooksAt.NEXT_ACTION

    def train(
        world: Environment, tables: Tables, parameters: Parameters, history: History, limits: Limits
    ) -> bool:
        at, note, settings = tables.position[0], tables.last_update[0], parameters[0]
        q, visits, columns = tables.q, tables.visits, actions or tables.q.shape[1]
        if not (q.shape[1] == visits.shape[1] == columns and fits(world, columns, outcomes)):
            raise ValueError("the tables do not fit this loop")
        gamma, key = settings["gamma"], draw(np.uint64(settings["seed"]), 1)
        agent = Agent(
            q, visits, tables.memory, settings, gamma, each_action, floor, outcomes, world.ragged
        )
        prepared = prepare(world, each_outcome, key)
        # In competition each reward counts against the agent who moved before.
        flip = -1.0 if gamma < 0 else 1.0
        watched = State(max(limits.watched, 0))
        before = checksum(row(agent, watched)) if updates_others else 0.0
        steps, noticed, done = at["steps"], False, at["steps"] >= limits.steps

        # For each episode, or each part of one where `next_pause` divides it:
        while True:
            # Start in a state S.
            if at["state"] == NOTHING:
                at["state"] = start_state(world, draw(key, steps))
            if done:
                return noticed
            state, total = State(at["state"]), at["episode_return"] * last_movers_sign(at, flip)
            cut_at = steps - at["episode_steps"] + settings["max_steps"]
            pause_at = next_pause(at, settings, limits, cut_at)
            alpha, ties = current(settings["alpha"], at), settings["random_ties"] != 0
            exploration = current(settings["exploration"], at)
            policy = Policy(softmax, exploration, ties, disallows, outcomes == RAGGED)
            bits, next_bits = draw(key, steps), draw(key, steps + 1)

            # Choose an action A by the Q-values of S.
            is_chosen, action, explored = action_in_hand(at, limits)
            if not is_chosen:
                action, explored = chooses(agent, state, policy, bits)
            next_action, exploring = Action(0), False

            # For each step:
            while True:
                # Drawn ahead, so that they are ready after a branch that was mispredicted.
                later_bits = draw(key, steps + 2)

                # Act, and see the reward R and the next state S′.
                outcome, reward, next_state, event = act(
                    world, prepared, visits, state, action, bits
                )
                steps, total = steps + 1, reward + flip * total
                discount, last = gamma * GOES_ON[event], bool(event >= ENDS or steps >= cut_at)

                # A learner whose target needs the next action A′ chooses it first.
                if chooses_ahead:
                    next_action, exploring = choose(row(agent, next_state), policy, next_bits)

                # Learn: Q(S, A) moves towards the learner's target.
                if alpha_per_visit:
                    alpha = level(settings["alpha"], visits[state, action])
                step = Step(
                    state, action, outcome, reward, next_state, next_action,
                    discount, last, alpha, policy, bits,
                )  # fmt: skip
                update = learn(agent, step)
                visits.flat[state * np.uint64(columns) + action] += 1

                # Go on from S′, unless the episode has ended.
                if event >= ENDS or steps >= pause_at:
                    break
                state, action, explored = next_state, next_action, exploring
                bits, next_bits = next_bits, later_bits
                if not chooses_ahead:
                    action, explored = chooses(agent, state, policy, bits)

            note["episode_return"] = count_steps(at, steps, total, flip)
            if last:
                end_episode(at, history, event, policy.level)
            else:
                pause_episode(at, next_state, next_action if chooses_ahead else NOTHING, exploring)

            noticed = state == limits.watched
            if updates_others and limits.watched != NOTHING:
                noticed = checksum(row(agent, watched)) != before
            if done := noticed or has_reached(at, limits):
                note_update(note, step, update, event, gamma, explored, limits.forced)

    return Kernel(train, "_".join(map(str, variant)).replace("-", "_"), True, _most_work)


def _most_work(
    world: Environment, tables: Tables, parameters: Parameters, history: History, limits: Limits
) -> float:
    steps, names = limits.steps - int(tables.position[0]["steps"]), parameters.dtype.names or ()
    plans = int(parameters[0]["planning_steps"]) if "planning_steps" in names else 0
    return STEP_WORK * max(steps, 1) * (1 + plans)


@inlined
def checksum(values: Row) -> float:
    total = 0.0
    for action in range(width(values)):
        if entry(values, action) > DISALLOWED:
            total += entry(values, action) * (action + 1)
    return total
