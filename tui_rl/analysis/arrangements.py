"""Whether a table decisively fits another order of the actions, or the transposed map.

Some order makes almost any small table reach the goal, so that is never enough. The table must
also agree with itself under that order, far beyond what luck gives.
"""

import math
from collections.abc import Iterator
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

from tui_rl.analysis.accuracy import reachable, starting_value
from tui_rl.analysis.equations import SAME, SPARE_EQUATIONS, Equations, sample
from tui_rl.problems.problem import Problem
from tui_rl.solving.optimality import Assessment
from tui_rl.worlds.dynamics import Floats, Indices, best_of
from tui_rl.worlds.world import World

MOST_PERMUTED, MOST_RANKED = 6, 16
CANDIDATES = 4
# Of the rank correlation between a table and its own targets: what is strong, in itself and in
# standard deviations of luck, and the lead that another order needs over the present one.
STRONG, BEYOND_LUCK, LEAD = 0.7, 4.5, 0.15
# The share of that strength which is still fair, and of exact entries that may be out of place.
FAIR, MISPLACED = 0.6, 0.05
# For a policy: the share of best actions, and -log of the chance of that by luck.
MOSTLY_BEST, SURPRISE = 0.8, 11.0
# The orders that programs use most. One wins over a rarer order that fits hardly better.
USUAL = ("up down left right", "left down right up", "left right up down", "up down right left")
HARDLY = 0.001


class Arrangement(NamedTuple):
    """`order` has the action of each of the table's columns."""

    order: tuple[int, ...]
    transposed: bool

    @property
    def reorders(self) -> bool:
        return self.order != tuple(sorted(self.order))


class Fit(NamedTuple):
    score: float
    is_strong: bool
    arrangement: Arrangement
    is_fair: bool = False


def can_transpose(world: World) -> bool:
    return world.dynamics.states == world.map.grid.size


def transpose(world: World, table: np.ndarray) -> np.ndarray:
    """From states that are counted column by column."""
    by_column = table.reshape(world.map.cols, world.map.rows, *table.shape[1:])
    return by_column.swapaxes(0, 1).reshape(table.shape)


def look_ahead(problem: Problem, values: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return problem.world.dynamics.action_values(values, problem.optimum.discount)


def better_arrangements(
    problem: Problem, table: np.ndarray, kind: str, reorder: bool, turn: bool
) -> list[Arrangement]:
    """The one that decisively fits, or on a symmetric map the two that fit alike.

    `table` is in our order. It may be tried with its actions in any order if `reorder`, and
    transposed if `turn`.
    """
    world = problem.world
    # With two actions, the worst table is the best one in the other order.
    if world.map.transitions and (
        world.allowed is not None or not 2 < len(world.actions) <= MOST_RANKED
    ):
        return []
    turn = turn and can_transpose(world) and min(world.map.grid.shape) > 1
    views = {False: table} | ({True: transpose(world, table)} if turn else {})
    with np.errstate(all="ignore"):
        fits = [
            fit
            for transposed, view in views.items()
            for fit in FITS[kind](problem, view, reorder, transposed)
        ]
        # The present arrangement comes first.
        leading = [fit for fit in fits if fit.score > fits[0].score + LEAD]
        if not leading:
            return []
        present = problem.assess(_policy(problem, table, kind, fits[0].arrangement), effort=0)
        if present.optimal:
            return []
        # The less a table has converged, the less it says about actions that are never best.
        doubt = HARDLY + 1 - max(fit.score for fit in leading)
        leading.sort(key=lambda fit: -fit.score - doubt * _plainness(world, fit.arrangement))
        found = [
            fit
            for fit in leading[:CANDIDATES]
            if _is_decisive(problem, views[fit.arrangement.transposed], kind, fit, present)
        ]
    twins = [
        fit.arrangement
        for fit in found[1:]
        if math.isclose(fit.score, found[0].score)
        and fit.arrangement.transposed != found[0].arrangement.transposed
        and not (fit.arrangement.transposed and fit.arrangement.reorders)
    ]
    return [fit.arrangement for fit in found[:1]] + twins[:1]


def _plainness(world: World, arrangement: Arrangement) -> float:
    names = " ".join(world.actions[action].name for action in arrangement.order)
    usual = 1 - USUAL.index(names) / 100 if names in USUAL else 0.0
    return (usual if arrangement.reorders else 1.5) - arrangement.transposed / 4


def _policy(problem: Problem, table: np.ndarray, kind: str, arrangement: Arrangement) -> Indices:
    if kind == "values":
        return problem.greedy_policy(look_ahead(problem, table))
    columns = table if kind == "policy" else table.argmax(axis=1)
    return problem.world.permitted(np.array(arrangement.order, np.uint32)[columns])


def _is_decisive(
    problem: Problem, table: np.ndarray, kind: str, fit: Fit, present: Assessment
) -> bool:
    if kind == "policy" and not fit.is_strong:
        return False
    policy = _policy(problem, table, kind, fit.arrangement)
    if not (fit.is_strong or _has_converged(problem, table, fit.arrangement, policy)):
        # Under chance nothing converges exactly, but neither is a policy optimal by luck.
        is_noisy = fit.is_fair and problem.world.dynamics.is_stochastic
        return is_noisy and problem.assess(policy, effort=0).optimal
    found = problem.assess(policy, effort=0)
    if found.optimal or kind == "policy":
        return found.optimal
    wins, most = (
        each.uncapped_goal_chance for each in (found.performance, problem.optimum.uncapped)
    )
    return wins > most / 2 and found.performance.value > present.performance.value


def _has_converged(
    problem: Problem, table: Floats, arrangement: Arrangement, policy: Indices
) -> bool:
    """Along its greedy route, under some γ and rewards, with no entry in another's column."""
    values = best_of(table) if table.ndim > 1 else table
    route = Equations.of_policy(problem, values, policy)
    if not route.can_tell or route.distinct <= SPARE_EQUATIONS:
        return False
    settings = {} if route.hold else route.other_settings()
    if not (route.hold or settings) or table.ndim == 1:
        return route.hold or bool(settings)
    q = table[:, np.argsort(arrangement.order)]
    entries, shape = Equations.of_entries(problem, values, q), (-1, q.shape[1])
    held = np.where(entries.held == starting_value(problem.world, q), np.nan, entries.held)
    targets = (entries.target + entries.change_with(settings)).reshape(shape)
    equal = np.abs(held.reshape(shape)[:, :, None] - targets[:, None, :]) <= SAME * route.spread
    in_place = equal.diagonal(axis1=1, axis2=2)
    return bool((equal.any(axis=2) & ~in_place).sum() <= MISPLACED * in_place.sum())


def _q_fits(problem: Problem, q: Floats, reorder: bool, transposed: bool) -> Iterator[Fit]:
    """A state's value is the same in any order, so the targets are too."""
    world = problem.world
    states = sample(np.flatnonzero(reachable(world)))
    rows = q[states]
    targets = world.dynamics.rows(states).action_values(best_of(q), problem.optimum.discount)
    held = _ranks(np.where(rows == starting_value(world, q), np.nan, rows))
    wanted = _ranks(targets)
    held_size, wanted_size = (held**2).sum(axis=1), (wanted**2).sum(axis=1)
    most = float(np.sqrt(held_size * wanted_size).sum()) or 1.0
    luck = math.sqrt(held_size @ wanted_size / max(len(world.actions) - 1, 1))
    for order, total in _totals(held.T @ wanted, reorder):
        is_strong = total >= max(STRONG * most, BEYOND_LUCK * luck)
        is_fair = total >= FAIR * max(STRONG * most, BEYOND_LUCK * luck)
        yield Fit(total / most, is_strong, Arrangement(order, transposed), is_fair)


def _ranks(rows: Floats) -> Floats:
    """Within each row, about its mean. NaN ties with everything."""
    gaps = rows[:, :, None] - rows[:, None, :]
    tie = 1e-9 * np.abs(np.nan_to_num(rows, neginf=0.0))[:, :, None]
    ranks: Floats = (gaps > tie).sum(axis=2) - (gaps < -tie).sum(axis=2).astype(float)
    return ranks


def _policy_fits(
    problem: Problem, policy: np.ndarray, reorder: bool, transposed: bool
) -> Iterator[Fit]:
    actions = problem.world.actions
    states = sample(np.flatnonzero(reachable(problem.world)))
    best = problem.optimum.gaps(states) == 0
    chosen, luck = np.eye(len(actions))[policy[states]], float(best.mean())
    used = np.flatnonzero(chosen.any(axis=0)).tolist()
    for order, total in _totals(chosen.T @ best, reorder):
        share = total / len(states)
        surprise = len(states) * sum(
            seen * math.log(seen / expected)
            for seen, expected in ((share, luck), (1 - share, 1 - luck))
            if seen > 0
        )
        # The worst policy is the best one backwards, and a single move fits any corridor.
        is_backwards = all(
            (actions[order[each]].down, actions[order[each]].right)
            == (-actions[each].down, -actions[each].right)
            != (0, 0)
            for each in used
        )
        is_telling = len(used) > 1 and not is_backwards
        is_strong = is_telling and share >= max(MOSTLY_BEST, luck) and surprise >= SURPRISE
        yield Fit(share, is_strong, Arrangement(order, transposed))


def _value_fits(problem: Problem, values: Floats, reorder: bool, transposed: bool) -> Iterator[Fit]:
    """The share of states whose value is its own target."""
    world = problem.world
    states = sample(np.flatnonzero(reachable(world)))
    targets = best_of(world.dynamics.rows(states).action_values(values, problem.optimum.discount))
    fits = np.abs(values[states] - targets) <= SAME * np.ptp(values[states])
    yield Fit(float(fits.mean()), False, Arrangement(tuple(range(len(world.actions))), transposed))


def _totals(agreement: Floats, reorder: bool) -> Iterator[tuple[tuple[int, ...], float]]:
    """For each order, ours first. `agreement` is by column and action."""
    count = len(agreement)
    orders = [tuple(range(count))]
    if reorder and count <= MOST_PERMUTED:
        orders = _all_orders(count)
    elif reorder:
        orders.append(tuple(linear_sum_assignment(agreement, maximize=True)[1].tolist()))
    return zip(orders, agreement[np.arange(count), orders].sum(axis=1).tolist(), strict=True)


@cache
def _all_orders(count: int) -> list[tuple[int, ...]]:
    return list(permutations(range(count)))


FITS = {"q": _q_fits, "policy": _policy_fits, "values": _value_fits}
