import csv
import json
from pathlib import Path

import numpy as np

from tui_rl import from_transitions, judge, judge_all, solve

MAP = "tutorial-5x5"


def test_the_reading_the_errors_and_the_wrong_states_are_shown(tui_rl):
    q = solve(MAP).q.copy()
    q[0, 0] += 5
    np.save("q.npy", q)
    out = tui_rl("judge", MAP, "q.npy").out
    assert "read as Q-values for up, right, down, left." in out
    assert "Error against Q*: at most 5," in out
    assert "not a best one in 1 state: 0,0.\n\n  ✗ ." in out


def test_a_folder_is_marked_past_a_bad_file(tui_rl):
    Path("class").mkdir()
    np.save("class/ada.npy", solve(MAP).q)
    np.save("class/cy.npy", np.zeros((25, 4)))
    Path("class/bo.pkl").write_bytes(b"")
    np.save("=1.npy", solve(MAP).policy)
    done = tui_rl("judge", MAP, "class", "=1.npy", "--out", "class/marks.csv", "--json")
    results = json.loads(done.out)["results"]
    assert done.status == 2
    assert [each.get("optimal") for each in results] == [True, None, False, True]
    heading, *rows = csv.reader(Path("class/marks.csv").read_text("utf-8").splitlines())
    assert ",".join(heading) == (
        "table,optimal,greedy_value,optimal_value,max_error,rms_error,wrong_states,findings,error"
    )
    assert "Pickles are never loaded" in rows[1][-1]
    assert rows[2][-2] == "untrained-states greedy-loop"
    assert rows[3][:2] + rows[3][4:] == ["'=1.npy", "true", "", "", "0", "", ""]
    again = judge_all(MAP, "class", out="class/marks.csv", force=True)
    assert [each["table"] for each in again] == [each["table"] for each in results[:3]]
    assert "Optimal: 2 of 2." in tui_rl("judge", MAP, "class/ada.npy", "=1.npy").out


def test_a_policy_within_the_margin_is_told_from_the_optimal_one(tui_rl):
    rows = ["s,a,next,p,r", "x,good,x,0.5,100", "x,good,end,0.5,100", "x,bad,end,1,0"]
    Path("m.csv").write_text("\n".join([*rows, "x,near,x,0.5,99.9", "x,near,end,0.5,99.9"]))
    np.save("best.npy", [[1.0, 0, 0], [0, 0, 0]])
    np.save("mixed.npy", [[0.5, 0, 0.5], [0, 0, 0]])
    lines = tui_rl(
        "judge", "m.csv", "best.npy", "mixed.npy", "--actions", "good,bad,near"
    ).out.splitlines()
    assert [line.split() for line in lines[-4:-2]] == [
        ["best.npy", "optimal", "200", "-", "0"],
        ["mixed.npy", "within", "the", "margin", "199.8", "-", "1"],
    ]
    assert lines[-1] == "Optimal: 2 of 2, but 1 of those only to within the margin."


def test_an_exploring_policy_is_judged_and_not_refused_for_its_order():
    judged = judge(MAP, 0.025 + 0.9 * np.eye(4)[solve(MAP).policy])
    assert (judged.kind, judged.optimal, judged.max_error) == ("policy", True, None)


def test_right_q_values_that_sum_to_1_are_not_chances():
    bandit = from_transitions([("s", "a", "end", 1, 0.3), ("s", "b", "end", 1, 0.7)])
    judged = judge(bandit, [[0.3, 0.7], [0, 0]])
    assert (judged.kind, judged.optimal, judged.max_error) == ("q", True, 0)
