"""The one training loop: choose, move, learn. Compiled for each learner and shape of world."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from tui_rl.jit.compiled import LOOP_OPTIONS, fixed, inlined, kernel, prefetch
from tui_rl.learning.agent import (
    PER_EPISODE,
    PER_STEP,
    Agent,
    Record,
    State,
    Step,
    level,
    row,
)
from tui_rl.learning.history import History, record
from tui_rl.learning.learners import CHOSEN, LEARNERS
from tui_rl.learning.policies import Action, Policy, choose
from tui_rl.learning.randomness import OUTCOME, START, draw, pick, pick_among_many
from tui_rl.learning.tables import NOTHING, Tables
from tui_rl.settings.declarations import Settings
from tui_rl.worlds.dynamics import ENDS, GOAL, Dynamics, Event, Floats


class Limits(NamedTuple):
    """Go on up to these totals, or until the row of `watched` is updated. `forced` is an action."""

    steps: int
    episodes: int
    goals: int
    watched: int = NOTHING
    forced: int = NOTHING


class Variant(NamedTuple):
    """What is fixed when the loop is compiled, so that it costs nothing at each step."""

    algorithm: str
    actions: int
    outcomes: int
    softmax: bool
    alpha_per_visit: bool

    @classmethod
    def of(cls, settings: Settings, actions: int, outcomes: int) -> "Variant":
        softmax, per_visit = settings.explore == "softmax", settings.alpha.clock == "visit"
        return cls(settings.algorithm, actions, outcomes, softmax, per_visit)


# The tables of a world with more Q-values than this outgrow a core's own cache.
CACHED_ENTRIES = 50_000
# By event. Multiplying by this is quicker than a test.
GOES_ON = np.array([event < ENDS for event in Event], np.float64)
Loop = Callable[[Dynamics, Tables, History, Limits], bool]


@inlined
def current(schedule: Record, steps: int, episodes: int) -> float:
    return level(schedule, episodes if schedule["clock"] == PER_EPISODE else steps)


@inlined
def moves_each_step(schedule: Record, steps: int) -> bool:
    return bool(
        schedule["clock"] == PER_STEP and steps - schedule["origin"] < schedule["settles_at"]
    )


@inlined
def fits(table: np.ndarray, actions: int, outcomes: int) -> bool:
    return bool(table.shape[1] == actions and table.shape[2] == outcomes)


@inlined
def fetch_ahead(world: Dynamics, visits: np.ndarray, state: State) -> None:
    """The rows of `state` can be on their way while its action is still being chosen."""
    prefetch(world.next, state)
    prefetch(world.reward, state)
    prefetch(world.event, state)
    prefetch(visits, state)


@inlined
def checksum(values: Floats) -> float:
    total = 0.0
    for action in range(len(values)):
        total += values[action] * (action + 1)
    return total


@cache
def training_loop(variant: Variant) -> Loop:
    """The loop returns whether it stopped because the watched row was updated."""
    algorithm, actions, outcomes, softmax, alpha_per_visit = variant
    each_action, each_outcome = tuple(range(actions)), tuple(range(outcomes))
    learner = LEARNERS[algorithm]
    learn, chooses_ahead = learner.learn, learner.looks_at == CHOSEN
    updates_others = bool(learner.also)

    def train(world: Dynamics, tables: Tables, history: History, limits: Limits) -> bool:
        q, visits, knobs, at = tables.q, tables.visits, tables.knobs[0], tables.position[0]
        # Besides guarding the arrays, this tells the compiler their strides.
        if not (
            q.shape[1] == actions
            and visits.shape[1] == actions
            and fits(world.next, actions, outcomes)
            and fits(world.reward, actions, outcomes)
            and fits(world.event, actions, outcomes)
            and fits(world.chance, actions, outcomes)
        ):
            raise ValueError("the tables do not fit this loop")
        gamma, alphas, levels = knobs["gamma"], knobs["alpha"], knobs["explore"]
        agent = Agent(
            q,
            visits,
            tables.memory,
            each_action,
            alphas,
            gamma,
            knobs["lambda_"],
            knobs["planning_steps"],
        )
        usual_chances = fixed(world.chance[0, 0], each_outcome)
        is_large = q.size > CACHED_ENTRIES
        key = draw(np.uint64(knobs["seed"]), 1)
        # In competition each reward counts against the agent who moved before.
        flip = -1.0 if gamma < 0 else 1.0
        watched = checksum(q[limits.watched]) if updates_others else 0.0

        steps, noticed, done = at["steps"], False, at["steps"] >= limits.steps
        while True:
            if at["state"] == NOTHING:
                at["state"] = world.starts[
                    pick_among_many(draw(draw(key, steps), START), world.start_cumulative)
                    if len(world.starts) > 1
                    else 0
                ]
            if done:
                return noticed

            # A stretch of steps within one episode, over which the schedules stand still.
            state, began = State(at["state"]), steps - at["episode_steps"]
            total = at["episode_return"] * (1.0 if at["episode_steps"] % 2 else flip)
            chosen, exploring = at["action"], at["exploring"] != 0
            if limits.forced != NOTHING:
                chosen, exploring = limits.forced, False
            alpha = current(alphas, steps, at["episodes"])
            policy = Policy(
                softmax, current(levels, steps, at["episodes"]), knobs["random_ties"] != 0
            )
            cut_at = began + knobs["max_steps"]
            pause_at = min(cut_at, limits.steps)
            is_changing = moves_each_step(alphas, steps) or moves_each_step(levels, steps)
            if is_changing or limits.watched != NOTHING:
                pause_at = steps + 1
            bits, next_bits = draw(key, steps), draw(key, steps + 1)
            action, explored = Action(chosen), exploring
            if chosen == NOTHING:
                action, explored = choose(row(agent, state), policy, bits)

            while True:
                # Drawn ahead, so that it is ready after a branch that was mispredicted.
                later_bits, outcome = draw(key, steps + 2), np.uint32(0)
                if outcomes > 1:
                    chances = usual_chances
                    if len(world.chance) > 1:
                        chances = fixed(world.chance[state, action], each_outcome)
                    outcome = pick(draw(bits, OUTCOME), chances)
                # One flat index serves all of the arrays.
                pair = state * np.uint64(actions) + action
                entry = pair * np.uint64(outcomes) + outcome
                next_state = world.next.flat[entry]
                reward, event = world.reward.flat[entry], world.event.flat[entry]
                if is_large:
                    fetch_ahead(world, visits, next_state)
                steps += 1
                total = reward + flip * total
                last = bool(event >= ENDS or steps >= cut_at)

                next_action = Action(0)
                if chooses_ahead:
                    next_action, exploring = choose(row(agent, next_state), policy, next_bits)
                if alpha_per_visit:
                    alpha = level(alphas, visits[state, action])
                discount = gamma * GOES_ON[event]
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
                    bits,
                )
                update = learn(agent, step)
                visits.flat[pair] += 1

                if event >= ENDS or steps >= pause_at:
                    break
                state, action, explored = next_state, next_action, exploring
                bits, next_bits = next_bits, later_bits
                if not chooses_ahead:
                    action, explored = choose(row(agent, state), policy, bits)

            noticed = state == limits.watched
            if updates_others and limits.watched != NOTHING:
                noticed = checksum(q[limits.watched]) != watched
            total *= 1.0 if (steps - began) % 2 else flip
            if last:
                record(history, at["episodes"], total, steps - began, policy.level)
                at["episodes"] += 1
                at["goals"] += event == GOAL
                at["state"], at["action"], at["exploring"] = NOTHING, NOTHING, False
                at["episode_steps"], at["episode_return"] = 0, 0.0
            else:
                at["state"], at["action"] = next_state, next_action if chooses_ahead else NOTHING
                at["exploring"] = chooses_ahead and exploring
                at["episode_steps"], at["episode_return"] = steps - began, total
            done = (
                noticed
                or steps >= limits.steps
                or at["episodes"] >= limits.episodes
                or at["goals"] >= limits.goals
            )
            if done:
                at["steps"] = steps
                note = tables.last_update[0]
                note["state"], note["action"], note["outcome"] = state, action, outcome
                note["next_state"], note["next_action"] = next_state, next_action
                note["explored"], note["forced"] = explored, limits.forced != NOTHING
                note["event"], note["last"], note["episode_return"] = event, last, total
                note["reward"], note["discount"] = reward, 0.0 if event >= ENDS else gamma
                note["ahead"], note["target"], note["old"], note["new"], note["alpha"] = update

    return kernel(train, "_".join(map(str, variant)).replace("-", "_"), **LOOP_OPTIONS)
