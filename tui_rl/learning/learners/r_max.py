"""R-max: what the agent has not tried enough is worth the most possible.

Q is planned from the model of what the agent has seen, so the greedy policy is its best guess even
while it explores. The optimism that chooses its actions is kept apart: under chance in an upper
table, and without chance as a walk to the nearest untried action.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined
from tui_rl.jit.primitives import entry, fixed, signed, width
from tui_rl.learning.agent import Agent, State, Step, Update, choose_by_q, row
from tui_rl.learning.backwards import Workspace, plan_backwards
from tui_rl.learning.defaults import Traits, rounded
from tui_rl.learning.learner import MAX_Q, Learner, Memory
from tui_rl.learning.learners.q_learning import q_learning
from tui_rl.learning.model import Model, remember
from tui_rl.learning.policies import DISALLOWED, Action, Policy, choose, highest
from tui_rl.learning.pooling import Pool, add_to_pool, is_pooled
from tui_rl.learning.position import NOTHING, Position
from tui_rl.learning.randomness import Bits
from tui_rl.learning.walking import Walk, next_move, note_move
from tui_rl.settings.choices import Choices
from tui_rl.settings.schedules import Schedule
from tui_rl.support.arrays import are_below, are_numbers, is_q_table
from tui_rl.worlds.dynamics import Flags, Floats, Indices, best_of
from tui_rl.worlds.spans import span

NOW, CURSOR, MET, MET_CURSOR, UNSETTLED, HAS_NEWS, PLANNED_AT = range(7)
# A whole plan is made again only after a step for each so many pairs, which pays for it.
PAIRS_PER_STEP = 8
# In the upper table each pair has had so many imaginary tries that led to the highest value. They
# are halved by as many real ones as this, as the standard error takes over from them.
IMAGINARY_TRIES, HALF_LIFE = 4, 10
STANDARD_ERRORS = 2
# With so many to an action, tries are scarcer than updates, and a step's own is enough.
MANY_OUTCOMES = 100


class Knowledge(NamedTuple):
    """`values` and `upper_values` are the highest of each row of Q and of the `upper` table.

    `met` lists the states acted in. `counts` say which step it is NOW, how many states are MET,
    where the sweeps of pairs and of states stand, how many pairs may be UNSETTLED, and whether the
    model HAS_NEWS since the step that it was PLANNED_AT.
    """

    model: Model
    values: Floats
    upper: Floats
    upper_values: Floats
    met: Indices
    pool: Pool
    walk: Walk
    workspace: Workspace
    counts: NDArray[np.int64]

    @classmethod
    def blank(cls, q: Floats, outcomes: int, settings: Choices) -> Knowledge:
        states, values = len(q), np.array(best_of(q))
        return cls(
            Model.blank(q, outcomes, settings),
            values,
            q.copy(),
            values.copy(),
            np.zeros(states, np.uint32),
            Pool.blank(outcomes // q.size),
            Walk.blank(states),
            Workspace.blank(states),
            np.zeros(7, np.int64),
        )

    def is_valid(self, q: Floats, at: Position) -> bool:
        return (
            self.model.is_valid(q, at)
            and not self.model.seen["discount"][self.model.seen["count"] == 0].any()
            and are_numbers(self.values)
            and are_numbers(self.upper_values)
            and is_q_table(self.upper, np.isfinite(q))
            and self.walk.is_valid(q)
            and self.workspace.is_valid()
            and are_below(self.counts, at.steps + 1)
            and self.counts[NOW] == at.steps
            and self.counts[CURSOR] <= self.model.used[0]
            and self.counts[MET_CURSOR] <= self.counts[MET] <= len(q)
            and are_below(self.met, len(q))
            and self.pool.is_valid(at.steps)
        )

    def reset(self, states: Flags, value: float) -> None:
        self.values[states] = self.upper[states] = self.upper_values[states] = value


@inlined
def choose_hopefully(
    agent: Agent[Knowledge], state: State, policy: Policy, bits: Bits
) -> tuple[Action, bool]:
    known = agent.memory
    if agent.outcomes == 1:
        move = next_move(agent, known.model, known.walk, signed(state))
        if move != NOTHING:
            return Action(move), True
        return choose_by_q(agent, state, policy, bits)
    action, explored = choose(fixed(known.upper[state], agent.actions, agent.floor), policy, bits)
    return action, explored or agent.q[state, action] < known.values[state]


@inlined
def back_up(agent: Agent[Knowledge], pair: int) -> None:
    """The expected update of a pair by its own counts, in Q and in the upper table."""
    known, state = agent.memory, State(pair // agent.q.shape[1])
    first, outcomes = span(agent.ragged, agent.outcomes, pair)
    ceiling = agent.settings["initial_q"]
    tries = total = shortfall = squares = 0.0
    for outcome in range(first, first + outcomes):
        seen = known.model.seen[outcome]
        count, reward, discount = float(seen["count"]), seen["reward"], seen["discount"]
        below = ceiling - (reward + discount * known.upper_values[seen["next"]])
        tries += count
        total += count * (reward + discount * known.values[seen["next"]])
        shortfall, squares = shortfall + count * below, squares + count * below * below
    share = 1 / tries
    error = math.sqrt(max(squares - shortfall * shortfall * share, 0.0)) * share
    hoped = shortfall / (tries + IMAGINARY_TRIES / (1 + tries / HALF_LIFE))
    agent.q.flat[pair] = total * share
    known.upper.flat[pair] = ceiling - max(hoped - STANDARD_ERRORS * error, min(hoped, 0.0))
    known.values[state] = highest(row(agent, state))
    known.upper_values[state] = highest(fixed(known.upper[state], agent.actions, agent.floor))


@inlined
def back_up_pooled(agent: Agent[Knowledge], state: State) -> None:
    """The expected update of each action by the pooled chances, in Q and in the upper table.

    An outcome not yet seen is worth `initial_q` in the one, and in Q as much as the worst bump.
    """
    known, own, ceiling = agent.memory, row(agent, state), agent.settings["initial_q"]
    feared = known.pool.worst[0] + abs(agent.gamma) * known.upper_values[state]
    chances, best, best_hoped = known.pool.chances, DISALLOWED, DISALLOWED
    for action in range(width(own)):
        if agent.floor is None or entry(own, action) > DISALLOWED:
            pair, value, hoped, unseen = signed(state) * width(own) + action, 0.0, 0.0, 0.0
            for outcome in range(agent.outcomes):
                # The record of one that was not seen is all zeros.
                seen = known.model.seen[np.uint64(pair * agent.outcomes + outcome)]
                chance, reward, following = chances[outcome], seen["reward"], seen["next"]
                value += chance * (reward + seen["discount"] * known.values[following])
                hoped += chance * (reward + seen["discount"] * known.upper_values[following])
                unseen += chance * (seen["count"] == 0)
            agent.q.flat[np.uint64(pair)] = value = value + unseen * feared
            known.upper.flat[np.uint64(pair)] = hoped = hoped + unseen * ceiling
            best, best_hoped = max(best, value), max(best_hoped, hoped)
    known.values[state], known.upper_values[state] = best, best_hoped


@inlined
def next_in_sweep(known: Knowledge) -> int:
    """From the latest pair to the earliest, which is mostly towards the start."""
    known.counts[CURSOR] = (known.counts[CURSOR] or known.model.used[0]) - 1
    return signed(known.model.tried[known.counts[CURSOR]])


@inlined
def plan_with_pool(agent: Agent[Knowledge], step: Step) -> None:
    """The step's own state, and then the next ones of a sweep."""
    known, counts, actions = agent.memory, agent.memory.counts, agent.q.shape[1]
    state, tries = signed(step.state), 0
    for action in range(actions):
        tries += agent.visits[state, action]
    if (tries == 0 or counts[MET] == 0) and counts[MET] < len(known.met):
        known.met[counts[MET]] = state
        counts[MET] += 1
    for turn in range(1 + (agent.settings["planning_steps"] + actions - 1) // actions):
        if turn:
            counts[MET_CURSOR] = (counts[MET_CURSOR] or counts[MET]) - 1
            state = signed(known.met[counts[MET_CURSOR]])
        back_up_pooled(agent, State(state))


@inlined
def plan_without_chance(agent: Agent[Knowledge], step: Step) -> None:
    """All at once when there is nothing to try. Sweeps mend what that leaves, until none is."""
    known, counts, pairs = agent.memory, agent.memory.counts, agent.memory.model.used[0]
    is_paid_for = PAIRS_PER_STEP * (counts[NOW] - counts[PLANNED_AT]) >= pairs
    # In competition a value can fall as another rises, so there is no best state to begin with.
    if counts[HAS_NEWS] and known.walk.done[step.state] and is_paid_for and agent.gamma > 0:
        plan_backwards(agent, known.model, known.values, known.workspace)
        counts[HAS_NEWS], counts[PLANNED_AT], counts[UNSETTLED] = 0, counts[NOW], pairs
    for _ in range(min(agent.settings["planning_steps"], counts[UNSETTLED])):
        pair = next_in_sweep(known)
        seen, state = known.model.seen[pair], State(pair // agent.q.shape[1])
        target = seen["reward"] + seen["discount"] * known.values[seen["next"]]
        counts[UNSETTLED] -= 1
        if target != agent.q.flat[pair]:
            agent.q.flat[pair], counts[UNSETTLED] = target, pairs
            known.values[state] = highest(row(agent, state))


@inlined
def is_news(model: Model, pair: int, step: Step) -> bool:
    seen = model.seen[pair]
    is_same = seen["next"] == step.next_state and seen["discount"] == step.discount
    return not (seen["count"] and is_same and seen["reward"] == step.reward)


@inlined
def r_max(agent: Agent[Knowledge], step: Step) -> Update:
    known, counts = agent.memory, agent.memory.counts
    update = q_learning(agent, step)
    pair = signed(step.state) * agent.q.shape[1] + signed(step.action)
    news = agent.outcomes == 1 and is_news(known.model, pair, step)
    remember(agent, known.model, pair, step)
    counts[NOW] += 1
    if agent.outcomes == 1:
        known.values[step.state] = highest(row(agent, step.state))
        counts[HAS_NEWS] |= news
        if news or update.new != update.old:
            counts[UNSETTLED] = known.model.used[0]
        note_move(agent, known.walk, step, counts[NOW], news)
        plan_without_chance(agent, step)
    elif is_pooled(agent, known.pool):
        add_to_pool(agent, known.model, known.pool, pair, step)
        plan_with_pool(agent, step)
    else:
        for turn in range(agent.settings["planning_steps"] + 1):
            back_up(agent, next_in_sweep(known) if turn else pair)
    return update


def _defaults(traits: Traits) -> Choices:
    world = traits.world
    if not world.dynamics.is_stochastic:
        return {"epsilon": Schedule.constant(0.0), "planning_steps": 1}
    # With α 1/n a step's own update is about what it changes in the model's mean.
    alpha = Schedule("inverse", 1.0, 0.0, 1.0, "visit")
    ragged = world.dynamics.ragged
    planning_steps = 16 if not ragged else 2 if ragged.mean_outcomes < MANY_OUTCOMES else 0
    defaults = {"alpha": alpha, "planning_steps": planning_steps}
    if traits.optimistic and world.has_goal and not (world.map.changes or world.map.changed_at):
        # Optimism explores. About one random move in an episode is there to notice an edit.
        epsilon = min(0.1, 1 / max(traits.distance, traits.horizon, 1))
        return defaults | {"epsilon": Schedule.constant(rounded(epsilon))}
    return defaults


LEARNER = Learner(
    title="R-max",
    section="–",
    equation="Q(s,a) ← Σ p(s′,r) (r + γ max Q(s′,·))",
    update=r_max,
    chooses=choose_hopefully,
    estimate=MAX_Q,
    afterwards="then it plans from its model",
    updates_others=True,
    memory=Memory(
        Knowledge.blank,
        Knowledge.is_valid,
        reset=Knowledge.reset,
        fits=lambda kept, dynamics: kept.model.fits(dynamics),
    ),
    settings=("planning_steps",),
    defaults=_defaults,
    step_cost=lambda settings: 1 + math.ceil(settings.planning_steps / 16),
    cost_of_outcomes=lambda outcomes: 1 + outcomes / MANY_OUTCOMES,
)
