import csv
import json
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from tui_rl import InputError, train
from tui_rl.cli import commands
from tui_rl.exporting.spreadsheet import as_text
from tui_rl.learning.history import KEPT_EPISODES
from tui_rl.support.extras import EXTRAS


@pytest.fixture(scope="module")
def result():
    return train("tutorial-5x5", episodes=200)


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def export(*arguments):
    return CliRunner().invoke(commands, ["export", *map(str, arguments)], catch_exceptions=False)


def test_every_format_holds_the_exact_table(result, tmp_path):
    for name in ("q.npy", "q.JSON", "q.csv"):
        result.export(q_table=tmp_path / name)
    content, rows = json.loads((tmp_path / "q.JSON").read_text()), rows_of(tmp_path / "q.csv")
    from_csv = [[float(row[f"q_{name}"]) for name in content["actions"]] for row in rows]
    assert np.load(tmp_path / "q.npy").tolist() == content["q"] == from_csv == result.q.tolist()
    assert content["actions"] == ["up", "right", "down", "left"]
    assert (rows[3]["policy"], content["policy"][3]) == ("right", 1)
    wall = rows[8]
    assert (wall["row"], wall["col"], wall["policy"], content["policy"][8]) == ("1", "3", "", None)


def test_each_episode_has_a_row(result, tmp_path):
    result.export(episodes=tmp_path / "e.csv")
    assert list(rows_of(tmp_path / "e.csv")[0]) == ["episode", "return", "steps", "epsilon"]
    episode, returns, steps, epsilons = np.loadtxt(tmp_path / "e.csv", delimiter=",", skiprows=1).T
    assert episode.tolist() == list(range(1, 201))
    assert np.array_equal([returns, steps], [result.returns, result.lengths])
    assert np.array_equal(epsilons.astype(np.float32), result.epsilons)


def test_past_the_kept_episodes_the_file_says_so_and_goes_on(tmp_path):
    long = train("tutorial-5x5", episodes=KEPT_EPISODES + 2500)
    long.save(tmp_path / "long.run")
    printed = export(tmp_path / "long.run", "--episodes", tmp_path / "e.csv")
    lines = (tmp_path / "e.csv").read_text().splitlines()
    episode, _, steps, _, span = np.loadtxt(lines[1:], delimiter=",").T
    assert lines[0].endswith(",mean_of_episodes")
    assert "1,048,576 episodes one by one" in printed.stderr
    assert span[-4:].tolist() == [1, 1024, 1024, 452]
    assert np.array_equal(episode, span.cumsum())
    assert steps @ span == pytest.approx(long.run.position.steps, abs=1e-3)


@pytest.mark.parametrize("text", ["=1+1", "+A", "-A", "@A", "3,4", "1-2", "007", "MAR1", "true"])
def test_text_that_a_spreadsheet_would_convert_is_marked(text):
    assert as_text(text) == f"'{text}"


@pytest.mark.parametrize("text", ["A", "Market", "alpha 0.1", "SARSA(λ)", "Łódź", ""])
def test_other_text_is_left_alone(text):
    assert as_text(text) == text


def test_junctions_names_stay_text(tmp_path):
    header = 'start = "1"\ngoal = "DEC2"\nroads = { 1-B = 1, B-DEC2 = 2 }'
    train(f"{header}\n[map]\n1 B DEC2\n").export(q_table=tmp_path / "q.csv")
    assert [row["junction"] for row in rows_of(tmp_path / "q.csv")] == ["'1", "B", "'DEC2"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("e.xlsx", r"written as \.csv"),
        ("taken.csv", "exists already"),
        ("q.csv", "named twice"),
        ("nowhere/e.csv", "no folder"),
    ],
)
def test_one_bad_destination_means_that_nothing_is_written(result, tmp_path, name, message):
    (tmp_path / "taken.csv").write_text("mine")
    with pytest.raises(InputError, match=message):
        result.export(q_table=tmp_path / "q.csv", episodes=tmp_path / name)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("taken.csv", "mine")]


def test_the_command_takes_the_latest_run_and_replaces_with_force(result, tmp_path):
    result.save(tmp_path / "a.run")
    (tmp_path / "q.npy").write_text("old")
    export("--q-table", tmp_path / "q.npy", "--force")
    assert np.array_equal(np.load(tmp_path / "q.npy"), result.q)
    with pytest.raises(InputError, match="name what to write"):
        export()


def test_a_missing_extra_gets_the_command_that_installs_it(result, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(InputError, match=r"install .*'matplotlib>=") as refusal:
        result.export(q_table=tmp_path / "q.csv", chart=tmp_path / "c.png")
    assert sys.executable in str(refusal.value)
    assert not list(tmp_path.iterdir())


def test_those_commands_install_what_the_package_declares():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    for extra, (_, requirement, _) in EXTRAS.items():
        assert project["optional-dependencies"][extra][0] == requirement
