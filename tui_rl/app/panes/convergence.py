"""The chart of how dynamic programming converges."""

import numpy as np

from tui_rl.analysis.planning import Stage, spans_powers
from tui_rl.analysis.planning_text import optimal_marks
from tui_rl.drawing.plot import Line, Mark, Plot
from tui_rl.drawing.styles import Style

MOST_POINTS = 1000


def convergence_plot(stage: Stage) -> tuple[Plot, list[Mark]]:
    x = np.unique(np.linspace(1, stage.sweep.number, MOST_POINTS).astype(np.intp))
    # Each point has the largest since the one before, so that no peak is lost.
    first = np.append(0, x[:-1])
    curves = [
        (np.maximum.reduceat(y, first), Style.SERIES + series, label)
        for y, series, label in ((stage.errors, 1, "error"), (stage.residuals, 0, "change"))
        if y is not None
    ]
    marks = [Mark(each.sweep, "▲", "new policy") for each in stage.improvements]
    for since, sense in optimal_marks(stage):
        is_exact, whose = sense == "optimal", "greedy " * stage.is_evaluating
        marks.append(Mark(since, "●" if is_exact else "o", whose + sense))
    sizes = np.concatenate([y for y, *_ in curves])
    if not spans_powers(sizes):
        lines = [Line(x, *curve) for curve in curves]
        return Plot("largest", lines, 0, float(sizes.max()) or 1, x_title="sweep"), marks
    with np.errstate(divide="ignore"):
        lines = [Line(x, np.log10(y), style, label) for y, style, label in curves]
    low, high = np.log10([sizes[sizes > 0].min(), sizes.max()]).tolist()
    return Plot("log10", lines, low, high, x_title="sweep"), marks
