import csv
from pathlib import Path

import pytest

from tui_rl import from_transitions, train


def test_train_prints_the_estimates_beside_the_truth(tui_rl):
    done = tui_rl("train", "random-walk", "--epsilon", "0.3")
    assert done.status == 0
    assert "epsilon has no effect, because the policy chooses" in done.err
    assert "0.1667" in done.out
    assert "td (prediction)" in tui_rl("runs").out
    assert "RMS error" in done.out
    assert "optimal" not in (done.out + tui_rl("runs").out).lower()


def test_resume_goes_on_to_the_stated_error(tui_rl):
    first = tui_rl("train", "racecar", "--policy", "random", "--episodes", "5", "--json").json
    then = tui_rl("resume", "--episodes", "auto", "--json").json
    assert (first["stopped_by"], then["stopped_by"]) == ("length", "accurate")
    assert (
        then["rms_error"] <= 0.01 * max(map(abs, then["true_values"].values())) < first["rms_error"]
    )


def test_a_trace_has_the_policys_own_actions(tui_rl):
    report = tui_rl(
        "train", "small-gridworld", "--policy", "random", "--trace", "40", "--json"
    ).json
    assert {update["action"] for update in report["trace"]} == {0, 1, 2, 3}


def test_compare_ranks_by_the_error_of_the_runs_that_train_gives(tui_rl):
    task = ("small-gridworld", "--policy", "random", "--episodes", "200")
    report = tui_rl(
        "compare", *task, "--alpha", "0.001,0.1", "--seeds", "1", "--json", "--out", "a.csv"
    ).json
    slow, quick = report["results"]
    assert (report["metric"], slow["rank"], quick["rank"]) == ("error", 2, 1)
    assert "optimal" not in str(report)
    alone = tui_rl("train", *task, "--alpha", "0.1", "--json").json
    assert quick["rms_error"] == quick["curve"]["mean"][-1] == alone["rms_error"]
    with Path("a.csv").open(encoding="utf-8-sig") as file:
        assert float(next(csv.DictReader(file))["rms_error"]) == pytest.approx(alone["rms_error"])


def test_compare_refuses_to_rank_control_against_prediction(tui_rl):
    done = tui_rl("compare", "random-walk", "--algorithm", "td,sarsa")
    assert (done.status, "Compare each kind by itself" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        (["racecar"], "Optimal: value 15.5, from cool."),
        (["gridworld"], "Optimal: value 17.33, as a mean over 25 starts."),
        (["gridworld", "--episodes", "1"], "against 17.33, as a mean over 25 starts."),
    ],
)
def test_with_no_goal_a_policy_is_judged_by_its_value(tui_rl, arguments, sentence):
    out = tui_rl("train", *arguments, "--no-save").out
    assert sentence in out
    assert not [word for word in ("goal", "circl", "loop") if word in out.lower()]


def test_a_policy_within_the_margin_says_where_it_is_not_the_best(tui_rl):
    rows = "a best end 1/2 100\na best end 1/2 0\na near end 1 49.99\na bad end 1 0\n"
    Path("close.txt").write_text(f"[transitions]\n{rows}")
    Path("table.json").write_text('{"a": "near"}')
    out = tui_rl("judge", "close.txt", "table.json").out
    assert "value 49.99 against 50, from a. In 1 state its action is not a best one." in out


def test_compare_says_how_the_map_was_read(tui_rl):
    out = tui_rl("compare", "random-walk", "--seeds", "1", "--episodes", "2").out
    assert out.splitlines()[1].startswith("Read as transitions: 7 states")


def test_estimates_are_by_name_and_in_the_maps_order():
    rows = [(a, "go", b, 0.25, 1) for a in "cab" for b in ("c", "a", "b", "end")]
    result = train(from_transitions(rows), episodes=2)
    assert result.state_values == dict(zip([*"cab", "end"], [*result.values[:3], 0], strict=True))
    assert result.prediction.in_order().tolist() == [0, 1, 2]
