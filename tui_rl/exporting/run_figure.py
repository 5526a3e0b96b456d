"""A run's figure: how it learnt, and the policy that it has come to."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tui_rl.analysis.judging import judge_table
from tui_rl.analysis.verdict_text import charted_return, describe_discount, describe_verdict
from tui_rl.exporting.figures import caption, label_episodes
from tui_rl.exporting.grid_views import arrangement, panels_of
from tui_rl.exporting.policy_map import draw_policy
from tui_rl.exporting.process_map import draw_values
from tui_rl.learning.history import HIGHEST, LOWEST, RETURN
from tui_rl.runs.run import Run
from tui_rl.settings.choices import written_value
from tui_rl.support.arrays import moving_average
from tui_rl.support.text import counted

AVERAGED_EPISODES = 100


def run_figure(run: Run) -> Figure:
    """The returns, and beside them the policy: of each agent, or for each thing that is held."""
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
    returns = figure.add_subplot(places[:, 0])
    exploring = "temperature" if settings.explore == "softmax" else "epsilon"
    values = ", ".join(
        f"{name} {written_value(name, getattr(settings, name))}"
        for name in ("alpha", "gamma", exploring, "seed")
    )
    learner = f"{run.problem.learner.title}, {values}"
    footer = " ".join([describe_verdict(verdict), *describe_discount(verdict)])
    caption(figure, map.title or map.name, learner, footer)
    _draw_returns(returns, run)
    for index, panel in enumerate(panels):
        axes = figure.add_subplot(places[index // cols, 1 + index % cols])
        if map.has_picture:
            draw_policy(axes, run.q, verdict.route, panel)
        else:
            draw_values(axes, run.problem.world, run.q.max(axis=1), verdict.policy, "max Q")
            axes.set_title("Values and greedy policy", fontsize=10)
    return figure


def _draw_returns(axes: Axes, run: Run) -> None:
    ends, buckets = run.history.summary(run.position.episodes)
    size = 1 << run.history.shift
    if size == 1:
        axes.plot(ends, buckets[:, RETURN], color="C0", alpha=0.3, lw=0.7, label="each episode")
    else:
        low, high = buckets[:, LOWEST], buckets[:, HIGHEST]
        axes.fill_between(ends, low, high, color="C0", alpha=0.25, lw=0, label="lowest to highest")
    window = math.ceil(AVERAGED_EPISODES / size)
    average = moving_average(ends, buckets[:, RETURN], window)
    axes.plot(ends, average, color="C0", label=f"average of {counted(window * size, 'episode')}")
    if math.isfinite(best := run.problem.optimum.performance.expected_return):
        axes.axhline(best, color="0.2", ls="--", lw=1, label="optimal policy")
    label = "Return of agent @" if run.problem.world.competing else "Return"
    label_episodes(axes, ": ".join(filter(None, [label, charted_return(run.problem)])))
    axes.legend(loc="lower right", fontsize=9)
