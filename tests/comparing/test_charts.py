"""A chart must teach its lesson at a glance, and say what was done to the data."""

from functools import cache

import numpy as np
import pytest

from tui_rl import InputError, compare
from tui_rl.comparing import framing
from tui_rl.comparing.charts import chart_of
from tui_rl.drawing.chart import Series
from tui_rl.drawing.chart_picture import draw_chart
from tui_rl.drawing.picture import Display, Picture
from tui_rl.exporting.figures import comparison_figure, rendered

DYNA = {"algorithm": "dyna-q", "planning_steps": "0,5,50", "metric": "steps"}


@cache
def compared(map, **settings):
    return compare(map, **settings)


def line(*y):
    return Series("", np.arange(1, len(y) + 1), np.array(y, float))


def test_the_cliffs_first_episodes_do_not_flatten_the_gap():
    chart = chart_of(compared("cliff-walking", algorithm="sarsa,q-learning", seeds=30))
    sarsa, q_learning = (each.y[each.x > 200].mean() for each in chart.series)
    low, high = chart.limits
    assert min(each.y[0] for each in chart.series) < -1000
    assert sarsa - q_learning > (high - low) / 5
    assert chart.notes == ["means of 1 to 16 episodes"]


def test_a_smoothed_point_is_the_mean_of_its_window_and_stands_in_its_middle():
    comparison = compared("cliff-walking", algorithm="sarsa,q-learning", seeds=30)
    sarsa, each_episode = chart_of(comparison).series[0], comparison.rows()[0].curve.mean
    assert sarsa.x[:10].tolist() == [1, 2, 3, 4, 5, 6, 7, 8, 9.5, 11.5]
    start = 0
    for middle, mean in zip(sarsa.x, sarsa.y, strict=True):
        end = int(2 * middle - start - 1)
        assert mean == pytest.approx(each_episode[start:end].mean())
        start = end
    assert start == 496


@pytest.mark.parametrize("episodes", [50, 1000])
def test_dynas_second_episode_is_neither_smoothed_nor_cut_off(episodes):
    comparison = compared("dyna-maze", **DYNA, episodes=episodes, seeds=10)
    chart = chart_of(comparison)
    rows = sorted(comparison.rows(), key=lambda row: row.index)
    second = [each.y[each.x == 2].item() for each in chart.series]
    assert second == [row.curve.mean[1] for row in rows]
    assert chart.limits[1] / 3 < max(second) <= chart.limits[1]
    assert chart.x_end <= 100
    assert ("flat from here to episode 1,000" in chart.notes) == (episodes == 1000)


def test_dynas_three_curves_are_apart_even_in_eight_lines():
    chart = chart_of(compared("dyna-maze", **DYNA, episodes=50, seeds=10))
    picture = Picture(78, 10)
    notes = draw_chart(picture, chart, Display())
    styles = [picture.styles[0, str(picture).index(f"─ {steps}")] for steps in ("0", "5 ", "50")]
    assert all((picture.styles[1:] == style).sum() >= 3 for style in styles)
    assert "log scale" in str(notes)


def test_a_share_is_in_percent():
    chart = chart_of(compared("tutorial-5x5", metric="action-share:4,0:up", episodes=20, seeds=3))
    assert (chart.percent, chart.limits, chart.y_title) == (True, (0, 1), "share of up in 4,0")


def test_a_change_is_marked_by_step_and_named_by_episode():
    settings = {"algorithm": "dyna-q", "steps": 1500, "seeds": 2}
    by_step = chart_of(compared("blocking-maze", **settings, metric="start-value", by="step"))
    assert (by_step.x_title, by_step.marks) == ("step", [(1000, "the world changes at step 1,000")])
    optimum = by_step.series[-1]
    assert optimum.x.tolist() == [0, 1000, 1000, 1500]
    assert optimum.y == pytest.approx(0.95 ** np.array([9, 9, 15, 15]))
    by_episode = chart_of(compared("blocking-maze", **settings))
    assert not by_episode.marks
    assert "the world changes at step 1,000" in by_episode.notes


def test_there_is_no_optimal_line_where_the_rows_have_different_optima():
    chart = chart_of(compared("tutorial-5x5", gamma="0.5,0.9", metric="start-value", seeds=2))
    assert [each.label for each in chart.series] == ["gamma 0.5", "gamma 0.9"]


def test_an_error_that_has_diverged_neither_flattens_nor_shades_the_others():
    settings = {"algorithm": "td-lambda", "alpha": 0.9, "episodes": 30, "seeds": 2}
    chart = chart_of(compared("random-walk-19", lambda_="0.5,1", **settings))
    sound, diverged = chart.series
    assert sound.y.max() <= chart.limits[1] < 2
    assert np.array_equal(*(edge[-10:] for edge in chart.band(diverged)))


@pytest.mark.parametrize(
    ("values", "is_log"),
    [("0.1,0.2,0.4,0.8", True), ("0.01,0.1,0.5,0.9", False), ("0,0.001,0.01,0.1", True)],
)
def test_a_study_has_a_log_axis_where_that_spaces_its_values_better(values, is_log):
    comparison = compared("tutorial-5x5", epsilon=values, study="epsilon", episodes=5, seeds=2)
    chart = chart_of(comparison)
    assert (chart.log_x, chart.x_title, chart.y_title) == (is_log, "epsilon", "mean return")
    assert chart.series[0].y.tolist() == comparison.study().lines[0].curve.mean.tolist()
    assert len(chart_of(comparison, curves=True).series) == 4


def test_a_crowded_study_shows_the_best_of_every_line_but_not_the_worst():
    lines = [line(0.5, 0.25 + n / 40, 0.5 + n, np.inf) for n in range(10)]
    low, high = framing.near_the_best(lines, lower_wins=True)
    assert low == 0.25
    assert 0.475 < high < 0.7
    assert framing.near_the_best([line(-10, 1.2, 2.2, 2.3)], lower_wins=False) == (-10, 2.3)


def test_of_too_many_lines_the_best_and_the_chosen_one_are_drawn():
    comparison = compared("tutorial-5x5", alpha="0.1,0.2,0.5,0.9", episodes=30, seeds=2)
    best, *_, worst = comparison.rows()
    chart = chart_of(comparison, most=2, keep=worst.label)
    assert {each.label for each in chart.series} == {best.label, worst.label}
    assert chart.notes[0] == "2 of 4 lines"
    assert chart_of(comparison, most=2).notes[0] == "the best 2 of 4 lines"


def test_overlaid_comparisons_say_how_they_differ():
    walk = {"policy": "random", "episodes": 10, "seeds": 2}
    td = compared("random-walk", algorithm="td", alpha="0.05,0.1", **walk)
    returns = compared("random-walk", algorithm="monte-carlo", alpha=0.01, **walk)
    assert [(each.label, each.dashed) for each in chart_of(td, returns).series] == [
        ("TD(0), alpha 0.05", False),
        ("TD(0), alpha 0.1", False),
        ("Monte Carlo, alpha 0.01", True),
    ]
    with pytest.raises(InputError, match="metric, by and study"):
        chart_of(td, compared("tutorial-5x5", episodes=1, seeds=1))


@pytest.mark.parametrize(
    "settings",
    [
        {"episodes": 1},
        {"episodes": 2, "metric": "greedy-return"},
        {"steps": 3},
        {"steps": 3, "by": "step", "metric": "episodes"},
        {"steps": 3, "study": "alpha"},
        {"episodes": 3, "metric": "start-value", "study": "alpha"},
    ],
    ids=str,
)
def test_a_comparison_with_next_to_no_data_can_be_drawn(settings):
    comparison = compare("tutorial-5x5", alpha="0.1,0.5", seeds=1, **settings)
    chart, picture = chart_of(comparison), Picture(60, 14)
    draw_chart(picture, chart, Display())
    assert ("└" in str(picture)) == bool(chart.series)
    assert rendered(comparison_figure(comparison), "svg").startswith(b"<?xml")


@pytest.mark.parametrize("metric", ["error", "start-value"])
@pytest.mark.parametrize("study", [None, "alpha"])
def test_estimates_that_all_go_astray_are_still_drawn_near_the_truth(metric, study):
    settings = {"algorithm": "td-lambda", "lambda_": 1, "episodes": 100, "seeds": 2}
    chart = chart_of(
        compare("random-walk-19", alpha="0.01,0.1,1", metric=metric, study=study, **settings)
    )
    assert max(map(abs, chart.limits)) < 20
    assert "off scale" in str(draw_chart(Picture(60, 14), chart, Display()))
