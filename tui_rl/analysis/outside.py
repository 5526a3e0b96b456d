"""The verdict on a table that none of our learners made, so that only its numbers can speak."""

import numpy as np

from tui_rl.analysis.accuracy import reachable
from tui_rl.analysis.equations import Equations, sample
from tui_rl.analysis.findings import Finding, finding
from tui_rl.analysis.judging import judge_table
from tui_rl.analysis.number_findings import explain_numbers, untrained_states
from tui_rl.analysis.training_findings import circling
from tui_rl.analysis.verdict import Verdict
from tui_rl.problems.problem import Problem
from tui_rl.worlds.dynamics import Floats, best_of


def judge_outside(
    problem: Problem,
    q: Floats,
    kind: str = "q",
    known: list[Finding] | None = None,
    numbers: Floats | None = None,
) -> Verdict:
    """`q` gives the policy. `kind` is "q", "values" or "policy", and `known` as in `judge_table`.

    `numbers` are the table's own Q-values or state values, where `q` was derived from them.
    """
    verdict = judge_table(problem, q, known=known)
    if numbers is None and kind == "q":
        numbers = q
    # A learner that has diverged leaves infinities, which show nothing.
    with np.errstate(all="ignore"):
        found = [] if numbers is None or problem.cut_off else _from_numbers(verdict, numbers)
    if verdict.route.outcome == "loop" and not (verdict.optimal or problem.optimum.uncapped.loops):
        explanation = f"The greedy policy {circling(verdict.route)} for ever."
        found.append(finding("greedy-loop", explanation))
    verdict.findings.extend(found)
    return verdict


def _from_numbers(verdict: Verdict, numbers: Floats) -> list[Finding]:
    problem, policy = verdict.problem, verdict.policy
    q = problem.world.masked(numbers) if numbers.ndim > 1 else None
    route = Equations.of_policy(problem, numbers if q is None else best_of(q), policy)
    found = explain_numbers(route, q)
    if q is not None and not (problem.world.has_goal or found or route.hold):
        # In a small world the policy's own moves are too few to tell.
        found = explain_numbers(Equations.of_entries(problem, route.values, q), q)
    if verdict.optimal:
        return found
    if q is not None:
        return found + untrained_states(route, q, policy)
    if found:
        return found
    # Looking ahead with our rewards can shun a goal that was worth more to the table.
    states = sample(np.flatnonzero(reachable(problem.world)))
    best = problem.optimum.policy[states]
    return explain_numbers(Equations(problem, numbers, states, best, numbers[states]), None)
