"""Figures of dynamic programming: how it converges, and its values and policies."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tui_rl.analysis import planning_text
from tui_rl.analysis.changes import in_which_world
from tui_rl.analysis.planning import Stage, spans_powers
from tui_rl.exporting.figures import caption
from tui_rl.exporting.view_figure import AxisTitles, panel_figure, view_columns
from tui_rl.exporting.views import View

# Up to so many sweeps each get a dot.
FEW_SWEEPS = 40
MOST_IMPROVEMENTS = 30


def views_figure(stage: Stage, views: list[View]) -> Figure:
    return panel_figure(view_columns(views, AxisTitles()), *_captions(stage))


def _captions(stage: Stage) -> tuple[str, str, str]:
    map = stage.sweeps.world.map
    footer = f"{planning_text.describe_error(stage)} {planning_text.describe_standing(stage)}"
    method = in_which_world(planning_text.describe_method(stage.sweeps), map)
    return map.title or map.name, method, footer


def convergence_figure(stage: Stage) -> Figure:
    """Its scale is logarithmic where the changes shrink by powers of ten, and still shows a 0."""
    sweeps = stage.sweeps
    figure = Figure(figsize=(10, 5), layout="constrained")
    axes = figure.subplots()
    caption(figure, *_captions(stage))

    curves = {"largest change in the sweep": stage.residuals}
    if stage.errors is not None:
        curves[f"largest error against {planning_text.truth_name(sweeps)}"] = stage.errors
    x = np.arange(1, stage.sweep.number + 1)
    for label, y in curves.items():
        axes.plot(x, y, marker="o" if len(x) <= FEW_SWEEPS else "", ms=4, label=label)
    for place, (sweep, _) in enumerate(stage.improvements[:MOST_IMPROVEMENTS]):
        axes.axvline(sweep, color="0.5", ls=":", lw=1, label=None if place else "policy changed")
    for since, sense in planning_text.optimal_marks(stage):
        label, dashes = (
            f"greedy policy {sense} from {since:,}",
            "--" if sense == "optimal" else "-.",
        )
        axes.axvline(since, color="C2", ls=dashes, label=label)

    sizes = np.concatenate([*curves.values()])
    above = sizes[sizes > 0]
    if spans_powers(sizes):
        if len(above) == len(sizes):
            axes.set_yscale("log")
        else:
            axes.set_yscale("symlog", linthresh=10 ** np.floor(np.log10(above.min())))
    if axes.get_yscale() != "log":
        axes.set_ylim(bottom=0)
    axes.set(xlabel="Sweep", ylabel="Largest change" + " or error" * (len(curves) > 1))
    axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, steps=[1, 2, 5, 10]))
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", fontsize=9, frameon=False)
    return figure
