"""What `train` prints for a prediction: the estimates beside the policy's true values."""

import numpy as np

from tui_rl.analysis.estimates import describe_estimates, describe_stopping
from tui_rl.analysis.verdict import Verdict
from tui_rl.cli.printing import remarks
from tui_rl.cli.value_tables import EXCERPT, LONGEST_TABLE, has_shape, value_lines
from tui_rl.problems.prediction import Prediction
from tui_rl.problems.problem import Problem
from tui_rl.settings.choices import in_words, written_value
from tui_rl.support.text import brief, columns, number, printable, shortened
from tui_rl.worlds.dynamics import Floats

LONGEST_NAME = 40


def estimating_line(prediction: Prediction, problem: Problem) -> str:
    settings = problem.settings
    length = "episodes" if settings.steps is None else "steps"
    names = ("alpha", "gamma", *problem.learner.settings, "initial_q", "max_steps", "seed", length)
    values = in_words({name: written_value(name, getattr(settings, name)) for name in names})
    if getattr(settings, length) is None:
        values += f" (at most {brief(problem.budget)} steps)"
    return f"{problem.learner.title} estimates the values of {prediction.called}, with {values}."


def estimate_lines(prediction: Prediction, verdict: Verdict) -> list[str]:
    world, estimates = prediction.world, verdict.q[:, 0]
    if has_shape(world) and len(prediction.scored) == world.playable.sum():
        values = [
            *value_lines(world, estimates, title="Estimates"),
            "",
            *value_lines(world, prediction.values, title="True values"),
        ]
    else:
        assert verdict.training
        values = _table(prediction, estimates, verdict.training.visits[:, 0])
    return [*values, "", *error_lines(prediction, verdict)]


def error_lines(prediction: Prediction, verdict: Verdict) -> list[str]:
    return [
        describe_estimates(prediction, verdict.q),
        *filter(None, [describe_stopping(prediction, verdict)]),
        *remarks(verdict.problem, verdict.findings),
    ]


def _table(prediction: Prediction, estimates: Floats, visits: np.ndarray) -> list[str]:
    states, note = prediction.scored, []
    if len(states) > LONGEST_TABLE:
        note = [
            f"These are the furthest off, out of {len(states):,} states. `--json` has them all."
        ]
        states = states[np.argsort(-np.abs(prediction.gaps(estimates)), kind="stable")[:EXCERPT]]
    else:
        states = prediction.in_order()
    rows = [["state", "estimate", "true value", "error", "visits"]]
    for state in states.tolist():
        name = shortened(printable(prediction.world.space.name(state)), LONGEST_NAME)
        ours, true = float(estimates[state]), float(prediction.values[state])
        figures = (
            f"{each:z.4f}" if abs(each) < 1e9 else number(each)
            for each in (ours, true, ours - true)
        )
        rows.append([name, *figures, brief(int(visits[state]))])
    return columns(rows) + note
