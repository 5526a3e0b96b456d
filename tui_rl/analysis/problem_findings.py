"""What is amiss in a map and its settings, which can be told before any training.

Advice is tried on the solver first, and given only if it removes the finding.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tui_rl.analysis.findings import Finding, finding
from tui_rl.maps.model import Role
from tui_rl.problems.building import build_problem
from tui_rl.problems.problem import Problem
from tui_rl.settings.choices import Choices
from tui_rl.solving.evaluation import Performance
from tui_rl.solving.iteration import find_optimum
from tui_rl.solving.kernels import SOLVE_ROUNDING
from tui_rl.solving.optimality import TOLERANCE
from tui_rl.solving.search import Graph
from tui_rl.solving.shaping import ROUNDING, usual_move
from tui_rl.support.errors import InputError
from tui_rl.support.text import apart, number, percent
from tui_rl.worlds.dynamics import GOAL, Indices

FINEST_GAMMA = 1e-9
# A difference in the chance of reaching a goal.
NOTICEABLE = 0.05
# In the order in which the user's own values are kept.
REWARDS_AND_GAMMA = ("goal_reward", "step_reward", "bump_reward", "hole_reward", "gamma")

Condition = Callable[[Problem], bool]


def check_problem(problem: Problem) -> list[Finding]:
    if problem.cut_off:
        return [finding("goal-cut-off", problem.cut_off)]
    checks = [_cap_too_short] if problem.world.competing else PROBLEM_CHECKS
    return [found for check in checks if (found := check(problem))]


def _rebuilt(problem: Problem, chosen: Choices) -> Problem | None:
    """The same map with only these settings, unless that is refused."""
    try:
        return build_problem(replace(problem.map, settings=chosen))
    except InputError:
        return None


def _cured_with(problem: Problem, chosen: Choices, condition: Condition) -> Problem | None:
    other = _rebuilt(problem, chosen)
    return None if other is None or condition(other) else other


def _cured_by(problem: Problem, advice: Choices, condition: Condition) -> Problem | None:
    return _cured_with(problem, {**problem.map.settings, **advice}, condition)


def _fewest_defaults(
    problem: Problem, condition: Condition
) -> tuple[dict[str, Any], Problem | None]:
    """The rewards and γ to put back to their defaults so that `condition` goes, and the result."""
    chosen = problem.map.settings

    def cured_without(names: list[str]) -> Problem | None:
        kept = {name: chosen[name] for name in chosen if name not in names}
        return _cured_with(problem, kept, condition)

    suspects = [name for name in REWARDS_AND_GAMMA if name in chosen]
    if not (cured := cured_without(suspects)):
        return {}, None
    for name in suspects.copy():
        fewer = [other for other in suspects if other != name]
        if fewer and (also_cured := cured_without(fewer)):
            suspects, cured = fewer, also_cured
    # With no suspect, it is an edit that has outdated the run's defaults.
    advice = {
        name: value
        for name in suspects or REWARDS_AND_GAMMA
        if (value := getattr(cured.settings, name)) != getattr(problem.settings, name)
    }
    cured = _cured_by(problem, advice, condition) if advice else None
    return (advice, cured) if cured else ({}, None)


def _cap_too_short(problem: Problem) -> Finding | None:
    cap, length = problem.settings.max_steps, problem.optimum.length
    if problem.world.has_goal and cap < problem.distance:
        needed, route = problem.distance, f"the shortest route takes {problem.distance:,}"
    elif cap < length * (1 - 1e-9) < math.inf and not problem.delays_ending:
        mean = " on average" * problem.world.dynamics.is_stochastic
        needed = math.ceil(length * (1 - 1e-9))
        route = f"the optimal policy takes {needed:,}{mean}"
    else:
        return None
    usual = problem.resolved_with({"algorithm": problem.settings.algorithm}).max_steps
    advice = {"max_steps": usual} if usual >= needed else {}
    return finding("cap-too-short", f"Episodes are cut at {cap:,} steps, but {route}.", **advice)


def _avoids_the_goal(problem: Problem) -> bool:
    """Whether the optimum circles or falls, where another policy does far better at the goal."""
    best = problem.optimum.uncapped
    wins, circles = best.uncapped_goal_chance, best.endless_chance > TOLERANCE
    if problem.delays_ending:
        wins, circles = 0.0, True
    is_ours = _has_default_holes(problem)
    if not circles and wins >= (1 - NOTICEABLE if is_ours else 0.5):
        return False
    most = problem.surest_goal_chance
    is_far_less = wins < most / 2 or (is_ours and most - wins > NOTICEABLE)
    return most - wins > TOLERANCE and (circles or is_far_less)


def _has_default_holes(problem: Problem) -> bool:
    """Someone who has priced a fall has accepted some risk of it."""
    map = problem.map
    is_priced = any(tile.role == Role.HOLE and tile.reward is not None for tile in map.tiles)
    return not (is_priced or map.table or {"hole_reward", "bump_reward"} & set(map.settings))


def _goal_not_worth_it(problem: Problem) -> Finding | None:
    if not (problem.world.has_goal and _avoids_the_goal(problem)):
        return None
    best = problem.optimum.uncapped
    advice, cured = _fewest_defaults(problem, _avoids_the_goal)
    rival = problem.optimum.performance_of(
        cured.optimum.policy if cured else _cheapest_to_goal(problem), 0
    )
    falls = 1 - best.uncapped_goal_chance - best.endless_chance
    if problem.delays_ending or best.endless_chance > min(falls, TOLERANCE):
        habit = f"circles for ever{_how_often(best.endless_chance)}"
        if problem.delays_ending:
            habit = "circles for as long as it can"
        explanation = _comparison(habit, best, rival)
        hint = "" if advice else " In the map, change the reward that it collects or avoids."
        return finding("looping-is-optimal", explanation + (_once_hint(problem) or hint), **advice)
    route, dynamics = problem.route(problem.optimum.policy), problem.world.dynamics
    habit = f"ends without a goal{_how_often(falls)}"
    if route.outcome == "hole":
        is_only_route = not dynamics.is_stochastic and len(dynamics.starts) == 1
        place = problem.world.space.landing_name(route.states[-1])
        habit += f", {'at' if is_only_route else 'such as at'} {place}"
    hint = "" if advice else " In the map, lower that ending's reward, or make the way cheaper."
    return finding("dying-is-optimal", _comparison(habit, best, rival) + hint, **advice)


def _once_hint(problem: Problem) -> str:
    """Where the optimum comes back again and again to a cell that pays."""
    map, route = problem.map, problem.route(problem.optimum.policy)
    if not map.has_picture or map.table:
        return ""
    circle = route.states[route.states.index(route.states[-1]) :]
    for state in circle:
        tile = map.tiles[map.grid.flat[problem.world.space.place(state)]]
        repeats = tile.role == Role.FLOOR and not (tile.once or tile.item)
        if repeats and (tile.reward or 0) > 0:
            return (
                f" {tile.symbol} pays at every visit. To make it a coin that is taken, add "
                "once = true to it in [cells]."
            )
    return ""


def _cheapest_to_goal(problem: Problem) -> Indices:
    """The optimum under a bonus for the goal, which grows until that is where it goes."""
    world, graph = problem.world, Graph(problem.world.dynamics)
    dynamics, policy = world.dynamics, problem.optimum.policy
    for power in range(0, 13, 2):
        bonus = 10.0**power * max(abs(problem.optimum.uncapped.value), world.rewards.unit)
        paying = dynamics._replace(reward=dynamics.reward + bonus * (dynamics.event == GOAL))
        found = find_optimum(replace(world, dynamics=paying), graph, policy, problem.settings.gamma)
        policy = found.policy
        if found.uncapped.uncapped_goal_chance >= problem.surest_goal_chance - TOLERANCE:
            return policy
    return problem.surest_policy


def _how_often(chance: float) -> str:
    return "" if chance > 1 - 1e-9 else f" {percent(chance)} of the time"


def _comparison(habit: str, best: Performance, rival: Performance) -> str:
    going = f"A policy that reaches the goal{_how_often(rival.uncapped_goal_chance)}"
    if math.isinf(rival.value):
        return f"The optimal policy {habit}. {going} risks a trap, which costs without end."
    ours, theirs = apart(best.value, rival.value)
    amount = "no more" if ours == theirs else f"only {theirs}"
    return f"The optimal policy {habit}, and is worth {ours}. {going} is worth {amount}."


def _goal_fades_away(problem: Problem) -> bool:
    optimum, dynamics, gamma = problem.optimum, problem.world.dynamics, problem.settings.gamma
    if gamma ** (problem.distance - 1) > 1e-9:
        return False
    rounding = SOLVE_ROUNDING if dynamics.is_stochastic else 2 * math.ulp(1.0)
    wasted_step = (1 - gamma) * float(dynamics.start_chance @ optimum.gains[dynamics.starts])
    return abs(wasted_step) <= rounding * abs(optimum.uncapped.value)


def _discount_too_small(problem: Problem) -> Finding | None:
    if not (problem.world.has_goal and _goal_fades_away(problem)):
        return None
    explanation = (
        f"At γ {problem.settings.gamma:g} a goal {problem.distance:,} steps away adds nothing that "
        f"floating point can hold: with it or without it, the start is worth "
        f"{number(problem.optimum.uncapped.value)}."
    )
    if problem.world.rewards.best_repeated < 0 and not problem.world.dynamics.is_stochastic:
        # This cannot be refused, so there is no need to solve a large map again.
        return finding("discount-too-small", explanation, gamma=1.0)
    near_one = round(1 - 0.1 ** len(str(problem.distance)), 12)
    for gamma in (1.0, near_one) if _usual_move(problem) < 0 else (near_one,):
        if _cured_by(problem, {"gamma": gamma}, _goal_fades_away):
            return finding("discount-too-small", explanation, gamma=gamma)
    return finding("discount-too-small", explanation)


def _usual_move(problem: Problem) -> float:
    return usual_move(problem.world.dynamics, problem.world.playable)


def _steps_vanish(problem: Problem) -> bool:
    if problem.settings.gamma < 1:
        return False
    return 0 < abs(_usual_move(problem)) <= ROUNDING * abs(problem.optimum.uncapped.value)


def _rewards_too_far_apart(problem: Problem) -> Finding | None:
    if not _steps_vanish(problem):
        return None
    explanation = (
        f"Beside values of {number(problem.optimum.uncapped.value)}, a step's reward of "
        f"{number(_usual_move(problem))} is lost in rounding, so a Q-table cannot tell a detour "
        "from the best route."
    )
    return finding(
        "rewards-too-far-apart", explanation, **_fewest_defaults(problem, _steps_vanish)[0]
    )


def _longer_route_is_optimal(problem: Problem) -> Finding | None:
    gamma = problem.settings.gamma
    if gamma == 1 or problem.world.dynamics.is_stochastic:
        return None
    length = _best_length(problem)
    if not problem.shortest.length * (1 + 1e-12) < length < math.inf:
        return None
    shorter = _best_length_at(problem, 1.0)
    if shorter * (1 + 1e-12) >= length:
        return None
    turning = _least_gamma_for(problem, shorter)
    digits = max(3, -math.floor(math.log10(max(1 - turning, FINEST_GAMMA))))
    longer_text, shorter_text = apart(length, shorter)
    explanation = (
        f"At γ {gamma:g} the best route has length {longer_text}, not {shorter_text}: "
        "the discount makes an early reward worth the detour, so a learner that takes it is "
        f"right. The shorter route wins above γ {turning:.{digits + 1}f}."
    )
    rounded_up = min(1.0, math.ceil(turning * 10**digits) / 10**digits)
    works = rounded_up if _best_length_at(problem, rounded_up) <= shorter else 1.0
    return finding("longer-route-is-optimal", explanation, gamma=works)


def _best_length(problem: Problem) -> float:
    """Infinite unless the optimal route reaches a goal."""
    route = problem.route(problem.optimum.policy)
    return route.length if route.outcome == "goal" else math.inf


def _best_length_at(problem: Problem, gamma: float) -> float:
    other = _rebuilt(problem, {**problem.map.settings, "gamma": gamma})
    return _best_length(other) if other else math.inf


def _least_gamma_for(problem: Problem, length: float) -> float:
    """By bisection, which goes finer as it nears 1."""
    low, high = problem.settings.gamma, 1.0
    while high - low > max(min(1e-5, (1 - low) / 50), FINEST_GAMMA):
        middle = (low + high) / 2
        if _best_length_at(problem, middle) <= length:
            high = middle
        else:
            low = middle
    return high


PROBLEM_CHECKS: list[Callable[[Problem], Finding | None]] = [
    _cap_too_short,
    _goal_not_worth_it,
    _discount_too_small,
    _rewards_too_far_apart,
    _longer_route_is_optimal,
]
