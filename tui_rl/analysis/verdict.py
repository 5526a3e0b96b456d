"""The exact solver's judgement of a Q-table."""

from typing import NamedTuple

from tui_rl.analysis.findings import Finding
from tui_rl.analysis.problem_findings import check_problem
from tui_rl.analysis.training_findings import diagnose, misleading_returns
from tui_rl.problems.problem import Problem
from tui_rl.runs.run import Run
from tui_rl.solving.evaluation import Performance, greedy
from tui_rl.solving.optimality import Assessment
from tui_rl.solving.route import Route
from tui_rl.worlds.dynamics import Floats, Indices


class Verdict(NamedTuple):
    """`assessment` and `route` are those of the greedy `policy`."""

    problem: Problem
    policy: Indices
    assessment: Assessment
    route: Route
    findings: list[Finding]

    @property
    def optimal(self) -> bool:
        return self.assessment.optimal

    @property
    def performance(self) -> Performance:
        return self.assessment.performance


def judge_table(problem: Problem, q: Floats, known: list[Finding] | None = None) -> Verdict:
    policy = greedy(q)
    findings = check_problem(problem) if known is None else known
    return Verdict(problem, policy, problem.assess(policy), problem.route(policy), findings)


def judge_run(run: Run, known: list[Finding] | None = None) -> Verdict:
    """`known` saves working out the problem's `check_problem` again."""
    verdict = judge_table(run.problem, run.q, known)
    findings = verdict.findings.copy()
    if not verdict.optimal:
        findings += diagnose(run, verdict.assessment, verdict.route, verdict.findings)
    advises_epsilon = any("epsilon" in found.advice for found in findings)
    if not advises_epsilon and (found := misleading_returns(run, verdict.assessment)):
        findings.append(found)
    return verdict._replace(findings=findings)
