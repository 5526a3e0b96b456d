"""A prediction's estimates against the policy's true values: in words, and what holds them back."""

import numpy as np

from tui_rl.analysis.findings import Finding, finding
from tui_rl.analysis.verdict import TrainingRecord, Verdict
from tui_rl.problems.prediction import TOLERANCE, Prediction
from tui_rl.problems.prediction_defaults import default_alpha
from tui_rl.problems.problem import Problem
from tui_rl.settings.choices import plain_value
from tui_rl.solving.optimality import Assessment
from tui_rl.support.text import counted, number, percent
from tui_rl.worlds.dynamics import Floats

# An estimate has diverged once it is this many times further off than any began.
DIVERGED = 1000
FEW_VISITS, FAR_MORE = 100, 1000
# A share of the episodes.
OFTEN_CUT = 0.01


def judge_estimates(problem: Problem, q: Floats, training: TrainingRecord | None) -> Verdict:
    """It is never `optimal`, since no policy was sought. Its route is one sample episode."""
    prediction, truth = problem.prediction, problem.optimum
    assert prediction
    findings = _findings(problem, prediction, q, training) if training else []
    assessment = Assessment(truth.uncapped, optimal=False, exact=False, regret=np.nan)
    route = problem.route(truth.policy)
    return Verdict(problem, q, truth.policy, assessment, route, findings, training)


def describe_estimates(prediction: Prediction, q: Floats) -> str:
    rms, largest = prediction.errors(q)
    worst = int(prediction.scored[np.abs(prediction.gaps(q)).argmax()])
    where = f" The largest error is {number(largest, 3)}, at {prediction.world.space.name(worst)}."
    return (
        f"RMS error {number(rms, 3)} over {counted(len(prediction.scored), 'state')}, against the "
        f"true values of {prediction.called}.{where * (largest > 0)}"
    )


def describe_stopping(prediction: Prediction, verdict: Verdict) -> str:
    """Why training has stopped, if it has."""
    if not (training := verdict.training):
        return ""
    aim = f"{number(prediction.tolerance, 3)}, which is {TOLERANCE:.0%} of {prediction.scale.name}"
    episodes = counted(training.position.episodes, "episode")
    return {
        "accurate": f"Training stopped once the RMS error was within {aim}.",
        "budget": f"Training gave up before the RMS error was within {aim}.",
        "length": f"Training stopped at its set length, after {episodes}.",
    }.get(training.ending, "")


def _findings(
    problem: Problem, prediction: Prediction, q: Floats, training: TrainingRecord
) -> list[Finding]:
    if not training.position.steps or prediction.rms_error(q) <= prediction.tolerance:
        return []
    if diverged := _diverged(problem, prediction, q):
        return [diverged]
    found = [_cut_short(problem, training), _seldom_visited(problem, prediction, q, training)]
    if training.ending == "budget" and not any(found):
        found.append(_gave_up(problem, prediction))
    return [each for each in found if each]


def _diverged(problem: Problem, prediction: Prediction, q: Floats) -> Finding | None:
    predictor, settings = problem.learner.predictor, problem.settings
    began = prediction.errors(np.full_like(q, settings.initial_q)).largest
    largest = prediction.errors(q).largest
    is_far = largest > DIVERGED * max(began, prediction.scale.size)
    if not (predictor and predictor.accumulates and is_far):
        return None
    return finding(
        "estimates-diverge",
        f"The estimates have diverged: one is off by {number(largest, 2)}. A state's trace grows "
        "with each visit, and once α times the trace passes 2, an update makes the error larger.",
        alpha=plain_value("alpha", default_alpha(prediction, settings)),
    )


def _cut_short(problem: Problem, training: TrainingRecord) -> Finding | None:
    cap, length = problem.settings.max_steps, problem.optimum.length
    if not problem.learner.waits_for_return or training.cut_share < OFTEN_CUT:
        return None
    if problem.settings.gamma**cap < TOLERANCE:
        return None
    explanation = (
        f"max-steps {cap:,} cut {percent(training.cut_share)} of the episodes short. Their returns "
        "were completed with an estimate, so they carry its error, which whole returns would not."
    )
    chosen = {name: value for name, value in problem.map.settings.items() if name != "max_steps"}
    usual = problem.resolved_with(chosen).max_steps
    advice = {"max_steps": usual} if usual > cap and np.isfinite(length) else {}
    return finding("episodes-cut-short", explanation, **advice)


def _seldom_visited(
    problem: Problem, prediction: Prediction, q: Floats, training: TrainingRecord
) -> Finding | None:
    """Where they hold most of the error, and the other states have had far more visits."""
    visits, squares = training.visits.take(prediction.scored), prediction.gaps(q) ** 2
    seldom = visits <= min(FEW_VISITS, int(visits.max()) // FAR_MORE)
    if seldom.all() or squares[seldom].sum() <= squares.sum() / 2:
        return None
    most, count = int(visits[seldom].max()), int(seldom.sum())
    worst = problem.world.space.name(int(prediction.scored[(squares * seldom).argmax()]))
    often = f"visited at most {counted(most, 'time')}" if most else "never visited"
    return finding(
        "states-seldom-visited",
        f"Most of the error is in {counted(count, 'state')} that {prediction.called} {often}, "
        f"such as {worst}. Over the others the RMS error is "
        f"{number(float(np.sqrt(squares[~seldom].mean())), 3)}.",
    )


def _gave_up(problem: Problem, prediction: Prediction) -> Finding:
    alpha, usual = problem.settings.alpha, default_alpha(prediction, problem.settings)
    spent = f"The budget of {problem.budget:,} steps is spent."
    if alpha == usual:
        return finding("gave-up", f"{spent} The error falls only as the square root of the visits.")
    cause = "With a constant α the estimates follow the latest rewards, and never settle."
    return finding(
        "gave-up",
        f"{spent} {cause}" if alpha.form == "constant" and usual.form != "constant" else spent,
        alpha=plain_value("alpha", usual),
    )
