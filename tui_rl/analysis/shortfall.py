"""How a policy falls short of the optimum, in words whose numbers show it."""

import math

from tui_rl.analysis.narration import winning
from tui_rl.problems.problem import Problem
from tui_rl.solving.optimality import Assessment
from tui_rl.support.text import apart, number, percent


def describe_shortfall(problem: Problem, found: Assessment) -> str:
    """A clause about a policy that is not optimal."""
    performance, best = found.performance, problem.optimum.uncapped
    if problem.world.competing:
        return "a best response beats it"
    if math.isnan(performance.value):
        going = "circle" if problem.world.has_goal else "go on"
        return f"it can {going} for ever through rewards that cancel, so its return never settles"
    if math.isinf(performance.value) and not problem.world.has_goal:
        return f"it can go on paying for ever, against a value of {number(best.value)}"
    if math.isinf(performance.value):
        if performance.endless_chance > 1 - 1e-9:
            return "it never finishes"
        if performance.endless_chance < 0.001:
            return "it can get stuck, and then never finishes"
        return f"it never finishes in {percent(performance.endless_chance)} of its episodes"
    if performance.is_uncountable:
        return "some of its episodes last too long to count"
    world = problem.world
    if world.has_goal and world.dynamics.is_stochastic and found.regret <= problem.judge.margin:
        ours, theirs = (percent(each.uncapped_goal_chance) for each in (performance, best))
        if ours != theirs:
            return f"with no cap it {winning(world)} {ours} of the time, against {theirs}"
    ours, theirs = apart(performance.value, best.value)
    if ours != theirs and performance.value < best.value:
        return f"value {ours} against {theirs}"
    loss = number(found.regret) if found.regret else "too little for floating point to show"
    return f"it loses {loss}, beside a value of {number(best.value)}"
