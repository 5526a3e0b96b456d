import json

import numpy as np
import pytest

import tui_rl
from tests.exporting.test_named_tables import BEST, NESTED
from tests.helpers import drawn
from tui_rl import InputError, solve
from tui_rl.exporting.given_policies import with_policy
from tui_rl.exporting.policies import policy_from

CAR = BEST.problem.world
MIXED = [[1 / 4, 3 / 4, 0], [1 / 3, 1 / 3, 1 / 3], [0, 0, 1]]
CORRIDOR = solve(drawn("S.G/XXX")).problem.world


def read_policy(source, world):
    return policy_from(source, world).chances


@pytest.mark.parametrize(
    "source",
    [
        MIXED,
        [[0.25, 0.75, np.nan], [0, 0, 1]],
        {"warm": "rest", "cool": {"fast": 0.75, "slow": 0.25}},
        {("cool", "slow"): 0.25, ("cool", "fast"): 0.75, ("warm", "rest"): 1},
        "cool slow 1/4\ncool fast 0.75  # mostly\nwarm rest\n",
        "state,action,chance\ncool,slow,0.25\ncool,fast,0.75\nwarm,rest,\n",
        "state slow fast rest\nwarm 0 0 1\ncool 0.25 0.75 -\n",
        "* slow 0.25\n* fast 0.75\nwarm rest\n",
        lambda state: "rest" if state == "warm" else {"slow": 0.25, "fast": 0.75},
    ],
    ids=range(9),
)
def test_chances_in_any_form(source):
    assert read_policy(source, CAR) == pytest.approx(np.array(MIXED))


def test_q_values_and_state_values_act_greedily(tmp_path):
    (tmp_path / "q.json").write_text(json.dumps(NESTED))
    for source in (BEST.q, BEST.values, BEST.policy, tmp_path / "q.json", str(tmp_path / "q.json")):
        assert np.array_equal(read_policy(source, CAR)[[0, 2]], np.eye(3)[BEST.policy[[0, 2]]])


def test_q_values_between_0_and_1_are_not_chances():
    lake = solve("frozen-lake-4x4")
    for q in (lake.q, {"q": lake.q.round(2)}):
        assert set(read_policy(q, lake.problem.world)[0]) == {0, 1}
    with pytest.raises(InputError, match="If they are Q-values, say so"):
        read_policy(lake.q.round(2), lake.problem.world)


def test_rounded_chances_sum_to_1():
    chances = read_policy({"cool": "slow", "warm": [0.333] * 3}, CAR)
    assert chances[2] == pytest.approx([1 / 3] * 3, abs=1e-12)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"cool": "slow"}, "no action for warm"),
        ({"cool": {"slow": 1.5, "fast": 7}}, "no action for warm"),
        ({"cool": 3.5}, "no value for warm"),
        ("rest", "rest is not allowed in cool"),
        (np.full((3, 3), 1 / 3), "rest is not allowed in cool"),
        ([2, 0, 0], "rest is not allowed in cool"),
        ([1, 0, 3], "3 at warm is not an action"),
        ("cool slow 0.5\ncool fast 0.4\nwarm slow 1\n", "chances in cool sum to 0.9, not 1"),
        ([[0.5, 0.4, 0], [0.5, 0.4, 0]], "sum to 0.9, not 1"),
        ([[50, 50, 0], [20, 80, 0]], "sum to 100, not 1"),
        ([[1.5, -0.5, 0], [1, 0, 0]], "include one below 0"),
        ("cool slow\ncool fast\nwarm slow\n", "cool twice"),
        ("hot*=slow *=fast", r"'hot\*' is not a state"),
        ("radnom", "Did you mean random"),
        ("absent.txt", "absent.txt: cannot read"),
    ],
    ids=range(15),
)
def test_what_is_no_policy_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        read_policy(source, CAR)


@pytest.mark.parametrize(
    "text",
    [
        "→ → G\nX X X",
        "0,0 right\n0,1 R 1\n",
        "* right\n",
        "1 1 0\n0 0 0",
        "state action\n0 right\n1 right",
    ],
)
def test_a_grids_policy_in_a_file(tmp_path, text):
    (tmp_path / "policy.txt").write_text(text, "utf-8")
    assert read_policy(tmp_path / "policy.txt", CORRIDOR)[:2].tolist() == [[0, 1, 0, 0]] * 2


def test_a_grids_chances_and_exits():
    halves = {(0, col): {"up": 0.5, "right": 0.5} for col in (0, 1)}
    assert read_policy(halves, CORRIDOR)[:2].tolist() == [[0.5, 0.5, 0, 0]] * 2
    arrows = ["→ → → +1", "↑ X ↑ -1", "↑ ← ↑ ←"]
    assert read_policy(arrows, solve("book-grid").problem.world)[2].tolist() == [0, 1, 0, 0]


def test_an_action_that_is_named_by_a_number_is_taken_everywhere():
    rows = [(s, move, s, 1, 0) for s in "ab" for move in (-1, 0, 1)] + [("c", 1, "a", 1, 0)]
    world = solve(tui_rl.from_transitions(rows)).problem.world
    for source in (0, "0", "*=0", {"*": 0}, "a 0\nb 0\n"):
        assert read_policy(source, world).argmax(axis=1).tolist() == [1, 1, 2]


def test_sticking_on_20():
    world = solve("blackjack").problem.world
    sticks = read_policy("*20,*=stick *21,*=stick *=hit", world)[:, 1] == 1
    assert {world.space.name(state)[4:6] for state in np.flatnonzero(sticks)} == {"20", "21"}
    assert sticks.sum() == 40


def test_a_greedy_policy_is_called_so(tmp_path):
    (tmp_path / "q.json").write_text(json.dumps(NESTED))
    sources = (tmp_path / "q.json", BEST.values, BEST.policy)
    assert [with_policy(CAR.map, source).policy.name for source in sources] == [
        "greedy on the Q-values in q.json",
        "greedy on the state values given",
        "that was given",
    ]


def test_a_mistyped_policy_is_told_what_to_type():
    with pytest.raises(InputError, match="The actions are slow, fast, rest"):
        read_policy("north", CAR)
    with pytest.raises(InputError, match=r"with spaces.*'cool=fast warm=slow'"):
        read_policy("cool=fast,warm=slow", CAR)
