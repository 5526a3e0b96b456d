import json
from collections import defaultdict

import numpy as np
import pytest

import tui_rl
from tests.helpers import drawn
from tui_rl import InputError, judge, solve, train

MAP = drawn("S.../.X../...G", "gamma = 0.9")
BEST = solve(MAP)
Q, V, POLICY = BEST.q.round(6), BEST.values.round(6), BEST.policy.astype(int)
NAMES = ["up", "right", "down", "left"]
CELLS = [divmod(state, 4) for state in range(12)]
ACTING = [state for state in range(12) if state not in (5, 11)]
DICTS = {
    "state": {s: Q[s] for s in ACTING},
    "cell": {CELLS[s]: Q[s].tolist() for s in ACTING},
    "state, action": {(s, a): Q[s, a] for s in ACTING for a in range(4)},
    "cell, action": {(CELLS[s], a): Q[s, a] for s in ACTING for a in range(4)},
    "cell, name": {(*CELLS[s], NAMES[a]): Q[s, a] for s in ACTING for a in (3, 1, 0, 2)},
    "nested": {CELLS[s]: dict(zip("URDL", Q[s], strict=True)) for s in ACTING},
    "defaultdict": defaultdict(lambda: np.zeros(4), {s: Q[s] for s in ACTING}),
}


def lines(rows, heading=None, mark=","):
    return "\n".join(mark.join(map(str, row)) for row in [*[heading] * bool(heading), *rows])


def numbered(rows):
    return [[index, *row] for index, row in enumerate(rows)]


TEXTS = {
    "printed.txt": ("q", str(Q)),
    "repr.txt": ("q", "Q = " + repr(Q.reshape(3, 4, 4))),
    "one by one.txt": ("q", "\n".join(str(row) for row in Q)),
    "tabs.tsv": ("q", lines(Q[:, ::-1], NAMES[::-1], "\t")),
    "commented.csv": ("q", "# " + lines(Q[:, ::-1], NAMES[::-1])),
    "titled.txt": ("q", "My Q table\n" + lines(Q, mark=" ")),
    "quoted.csv": ("q", lines([[f'"{each}"' for each in row] for row in [NAMES, *Q]])),
    "two headings.csv": ("q", lines([["x"] * 4, *Q[:, ::-1]], [f"Q {n}" for n in NAMES[::-1]])),
    "frame.txt": ("q", "  " + lines(numbered(Q[:, ::-1]), NAMES[::-1], "  ")),
    "cells.csv": ("q", lines([[*CELLS[s], *Q[s]] for s in ACTING], ["row", "col", *NAMES])),
    "pairs.csv": ("q", lines([[f'"{CELLS[s]}"', *Q[s]] for s in ACTING], ["", *NAMES])),
    "long.csv": (
        "q",
        lines([[s, NAMES[a], Q[s, a]] for s in ACTING for a in range(4)], ["state", "action", "q"]),
    ),
    "lists.json": ("q", json.dumps(Q.reshape(3, 4, 4).tolist())),
    "cells.json": ("q", json.dumps({str(key): row for key, row in DICTS["cell"].items()})),
    "column.txt": ("values", lines(V[:, None])),
    "grid.csv": ("values", lines(V.reshape(3, 4))),
    "pandas.csv": ("values", lines(numbered(V.reshape(3, 4)), ["", 0, 1, 2, 3])),
    "series.csv": ("values", lines(numbered(V[:, None]), ["state", "value"])),
    "values.txt": ("values", str({CELLS[s]: V[s] for s in ACTING})),
    "numbers.txt": ("policy", str(POLICY.reshape(3, 4))),
    "row.csv": ("policy", lines([POLICY])),
    "arrows.txt": ("policy", "→ → → ↓\n↓ # → ↓\n→ → → G\n"),
    "titled arrows.txt": ("policy", "Policy:\n→ → → ↓\n↓ # → ↓\n→ → → G\n"),
    "letters.txt": ("policy", "RRRD\nDXRD\nRRRG\n"),
    "ascii.csv": ("policy", ">,>,>,v\nv,,>,v\n>,>,>,\n"),
    "names.json": ("policy", json.dumps({s: NAMES[POLICY[s]] for s in ACTING})),
    "names.csv": ("policy", lines([[s, NAMES[POLICY[s]]] for s in ACTING], ["state", "action"])),
}


@pytest.mark.parametrize("name", TEXTS)
def test_a_file_as_people_write_it(tmp_path, name):
    kind, text = TEXTS[name]
    (tmp_path / name).write_text(text, "utf-8")
    judgement = judge(MAP, tmp_path / name)
    assert (judgement.kind, judgement.optimal, judgement.wrong_states) == (kind, True, 0)
    assert judgement.max_error is None if kind == "policy" else judgement.max_error < 1e-6


@pytest.mark.parametrize("form", DICTS)
def test_a_dict_and_its_printed_form(tmp_path, form):
    (tmp_path / "q.txt").write_text(str(DICTS[form]))
    for table in (DICTS[form], tmp_path / "q.txt"):
        assert np.array_equal(judge(MAP, table).q, Q)


def test_moves_into_walls_that_a_dict_leaves_out_are_not_worth_zero():
    best = solve(MAP, goal_reward=-1)
    moves = best.problem.world.dynamics.next[:, :, 0]
    table = {(CELLS[s], a): best.q[s, a] for s in ACTING for a in range(4) if moves[s, a] != s}
    judgement = judge(MAP, table, goal_reward=-1)
    assert (judgement.optimal, judgement.max_error < 1e-9) == (True, True)


def test_an_archive_gives_the_array_that_is_named_as_a_table(tmp_path):
    np.savez(tmp_path / "one.npz", Q)
    np.savez_compressed(tmp_path / "named.npz", returns=np.arange(9), Q=Q)
    np.savez(tmp_path / "unclear.npz", a=Q, b=Q)
    assert all(np.array_equal(judge(MAP, tmp_path / n).q, Q) for n in ("one.npz", "named.npz"))
    with pytest.raises(InputError, match="it holds a, b"):
        judge(MAP, tmp_path / "unclear.npz")


@pytest.mark.parametrize("suffix", ["csv", "json", "npy"])
def test_an_export_in_another_order_is_read_back(tmp_path, suffix):
    result, path = train(MAP), tmp_path / f"q.{suffix}"
    result.export(q_table=path, actions="left,down,right,up")
    actions = "left,down,right,up" if suffix == "npy" else None
    assert np.array_equal(judge(MAP, path, actions=actions).q, result.q)


def test_the_exported_lake_is_optimal_in_gymnasiums_own(tmp_path):
    pytest.importorskip("gymnasium")
    train("frozen-lake-4x4").export(q_table=tmp_path / "q.npy", actions="left,down,right,up")
    assert judge("gym:FrozenLake-v1", tmp_path / "q.npy", gamma=0.99).optimal


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("q.txt", "[[1 2 ... 3]]", "printing left out"),
        ("q.txt", "[len('a')]", "as Python prints it"),
        ("q.txt", "[" * 5000, "as Python prints it"),
        ("q.txt", "1 " * 2**20, "the limit is 1,058,176"),
        ("q.txt", "RRQD\nDXRD\nRRRG", "'Q' at 0,2 is not an action"),
        ("q.txt", "R.RD\nDXRD\nRRRG", "comes to 0,1, and has no action"),
        ("q.json", '{"12": [1, 2, 3, 4]}', "the key 12 is not a state"),
        ("q.json", '{"3,0": [1, 2, 3, 4]}', "add --transposed"),
        ("q.json", "{", "not JSON"),
        ("q.npz", "text", "as numpy.savez writes it"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        judge(MAP, tmp_path / name)


def test_an_order_must_name_each_action_once():
    with pytest.raises(InputError, match="must name each action"):
        judge(MAP, Q, actions="up,up,left,right")


def test_a_class_with_another_order_casts_doubt_on_the_tables_that_do_not_show_it(tmp_path):
    np.save(tmp_path / "done.npy", tui_rl.solve("tutorial-5x5").q[:, [0, 2, 3, 1]])
    np.save(tmp_path / "begun.npy", np.zeros((25, 4)))
    begun, done = tui_rl.judge_all("tutorial-5x5", tmp_path)
    assert "--actions up,down,left,right" in done["error"]
    assert begun["diagnosis"][0]["code"] == "order-assumed"
