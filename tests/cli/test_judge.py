import csv
import json
from pathlib import Path

import numpy as np

from tui_rl import judge_all, solve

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
