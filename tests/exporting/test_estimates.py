"""`judge --policy`, which holds a table against a given policy's true values."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

from tui_rl import InputError, judge, plan, solve, train
from tui_rl.cli import commands

MAP = "small-gridworld"
# Sutton and Barto's figure 4.1
BOOK = [[0, -14, -20, -22], [-14, -18, -20, -20], [-20, -20, -18, -14], [-22, -20, -14, 0]]


def test_the_books_values_have_no_error_and_zeros_are_values_too():
    marked = judge(MAP, BOOK, policy="random")
    assert (marked.optimal, marked.max_error) == (None, pytest.approx(0, abs=1e-9))
    assert judge(MAP, np.zeros(16), policy="random").max_error == pytest.approx(22)


def test_q_values_are_averaged_over_the_policy_and_a_policy_is_refused():
    q = plan(MAP, policy="random").q
    assert judge(MAP, q, policy="random").max_error < 1e-6
    with pytest.raises(InputError, match="leave out --policy"):
        judge(MAP, ["URDL"[action] for action in solve(MAP).policy], policy="random")


@pytest.mark.parametrize("map", [MAP, "recycling-robot"])
@pytest.mark.parametrize("name", ["v.csv", "v.json"])
def test_an_exported_prediction_needs_its_policy(tmp_path, map, name):
    result = train(map, policy="random", episodes=20)
    result.export(q_table=tmp_path / name)
    assert judge(map, tmp_path / name, policy="random").rms_error == result.rms_error
    with pytest.raises(InputError, match="name that policy with --policy"):
        judge(map, tmp_path / name)


def test_the_command_marks_one_table_or_several(tmp_path):
    np.save(tmp_path / "a.npy", BOOK)
    np.save(tmp_path / "b.npy", np.add(BOOK, 2))

    def printed(*arguments):
        arguments = ["judge", MAP, *map(str, arguments), "--policy", "random"]
        return CliRunner().invoke(commands, arguments, catch_exceptions=False).stdout

    assert "RMS error 2 over 14 states, against the true values" in printed(tmp_path / "b.npy")
    assert printed(tmp_path).split()[-2:] == ["2", "2"]
    results = json.loads(printed(tmp_path, "--json"))["results"]
    assert [each["rms_error"] for each in results] == pytest.approx([0, 2], abs=1e-9)
