"""Tables for worlds with named states, as `judge` reads them and `export` writes them."""

import csv
import json
from collections import defaultdict

import numpy as np
import pytest

import tui_rl
from tests.exporting.test_table_forms import lines
from tests.helpers import codes
from tui_rl import InputError, judge, solve

ROWS = [
    ("cool", "slow", "cool", 1, 1),
    ("cool", "fast", "burnt", 0.1, -10),
    ("cool", "fast", "warm", 0.9, 5),
    ("warm", "rest", "cool", 1, 0),
    ("warm", "slow", "warm", 0.5, 1),
    ("warm", "slow", "cool", 0.5, 1),
    ("warm", "fast", "burnt", 1, -10),
]
CAR = tui_rl.from_transitions(ROWS, name="car", start="cool", gamma=0.9)
BEST = solve(CAR)
STATES, ACTIONS = ["cool", "burnt", "warm"], ["slow", "fast", "rest"]
Q, V = BEST.q.round(8), BEST.values.round(8)
ZEROED = np.where(np.isfinite(Q), Q, 0)
NESTED = {
    STATES[s]: {ACTIONS[a]: Q[s, a].item() for a in (2, 1, 0) if np.isfinite(Q[s, a])}
    for s in (2, 0)
}
LONG = [[state, action, q] for state, row in NESTED.items() for action, q in row.items()]
POLICY = {STATES[s]: ACTIONS[BEST.policy[s]] for s in (2, 0)}


def wide(blank):
    return [[state, *(row.get(a, blank) for a in ACTIONS[::-1])] for state, row in NESTED.items()]


OBJECTS = {
    "array": ("q", Q),
    **{f"{held} where barred": ("q", np.where(-np.inf < Q, Q, held)) for held in (0, 99, np.nan)},
    "no endings": ("q", ZEROED[[0, 2]]),
    "nested": ("q", NESTED),
    "pairs": ("q", {(state, action): q for state, action, q in LONG}),
    "numbered pairs": ("q", {(s, a): ZEROED[s, a] for s in range(3) for a in range(3)}),
    "rows": ("q", defaultdict(lambda: np.zeros(3), {"warm": Q[2], "cool": ZEROED[0]})),
    "short rows": ("q", {"warm": Q[2], "cool": Q[0, :2]}),
    "by column": ("q", {a: {s: NESTED[s].get(a) for s in NESTED} for a in ACTIONS}),
    "listed": ("q", LONG),
    "values": ("values", V),
    "values with no endings": ("values", V[[0, 2]].tolist()),
    "named values": ("values", {"Warm": V[2], "Cool": V[0], "burnt": 0}),
    "policy": ("policy", BEST.policy),
    "named policy": ("policy", POLICY),
    "list of names": ("policy", [POLICY["cool"], POLICY["warm"]]),
    "lists of best actions": ("policy", {state: [action] for state, action in POLICY.items()}),
}
TEXTS = {
    **{
        f"{at}.csv": ("q", lines(wide(blank), ["state", *ACTIONS[::-1]]))
        for at, blank in enumerate(["", 0, "-", "nan", "-inf"])
    },
    "excel.csv": (
        "q",
        "\ufeff"
        + lines(wide(""), ["", *ACTIONS[::-1]], ";").replace(".", ",").replace("\n", "\r\n"),
    ),
    "frame.txt": ("q", "   " + lines(wide("NaN"), ACTIONS[::-1], "   ")),
    "no states.csv": ("q", lines(ZEROED[[0, 2], ::-1], ACTIONS[::-1])),
    "no heading.tsv": ("q", lines([[STATES[s], *Q[s]] for s in (2, 0)], mark="\t")),
    "pandas.csv": ("q", lines([[s, *Q[s]] for s in range(3)], ["", 0, 1, 2])),
    "pandas, no index.csv": ("q", lines(ZEROED, [0, 1, 2])),
    "savetxt.txt": ("q", "# rest fast slow\n" + lines(Q[:, ::-1], mark=" ")),
    "bare.txt": ("q", "My table\n" + lines(Q, mark=" ")),
    "long.csv": ("q", lines(LONG, ["State", "Action", "Q"])),
    "long.txt": ("q", lines(LONG, mark=" ")),
    "printed.txt": ("q", str(NESTED)),
    "pairs.json": ("q", json.dumps({str((s, a)): q for s, a, q in LONG})),
    "shuffled.json": (
        "q",
        json.dumps({"states": STATES[::-1], "actions": ACTIONS, "q": ZEROED[::-1].tolist()}),
    ),
    "values.csv": ("values", lines([["warm", V[2]], ["cool", V[0]]], ["state", "V"])),
    "values.txt": ("values", f"warm: {V[2]}\ncool: {V[0]}"),
    "column.txt": ("values", lines(V[:, None])),
    "policy.txt": ("policy", lines(POLICY.items(), mark=" -> ")),
    "policy.csv": ("policy", lines(POLICY.items(), ["state", "action"])),
    "words.txt": ("policy", f"{POLICY['cool']}\n{POLICY['warm']}"),
}


def assert_is_the_optimum(judgement, kind):
    assert (judgement.kind, judgement.optimal, judgement.wrong_states) == (kind, True, 0)
    assert judgement.max_error is None if kind == "policy" else judgement.max_error < 1e-7
    assert judgement.findings == []


@pytest.mark.parametrize("form", OBJECTS)
def test_an_object(form):
    kind, table = OBJECTS[form]
    assert_is_the_optimum(judge(CAR, table), kind)


@pytest.mark.parametrize("name", TEXTS)
def test_a_file(tmp_path, name):
    kind, text = TEXTS[name]
    (tmp_path / name).write_text(text, "utf-8", newline="")
    assert_is_the_optimum(judge(CAR, tmp_path / name), kind)


def test_actions_in_another_order():
    order = "rest,slow,fast"
    assert_is_the_optimum(judge(CAR, ZEROED[:, [2, 0, 1]], actions=order), "q")
    assert_is_the_optimum(judge(CAR, {s: Q[s, [2, 0, 1]] for s in (0, 2)}, actions=order), "q")
    numbers = (BEST.policy + 1) % 3
    for policy in (numbers, {"cool": numbers[0], "warm": numbers[2]}):
        assert_is_the_optimum(judge(CAR, policy, actions=order), "policy")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"cool": "fast", "wram": "slow"}, "'wram' is not a state of car. Did you mean warm"),
        ({"cool": "fats", "warm": "slow"}, "'fats' is not an action of car"),
        (
            {"cool": "rest", "warm": "slow"},
            "rest is not allowed in cool, which has only slow, fast",
        ),
        ([2, 0, 0], "rest is not allowed in cool"),
        ({"cool": "fast"}, "comes to warm, and has no action"),
        ({"cool": [1, 2, 3, 4]}, "the row of cool has 4 values"),
        ({"cool": {"slow": "high"}}, "'high' for slow in cool is not a number"),
        (np.full((3, 3), np.nan), "NaN at state cool, action slow"),
        (np.zeros((2, 5)), r"has shape \(2, 5\)"),
        (np.zeros((4, 3)), r"needs \(3, 3\) or \(2, 3\): states, with or without the endings"),
    ],
    ids=range(10),
)
def test_a_table_that_does_not_fit_says_why(table, message):
    with pytest.raises(InputError, match=message):
        judge(CAR, table)


def test_a_policy_that_mixes_in_a_worse_action_is_not_optimal():
    mixed = judge(CAR, {"cool": ACTIONS[:2], "warm": [POLICY["warm"]]})
    assert (mixed.optimal, "the worst of them" in mixed.reading) == (False, True)


def test_a_state_may_be_called_like_a_table():
    map = tui_rl.from_transitions([("q", "a", "v", 1, 1), ("q", "b", "v", 1, 0)])
    assert judge(map, {"q": {"b": 0, "a": 1}}).max_error == 0


def test_an_accent_matches_however_it_is_encoded():
    map = tui_rl.from_transitions(
        [("caf\u00e9", "a", "end", 1, 1), ("caf\u00e9", "b", "end", 1, 0)]
    )
    assert judge(map, {"cafe\u0301": "a"}).optimal


def test_a_tutorials_matrix_has_a_column_for_each_next_state():
    rooms = solve("six-rooms")
    matrix = np.where(rooms.q > 0, rooms.q, 0)
    assert judge("six-rooms", matrix).max_error == pytest.approx(0)
    scaled = judge("six-rooms", (matrix / 5).astype(int))
    assert (scaled.optimal, codes(scaled)) == (True, [])
    assert "Q* scaled from 500 to 100" in scaled.reading
    assert "scaled" not in judge("six-rooms", np.where(matrix, 100, 0)).reading
    moves = [("a", "on", "b", 1, 0), ("a", "off", "c", 1, 1), ("b", "on", "c", 1, 5)]
    assert judge(tui_rl.from_transitions(moves), [[0, 5, 1], [0, 0, 5], [0, 0, 0]]).max_error == 0


def test_numbers_that_name_actions_are_told_from_ours(tmp_path):
    best = solve("gambler")
    stakes = np.where(best.problem.world.playable, best.policy + 1, 0)
    (tmp_path / "stakes.txt").write_text(lines(enumerate(stakes.tolist()), mark=" "))
    for table in (
        best.policy,
        stakes,
        stakes[1:100],
        dict(enumerate(stakes)),
        tmp_path / "stakes.txt",
    ):
        assert np.array_equal(judge("gambler", table).policy[1:100], best.policy[1:100])


def test_a_stake_of_1_everywhere_is_not_taken_for_the_second_action():
    for ones in (np.ones(101, int), [1] * 99):
        assert not judge("gambler", ones).policy[1:100].any()


def test_values_that_look_like_actions_but_at_the_exits_are_values():
    map, settings = "[map]\nG +4 .\nH . S", {"rewards_on": "leaving", "bump_reward": -3}
    assert_is_the_optimum(judge(map, solve(map, **settings).values, **settings), "values")


def test_an_array_is_indexed_as_the_states_are_named():
    cells = [(i, j) for j in range(3) for i in range(2)]
    rows = [(f"{i},{j}", move, "end", 1, i - j * move) for i, j in cells for move in (-1, 1)]
    map, values = tui_rl.from_transitions(rows), np.add.outer([0, 1], [0, 1, 2])
    assert judge(map, values).max_error == judge(map, {c: values[c] for c in cells}).max_error == 0
    assert judge(map, np.full((2, 3), -1)).optimal


ODD = ["=1+1", "007", "a, b", "[bold]", "漢字", "#1", "'q", "12"]


@pytest.mark.parametrize("suffix", ["csv", "json", "npy"])
def test_an_export_keeps_odd_names_and_is_read_back(tmp_path, suffix):
    rows = [
        (state, ODD[at - n], ODD[at - 1 - n], 1, at * n)
        for at, state in enumerate(ODD)
        for n in (0, 1)
    ]
    map = tui_rl.from_transitions([*rows, ("12", "007", "end", 1, 3)])
    result, path = tui_rl.train(map, steps=3000, initial_q=0), tmp_path / f"q.{suffix}"
    result.export(q_table=path)
    assert np.array_equal(judge(map, path).q, result.q)
    if suffix == "csv":
        table = {row["state"]: row for row in csv.DictReader(path.read_text("utf-8").splitlines())}
        assert {"'=1+1", "'007", "12", "漢字"} < set(table)
        assert (table["12"]["q_漢字"], table["end"]["q_12"], table["end"]["policy"]) == ("", "", "")
    if suffix == "json":
        content = json.loads(path.read_text(), parse_constant=pytest.fail)
        assert content["q"][content["states"].index("12")][content["actions"].index("漢字")] is None
