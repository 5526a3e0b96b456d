"""A prediction as plain data: what `train --policy --json` prints."""

from tui_rl.analysis.reports import Report, findings_report, reading_report, training_report
from tui_rl.analysis.solution_report import values_report
from tui_rl.analysis.verdict import Verdict
from tui_rl.problems.prediction import Prediction


def prediction_report(prediction: Prediction, verdict: Verdict) -> Report:
    world, scored, estimates = prediction.world, prediction.scored, verdict.q[:, 0]
    names = [world.space.name(state) for state in scored.tolist()]
    rms, largest = prediction.errors(verdict.q)
    report = reading_report(verdict.problem) | {
        "policy": prediction.name or None,
        "rms_error": rms,
        "max_error": largest,
        **values_report(world, estimates),
        "estimates": dict(zip(names, estimates[scored].tolist(), strict=True)),
        "true_values": dict(zip(names, prediction.values[scored].tolist(), strict=True)),
        "diagnosis": findings_report(verdict.findings),
    }
    return report | training_report(verdict)
