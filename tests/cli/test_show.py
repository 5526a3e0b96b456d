"""`--show`, for plans and for runs."""

from pathlib import Path

import pytest

import tui_rl as api
from tests.helpers import drawn
from tui_rl.exporting.convergence import views_figure
from tui_rl.exporting.views import plan_views


@pytest.fixture(autouse=True)
def narrow(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def words(text):
    return " ".join(text.split())


def test_each_sweep_has_its_values_beside_all_its_best_actions(tui_rl):
    out = tui_rl("plan", "small-gridworld", "--policy=random", "--show=2,values").out
    assert "V after 2 sweeps:         Greedy policy:" in out
    assert "-1.75 -2.00 -2.00 -2.00 ↑ ↑← ↑→↓← ↓" in words(out)
    assert "-14.0 -20.0 -22.0" in out
    assert "backup" not in out


def test_a_chain_is_drawn_with_every_tied_action():
    values, stakes = api.run_example("figure-4.3").figure().axes
    assert len(values.lines) == 4
    capitals, best = stakes.lines[0].get_data()
    assert best[capitals == 64].tolist() == [11, 14, 36]


def test_a_runs_earlier_values_are_those_of_a_shorter_run(tui_rl):
    flags = "tutorial-5x5", "--no-save"
    shorter = tui_rl("train", *flags, "--episodes=7", "--show=values,policy").out
    table = shorter[shorter.index("Max Q after 7") :].split("\n\n")[0]
    assert table in tui_rl("train", *flags, "--episodes=50", "--show=7").out


def test_a_prediction_has_its_estimates_beside_the_truth(tui_rl):
    flags = "--policy=random", "--episodes=5", "--show=0,truth", "--no-save"
    out = words(tui_rl("train", "small-gridworld", *flags).out)
    assert "V after 0 episodes: True values: G 0.00 0.00 0.00 G -14.0 -20.0 -22.0" in out
    assert "RMS error" in out


@pytest.mark.parametrize(
    "map", ["racecar", "motorbike", "patrol", "keys-and-doors", "book-grid", "gambler", "blackjack"]
)
def test_every_shape_of_world_is_printed_and_drawn(tui_rl, map):
    status, out, err = tui_rl("plan", map, "--sweeps=1", "--show=1,policy")
    assert status == 0, err
    assert "after 1 sweep" in out
    stage = api.plan(map, sweeps=1).stage
    figure = views_figure(stage, plan_views(stage, [1, "policy"]))
    assert "after 1 sweep" in figure.axes[-1].get_title()


def test_a_graph_of_each_policy_has_that_policys_values(tui_rl):
    flags = "--gamma=0.5", "--method=policy-iteration", "--policy=slow", "--show=policies"
    assert "state policy 1 cool fast warm slow" in words(
        tui_rl("plan", "racecar", *flags, "--chart=a.svg").out
    )
    assert "<!-- 3.5 -->" in Path("a.svg").read_text()


def test_nothing_is_shown_behind_a_door_whose_key_is_not_held(tui_rl):
    out = words(tui_rl("plan", "keys-and-doors", "--show=values,policy").out)
    assert "holding nothing: b . . X -21.0" in out
    assert "holding nothing: b . . X ↓" in out


def test_a_value_with_no_bound_is_not_shown_as_a_number(tui_rl):
    Path("a.txt").write_text(drawn("SGX."))
    assert "-inf" in tui_rl("plan", "a.txt", "--gamma=1", "--show=values").out


def test_python_draws_the_same(tmp_path):
    api.plan("book-grid").export(chart=tmp_path / "a.svg", show=[5, "truth"])
    assert "0.51" in (drawn := (tmp_path / "a.svg").read_text())
    assert "Exact values" in drawn


def test_a_map_with_changes_is_planned_in_the_world_that_is_named(tui_rl):
    assert "the world before the change at step 1,000" in tui_rl("plan", "blocking-maze").out
    assert api.plan("blocking-maze").value == pytest.approx(0.95**9)
    assert api.plan("blocking-maze", at_step=1000).value == pytest.approx(0.95**15)
    assert "after the change" in tui_rl("plan", "blocking-maze", "--at-step=1000").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("plan gambler --show valeus", "Did you mean values?"),
        ("plan gambler --show 1.5", "whole numbers"),
        ("plan gambler --show ,", "from 1 to 12"),
        ("plan gambler --show 99", "Add --sweeps 99"),
        ("plan gambler --show policies", "follows no policies"),
        ("plan random-walk --show policy", "has one action"),
        ("plan racecar --gamma 1 --sweeps 2 --show truth", "no bound"),
        ("train tutorial-5x5 --show 2000", "--episodes 2000 or more"),
        ("train tutorial-5x5 --show policies", "only `plan`"),
        ("train gridworld --policy random --show policy", "no policy to show"),
    ],
)
def test_what_cannot_be_shown_is_refused(tui_rl, arguments, message):
    status, out, err = tui_rl(*arguments.split())
    assert (status, out) == (2, "")
    assert message in err
