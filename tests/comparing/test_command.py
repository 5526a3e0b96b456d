import csv
import json
import os
import signal

import pytest
from click.testing import CliRunner

from tui_rl import InputError, compare
from tui_rl.cli import commands
from tui_rl.comparing.comparison import Comparison


def invoke(*arguments):
    return CliRunner().invoke(
        commands, ["compare", *map(str, arguments)], catch_exceptions=False, standalone_mode=False
    )


def test_json_is_what_python_gives_and_a_flag_beats_the_preset():
    result = invoke("tutorial-5x5", "--preset=alpha", "--alpha=0.2,0.3", "--start=2,2", "--json")
    expected = compare("tutorial-5x5", alpha=[0.2, 0.3], start=(2, 2)).report()
    assert json.loads(result.stdout)["results"] == expected["results"]
    assert [each["settings"]["alpha"] for each in expected["results"]] == [0.2, 0.3]


def test_the_table_the_curves_and_the_chart_are_written(tmp_path):
    out, chart = tmp_path / "rewards.csv", tmp_path / "rewards.svg"
    lists = ["--step-reward=-2,-1", "--episodes=30", "--seeds=3"]
    result = invoke("tutorial-5x5", *lists, "--out", out, "--chart", chart)
    table = list(csv.DictReader(out.read_text().splitlines()))
    curves = list(csv.DictReader((tmp_path / "rewards-curves.csv").read_text().splitlines()))
    assert [(row["rank"], row["step-reward"]) for row in table] == [("1", "-1.0"), ("2", "-2.0")]
    best = [float(row["mean"]) for row in curves if row["label"] == "step-reward -1"]
    assert sum(best) / 30 == pytest.approx(float(table[0]["mean_return"]))
    assert "step-reward -2" in chart.read_text()
    assert result.stdout.index("step-reward -1") < result.stdout.index("step-reward -2")


def test_a_taken_destination_is_refused_before_any_run(tmp_path):
    (tmp_path / "a-curves.csv").touch()
    with pytest.raises(InputError, match=r"a-curves\.csv exists"):
        invoke("tutorial-5x5", "--steps=1e14", "--out", tmp_path / "a.csv")


def test_a_list_that_changes_nothing_gets_a_note():
    result = invoke("tutorial-5x5", "--planning-steps=1,5", "--seeds=2")
    assert "planning-steps has no effect" in result.stderr


def test_a_signal_reports_what_was_finished(monkeypatch):
    run = Comparison.run

    def interrupted(comparison, executor, carry_on):
        def signalling():
            if comparison.done:
                os.kill(os.getpid(), signal.SIGTERM)
            return carry_on()

        run(comparison, executor, signalling)

    monkeypatch.setattr(Comparison, "run", interrupted)
    result = invoke("tutorial-5x5", "--seeds=100000", "--json")
    report = json.loads(result.stdout)
    assert result.return_value == 128 + signal.SIGTERM
    assert 0 < report["results"][0]["seeds"] == report["runs_done"] < 100_000
    assert "Stopped after" in result.stderr


def test_a_preset_brings_its_metric_and_a_curve_is_written_by_its_axis(tmp_path):
    flags = ("--preset=planning", "--by=step", "--seeds=2", "--out", tmp_path / "a.csv")
    report = json.loads(invoke("dyna-maze", *flags, "--json", "--plot").stdout)
    assert (report["metric"], report["by"]) == ("steps", "step")
    first = next(csv.DictReader((tmp_path / "a-curves.csv").read_text().splitlines()))
    (curve,) = (each["curve"] for each in report["results"] if each["rank"] == 1)
    assert (int(first["step"]), float(first["mean"])) == (curve["x"][0], curve["mean"][0])


def test_long_labels_leave_every_column_within_80():
    flags = ("--epsilon=0.1,exp:1:0.01:0.98", "--alpha=0.1,linear:1:0.1:100", "--episodes=9")
    lines = invoke("tutorial-5x5", *flags, "--metric=greedy-return").stdout.splitlines()
    assert max(map(len, lines[2:-1])) <= 80
    headings = " ".join(line for line in lines if line.startswith("settings"))
    assert all(name in headings for name in ("mean greedy return", "vs best", "optimal", "sd"))
