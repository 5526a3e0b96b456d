import sys

import numpy as np
import pytest

LAKE = "gym:FrozenLake-v1"
DRY = ("--env-arg", "is_slippery=False")
POND = (*DRY, "--env-arg", 'desc=["SFF","HFG"]')


def test_the_large_lake_without_ice_takes_14_steps(tui_rl):
    out = tui_rl("solve", LAKE, *DRY, "--env-arg", "map_name=8x8").out
    assert "Shortest route: 14 steps." in out
    assert "Made with is_slippery=False, map_name='8x8'." in out


def test_a_lake_of_ones_own_is_drawn_and_resumes_without_gymnasium(tui_rl, monkeypatch):
    assert "  S ↓ .\n  H → G\n" in tui_rl("train", LAKE, *POND, "--episodes=300").out
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    monkeypatch.setitem(sys.modules, "tui_rl.problems.environments.importing", None)
    resumed = tui_rl("resume", "--episodes=400", "--json").json
    assert (resumed["episodes"], resumed["optimal"]) == (400, True)


def test_every_command_that_takes_a_map_takes_it(tui_rl):
    q = np.zeros((6, 4))
    q[[0, 1, 4], [2, 1, 2]] = 1
    np.save("q.npy", q)
    assert tui_rl("judge", LAKE, "q.npy", *POND, "--json").json["optimal"]
    compared = tui_rl(
        "compare", LAKE, *POND, "--alpha=0.5,1", "--seeds=2", "--episodes=50", "--json"
    )
    assert [row["optimal_share"] for row in compared.json["results"]] == [1, 1]
    assert "2×3" in tui_rl(LAKE, *POND, "--no-save").out


@pytest.mark.parametrize(
    ("map", "pair", "message"),
    [
        ("tutorial-5x5", "is_slippery=False", "only for a map named gym:ID"),
        (LAKE, "slippery=False", "unexpected keyword argument 'slippery'"),
        (LAKE, "is_slippery=no", "is_slippery is the text 'no', but it must be True or False"),
        (LAKE, "desc=[SF,HG]", "Put a list in single quotes"),
        (LAKE, "map_name=9x9", "9x9"),
        (LAKE, "map_name", "must be KEY=VALUE"),
    ],
)
def test_a_bad_one_is_explained(tui_rl, map, pair, message):
    status, _, err = tui_rl("solve", map, "--env-arg", pair)
    assert status == 2
    assert message in err


def test_it_is_no_key_of_a_map_file(tui_rl):
    status, _, err = tui_rl("solve", "-", stdin='env-arg = "a=1"\n[map]\nS.G\n')
    assert status == 2
    assert "env-arg" in err
