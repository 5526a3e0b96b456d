import json

import numpy as np
import pytest
from click.testing import CliRunner

from tui_rl import InputError, judge, solve, train
from tui_rl.cli import commands

MAP = "tutorial-5x5"
Q = solve(MAP).q
LINES = [",".join(map(repr, row)) for row in Q.tolist()]
NUMBERED = [f"{state},{line}" for state, line in enumerate(LINES)]
BACKWARDS = [",".join(line.split(",")[::-1]) for line in LINES]
FORMS = {
    "pandas": [",0,1,2,3", *NUMBERED],
    "pandas, no index": ["0,1,2,3", *LINES],
    "pandas, no header": NUMBERED,
    "named actions in another order": ["Left,Down,Right,Up", *BACKWARDS],
    "states in another order": ["state,a,b,c,d", *NUMBERED[::-1]],
    "decimal commas": [line.replace(",", ";").replace(".", ",") for line in LINES],
    "tabs": [line.replace(",", "\t") for line in LINES],
    "from a spreadsheet": ["\ufeff,,,,", *(f"{line},\r" for line in LINES), ",,,,"],
}


@pytest.mark.parametrize("form", FORMS)
def test_csv_as_people_write_it(tmp_path, form):
    (tmp_path / "q.csv").write_text("\n".join(FORMS[form]), "utf-8")
    assert np.array_equal(judge(MAP, tmp_path / "q.csv").q, Q)


@pytest.mark.parametrize("options", [{}, {"delimiter": ","}, {"header": "Q, after 500 episodes"}])
def test_csv_from_savetxt(tmp_path, options):
    np.savetxt(tmp_path / "q.csv", Q, **options)
    assert np.array_equal(judge(MAP, tmp_path / "q.csv").q, Q)


def test_a_first_row_that_looks_like_a_heading_is_kept(tmp_path):
    (tmp_path / "q.csv").write_text("0,1,2,3\n" * 25)
    assert judge(MAP, tmp_path / "q.csv").q.tolist() == [[0, 1, 2, 3]] * 25


@pytest.mark.parametrize("map", [MAP, "motorbike", "chase", "patrol"])
def test_our_own_export_gets_the_runs_verdict(tmp_path, map):
    result = train(map)
    result.export(q_table=tmp_path / "q.csv")
    judgement = judge(map, tmp_path / "q.csv")
    assert np.array_equal(judgement.q, result.q)
    assert result.report()["route"] == judgement.report()["route"]
    assert judgement.optimal == result.optimal


def test_the_command_takes_a_table_by_row_and_column(tmp_path):
    np.save(tmp_path / "q.npy", np.asfortranarray(Q.reshape(5, 5, 4), np.float32))
    printed = CliRunner().invoke(commands, ["judge", MAP, str(tmp_path / "q.npy"), "--json"])
    report = json.loads(printed.stdout)
    assert (report["optimal"], report["route"]["steps"], report["route"]["return"]) == (True, 8, 3)


def test_a_blank_table_loops():
    judgement = judge(MAP, np.zeros((25, 4), int))
    assert (judgement.optimal, judgement.route.outcome) == (False, "loop")
    assert judgement.value == pytest.approx(-20)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (Q.T, r"shape \(4, 25\), but tutorial-5x5 needs \(25, 4\) or \(5, 5, 4\)"),
        (np.where(np.arange(100).reshape(25, 4) == 9, np.nan, Q), "NaN at state 2, action 1"),
        ({0: [1, 2]}, "each row must have 4 values"),
        ([[1, 2], [3]], "differ in length"),
        ("missing.npy", "cannot read"),
        ("q.pkl", "Pickles are never loaded.*numpy.save"),
        ("q.xlsx", r"\.npy, \.npz, \.csv"),
    ],
)
def test_a_table_that_cannot_be_judged_is_refused(table, message):
    with pytest.raises(InputError, match=message):
        judge(MAP, table)


@pytest.mark.parametrize(
    ("name", "lines", "message"),
    [
        ("q.csv", [], r"shape \(0, 0\)"),
        ("q.csv", LINES[1:], r"shape \(24, 4\)"),
        ("q.csv", [*LINES[:2], "1,2,3", *LINES[3:]], "q.csv:3: this line has 3 values"),
        ("q.csv", [LINES[0], "#DIV/0!,1,2,3", *LINES[2:]], "q.csv:2: '#DIV/0!' is not a number"),
        ("q.csv", [f"{line},0" for line in LINES], "should number the states"),
        ("q.npy", [], "as numpy.save writes it"),
        ("q.npy", LINES, "as numpy.save writes it"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, name, lines, message):
    (tmp_path / name).write_text("\n".join(lines))
    with pytest.raises(InputError, match=message):
        judge(MAP, tmp_path / name)


def test_a_pickle_is_never_loaded(tmp_path):
    np.save(tmp_path / "q.npy", Q.astype(object))
    with pytest.raises(InputError, match="Pickles are never loaded"):
        judge(MAP, tmp_path / "q.npy")
