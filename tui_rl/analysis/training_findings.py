"""Why a trained table's greedy policy is not optimal, and which settings would cure it."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from tui_rl.analysis.bonus import describe_misleading_bonus
from tui_rl.analysis.findings import Finding, finding
from tui_rl.analysis.shortfall import describe_shortfall
from tui_rl.analysis.verdict import TrainingRecord, Verdict
from tui_rl.learning.learner import LooksAt
from tui_rl.learning.position import Position
from tui_rl.problems.defaults import SLOW
from tui_rl.problems.problem import Problem
from tui_rl.settings.algorithms import DEFAULT_ALGORITHM
from tui_rl.settings.choices import Choices, parse_choices, plain_value
from tui_rl.settings.declarations import LENGTHS
from tui_rl.solving.endless import can_idle
from tui_rl.solving.optimality import TOLERANCE
from tui_rl.solving.route import Route
from tui_rl.support.text import apart, brief, counted
from tui_rl.worlds.dynamics import GOAL, Flags
from tui_rl.worlds.reward_range import DANGER
from tui_rl.worlds.world import World

LEARNING = ("alpha", "epsilon", "temperature", "initial_q", "ties", "max_steps")
BLOCKING = ("goal-cut-off", "discount-too-small", "rewards-too-far-apart")
SELDOM, OFTEN = 10, 200
LONGER = 10
NAMED_STATES = 4
UNBIASED, FOR_CHANGES, FOR_LARGE_MAPS = "double-q", "dyna-q-plus", "r-max"
# Without chance Q-learning takes a few times states × distance steps, and from here on seconds.
LONG_RUN = 100_000_000
# Where the safe way past holes is slow, it mostly gives up on maps of so many states.
MANY_TO_RISK = 1500
# Under chance, a model of more states than this is slow to plan from too.
MOST_TO_SWEEP = 10_000
FADING_EPSILON = "exp:0.1:0:0.99"


def diagnose(verdict: Verdict) -> list[Finding]:
    problem, training, route = verdict.problem, verdict.training, verdict.route
    if verdict.optimal or training is None:
        return []
    blocking = [each for each in verdict.findings if _blocks_learning(problem, training, each)]
    causes = [] if blocking else [_cause(verdict, training)]
    if route.outcome != "loop" or problem.optimum.uncapped.loops:
        return causes
    explanation = (
        f"The greedy policy {circling(route)} for ever, as the values there are still wrong."
    )
    root = (blocking or causes)[0]
    if root.code == "needs-more-training":
        return [finding("greedy-loop", explanation, **root.advice)]
    if not root.advice:
        return [*causes, finding("greedy-loop", explanation)]
    # Mending the root alone can leave another setting that keeps the policy circling.
    names = (*_gamma_if_idle(problem), *LEARNING, *LENGTHS)
    cure = _back_to_defaults(problem, *names, given=root.advice) | root.advice
    if cure == root.advice:
        # The root's own message has given the advice already.
        return [*causes, Finding("greedy-loop", explanation, cure)]
    return [*causes, finding("greedy-loop", explanation, **cure)]


def misleading_returns(verdict: Verdict) -> list[Finding]:
    """People who mean 90% greedy set ε to 0.9, and then take the returns for the policy's."""
    problem, training, found = verdict.problem, verdict.training, verdict.assessment
    if training is None or any("epsilon" in each.advice for each in verdict.findings):
        return []
    schedule, epsilon = problem.settings.epsilon, training.exploration
    performance = found.performance
    if not found.optimal and problem.learner.on_policy:
        # There ε spoils the policy too, and the diagnosis says what to do about it.
        return []
    if problem.settings.explore == "softmax" or problem.world.competing or problem.cut_off:
        return []
    if not found.optimal and performance.goal_chance < 1 - TOLERANCE:
        return []
    mean, best = training.mean_return, problem.optimum.performance.expected_return
    if mean is None or not epsilon == schedule.end > 0.5 or not math.isfinite(best):
        return []
    explored, earned = apart(mean, performance.expected_return)
    if explored == earned or not best - mean > 10 * max(best - performance.expected_return, 0):
        return []
    opening = "The policy is fine, and the returns are" if found.optimal else "Returns are mainly"
    explanation = (
        f"{opening} low because of ε, which is the chance of a "
        f"random move. At ε {epsilon:g}, the last episodes returned {explored} on average, while "
        f"the greedy policy earns {earned}."
    )
    if epsilon < 1:
        explanation += f" To be greedy {100 * epsilon:g}% of the time, use 1 - ε."
    return [finding("mostly-exploring", explanation, epsilon=round(1 - epsilon, 12) or 0.1)]


def _blocks_learning(problem: Problem, training: TrainingRecord, found: Finding) -> bool:
    if found.code in ("looping-is-optimal", "dying-is-optimal"):
        # Such an optimum is often barely ahead of other policies, and not worth more steps.
        return bool(found.advice) and _has_spent_budget(problem, training)
    if found.code == "cap-too-short":
        # A cut episode still bootstraps, so under chance a lucky few are enough.
        return (
            not problem.world.dynamics.is_stochastic
            or problem.settings.max_steps < problem.distance
        )
    return found.code in BLOCKING


def circling(route: Route) -> str:
    circle = route.states[route.states.index(route.states[-1]) : -1]
    names = [route.world.space.name(state) for state in circle[:NAMED_STATES]]
    if len(circle) == 1:
        return f"stays at {names[0]}"
    return "circles " + " → ".join([*names, "…"] if len(circle) > len(names) else names)


def _cause(verdict: Verdict, training: TrainingRecord) -> Finding:
    problem, assessment = verdict.problem, verdict.assessment
    gap = f"The greedy policy falls short ({describe_shortfall(problem, assessment)})"
    for cause in CAUSES:
        if found := cause(verdict, training, gap):
            return found
    longer = _back_to_defaults(problem, *LENGTHS) if training.ending else {}
    return finding("needs-more-training", f"{gap}, after {_so_far(training.position)}.", **longer)


def _goal_never_reached(verdict: Verdict, training: TrainingRecord, gap: str) -> Finding | None:
    problem = verdict.problem
    at = training.position
    if at.goals or not at.episodes or problem.optimum.performance.goal_chance < TOLERANCE:
        return None
    effect = "nothing leads there yet" if verdict.q.any() else "the Q-table is still all zero"
    explanation = f"No goal was seen in {_so_far(training.position)}, so {effect}."
    if problem.world.needs_all_goals:
        explanation = f"No episode visited every goal in {_so_far(training.position)}."
    return finding("goal-never-reached", explanation, **_fresh_start(problem, training))


def _no_reason_to_finish(verdict: Verdict, training: TrainingRecord, gap: str) -> Finding | None:
    problem = verdict.problem
    if not _gamma_if_idle(problem):
        return None
    explanation = (
        f"{gap}: with γ 1 and moves that cost nothing, dawdling looks as good as finishing."
    )
    return finding(
        "no-reason-to-finish", explanation, **_back_to_defaults(problem, "gamma", *LENGTHS)
    )


def _on_policy_route(verdict: Verdict, training: TrainingRecord, gap: str) -> Finding | None:
    problem = verdict.problem
    settings = problem.settings
    fears_exploring = problem.learner.on_policy and training.exploration > 0
    if not (fears_exploring and _is_risky(problem.route(problem.optimum.policy))):
        return None
    explanation = (
        f"{gap}: {settings.algorithm} learns the best route for an agent that explores, and "
        "keeps away from danger. It nears the optimum as ε and α decay."
    )
    cure = _back_to_defaults(problem, "initial_q", *LENGTHS)
    if cure.get("initial_q", math.inf) < settings.initial_q:
        del cure["initial_q"]
    can_settle = settings.explore != "softmax" and not problem.learner.waits_for_return
    if can_settle and not problem.world.dynamics.is_stochastic:
        # With a small α, the first episodes' falls do not spoil the values next to a danger.
        start = 1 / max(100, problem.world.rewards.worst_in_steps / DANGER)
        alpha = f"inverse:{start:.1g}:10000"
        if "n_steps" in problem.learner.settings and settings.n_steps > 1:
            # A longer target passes each fall on whole, and no α outlasts that.
            cure["n_steps"] = 1
        return finding("on-policy-route", explanation, alpha=alpha, epsilon=FADING_EPSILON, **cure)
    return finding("on-policy-route", explanation, algorithm=DEFAULT_ALGORITHM, **cure)


def _bonus_misleads(verdict: Verdict, training: TrainingRecord, gap: str) -> Finding | None:
    if not (reason := describe_misleading_bonus(verdict, training)):
        return None
    cure = _back_to_defaults(verdict.problem, "kappa", *LENGTHS)
    if cure.get("kappa", math.inf) > verdict.problem.settings.kappa:
        cure["kappa"] = float(f"{verdict.problem.settings.kappa / 10:.2g}")
    return finding("bonus-misleads", f"{gap}: {reason}", **cure)


def _better_route_untried(verdict: Verdict, training: TrainingRecord, gap: str) -> Finding | None:
    problem = verdict.problem
    if training.position.goals < SELDOM:
        return None
    best = problem.route(problem.optimum.policy)
    tries = training.visits[best.states[:-1], best.actions]
    neglected = best.move(int(tries.argmin()))
    optimism = _back_to_defaults(problem, "initial_q", "ties")
    if tries.min() >= SELDOM or not (optimism or problem.map.changed_at):
        return None
    untried = (
        f"A better route goes {best.world.actions[neglected.action].name} from "
        f"{best.world.space.name(neglected.state)}, which was tried "
        f"{counted(int(tries.min()), 'time')}."
    )
    if problem.map.changed_at:
        # Optimism is no cure, since it has worn off by the time of a change.
        cure = _for_changes(problem) | _back_to_defaults(problem, *LENGTHS)
        why = " Dyna-Q+ goes back to moves that it has not tried lately." * ("algorithm" in cure)
        return finding("better-route-untried", f"{gap}. {untried}{why}", **cure)
    cure = optimism | _back_to_defaults(problem, *LENGTHS)
    schedule = problem.settings.exploration
    if schedule.end >= schedule.start or training.exploration > schedule.end:
        return finding("better-route-untried", f"{gap}. {untried}", **cure)
    symbol = "The temperature" if problem.settings.explore == "softmax" else "ε"
    floor_at = training.exploration_origin + schedule.settles_at
    explanation = (
        f"{symbol} reached its floor of {schedule.end:g} at {schedule.clock} {floor_at:,.0f}."
    )
    return finding("exploration-ended-early", f"{explanation} {untried}", **cure)


def _for_changes(problem: Problem) -> dict[str, Any]:
    is_needed = problem.map.changed_at and problem.settings.algorithm != FOR_CHANGES
    return {"algorithm": FOR_CHANGES} if is_needed else {}


def _alpha_never_settles(verdict: Verdict, training: TrainingRecord, gap: str) -> Finding | None:
    problem = verdict.problem
    if not _never_settles(problem):
        return None
    alpha, cure = problem.settings.alpha, _back_to_defaults(problem, "alpha", *LENGTHS)
    explanation = f"{gap}: under chance, a constant α of {alpha} keeps the values moving."
    return finding("alpha-never-settles", explanation, **cure)


def alpha_warning(problem: Problem) -> str:
    """For a run that stops only at the optimum, and has not soon hit upon it, as most do."""
    if problem.prediction or problem.author or not _never_settles(problem):
        return ""
    explanation = (
        f"Under chance, a constant α of {problem.settings.alpha} keeps the values moving, so this "
        f"run may take all of its {brief(problem.budget)} steps and not end optimal."
    )
    cure = _back_to_defaults(problem, "alpha")
    return finding("alpha-never-settles", explanation, **cure).message


def _never_settles(problem: Problem) -> bool:
    is_noisy = problem.world.dynamics.is_stochastic and problem.settings.alpha.form == "constant"
    # Its planning replaces whatever α has done.
    is_replanned = problem.settings.algorithm == FOR_LARGE_MAPS
    return is_noisy and not is_replanned and bool(_back_to_defaults(problem, "alpha"))


def long_run_note(problem: Problem) -> str:
    """Before a run that stops only at the optimum, where a model would get there far sooner."""
    settings, world = problem.settings, problem.world
    is_open_ended = settings.episodes is None and settings.steps is None
    if not (is_open_ended and settings.algorithm == DEFAULT_ALGORITHM and _suits_a_model(problem)):
        return ""
    states = int(world.playable.sum())
    if world.dynamics.is_stochastic:
        is_slow = SLOW * problem.distance < problem.optimum.length < math.inf
        is_long = is_slow and world.rewards.has_danger and states >= MANY_TO_RISK
    else:
        is_long = states * problem.distance >= LONG_RUN
    explanation = (
        f"{problem.learner.title} may need much of its {brief(problem.budget)} steps here. A "
        "learner that plans from a model needs far fewer."
    )
    return f"{explanation} Try --algorithm {FOR_LARGE_MAPS}." * is_long


def _suits_a_model(problem: Problem) -> bool:
    """A grid with a goal, for one side, that stays as it is."""
    world, map = problem.world, problem.map
    is_other = world.dynamics.ragged or world.competing or map.changes or map.changed_at
    is_too_large = world.dynamics.is_stochastic and world.playable.sum() > MOST_TO_SWEEP
    return world.has_goal and not (is_other or is_too_large or problem.prediction or problem.author)


def _maximization_bias(verdict: Verdict, training: TrainingRecord, gap: str) -> Finding | None:
    """Only after the whole budget, since optimism that has not worn off yet looks the same."""
    problem, world = verdict.problem, verdict.problem.world
    takes_max = problem.learner.estimate.looks_at == LooksAt.BEST
    if not (takes_max and _is_noisy(world) and _has_spent_budget(problem, training)):
        return None
    starts, best = world.dynamics.starts, problem.optimum.uncapped.value
    q = world.masked(verdict.q)[starts]
    own = float(world.dynamics.start_chance @ q.max(axis=1))
    is_well_tried = np.median(training.visits[starts][np.isfinite(q)]) >= OFTEN
    if not (is_well_tried and own - best > verdict.assessment.regret / 2):
        return None
    estimate, truth = apart(own, best)
    explanation = (
        f"{gap}, yet its table expects {estimate}, where no policy earns more than {truth}. The "
        "largest of many noisy estimates is too high, and each update passes that on. Double "
        "Q-learning avoids it."
    )
    return finding("maximization-bias", explanation, algorithm=UNBIASED)


def _is_noisy(world: World) -> bool:
    """Whether the largest of several estimates may mislead a learner to the end of its budget."""
    return world.dynamics.is_stochastic and not world.has_goal


def _gave_up(verdict: Verdict, training: TrainingRecord, gap: str) -> Finding | None:
    problem = verdict.problem
    if not _has_spent_budget(problem, training):
        return None
    explanation = f"{gap}, after the whole budget: {_so_far(training.position)}."
    advice = _fresh_start(problem, training)
    if not advice:
        explanation += (
            " The defaults have had ten times that budget, so more steps are unlikely to help."
        )
    return finding("gave-up", explanation, **advice)


def _has_spent_budget(problem: Problem, training: TrainingRecord) -> bool:
    """A run of fixed length can be as long as `auto` would have been."""
    spent = training.position.steps - training.changed_at
    return training.ending == "budget" or (bool(training.ending) and spent >= problem.budget)


# The first that applies is the cause. `gap` says how far the policy falls short.
CAUSES: list[Callable[[Verdict, TrainingRecord, str], Finding | None]] = [
    _goal_never_reached,
    _no_reason_to_finish,
    _on_policy_route,
    _bonus_misleads,
    _better_route_untried,
    _alpha_never_settles,
    _maximization_bias,
    _gave_up,
]


def _so_far(at: Position) -> str:
    return f"{counted(at.episodes, 'episode')} and {counted(at.steps, 'step')}"


def _is_risky(route: Route) -> bool:
    """Whether one wrong move on the way to a goal can cost far more than the right one."""
    if not route.world.has_goal:
        return False
    dynamics, states = route.world.dynamics, route.states[:-1]
    largest_cost = float(np.abs(np.diff(route.returns)[:-1]).max(initial=0))
    may_cost_more = (dynamics.reward[states] < -5 * largest_cost).any()
    return bool(may_cost_more or (dynamics.event[states] > GOAL).any())


def _gamma_if_idle(problem: Problem) -> tuple[str, ...]:
    """The setting to mend where nothing gives a reason to finish."""
    world = problem.world
    if problem.settings.gamma < 1 or world.rewards.best_repeated < 0:
        return ()
    if world.has_goal:
        return ("gamma",)
    # An idle state that is never left is only an ending in disguise.
    return ("gamma",) if can_idle(world.dynamics, _can_be_left(world)) else ()


def _can_be_left(world: World) -> Flags:
    """By state: whether any action leads elsewhere."""
    dynamics = world.dynamics
    leaves = dynamics.next != dynamics.by_outcome(np.arange(dynamics.states))
    return np.asarray(dynamics.may(leaves).any(axis=1))


def _fresh_start(problem: Problem, training: TrainingRecord) -> dict[str, Any]:
    """The defaults; or where those have failed, the surest learner; or else more time, once."""
    is_spent = _has_spent_budget(problem, training)
    lengths = () if is_spent else LENGTHS
    if is_spent and (cure := _for_changes(problem)):
        return cure | _back_to_defaults(problem, *LENGTHS)
    defaults = _back_to_defaults(problem, *_gamma_if_idle(problem), *LEARNING, *lengths)
    if defaults or not is_spent:
        return defaults
    algorithm = problem.settings.algorithm
    is_surest = problem.map.changed_at or (algorithm == UNBIASED and _is_noisy(problem.world))
    if _suits_a_model(problem) and algorithm == DEFAULT_ALGORITHM:
        return {"algorithm": FOR_LARGE_MAPS}
    if algorithm not in (DEFAULT_ALGORITHM, FOR_LARGE_MAPS) and not is_surest:
        return {"algorithm": DEFAULT_ALGORITHM}
    longer = LONGER * problem.budget
    return {"steps": training.changed_at + longer} if training.position.steps < longer else {}


def _back_to_defaults(
    problem: Problem, *names: str, given: Choices | None = None
) -> dict[str, Any]:
    """The defaults of those `names` whose values in force differ, once advice is `given`."""
    kept = {name: value for name, value in problem.map.settings.items() if name not in names}
    usual = problem.resolved_with(kept | parse_choices(given or {}))
    return {
        name: plain_value(name, getattr(usual, name))
        for name in names
        if getattr(usual, name) != getattr(problem.settings, name)
    }
