"""The verdict and the optimum in words, the same for every front end."""

import math

from tui_rl.analysis.accuracy import has_one_policy, measure_accuracy
from tui_rl.analysis.changes import in_which_world
from tui_rl.analysis.estimates import describe_estimates, describe_stopping
from tui_rl.analysis.narration import describe_route, winning
from tui_rl.analysis.shortfall import describe_shortfall
from tui_rl.analysis.verdict import Verdict
from tui_rl.problems.problem import Problem
from tui_rl.solving.evaluation import Performance
from tui_rl.support.text import apart, counted, number, percent
from tui_rl.worlds.states import AGENTS

RARELY = 0.5
# A share of the optimal return.
NOTICEABLE = 0.1
# Of exploring, in the last 100 episodes.
MANY_MOVES = 20


def describe_verdict(verdict: Verdict) -> str:
    return in_which_world(_describe_verdict(verdict), verdict.problem.map)


def _describe_verdict(verdict: Verdict) -> str:
    problem, dynamics = verdict.problem, verdict.problem.world.dynamics
    if problem.prediction:
        return describe_estimates(problem.prediction, verdict.q)
    if verdict.optimal and not problem.world.has_goal and has_one_policy(problem.world):
        value = f"{number(verdict.performance.value)}{_whence(problem)}"
        return f"Optimal only because there is no choice to make. The true value is {value}."
    if not problem.world.has_goal:
        judgement = _judgement(verdict)
        return f"{judgement}{_whence(problem) * ('value' in judgement)}.{_near_misses(verdict)}"
    if dynamics.is_stochastic:
        reach, cap = percent(verdict.performance.goal_chance), _cap(problem, verdict.performance)
        subject = f"Greedy policy: {reach} {winning(problem.world, 'reach the goal')}{cap}"
    else:
        subject = f"Greedy route{_origin(problem)}: {describe_route(verdict.route)}"
    return f"{subject}. {_judgement(verdict)}.{_rarity(problem)}"


def describe_context(verdict: Verdict) -> str:
    """What a reader needs beside the verdict and a learning curve, lest they seem to disagree."""
    problem, training, sentences = verdict.problem, verdict.training, []
    if problem.prediction:
        return describe_stopping(problem.prediction, verdict)
    world, best = problem.world, problem.optimum.performance
    sentences += describe_check(verdict)
    if problem.author and problem.author.reading:
        # The verdict holds only for that reading.
        sentences.append(problem.author.reading)
    if has_one_policy(world):
        return " ".join(sentences + describe_value_errors(verdict) + _beside_chart(verdict))
    if not verdict.optimal and not problem.cut_off:
        sentences += _best_possible(problem) if world.has_goal else []
        if training and training.ending == "length":
            episodes = counted(training.position.episodes, "episode")
            sentences.append(f"Training stopped at its set length, after {episodes}.")
    if world.has_goal and not world.competing and RARELY <= best.goal_chance < 0.9995:
        sentences.append(f"The optimal policy wins {percent(best.goal_chance)} of the time.")
    if verdict.optimal and training and not problem.author and training.mean_return is not None:
        gap = abs(best.expected_return - training.mean_return)
        explored = training.exploration * best.steps * min(training.position.episodes, 100)
        is_far = gap > NOTICEABLE * max(abs(best.expected_return), world.rewards.unit)
        if is_far and explored >= MANY_MOVES and problem.settings.explore != "softmax":
            sentences.append("The curve includes exploring moves.")
    has_values = not problem.author or problem.author.holds == "q"
    if verdict.optimal and has_values and _values_are_off(verdict):
        sentences.append("Q is still far from Q*, but it ranks the actions well enough.")
    return " ".join(sentences + describe_spread(verdict) + _beside_chart(verdict))


def describe_spread(verdict: Verdict) -> list[str]:
    """What trying the policy out would estimate, where its episodes differ."""
    returns, problem = verdict.returns, verdict.problem
    if not (returns and returns.deviation):
        return []
    notes = ["undiscounted"] * (problem.settings.gamma < 1)
    notes += [f"within {counted(problem.settings.max_steps, 'step')}"] * returns.depends_on_cap
    notes += [f"for {AGENTS[0].value}"] * problem.world.competing
    figures = f"mean {number(returns.mean)}, standard deviation {number(returns.deviation)}"
    return [f"Greedy return{f' ({", ".join(notes)})' * bool(notes)}: {figures}."]


def describe_value_errors(verdict: Verdict) -> list[str]:
    """With no choice to make, they are all that training can be judged by."""
    problem = verdict.problem
    if not (verdict.training and has_one_policy(problem.world)):
        return []
    if problem.author and problem.author.holds != "q":
        return []
    return measure_accuracy(problem, verdict.policy, verdict.q).describe_errors("true")


def charted_return(problem: Problem) -> str:
    """What a chart of returns shows, where its optimum is not the value in the verdict."""
    world = problem.world
    if problem.prediction or (world.has_goal and not world.dynamics.is_stochastic):
        return ""
    best = problem.optimum.performance
    if number(best.expected_return, 3) == number(best.value, 3):
        return ""
    steps = counted(problem.settings.max_steps, "step")
    return f"undiscounted sum over {'up to ' * (not world.playable.all())}{steps}"


def _beside_chart(verdict: Verdict) -> list[str]:
    gamma, charted = verdict.problem.settings.gamma, charted_return(verdict.problem)
    if not (charted and verdict.training and "value" in describe_verdict(verdict)):
        return describe_discount(verdict)
    value = f"discounted by γ {gamma:g}" if gamma < 1 else "with no cap on steps"
    return [f"Chart: the {charted}. Value: {value}."]


def describe_discount(verdict: Verdict) -> list[str]:
    """Or else the verdict's value would seem to disagree with the returns of training."""
    gamma = verdict.problem.settings.gamma
    is_needed = gamma < 1 and "value" in describe_verdict(verdict)
    return [f"A value is a return that is discounted by γ {gamma:g}."] * is_needed


def describe_optimum(problem: Problem) -> list[str]:
    """Under chance, or with several starts, a route is only a sample and the figures are means."""
    dynamics, route = problem.world.dynamics, describe_route(problem.optimal_route)
    best, value = (
        problem.optimal_performance,
        f"Optimal value: {number(problem.optimum.uncapped.value, 6)}.",
    )
    if not problem.world.has_goal:
        return _describe_without_goal(problem)
    if not dynamics.is_stochastic and len(dynamics.starts) == 1:
        return [f"Optimal route: {route}.", value]
    if dynamics.is_stochastic:
        sample = f"That sample: {route}."
    else:
        sample = f"Optimal route{_origin(problem)}: {route}."
    wins = winning(problem.world, "reaches the goal")
    value += f" It {wins} {percent(best.goal_chance)} of the time."
    if _cap(problem, best):
        value += (
            f" That is within {problem.settings.max_steps:,} steps; with no cap it is "
            f"{percent(best.uncapped_goal_chance)}."
        )
    if best.loops:
        return [sample, f"In {percent(best.endless_chance)} of episodes it never ends.", value]
    steps, total = number(best.steps), number(best.uncapped_return)
    means = f"With no cap, expected steps: {steps}, and expected return: {total}."
    return [sample, means, value]


def _describe_without_goal(problem: Problem) -> list[str]:
    best = problem.optimum.uncapped
    value = f"Optimal value: {number(best.value, 6)}{_whence(problem)}."
    whose, under = " of the optimal policy", "Under the optimal policy "
    if has_one_policy(problem.world):
        whose = under = ""
        value = f"There is no choice to make. Value: {number(best.value, 6)}{_whence(problem)}."
    if not best.loops:
        steps = f"An episode{whose} lasts {number(best.steps)} step"
        means = " on average" * (problem.world.dynamics.is_stochastic or _has_many_starts(problem))
        return [f"{steps}{'s' * (number(best.steps) != '1')}{means}.", value]
    if best.endless_chance < 0.9995:
        return [f"{under}{percent(best.endless_chance)} of episodes never end.", value]
    return [value]


def _near_misses(verdict: Verdict) -> str:
    """Or else a policy that is only within the margin would be taken for the optimal one."""
    if not verdict.optimal or verdict.assessment.exact:
        return ""
    wrong = len(measure_accuracy(verdict.problem, verdict.policy, None).wrong)
    return f" In {counted(wrong, 'state')} its action is not a best one." * (wrong > 0)


def _has_many_starts(problem: Problem) -> bool:
    return len(problem.world.dynamics.starts) > 1


def _whence(problem: Problem) -> str:
    """Of a value."""
    starts = problem.world.dynamics.starts
    if _has_many_starts(problem):
        return f", as a mean over {len(starts):,} starts"
    return f", from {problem.world.space.name(int(starts[0]))}"


def _origin(problem: Problem) -> str:
    """Of the route that is shown."""
    which = "farthest" if problem.map.starts_anywhere else "nearest"
    count = len(problem.world.dynamics.starts)
    return f" from the {which} of {count:,} starts" * _has_many_starts(problem)


def describe_check(verdict: Verdict) -> list[str]:
    """That an agent's updates have passed, where no finding says so."""
    author = verdict.problem.author
    if author and author.check and verdict.optimal and not verdict.findings:
        return [f"Each update that was checked is that of {author.check}."]
    return []


def _values_are_off(verdict: Verdict) -> bool:
    """At the start."""
    start = verdict.route.states[0]
    ours, best = float(verdict.q[start].max()), float(verdict.problem.optimum.values[start])
    return abs(ours - best) > NOTICEABLE * max(abs(ours), abs(best))


def _best_possible(problem: Problem) -> list[str]:
    dynamics, best = problem.world.dynamics, problem.optimum.performance
    if dynamics.is_stochastic or len(dynamics.starts) > 1 or not math.isfinite(best.steps):
        mean = f"The optimal policy's mean return is {number(best.expected_return, 3)}."
        return [mean] * math.isfinite(best.expected_return)
    steps, total = counted(round(best.steps), "step"), number(best.uncapped_return)
    return [f"The optimal route: {steps}, return {total}."]


def _judgement(verdict: Verdict) -> str:
    problem, found = verdict.problem, verdict.assessment
    performance, best = found.performance, problem.optimum.uncapped
    if problem.cut_off:
        return "Not optimal: there is no way to finish"
    if not found.certain:
        if found.optimal:
            return "Optimal as far as floating point can tell"
        if performance.is_uncountable:
            return "Not proven optimal: some episodes last too long for floating point to count"
        return "Not proven optimal: floating point cannot tell it from the best"
    if not found.optimal:
        return f"Not optimal: {describe_shortfall(problem, found)}"
    has_goal = problem.world.has_goal
    if has_goal and performance.endless_chance > best.endless_chance + RARELY:
        return "Optimal, since circling is worth as much as finishing"
    if has_goal and not problem.world.dynamics.is_stochastic:
        return "Optimal"
    ours, theirs = apart(performance.value, best.value)
    if found.exact or problem.world.competing:
        return f"Optimal{'' if found.exact else ' to within 1%'}: value {number(performance.value)}"
    values = f"value {ours}" if ours == theirs else f"value {ours} against {theirs}"
    return f"Optimal to within the margin of {number(problem.judge.margin, 2)}: {values}"


def _cap(problem: Problem, performance: Performance) -> str:
    if percent(performance.goal_chance) == percent(performance.uncapped_goal_chance):
        return ""
    return f" within {problem.settings.max_steps:,} steps"


def _rarity(problem: Problem) -> str:
    """Or else "optimal" would be taken to mean that the policy gets there."""
    world, best = problem.world, problem.optimum.performance
    if best.goal_chance >= RARELY or world.competing or problem.cut_off:
        return ""
    if best.uncapped_goal_chance == 0:
        return f" The optimal policy itself never {winning(world)}."
    often = "under 0.1%" if best.goal_chance < 0.001 else f"only {percent(best.goal_chance)}"
    return f" The optimal policy itself {winning(world)}{_cap(problem, best)} {often} of the time."
