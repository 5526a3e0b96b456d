"""A run's figure: how it learnt, and the policy that it has come to."""

from matplotlib.figure import Figure

from tui_rl.analysis.judging import judge_table
from tui_rl.analysis.verdict_text import describe_discount, describe_verdict
from tui_rl.exporting.figures import caption
from tui_rl.exporting.grid_views import arrangement, panels_of, visits_of, where_updated
from tui_rl.exporting.policy_map import draw_policy
from tui_rl.exporting.process_map import draw_values
from tui_rl.exporting.run_curve import draw_curve
from tui_rl.runs.metrics import EPISODE, RETURN, Metric
from tui_rl.runs.run import Run
from tui_rl.settings.choices import written_value


def run_figure(run: Run, metric: Metric = RETURN, by: str = EPISODE) -> Figure:
    """The curve, and beside it the policy: of each agent, or for each thing that is held."""
    map, settings = run.problem.map, run.settings
    verdict = judge_table(run.problem, run.q, known=[])
    panels = panels_of(verdict.route)
    rows, cols = arrangement(len(panels))
    map_width = min(max(4.2 * map.cols / map.rows, 3.5), 7.0) + 0.8 if map.has_picture else 6.0
    map_width = min(map_width, 5.5) if rows > 1 else map_width
    size = (6 + cols * map_width, 2 + 3 * rows)
    is_compressed = map.has_picture and rows == 1
    figure = Figure(figsize=size, layout="compressed" if is_compressed else "constrained")
    places = figure.add_gridspec(rows, 1 + cols, width_ratios=[6] + [map_width] * cols)
    curve = figure.add_subplot(places[:, 0])
    exploring = "temperature" if settings.explore == "softmax" else "epsilon"
    chosen = ", ".join(
        f"{name} {written_value(name, getattr(settings, name))}"
        for name in ("alpha", "gamma", exploring, "seed")
    )
    learner = f"{run.problem.learner.title}, {chosen}"
    footer = " ".join([describe_verdict(verdict), *describe_discount(verdict)])
    caption(figure, map.title or map.name, learner, footer)
    draw_curve(curve, run, metric, by)
    for index, panel in enumerate(panels):
        axes = figure.add_subplot(places[index // cols, 1 + index % cols])
        if map.has_picture:
            draw_policy(axes, run, verdict.route, panel)
        else:
            values = where_updated(run.q.max(axis=1), visits_of(run))
            draw_values(axes, run.problem.world, values, verdict.policy, "max Q")
            axes.set_title("Values and greedy policy", fontsize=10)
    return figure
