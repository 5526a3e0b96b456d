import json
import signal
from pathlib import Path

import pytest

from tui_rl.analysis import planning
from tui_rl.solving.sweeps import Sweeps


def words(text):
    return " ".join(text.split())


def test_few_sweeps_are_each_shown_with_a_backup(tui_rl):
    text = words(tui_rl("plan", "racecar", "--gamma=1", "--sweeps=2", "--state=warm").out)
    assert "sweep 0 1 2 cool 0 2 3.5 warm 0 1 2.5" in text
    assert "slow cool 0.5 × (1 + 1 × 2) warm + 0.5 × (1 + 1 × 1) = 2.5" in text
    assert "V(warm) = max(2.5, -10) = 2.5" in text
    assert "the best return has no bound" in text
    assert "optimal" not in text


def test_a_backup_in_place_has_the_values_that_the_sweep_saw(tui_rl):
    flags = "--policy=random", "--sweeps=1", "--in-place", "--state=0,2"
    text = words(tui_rl("plan", "small-gridworld", *flags).out)
    assert "up 0,2 -1 + 1 × 0 = -1" in text
    assert "left 0,1 -1 + 1 × (-1) = -2" in text
    assert "0.25 × (-2) = -1.25" in text


def test_the_json_has_the_whole_backup(tui_rl):
    backup = tui_rl("plan", "racecar", "--sweeps=2", "--state=warm", "--json").json["backup"]
    assert (backup["old"], backup["new"]) == (1, pytest.approx(2.35))
    ending = {"next": "overheated", "chance": 1, "reward": -10, "ahead": 0}
    assert backup["actions"][1] == {"name": "fast", "share": None, "terms": [ending], "value": -10}


def test_policy_iteration_shows_each_policy_of_a_small_world(tui_rl):
    flags = "--gamma=0.5", "--method=policy-iteration", "--policy=slow"
    text = words(tui_rl("plan", "racecar", *flags).out)
    assert "policy 0 cool 2.0000 slow warm 2.0000 slow" in text
    assert "greedy cool 3.5000 fast warm 2.5000 slow" in text
    assert "The policy changed 1 time" in text


def test_an_evaluation_shows_its_policy_and_does_not_call_it_optimal(tui_rl):
    text = words(tui_rl("plan", "racecar", "--policy=slow", "--sweeps=1").out)
    assert text.startswith("racecar: Racecar Read as transitions")
    assert "policy cool 1.0000 slow warm 1.0000 slow state greedy cool fast" in text
    assert "Acting greedily on these values would be optimal" in text


def test_an_unfinished_evaluation_is_not_taken_for_the_end(tui_rl):
    flags = "--gamma=1", "--method=policy-iteration", "--sweeps=100"
    text = words(tui_rl("plan", "racecar", *flags).out)
    assert "The first evaluation is unfinished" in text
    assert "the best return has no bound" in text
    assert "0.5 × 1 + 0.5 × (-1) = about 0" in text


def test_a_free_loop_ties_as_in_solve_and_is_named(tui_rl):
    rows = "1 0 1 1 0/1 1 2 .4 0/1 1 0 .6 0/2 0 2 1 0/2 1 3 .4 1/2 1 1 .6 0"
    Path("g.txt").write_text("gamma = 1\n[transitions]\n" + rows.replace("/", "\n"))
    found, exact = (tui_rl(command, "g.txt", "--json").json for command in ("plan", "solve"))
    assert found["policy"] == exact["policy"] == {"1": ["0", "1"], "2": ["0", "1"]}
    assert "such as the action 0 in the state" in words(tui_rl("plan", "g.txt").out)


def test_other_commands_point_to_it_where_the_return_has_no_bound(tui_rl):
    assert "--sweeps N" in words(tui_rl("solve", "racecar", "--gamma=1").err)


def test_the_json_has_values_as_solve_has_them(tui_rl):
    report = tui_rl("plan", "tutorial-5x5", "--json").json
    assert report["values"] == tui_rl("solve", "tutorial-5x5", "--json").json["values"]
    assert (report["sweeps"], report["optimal_from"], report["policy_changes"]) == (9, 7, None)
    assert (len(report["residuals"]), report["residuals"][-1]) == (9, 0)


def test_sweeps_go_on_past_the_tolerance_unless_one_is_given(tui_rl):
    for flags, made in (((), 20), (("--tolerance=0.1",), 9)):
        assert (
            tui_rl("plan", "tutorial-5x5", "--sweeps=20", "--json", *flags).json["sweeps"] == made
        )


def test_its_table_is_judged_and_evaluated_and_not_overwritten(tui_rl):
    assert tui_rl("plan", "recycling-robot", "--q-table=q.csv", "--chart=c.svg").status == 0
    assert "<svg" in Path("c.svg").read_text()
    assert tui_rl("judge", "recycling-robot", "q.csv", "--json").json["optimal"]
    values = tui_rl("plan", "recycling-robot", "--policy=q.csv", "--json").json["state_values"]
    assert values == pytest.approx({"high": 31.4961, "low": 28.3465}, abs=1e-4)
    assert tui_rl("plan", "recycling-robot", "--q-table=q.csv").status == 2
    assert tui_rl("plan", "recycling-robot", "--q-table=q.csv", "--force").status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("racecar --gamma=1", "With --sweeps N"),
        ("small-gridworld --policy=up", "this policy's return has no bound"),
        ("racecar --method=value-iteration --policy=slow", "follows no policy"),
        ("racecar --method=policy-iteraton", "policy-iteration"),
        ("racecar --sweeps=-1", "sweeps"),
        ("racecar --sweeps=1000001", "sweeps"),
        ("racecar --tolerance=nan", "tolerance"),
        ("racecar --state=cold", "cool"),
        ("racecar --state=overheated", "no backup"),
        ("racecar --state=cool --sweeps=0", "no backup"),
        ("racecar --initial-q=5", "No such option"),
        ("racecar --chart=chart.txt", ".png"),
    ],
)
def test_bad_input_is_refused(tui_rl, arguments, message):
    outcome = tui_rl("plan", *arguments.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_it_gives_up_at_its_limit(tui_rl, monkeypatch):
    monkeypatch.setattr(planning, "MOST_SWEEPS", 20)
    assert "Gave up at the limit of 20 sweeps" in tui_rl("plan", "racecar").out


def test_ctrl_c_shows_how_far_it_got(tui_rl, monkeypatch):
    towards = Sweeps.towards

    def interrupted(sweeps, *_):
        monkeypatch.setattr(Sweeps, "towards", towards)
        signal.raise_signal(signal.SIGINT)
        return towards(sweeps, 3)

    monkeypatch.setattr(Sweeps, "towards", interrupted)
    outcome = tui_rl("plan", "racecar", "--json")
    report = json.loads(outcome.out)
    assert (outcome.status, report["stopped_by"], report["sweeps"]) == (130, "request", 3)
