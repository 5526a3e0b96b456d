"""The verdict on a run that none of our learners trained. Our advice on learning may not fit it."""

from tui_rl.analysis.findings import Finding, finding
from tui_rl.analysis.outside import judge_outside
from tui_rl.analysis.verdict import TrainingRecord, Verdict
from tui_rl.learning.registry import LEARNERS
from tui_rl.problems.author import AGENT, LOOP, LOOP_NOTE, TABLE
from tui_rl.problems.problem import Problem
from tui_rl.worlds.dynamics import Floats

SLIPS = ("gamma-differs", "rewards-differ", "ending-bootstrapped", "on-policy-values")


def judge_authors_run(
    problem: Problem,
    q: Floats,
    training: TrainingRecord,
    fault: Finding | None,
    known: list[Finding] | None,
) -> Verdict:
    """A `fault` has ended the run, and explains more than its half-made table can."""
    assert problem.author
    verdict = judge_outside(problem, q, problem.author.holds, known, problem.author.numbers)
    findings = verdict.findings
    if fault:
        findings = [fault]
    elif problem.author.check:
        # Each update has been checked, so whatever the numbers suggest is no slip.
        findings = [found for found in findings if found.code not in SLIPS]
    if problem.author.kind == AGENT and not (fault or verdict.optimal):
        findings = [*findings, *_about_length(problem, training)]
    if problem.author.kind == LOOP:
        # What Watch has noticed, such as a table that never changed, qualifies the verdict.
        notes = [note for note in problem.map.reading.notes if note.startswith(LOOP_NOTE)]
        findings = [*(finding("watch-note", f"{note}.") for note in notes), *findings]
    record = None if problem.author.kind == TABLE else training
    return verdict._replace(findings=findings, training=record)


def _about_length(problem: Problem, training: TrainingRecord) -> list[Finding]:
    assert problem.author
    rule, steps = problem.author.check, f"{training.position.steps:,} steps"
    hint = "The option --check holds each update against the book's rule."
    if rule:
        hint = f"Each update was that of {rule}, so look at how act explores, and at the settings."
    fears_exploring = rule and LEARNERS[rule].on_policy and training.exploration > 0
    if fears_exploring and problem.world.rewards.has_danger and training.ending:
        explanation = (
            f"This need not be a bug: each update was that of {rule}, which learns the best route "
            "for an agent that explores, and so keeps away from danger. It nears the optimum only "
            "as ε and α decay."
        )
        return [finding("on-policy-route", explanation)]
    if training.ending == "budget":
        return [finding("gave-up", f"The agent's budget of {steps} is spent. {hint}")]
    if training.ending == "length":
        explanation = f"After {steps} the agent may only need more of them. {hint}"
        return [finding("needs-more-training", explanation, episodes="auto")]
    return []
