"""Finds the optimum by policy iteration, and by the same means the surest way to a goal."""

import numpy as np

from tui_rl.solving import shaping
from tui_rl.solving.endless import (
    is_paid_for_ever,
    refuse_better_circling,
    refuse_endless_pay,
    refuse_unless_lost,
)
from tui_rl.solving.evaluation import evaluate, greedy, policy_values
from tui_rl.solving.games import minimax_values
from tui_rl.solving.optimum import TIE_WIDTH, Optimum, Shaped, rounding_in
from tui_rl.solving.search import Graph
from tui_rl.support.errors import InputError
from tui_rl.support.progress import report
from tui_rl.worlds.dynamics import ENDS, GOAL, Dynamics, Flags, Floats, Indices
from tui_rl.worlds.world import World
lazy from tui_rl.solving.warm_start import approach_optimum

# Under chance a pass of backups is far cheaper than a linear solve.
PASSES_PER_SOLVE = 8
# Values are precise enough once a tie is narrower than this share of the cheapest step.
WIDEST_TIE = 1e-4
MOST_REFINEMENTS = 4
FINER_FROM_STARTS = 1000
# In steps. In shorter ones, the gains that rounding hides cannot add up to much.
LONG_EPISODE = 1000
# A mean length above this may have been cut short. See `chains.LONGEST_MEAN`.
COUNTABLE = 2e12
ROUNDS_PER_OUTCOME = 2


def find_optimum(world: World, graph: Graph, first: Indices, gamma: float) -> Optimum:
    """Starts from the policy `first`, and leaves it only for what is strictly better."""
    dynamics = world.dynamics
    if world.competing:
        if gamma == 1:
            raise InputError("gamma is 1, but a chase needs less: a game may never end")
        values = minimax_values(dynamics, -gamma)
        policy = greedy(dynamics.action_values(values, -gamma))
        return Optimum(world, -gamma, values, values, policy, Shaped(dynamics, values), length=0.0)

    policy = first.copy()
    if gamma == 1:
        values, shaped = _undiscounted(world, graph, policy)
        gains = values
    elif dynamics.ragged:
        guess = approach_optimum(dynamics, dynamics.ragged, gamma, policy)
        values = policy_values(dynamics, policy, gamma, guess)
        values, shaped = _solve(graph, dynamics, gamma, policy, values)
        gains = values
    else:
        values, gains, shaped = _discounted(world, graph, policy, gamma)
    policy = world.permitted(policy)
    never_ends = dynamics.event.max() < ENDS
    length = np.inf if never_ends else evaluate(dynamics, policy, 1.0).longest_mean_length()
    if not world.has_goal and (1 - gamma) * COUNTABLE < 1 and COUNTABLE < length < np.inf:
        raise InputError(
            f"{world.map.name}: the best policy's episodes last so long that their value cannot "
            "be worked out with gamma 1. Set gamma below 1."
        )
    return Optimum(world, gamma, values, gains, policy, shaped, length)


def _undiscounted(world: World, graph: Graph, policy: Indices) -> tuple[Floats, Shaped]:
    dynamics, first = world.dynamics, policy.copy()
    values = policy_values(dynamics, policy, 1.0)
    if world.rewards.best_move > 0:
        values[is_paid_for_ever(dynamics, policy)] = -np.inf
    if (trapped := _make_finite(graph, policy, values)).any():
        refuse_unless_lost(world, graph, trapped)
        # Their rewards cannot matter, and so must not seem to cancel.
        reward = np.where(dynamics.by_outcome(trapped), -1.0, dynamics.reward)
        dynamics = dynamics._replace(reward=reward)
    if not np.array_equal(policy, first):
        values = policy_values(dynamics, policy, 1.0)
    values, shaped = _solve(graph, dynamics, 1.0, policy, values)
    refuse_endless_pay(world, values)
    if not world.has_goal:
        refuse_better_circling(world, graph, values, shaped)
    return values, shaped


def _discounted(
    world: World, graph: Graph, policy: Indices, gamma: float
) -> tuple[Floats, Floats, Shaped]:
    """Solves for the values or for their gains over wandering, whichever are smaller."""
    dynamics, starts = world.dynamics, world.dynamics.starts
    move = shaping.usual_move(dynamics, world.playable)
    wandering = move / (1 - gamma) * world.playable
    relative = shaping.above_wandering(dynamics, gamma, move, world.playable)
    gains = policy_values(relative, policy, gamma)
    if (np.abs(gains[starts]) <= np.abs(gains + wandering)[starts]).any():
        gains, shaped = _solve(graph, relative, gamma, policy, gains)
        return gains + wandering, gains, shaped
    values, shaped = _solve(graph, dynamics, gamma, policy, policy_values(dynamics, policy, gamma))
    return values, values - wandering, shaped


def surest_policy(world: World, graph: Graph, first: Indices) -> Indices:
    """One that reaches a goal as often as any can, whatever that costs and however long."""
    dynamics = world.dynamics._replace(reward=(world.dynamics.event == GOAL).astype(np.float64))
    policy = first.copy()
    _iterate(graph, dynamics, 1.0, policy, policy_values(dynamics, policy, 1.0))
    return policy


def _iterate(
    graph: Graph, dynamics: Dynamics, gamma: float, policy: Indices, values: Floats
) -> Floats:
    """Improves `policy`, whose values are `values`, in place. Returns the best values."""
    # Rounding can bring a policy round again, so any that was seen ends the search.
    seen, rounding = {hash(policy.tobytes())}, rounding_in(dynamics)
    while not np.isposinf(values).any():
        report(is_round=True)
        raised, spreads = values.copy(), _is_worth_spreading(dynamics, len(seen))
        for _ in range(PASSES_PER_SOLVE if dynamics.is_stochastic else 1):
            report()
            if not graph.improve(dynamics, gamma, rounding, raised, policy, spreads=spreads):
                # These values meet the Bellman equation, so there is no need to solve again.
                return raised
        if (digest := hash(policy.tobytes())) in seen:
            break
        seen.add(digest)
        values = policy_values(dynamics, policy, gamma, raised)
    return values


def _is_worth_spreading(dynamics: Dynamics, round: int) -> bool:
    """It takes a backup for each outcome, and pays where a gain has a long way to go."""
    return not dynamics.ragged or round > ROUNDS_PER_OUTCOME * dynamics.ragged.mean_outcomes


def _solve(
    graph: Graph, dynamics: Dynamics, gamma: float, policy: Indices, values: Floats
) -> tuple[Floats, Shaped]:
    """As `_iterate`. Where rounding may have hidden a gain, it goes on more finely."""
    values = _iterate(graph, dynamics, gamma, policy, values)
    if np.isposinf(values).any():
        return values, Shaped(dynamics, values)
    largest = _largest(values)
    widest = WIDEST_TIE * max(_cheapest_step(dynamics), (1 - gamma) * largest)
    if not dynamics.is_stochastic:
        # With no margin every tie counts, but only on the way from the starts.
        largest = max(largest, FINER_FROM_STARTS * _largest(values[dynamics.starts]))
    tie = TIE_WIDTH * rounding_in(dynamics) * largest
    if 0 < widest < tie:
        return _refine(graph, dynamics, gamma, policy, values, widest)
    if dynamics.ragged and gamma > 1 - 1 / LONG_EPISODE:
        # A gain too small to see in one step adds up where a state is visited very often.
        other = policy.copy()
        finer, shaped = _refine(graph, dynamics, gamma, other, values, widest)
        with np.errstate(invalid="ignore"):
            if (finer - values > LONG_EPISODE * tie).any():
                policy[:] = other
                return finer, shaped
    return values, Shaped(dynamics, values)


def _largest(values: Floats) -> float:
    return float(np.abs(values).max(where=np.isfinite(values), initial=0))


def _refine(
    graph: Graph, dynamics: Dynamics, gamma: float, policy: Indices, values: Floats, widest: float
) -> tuple[Floats, Shaped]:
    """Solves again with `values` as the potential. No gap above `widest` is then a tie."""
    for _ in range(MOST_REFINEMENTS):
        potential, before = np.where(np.isfinite(values), values, 0.0), policy.copy()
        shaped, errors = shaping.shaped(dynamics, gamma, potential)
        rest = _iterate(graph, shaped, gamma, policy, policy_values(shaped, policy, gamma))
        values = potential + rest
        if np.array_equal(policy, before) or np.isposinf(rest).any():
            break
    errors_ahead = policy_values(errors, policy, gamma)[dynamics.starts]
    error = 2 * float(errors_ahead.max())
    return values, Shaped(shaped, rest, error, min(error, widest))


def _cheapest_step(dynamics: Dynamics) -> float:
    """The size of the smallest reward of a move that goes on, of those that are not free."""
    sizes = np.abs(dynamics.reward)
    cheapest = float(sizes.min(where=(dynamics.event < ENDS) & (sizes > 0), initial=np.inf))
    return cheapest if cheapest < np.inf else 0.0


def _make_finite(graph: Graph, policy: Indices, values: Floats) -> Flags:
    """Mends what improvement cannot see without a discount. Returns the states that are trapped.

    That is a loss that staying put for free would avoid, and an endless one that needs many
    states to change at once.
    """
    dynamics, trapped = graph.dynamics, np.zeros(len(policy), bool)
    free = graph.endless(shaping.mean_rewards(dynamics) == 0)
    can_idle = np.asarray(free.any(axis=1))
    idle = can_idle & (values < 0)
    lost = np.isneginf(values) & ~idle
    if idle.any():
        # All of them, since one that idles may pass through one that had a way out.
        policy[can_idle] = free.argmax(axis=1)[can_idle]
    if lost.any():
        search = graph.sure_to_finish(~lost)
        policy[lost], trapped = search.policy[lost], np.isinf(search.cost)
    return trapped
