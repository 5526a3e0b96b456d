"""A prediction's figure: its error as it trained, and its estimates beside the true values."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tui_rl.analysis.estimates import describe_estimates
from tui_rl.exporting.figures import caption
from tui_rl.exporting.policy_map import AS_TYPED
from tui_rl.exporting.run_curve import draw_curve
from tui_rl.problems.prediction import Prediction
from tui_rl.runs.metrics import EPISODE, ERROR, Metric
from tui_rl.runs.run import Run
from tui_rl.settings.choices import public_name, written_value
from tui_rl.support.text import printable, shortened
from tui_rl.worlds.dynamics import Floats

MOST_NAMED_STATES, LONGEST_NAME = 30, 12
MOST_POINTS = 20_000


def prediction_figure(run: Run, metric: Metric = ERROR, by: str = EPISODE) -> Figure:
    map, learner, prediction = run.problem.map, run.problem.learner, run.problem.prediction
    assert prediction
    figure = Figure(figsize=(11, 5), layout="constrained")
    curve, values = figure.subplots(1, 2)
    settings = (
        f"{public_name(name)} {written_value(name, getattr(run.settings, name))}"
        for name in ("alpha", "gamma", *learner.settings, "seed")
    )
    subtitle = ", ".join([learner.title, *settings])
    caption(figure, map.title or map.name, subtitle, describe_estimates(prediction, run.q))
    draw_curve(curve, run, metric, by)
    draw = _by_state if len(prediction.scored) <= MOST_NAMED_STATES else _against_truth
    draw(values, prediction, run.q[:, 0])
    values.legend(fontsize=9)
    values.grid(alpha=0.25)
    values.spines[["top", "right"]].set_visible(False)
    return figure


def _by_state(axes: Axes, prediction: Prediction, estimates: Floats) -> None:
    states = prediction.in_order()
    names = [shortened(printable(prediction.world.space.name(s)), LONGEST_NAME) for s in states]
    places = np.arange(len(states))
    axes.plot(places, prediction.values[states], "_", color="0.2", ms=14, mew=2, label="true value")
    axes.plot(places, estimates[states], "o", color="C0", ms=5, label="estimate")
    is_crowded = len(names) * max(map(len, names)) > 50
    axes.set_xticks(places, names, rotation=90 * is_crowded, fontsize=8, **AS_TYPED)
    axes.set(xlabel="State", ylabel="Value")


def _against_truth(axes: Axes, prediction: Prediction, estimates: Floats) -> None:
    stride = -(-len(prediction.scored) // MOST_POINTS)
    states = prediction.scored[::stride]
    true = prediction.values[states]
    axes.plot(*[[true.min(), true.max()]] * 2, color="0.2", ls="--", lw=1, label="no error")
    label = "a state" if stride == 1 else f"one state in {stride:,}"
    axes.plot(true, estimates[states], ".", color="C0", alpha=0.6, label=label)
    axes.set(xlabel="True value", ylabel="Estimate")
