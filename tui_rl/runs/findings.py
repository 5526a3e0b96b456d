"""What is amiss in a map and its settings, which can be told before any training."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from tui_rl.errors import InputError
from tui_rl.learning.learners import LEARNERS
from tui_rl.parsers import LARGEST_REWARD
from tui_rl.runs.defaults import default_cap, rules_of
from tui_rl.runs.problem import Problem, pose
from tui_rl.settings import Choices, public_name
from tui_rl.solving.route import Route
from tui_rl.text import number
from tui_rl.worlds.dynamics import Event

FINEST_GAMMA = 1e-9


class Finding(NamedTuple):
    """`advice` holds the settings that the message recommends, as keywords for `train`."""

    code: str
    message: str
    advice: dict[str, Any]


def finding(code: str, story: str, **advice: Any) -> Finding:
    flags = " ".join(
        f"--{public_name(name)} {str(value).removesuffix('.0')}" for name, value in advice.items()
    )
    return Finding(code, f"{story} Try {flags}." if advice else story, advice)


def forecast(problem: Problem) -> list[Finding]:
    if problem.cut_off is not None:
        start = problem.world.layout.state_name(problem.cut_off)
        return [finding("goal-cut-off", f"The goal cannot be reached from {start}. Open a way.")]
    checks = [_cap_too_short] if problem.world.competing else FORECASTS
    return [found for check in checks if (found := check(problem))]


def unused_settings(problem: Problem, choices: Choices) -> list[str]:
    """A sentence for each of `choices` that the rest of the settings leave without effect."""
    settings = problem.settings
    reasons = {
        name: f"the algorithm is {settings.algorithm}"
        for name in ("lambda_", "planning_steps")
        if name not in LEARNERS[settings.algorithm].reads
    }
    idle = "epsilon" if settings.explore == "softmax" else "temperature"
    reasons[idle] = f"explore is {settings.explore}"
    return [
        f"{public_name(name)} has no effect, because {reasons[name]}."
        for name in choices
        if name in reasons
    ]


def _discounted(route: Route, gamma: float) -> float:
    return math.fsum(route.move(index).reward * gamma**index for index in range(route.steps))


def _cap_too_short(problem: Problem) -> Finding | None:
    cap = problem.settings.max_steps
    if cap >= problem.distance:
        return None
    story = f"Episodes are cut at {cap:,} steps, but the shortest route takes {problem.distance:,}."
    return finding("cap-too-short", story, max_steps=default_cap(problem.world))


def _looping_is_optimal(problem: Problem) -> Finding | None:
    settings, best = problem.settings, problem.optimum.worth
    if not best.loops:
        return None
    finishing = _discounted(problem.shortest, settings.gamma)
    story = (
        f"Circling for ever is worth {number(best.value)}, and the shortest way to finish only "
        f"{number(finishing)}, so the best policy never ends."
    )
    advice: dict[str, float] = {}
    if settings.step_reward >= 0:
        advice["step_reward"] = -1
        if settings.bump_reward > settings.step_reward:
            advice["bump_reward"] = -1
        # With a discount, circling at a cost can still beat a long or poorly paid route.
        if settings.gamma < 1:
            advice["gamma"] = 1
    elif settings.bump_reward >= 0:
        advice["bump_reward"] = settings.step_reward
    elif best.expected_return < 0:
        advice["gamma"] = 1
    else:
        story += " In the map, lower the reward that it collects."
    return finding("looping-is-optimal", story, **advice)


def _dying_is_optimal(problem: Problem) -> Finding | None:
    settings, best = problem.settings, problem.optimum.worth
    if best.loops or best.goal_chance > 1e-9 or problem.shortest_steps is None:
        return None
    route = problem.route(problem.optimum.policy)
    if route.outcome != "hole":
        return None
    last, finishing = route.move(route.steps - 1), _discounted(problem.shortest, settings.gamma)
    story = (
        f"Ending the episode at {problem.world.layout.place_name(route.cells[-1])} is worth "
        f"{number(best.value)}, and going on to the goal only {number(finishing)}."
    )
    name = "bump_reward" if last.event == Event.CRASH else "hole_reward"
    if last.reward != getattr(settings, name):
        return finding("dying-is-optimal", f"{story} In the map, lower that ending's reward.")
    safe = rules_of(problem.map, {"step_reward": settings.step_reward}).hole_reward
    deterrent = min(safe + min(settings.goal_reward, 0), 2 * last.reward)
    return finding("dying-is-optimal", story, **{name: max(deterrent, -LARGEST_REWARD)})


def _discount_too_small(problem: Problem) -> Finding | None:
    settings, value = problem.settings, problem.optimum.worth.value
    gamma, distance = settings.gamma, problem.distance
    rounding = 1e-10 if problem.world.dynamics.has_chance else 2 * math.ulp(1.0)
    after_a_wasted_step = settings.step_reward + gamma * value
    if gamma ** (distance - 1) > 1e-9 or abs(value - after_a_wasted_step) > rounding * abs(value):
        return None
    story = (
        f"At γ {gamma:g} a goal {distance:,} steps away adds nothing that floating point can hold: "
        f"every action at the start is worth {number(value)}."
    )
    works = 1 if settings.step_reward < 0 else round(1 - 0.1 ** len(str(distance)), 12)
    return finding("discount-too-small", story, gamma=works)


def _longer_route_is_optimal(problem: Problem) -> Finding | None:
    gamma = problem.settings.gamma
    if gamma == 1 or problem.world.dynamics.has_chance:
        return None
    route = problem.route(problem.optimum.policy)
    if route.outcome != "goal" or route.length <= problem.shortest.length * (1 + 1e-12):
        return None
    shorter = _best_length_at(problem, 1.0)
    if shorter >= route.length:
        return None
    turning = _least_gamma_for(problem, shorter)
    digits = max(3, -math.floor(math.log10(max(1 - turning, FINEST_GAMMA))))
    story = (
        f"At γ {gamma:g} the best route has length {number(route.length)}, not {number(shorter)}: "
        "the discount makes an early reward worth the detour, so a learner that takes it is "
        f"right. The shorter route wins above γ {turning:.{digits + 1}f}."
    )
    rounded_up = math.ceil(turning * 10**digits) / 10**digits
    return finding("longer-route-is-optimal", story, gamma=min(1.0, rounded_up))


def _best_length_at(problem: Problem, gamma: float) -> float:
    """Of the optimal route under another discount; infinite unless that reaches a goal."""
    try:
        other = pose(problem.map, replace(problem.settings, gamma=gamma))
    except InputError:
        return math.inf
    route = other.route(other.optimum.policy)
    return route.length if route.outcome == "goal" else math.inf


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


FORECASTS: list[Callable[[Problem], Finding | None]] = [
    _cap_too_short,
    _looping_is_optimal,
    _dying_is_optimal,
    _discount_too_small,
    _longer_route_is_optimal,
]
