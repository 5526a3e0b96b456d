"""Why a run's greedy policy is not optimal, and which settings would cure it."""

import math
from typing import Any

import numpy as np

from tui_rl.learning.learners import LEARNERS
from tui_rl.runs.findings import Finding, finding
from tui_rl.runs.problem import Problem
from tui_rl.runs.run import Run
from tui_rl.settings import plain_value
from tui_rl.solving.evaluation import Worth
from tui_rl.solving.route import Route
from tui_rl.text import counted, number
from tui_rl.worlds.dynamics import GOAL

LEARNING = (
    "alpha",
    "epsilon",
    "temperature",
    "initial_q",
    "ties",
    "max_steps",
    "episodes",
    "steps",
)
BLOCKING = ("goal-cut-off", "cap-too-short", "discount-too-small")
SELDOM = 10
# With a small α, the falls of the first episodes do not spoil the values next to a danger.
SETTLING_ON_POLICY = {"alpha": "inverse:0.01:10000", "epsilon": "exp:0.1:0:0.99"}


def diagnose(run: Run, worth: Worth, route: Route, foreseen: list[Finding]) -> list[Finding]:
    """For a run that is not optimal. `foreseen` are the findings from before training."""
    blocked = any(found.code in BLOCKING for found in foreseen)
    causes = [] if blocked else [_cause(run, worth)]
    if route.outcome != "loop" or run.problem.optimum.worth.loops:
        return causes
    circle = route.states[route.states.index(route.states[-1]) : -1]
    names = [run.problem.world.layout.state_name(state) for state in circle[:4]]
    where = (
        f"stays at {names[0]}"
        if len(circle) == 1
        else f"circles {' → '.join(names)}{' → …' * (len(circle) > 4)}"
    )
    story = f"The greedy policy {where} for ever, because the values there are still wrong."
    advice = next(
        found.advice for found in [*causes, *foreseen] if found in causes or found.code in BLOCKING
    )
    if causes and causes[0].code == "needs-more-training":
        return [finding("greedy-loop", story, **advice)]
    return [*causes, Finding("greedy-loop", story, advice)]


def _cause(run: Run, worth: Worth) -> Finding:
    problem, settings, at = run.problem, run.settings, run.position
    so_far = f"{counted(at.episodes, 'episode')} and {counted(at.steps, 'step')}"
    gap = f"The greedy policy is worth {number(worth.value)}, and the best {number(problem.optimum.worth.value)}"
    if at.goals == 0 and at.episodes and problem.optimum.worth.goal_chance > 0:
        effect = "the Q-table is still all zero" if not run.q.any() else "nothing leads there yet"
        story = f"No goal was seen in {so_far}, so {effect}."
        return finding("goal-never-reached", story, **_back_to_defaults(problem, *LEARNING))

    best = problem.route(problem.optimum.policy)
    if LEARNERS[settings.algorithm].on_policy and run.level("explore") > 0 and _is_risky(best):
        story = (
            f"{gap}: {settings.algorithm} learns the best route for an agent that explores, and "
            "keeps away from danger. It nears the optimum as ε and α decay."
        )
        if problem.world.dynamics.has_chance or settings.algorithm == "monte-carlo":
            return finding("on-policy-route", story, algorithm="q-learning")
        cure = _back_to_defaults(problem, "initial_q", "episodes", "steps")
        if cure.get("initial_q", math.inf) < settings.initial_q:
            del cure["initial_q"]
        return finding("on-policy-route", story, **SETTLING_ON_POLICY, **cure)

    tries = run.tables.visits[best.states[:-1], best.actions]
    neglected = int(tries.argmin())
    if (
        tries[neglected] < SELDOM
        and at.goals >= SELDOM
        and (cure := _back_to_defaults(problem, "initial_q", "ties"))
    ):
        layout = problem.world.layout
        untried = (
            f"A better route goes {layout.actions[best.actions[neglected]].name} from "
            f"{layout.state_name(best.states[neglected])}, which was tried {counted(int(tries[neglected]), 'time')}."
        )
        cure |= _back_to_defaults(problem, "episodes", "steps")
        schedule = settings.exploration
        floor_at = int(run.tables.knobs[0]["explore"]["origin"]) + schedule.settles_at
        if schedule.end < schedule.start and run.level("explore") == schedule.end:
            symbol = "The temperature" if settings.explore == "softmax" else "ε"
            story = f"{symbol} reached its floor of {schedule.end:g} at {schedule.clock} {floor_at:,.0f}. {untried}"
            return finding("exploration-ended-early", story, **cure)
        return finding("better-route-untried", f"{gap}. {untried}", **cure)

    if problem.world.dynamics.has_chance and settings.alpha.form == "constant":
        story = f"{gap}: under chance, a constant α of {settings.alpha} keeps the values moving."
        return finding(
            "alpha-never-settles", story, **_back_to_defaults(problem, "alpha", "episodes", "steps")
        )
    if run.ending == "budget":
        story = f"{gap}, after the whole budget of {so_far}."
        cure = _back_to_defaults(problem, *LEARNING) or (
            {"steps": 10 * at.steps}
            if settings.algorithm == "q-learning"
            else {"algorithm": "q-learning"}
        )
        return finding("gave-up", story, **cure)
    return finding(
        "needs-more-training",
        f"{gap}, after {so_far}.",
        **_back_to_defaults(problem, "episodes", "steps"),
    )


def _is_risky(route: Route) -> bool:
    """Whether one wrong move on the way can cost far more than the right one."""
    dynamics, states = route.world.dynamics, route.states[:-1]
    dearest_step = float(np.abs(np.diff(route.returns)[:-1]).max(initial=0))
    return bool(
        (dynamics.reward[states] < -5 * dearest_step).any() or (dynamics.event[states] > GOAL).any()
    )


def _back_to_defaults(problem: Problem, *names: str) -> dict[str, Any]:
    """The defaults of those `names` whose values in force differ from them."""
    map, settings = problem.map, problem.settings
    kept = {name: value for name, value in map.settings.items() if name not in names}
    usual = problem.resolved_with(kept)
    changed = {
        name: plain_value(name, getattr(usual, name))
        for name in names
        if getattr(usual, name) != getattr(settings, name)
    }
    if changed.pop("steps", None):
        changed["episodes"] = "auto"
    return changed
