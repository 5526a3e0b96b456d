"""What the commands print for worlds with named states, and for the textbook's grids."""

import csv
from pathlib import Path

import pytest

from tui_rl import from_transitions, judge, solve
from tui_rl.analysis.narration import describe_outcomes
from tui_rl.analysis.verdict_text import charted_return, describe_verdict
from tui_rl.cli.printing import solution_lines


def test_solve_gives_values_and_best_actions_by_name(tui_rl):
    report = tui_rl("solve", "six-rooms", "--json").json
    assert report["state_values"] == pytest.approx(
        dict(zip("012345", [400, 500, 320, 400, 500, 500], strict=True))
    )
    assert (report["policy"]["3"], report["q"][0][:2], report["values"]) == (
        ["1", "4"],
        [None] * 2,
        None,
    )
    report = tui_rl("solve", "racecar", "--json").json
    assert (report["state_values"]["overheated"], report["policy"]) == (
        0,
        {"cool": ["fast"], "warm": ["slow"]},
    )
    assert solve("racecar").state_values == report["state_values"]


def test_solve_prints_a_table_by_name_and_no_word_of_a_goal(tui_rl):
    out = tui_rl("solve", "recycling-robot").out
    assert "2 states, 3 actions, 7 rows, start anywhere, no ending." in out
    assert "high   31.4961  31.4961  29.3465         -  search" in out
    assert "goal" not in out
    assert "[recharge] high and so on" in out


def test_a_grid_of_states_is_printed_in_its_shape(tui_rl):
    lines = tui_rl("solve", "blackjack").out.splitlines()
    soft_18 = lines[lines.index("Best actions, soft:") + 5]
    assert soft_18.split() == ["18", "hit", *["stick"] * 7, "hit", "hit"]
    assert any(line.split() == ["deal", "-0.0466", "hit"] for line in lines)


def test_a_long_table_is_folded_or_cut():
    assert len(solution_lines(solve("gambler"))) < 50
    rows = [(f"room {n * 7 % 300}!", "go", f"room {n}!", 1, 1) for n in range(300)]
    assert any(
        "out of 300 states" in line for line in solution_lines(solve(from_transitions(rows)))
    )


def test_an_exit_is_no_move(tui_rl):
    out = tui_rl("solve", "book-grid", "--slip", "0").out
    assert "→  →  → +1" in out
    assert "0,2 0,3 exit" in out
    assert "start anywhere, continuing, rewards on leaving" in tui_rl("solve", "gridworld").out


def test_a_trace_and_playback_name_the_actions_and_the_normal_reward(tui_rl):
    out = tui_rl("train", "maximization-bias", "--trace", "20", "--epsilon", "1").out
    assert "(normal, with mean -0.1 and deviation 1)" in out
    assert "Q(A, left)" in out
    played = tui_rl("play").out.splitlines()
    assert played[1].split()[:4] + played[1].split()[5:6] == ["Q", "at", "A:", "left:", "right:"]


def test_many_outcomes_are_cut_to_the_likeliest():
    rows = [("s", "go", f"t{n}", n / 55, n) for n in range(1, 11)]
    outcomes = describe_outcomes(solve(from_transitions(rows)).problem.world, 0, 0)
    assert (outcomes[0], outcomes[-2:]) == ("18% t10 (the end)", ["27% 5 others", "mean r=7"])


def test_a_prediction_is_played_with_no_action(tui_rl):
    tui_rl("train", "racecar", "--policy", "slow", "--steps", "100")
    played = tui_rl("play").out.splitlines()
    assert (played[1][:10], played[2][:23]) == ("V at cool:", "frame 1/1: cool → cool,")


def test_values_for_a_world_with_no_choice_are_not_praised_for_their_policy(tui_rl):
    Path("v.txt").write_text("0.5\n" * 5)
    out = tui_rl("judge", "random-walk", "v.txt").out
    assert ("only one policy" in out, "greedy" in out) == (True, False)


@pytest.mark.parametrize("suffix", ["csv", "json", "npy"])
def test_a_prediction_is_exported_as_state_values(tui_rl, suffix):
    error = tui_rl("train", "random-walk", "--json").json["rms_error"]
    assert tui_rl("export", "--q-table", f"v.{suffix}", "--episodes", "e.csv").status == 0
    judged = tui_rl("judge", "random-walk", f"v.{suffix}", "--json").json
    assert (judged["table_kind"], judged["rms_error"]) == ("values", pytest.approx(error))
    assert Path("e.csv").read_text().startswith("episode,return,steps\n")
    if suffix == "csv":
        first = next(csv.DictReader(Path("v.csv").read_text().splitlines()))
        assert (first["state"], float(first["true_value"])) == ("A", pytest.approx(1 / 6))


def test_a_world_with_no_choice_claims_no_optimum(tui_rl):
    out = tui_rl("solve", "random-walk").out
    assert "There is no choice to make. Value: 0.5, from C." in out
    assert "V*" not in out
    assert "optimal" not in out.lower()
    verdict = judge("random-walk", [[0.0]] * 7).verdict
    assert describe_verdict(verdict).startswith("Optimal only because there is no choice to make.")


def test_small_values_share_one_format(tui_rl):
    out = tui_rl("solve", "discount-grid", "--gamma", "0.1", "--slip", "0").out
    row = next(line.split() for line in out.splitlines() if line.startswith("0,1 "))
    assert row[1:6] == ["0.001000", "0.000100", "0.001000", "0.000100", "0.000010"]


def test_a_chart_is_explained_only_where_it_differs_from_the_value():
    assert charted_return(solve("racecar").problem) == "undiscounted sum over up to 100 steps"
    assert charted_return(solve("random-walk").problem) == ""
