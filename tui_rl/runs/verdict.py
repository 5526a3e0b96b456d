"""The exact solver's judgement of a Q-table."""

from typing import NamedTuple

from tui_rl.runs.diagnosis import diagnose, misleading_returns
from tui_rl.runs.findings import Finding
from tui_rl.runs.forecasts import forecast
from tui_rl.runs.problem import Problem
from tui_rl.runs.run import Run
from tui_rl.solving.evaluation import Worth, greedy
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
    def worth(self) -> Worth:
        return self.assessment.worth


def judge_table(problem: Problem, q: Floats, foreseen: list[Finding] | None = None) -> Verdict:
    policy = greedy(q)
    findings = forecast(problem) if foreseen is None else foreseen
    return Verdict(problem, policy, problem.assess(policy), problem.route(policy), findings)


def judge_run(run: Run, foreseen: list[Finding] | None = None) -> Verdict:
    """`foreseen` saves working out the problem's `forecast` again."""
    verdict = judge_table(run.problem, run.q, foreseen)
    findings = verdict.findings.copy()
    if not verdict.optimal:
        findings += diagnose(run, verdict.assessment, verdict.route, verdict.findings)
    advises_epsilon = any("epsilon" in found.advice for found in findings)
    if not advises_epsilon and (found := misleading_returns(run, verdict.assessment)):
        findings.append(found)
    return verdict._replace(findings=findings)
