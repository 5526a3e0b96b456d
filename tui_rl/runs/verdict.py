"""The exact solver's judgement of a Q-table."""

from typing import NamedTuple

from tui_rl.runs.diagnosis import diagnose
from tui_rl.runs.findings import Finding, forecast
from tui_rl.runs.problem import Problem
from tui_rl.runs.run import Run
from tui_rl.solving.evaluation import Worth, greedy
from tui_rl.solving.route import Route
from tui_rl.worlds.dynamics import Floats


class Verdict(NamedTuple):
    """`worth` and `route` are the greedy policy's."""

    problem: Problem
    optimal: bool
    worth: Worth
    route: Route
    findings: list[Finding]


def judge_table(problem: Problem, q: Floats, foreseen: list[Finding] | None = None) -> Verdict:
    policy = greedy(q)
    worth = problem.optimum.worth_of(policy)
    optimal = problem.cut_off is None and problem.optimum.is_matched_by(policy, worth)
    findings = forecast(problem) if foreseen is None else foreseen
    return Verdict(problem, optimal, worth, problem.route(policy), findings)


def judge_run(run: Run, foreseen: list[Finding] | None = None) -> Verdict:
    """`foreseen` saves working out the problem's `forecast` again."""
    verdict = judge_table(run.problem, run.q, foreseen)
    if verdict.optimal:
        return verdict
    causes = diagnose(run, verdict.worth, verdict.route, verdict.findings)
    return verdict._replace(findings=verdict.findings + causes)
