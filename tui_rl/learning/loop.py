"""The one training loop: choose, act, observe, learn. The comments in quotes are the book's box."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from tui_rl.jit.kernels import Kernel, inlined
from tui_rl.jit.primitives import fixed
from tui_rl.learning.agent import Agent, State, Step, row
from tui_rl.learning.environment import GOES_ON, draw_outcome, has_shape, observe, start_state
from tui_rl.learning.history import History
from tui_rl.learning.learner import Estimate
from tui_rl.learning.parameters import Parameters
from tui_rl.learning.policies import DISALLOWED, Action, Policy, Row, choose
from tui_rl.learning.position import (
    NOTHING,
    Limits,
    end_episode,
    has_reached,
    next_pause,
    note_update,
)
from tui_rl.learning.randomness import Bits, draw
from tui_rl.learning.registry import LEARNERS
from tui_rl.learning.schedules import Record, current, level
from tui_rl.learning.tables import Tables
from tui_rl.worlds.dynamics import ENDS, Dynamics

Loop = Kernel[[Dynamics, Tables, Parameters, History, Limits], bool]


class Variant(NamedTuple):
    """What is fixed when the loop is compiled, so that it costs nothing at each step."""

    algorithm: str
    actions: int
    outcomes: int
    softmax: bool
    alpha_per_visit: bool
    disallows: bool = False


@cache
def training_loop(variant: Variant) -> Loop:
    """The loop returns whether it stopped because the watched row was updated."""
    algorithm, actions, outcomes, softmax, alpha_per_visit, disallows = variant
    each_action, each_outcome = tuple(range(actions)), tuple(range(outcomes))
    floor = DISALLOWED if disallows else None
    learner = LEARNERS[algorithm]
    learn, updates_others = learner.update, learner.updates_others
    chooses_ahead = learner.estimate == Estimate.NEXT_ACTION

    def train(
        world: Dynamics, tables: Tables, parameters: Parameters, history: History, limits: Limits
    ) -> bool:
        q, visits, at, settings = tables.q, tables.visits, tables.position[0], parameters[0]
        if not fits(world, tables, actions, outcomes):
            raise ValueError("the tables do not fit this loop")
        gamma, key = settings["gamma"], draw(np.uint64(settings["seed"]), 1)
        agent = Agent(q, visits, tables.memory, settings, gamma, each_action, floor)
        usual_chances = fixed(world.chance[0, 0], each_outcome, None)
        # In competition each reward counts against the agent who moved before.
        flip = -1.0 if gamma < 0 else 1.0
        watched = State(max(limits.watched, 0))
        before = checksum(row(agent, watched)) if updates_others else 0.0
        steps, noticed, done = at["steps"], False, at["steps"] >= limits.steps

        # "Loop for each episode", or for each part of one where `next_pause` divides it
        while True:
            # "Initialize S"
            if at["state"] == NOTHING:
                at["state"] = start_state(world, draw(key, steps))
            if done:
                return noticed
            state, began = State(at["state"]), steps - at["episode_steps"]
            total = at["episode_return"] * (1.0 if at["episode_steps"] % 2 else flip)
            cut_at = began + settings["max_steps"]
            pause_at = next_pause(at, settings, limits, cut_at)
            alpha, exploration = (
                current(settings["alpha"], at),
                current(settings["exploration"], at),
            )
            policy = Policy(softmax, exploration, settings["random_ties"] != 0, disallows)
            bits, next_bits = draw(key, steps), draw(key, steps + 1)

            # "Choose A from S using policy derived from Q"
            action, explored = first_action(agent, state, at, limits.forced, policy, bits)
            next_action, exploring = Action(0), False

            # "Loop for each step of episode"
            while True:
                # Drawn ahead, so that they are ready after a branch that was mispredicted.
                later_bits, outcome = draw(key, steps + 2), np.uint32(0)

                # "Take action A, observe R, S'"
                if outcomes > 1:
                    outcome = draw_outcome(world, state, action, bits, each_outcome, usual_chances)
                reward, next_state, event = observe(world, visits, state, action, outcome)
                steps, total = steps + 1, reward + flip * total
                discount, last = gamma * GOES_ON[event], bool(event >= ENDS or steps >= cut_at)

                # "Choose A' from S'", which SARSA does before it learns
                if chooses_ahead:
                    next_action, exploring = choose(row(agent, next_state), policy, next_bits)

                # "Q(S, A) ← Q(S, A) + α [target - Q(S, A)]"
                if alpha_per_visit:
                    alpha = level(settings["alpha"], visits[state, action])
                step = Step(
                    state, action, outcome, reward, next_state, next_action,
                    discount, last, alpha, policy, bits,
                )  # fmt: skip
                update = learn(agent, step)
                visits.flat[state * np.uint64(actions) + action] += 1

                # "S ← S'; A ← A'; until S is terminal"
                if event >= ENDS or steps >= pause_at:
                    break
                state, action, explored = next_state, next_action, exploring
                bits, next_bits = next_bits, later_bits
                if not chooses_ahead:
                    action, explored = choose(row(agent, state), policy, bits)

            total *= 1.0 if (steps - began) % 2 else flip
            at["steps"], at["episode_steps"], at["episode_return"] = steps, steps - began, total
            if last:
                end_episode(at, history, event, exploration)
            else:
                at["state"], at["exploring"] = next_state, exploring
                at["action"] = next_action if chooses_ahead else NOTHING

            noticed = state == limits.watched
            if updates_others and limits.watched != NOTHING:
                noticed = checksum(row(agent, watched)) != before
            if done := noticed or has_reached(at, limits):
                forced = limits.forced != NOTHING
                note_update(tables.last_update[0], step, update, event, explored, forced, total)

    return Kernel(train, "_".join(map(str, variant)).replace("-", "_"), finite=True)


@inlined
def fits(world: Dynamics, tables: Tables, actions: int, outcomes: int) -> bool:
    """Besides guarding the arrays, this tells the compiler their strides."""
    return bool(
        tables.q.shape[1] == actions
        and tables.visits.shape[1] == actions
        and has_shape(world.next, actions, outcomes)
        and has_shape(world.reward, actions, outcomes)
        and has_shape(world.event, actions, outcomes)
        and has_shape(world.chance, actions, outcomes)
    )


@inlined
def first_action(
    agent: Agent[Any], state: State, at: Record, forced: int, policy: Policy, bits: Bits
) -> tuple[Action, bool]:
    """As `choose`, unless the user has chosen, or the learner did before a pause."""
    if forced != NOTHING:
        return Action(forced), False
    if at["action"] != NOTHING:
        return Action(at["action"]), bool(at["exploring"] != 0)
    return choose(row(agent, state), policy, bits)


@inlined
def checksum(values: Row) -> float:
    total = 0.0
    for action in range(len(values)):
        if values[action] > DISALLOWED:
            total += values[action] * (action + 1)
    return total
