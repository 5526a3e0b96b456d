"""The one training loop: choose, move, learn. It is compiled for each learner and shape of world."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from tui_rl.compiled import LOOP_OPTIONS, inlined, kernel
from tui_rl.learning.agent import (
    PER_EPISODE,
    PER_STEP,
    PER_VISIT,
    Agent,
    Record,
    State,
    Step,
    level,
)
from tui_rl.learning.chance import NEXT_CHOICE, OUTCOME, START, draw, pick
from tui_rl.learning.history import History, record
from tui_rl.learning.learners import CHOSEN, LEARNERS
from tui_rl.learning.policies import Action, Policy, choose
from tui_rl.learning.tables import NOTHING, Tables
from tui_rl.worlds.dynamics import ENDS, GOAL, Dynamics, Floats


class Orders(NamedTuple):
    """Go on up to these totals, or until the row of `watched` is updated. `forced` is an action."""

    steps: int
    episodes: int
    goals: int
    watched: int = NOTHING
    forced: int = NOTHING


class Variant(NamedTuple):
    algorithm: str
    actions: int
    outcomes: int


Loop = Callable[[Dynamics, Tables, History, Orders], bool]


@inlined
def current(schedule: Record, steps: int, episodes: int) -> float:
    return level(schedule, episodes if schedule["clock"] == PER_EPISODE else steps)


@inlined
def fits(world: Dynamics, actions: int, outcomes: int) -> bool:
    shapes = (world.next.shape, world.reward.shape, world.event.shape, world.chance.shape)
    return (
        shapes[0][1] == actions
        and shapes[1][1] == actions
        and shapes[2][1] == actions
        and shapes[3][1] == actions
        and shapes[0][2] == outcomes
        and shapes[1][2] == outcomes
        and shapes[2][2] == outcomes
        and shapes[3][2] == outcomes
    )


@inlined
def checksum(row: Floats) -> float:
    total = 0.0
    for action in range(len(row)):
        total += row[action] * (action + 1)
    return total


@cache
def training_loop(variant: Variant) -> Loop:
    """The loop returns whether it stopped because the watched row was updated."""
    algorithm, actions, outcomes = variant
    learner = LEARNERS[algorithm]
    learn, chooses_ahead, updates_others = (
        learner.learn,
        learner.looks_at == CHOSEN,
        bool(learner.also),
    )

    def train(world: Dynamics, tables: Tables, history: History, orders: Orders) -> bool:
        q, visits, memory = tables.q, tables.visits, tables.memory
        # Besides guarding the arrays, this lets the compiler unroll every loop over a row.
        if not (
            q.shape[1] == actions and visits.shape[1] == actions and fits(world, actions, outcomes)
        ):
            raise ValueError("the tables do not fit this loop")
        knobs, at = tables.knobs[0], tables.position[0]
        gamma, max_steps = knobs["gamma"], knobs["max_steps"]
        alphas, levels = knobs["alpha"], knobs["explore"]
        softmax, random_ties = knobs["softmax"] != 0, knobs["random_ties"] != 0
        agent = Agent(q, visits, memory, alphas, gamma, knobs["lambda_"], knobs["planning_steps"])
        key = draw(np.uint64(knobs["seed"]), 1)
        per_step = alphas["clock"] == PER_STEP or levels["clock"] == PER_STEP
        per_visit = alphas["clock"] == PER_VISIT
        # In competition the second agent's rewards count against the first.
        flip = -1.0 if gamma < 0 else 1.0
        watched = checksum(q[orders.watched]) if updates_others else 0.0

        steps, noticed = at["steps"], False
        while True:
            if at["state"] == NOTHING:
                at["state"] = world.starts[pick(draw(draw(key, steps), START), world.start_chance)]
            if (
                noticed
                or steps >= orders.steps
                or at["episodes"] >= orders.episodes
                or at["goals"] >= orders.goals
            ):
                return noticed
            state, total, began = (
                State(at["state"]),
                at["episode_return"],
                steps - at["episode_steps"],
            )
            ahead, exploring = at["action"], at["exploring"] != 0
            if orders.forced != NOTHING:
                ahead, exploring = orders.forced, False
            alpha = current(alphas, steps, at["episodes"])
            policy = Policy(softmax, current(levels, steps, at["episodes"]), random_ties)
            sign = flip if at["episode_steps"] % 2 else 1.0
            cut_at = began + max_steps

            while True:
                luck = draw(key, steps)
                if per_step:
                    alpha = current(alphas, steps, at["episodes"])
                    policy = Policy(softmax, current(levels, steps, at["episodes"]), random_ties)
                if ahead == NOTHING:
                    action, explored = choose(q[state], policy, luck)
                else:
                    action, explored = Action(ahead), exploring

                outcome = np.uint32(0)
                if outcomes > 1:
                    row = state if len(world.chance) > 1 else State(0)
                    outcome = pick(draw(luck, OUTCOME), world.chance[row, action])
                entry = (state, action, outcome)
                next_state, reward, event = (
                    world.next[entry],
                    world.reward[entry],
                    world.event[entry],
                )
                steps += 1
                total, sign = total + sign * reward, sign * flip
                last = event >= ENDS or steps >= cut_at

                next_action, ahead = Action(0), NOTHING
                if chooses_ahead:
                    next_action, exploring = choose(q[next_state], policy, draw(luck, NEXT_CHOICE))
                    ahead = int(next_action)
                if per_visit:
                    alpha = level(alphas, visits[state, action])
                discount = 0.0 if event >= ENDS else gamma
                step = Step(
                    state,
                    action,
                    outcome,
                    reward,
                    next_state,
                    next_action,
                    discount,
                    last,
                    alpha,
                    policy,
                    luck,
                )
                update = learn(agent, step)
                visits[state, action] += 1

                noticed = state == orders.watched
                if updates_others and orders.watched != NOTHING:
                    noticed = checksum(q[orders.watched]) != watched
                if last or noticed or steps >= orders.steps:
                    break
                state = next_state

            note = tables.last_update[0]
            note["state"], note["action"], note["outcome"] = state, action, outcome
            note["next_state"], note["next_action"], note["event"] = next_state, ahead, event
            note["explored"], note["last"], note["episode_return"] = explored, last, total
            note["reward"], note["discount"], note["alpha"] = reward, discount, alpha
            note["ahead"], note["target"], note["old"], note["new"] = update
            note["forced"] = orders.forced != NOTHING
            at["steps"] = steps
            if last:
                record(history, at["episodes"], total, steps - began, policy.level)
                at["episodes"] += 1
                at["goals"] += event == GOAL
                at["state"], at["action"], at["exploring"] = NOTHING, NOTHING, False
                at["episode_steps"], at["episode_return"] = 0, 0.0
            else:
                at["state"], at["action"] = next_state, ahead
                at["exploring"] = chooses_ahead and exploring
                at["episode_steps"], at["episode_return"] = steps - began, total

    return kernel(train, f"{algorithm.replace('-', '_')}_{actions}_{outcomes}", **LOOP_OPTIONS)
