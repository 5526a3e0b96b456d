"""From a problem and any Q-table to the verdict, with its findings."""

from collections.abc import Callable
from functools import cache, partial

from tui_rl.analysis.estimates import judge_estimates
from tui_rl.analysis.findings import Finding
from tui_rl.analysis.problem_findings import check_problem
from tui_rl.analysis.training_findings import diagnose, misleading_returns
from tui_rl.analysis.verdict import TrainingRecord, Verdict
from tui_rl.problems.problem import Problem
from tui_rl.solving.returns import episode_returns
from tui_rl.worlds.dynamics import Floats

# Each sees the findings of the problem itself, and of the checks before it.
TABLE_CHECKS: list[Callable[[Verdict], list[Finding]]] = [diagnose, misleading_returns]


def known_before_training(problem: Problem) -> list[Finding]:
    """The findings about a problem are all about its optimum, which a prediction does not seek."""
    return [] if problem.prediction else check_problem(problem)


def judge_table(
    problem: Problem,
    q: Floats,
    training: TrainingRecord | None = None,
    known: list[Finding] | None = None,
) -> Verdict:
    """`known` is what `check_problem` has found, which saves asking it again."""
    if problem.prediction:
        return judge_estimates(problem, q, training)
    policy = problem.greedy_policy(q)
    findings = check_problem(problem) if known is None else known.copy()
    assessment, route = problem.assess(policy), problem.route(policy)
    dynamics, discount = problem.world.dynamics, problem.optimum.discount
    returns = cache(
        partial(episode_returns, dynamics, policy, discount, problem.settings.max_steps)
    )
    verdict = Verdict(problem, q, policy, assessment, route, findings, training, returns)
    for check in TABLE_CHECKS:
        findings += check(verdict)
    return verdict
