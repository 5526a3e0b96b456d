"""How a policy falls short of the optimum, in words whose numbers show it."""

import math

from tui_rl.runs.problem import Problem
from tui_rl.solving.optimality import Assessment
from tui_rl.text import apart, number, percent


def describe_shortfall(problem: Problem, found: Assessment) -> str:
    """A clause about a policy that is not optimal."""
    worth, best = found.worth, problem.optimum.uncapped
    if problem.world.competing:
        return "a best response beats it"
    if math.isinf(worth.value):
        if worth.endless_chance > 1 - 1e-9:
            return "it never finishes"
        if worth.endless_chance < 0.001:
            return "it can get stuck, and then never finishes"
        return f"it never finishes in {percent(worth.endless_chance)} of its episodes"
    if worth.is_uncountable:
        return "some of its episodes last too long to count"
    if problem.world.dynamics.has_chance and found.regret <= problem.judge.margin:
        ours, theirs = (percent(each.uncapped_goal_chance) for each in (worth, best))
        if ours != theirs:
            return f"with no cap it reaches a goal {ours} of the time, against {theirs}"
    ours, theirs = apart(worth.value, best.value)
    if ours != theirs and worth.value < best.value:
        return f"value {ours} against {theirs}"
    loss = number(found.regret) if found.regret else "too little for floating point to show"
    return f"it loses {loss}, beside a value of {number(best.value)}"
