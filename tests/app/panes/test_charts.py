from dataclasses import replace

import numpy as np
import pytest

from tests.helpers import finished_run
from tui_rl.app.panes.charts import CHARTS, Charted
from tui_rl.session.background import Background
from tui_rl.session.pace import Pace
from tui_rl.session.training import Training


def plot_of(run, chart, rewound_to=None):
    training = Training(run, Pace(None), Background())
    if rewound_to:
        training.seek(episodes=rewound_to)
    return CHARTS[chart].draw(Charted(training.snapshot(1, ""), run.position.episodes, 60))


def test_one_terrible_episode_does_not_flatten_the_chart():
    run = finished_run("tutorial-5x5", episodes=60)
    run.history.buckets[0, [0, 3, 4]] = -1e6
    plot = plot_of(run, "return")
    assert -200 < plot.low < plot.high == 3


@pytest.mark.parametrize("episodes", [30, 700, 9000])
@pytest.mark.parametrize("chart", ["return", "steps", "epsilon"])
def test_a_curve_is_smoothed_just_as_its_label_says(chart, episodes):
    run = finished_run("tutorial-5x5", episodes=episodes, epsilon="exp:1:0.01:0.999")
    values, curve = run.history.episodes[chart], plot_of(run, chart).lines[-1]
    window = 1 if curve.label == "each episode" else int(curve.label.removeprefix("mean of "))
    expected = [values[max(0, end - window) : end].mean(dtype=float) for end in curve.x]
    assert (curve.x[-1], window == 1) == (episodes, chart == "epsilon" and episodes <= 2048)
    assert curve.y == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("episodes", [700, 9000])
def test_the_range_holds_every_episode(episodes):
    run = finished_run("tutorial-5x5", episodes=episodes)
    (band,) = plot_of(run, "return").bands
    returns = run.history.episodes["return"][:episodes].reshape(len(band.x), -1)
    assert (band.low.tolist(), band.high.tolist()) == (
        returns.min(1).tolist(),
        returns.max(1).tolist(),
    )


@pytest.mark.parametrize("episodes", [300, 9000])
def test_after_a_rewind_the_past_is_drawn_once_and_the_future_goes_on_from_it(episodes):
    plot = plot_of(finished_run("tutorial-5x5", episodes=episodes), "return", rewound_to=200)
    *_, future, past = plot.lines
    assert (future.label, past.x[-1], future.x[0], future.x[-1]) == ("to come", 200, 200, episodes)
    assert future.y[0] == pytest.approx(past.y[-1])


def test_the_greedy_curve_holds_each_checks_return_until_the_next():
    run = finished_run("cliff-walking")
    curve = plot_of(run, "greedy-return").lines[-1]
    assert curve.x[::2].tolist() == [check.episodes for check in run.checks]
    assert np.array_equal(curve.y[1::2], [check.expected_return for check in run.checks])


def test_crashes_go_off_the_scale_and_the_curve_is_then_a_median():
    run = finished_run("motorbike")
    plot, returns = plot_of(run, "return"), run.history.episodes["return"][:300]
    episodes, *_, curve = plot.lines
    assert 0 < plot.low < plot.high == 82
    assert (curve.label, plot.bands) == ("median of 20", ())
    assert curve.y.tolist() == [np.median(returns[max(0, end - 20) : end]) for end in curve.x]
    # The pane marks what it is given beyond the scale.
    assert episodes.y.min() == returns.min() < -10_000


@pytest.mark.parametrize("name", ["frozen-lake-4x4", "cliff-walking", "patrol", "two-pits"])
def test_ordinary_failures_stay_in_the_mean(name):
    assert plot_of(finished_run(name), "return").lines[-1].label.startswith("mean of")


def test_where_all_episodes_return_the_same_the_scale_holds_the_greedy_policy():
    plot = plot_of(finished_run("blocking-maze", algorithm="q-learning"), "greedy-return")
    assert (plot.low, plot.high) == (0, 1)


def test_a_greedy_policy_that_earns_nothing_is_on_the_scale():
    run = finished_run("tutorial-5x5", episodes=60, step_reward=0, goal_reward=1)
    snapshot = Training(run, Pace(None), Background()).snapshot(1, "")
    curves = snapshot.curves._replace(returns=np.linspace(0.9, 1, 60))
    traces = [("", (np.array([0, 60]), np.array([0.0, 1.0]), None))]
    charted = Charted(replace(snapshot, curves=curves), 60, 60, traces=traces)
    assert CHARTS["greedy-return"].draw(charted).low == 0
