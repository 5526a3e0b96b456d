import re
from pathlib import Path

import pytest

from tests.helpers import corridor, drawn
from tui_rl.maps.catalogue import bundled_names, is_program

ROUTE = {"outcome", "steps", "return", "cells", "goal_chance"}
TRAINING = {
    *("settings", "episodes", "steps", "train_seconds", "mean_return_last_100", "goals_reached"),
    *("optimal", "greedy_value", "optimal_value", "route", "diagnosis", "run"),
}


def test_solve_as_json(tui_rl):
    report = tui_rl("solve", "-", "--json", stdin="S#G\n...\n").json
    expected = {
        "rows": 2,
        "cols": 3,
        "starts": [[0, 0]],
        "goals": [[0, 2]],
        "states": 6,
        "shortest_steps": 4,
        "optimal_value": 7,
        "values": [[7, None, None], [8, 9, 10]],
        "diagnosis": [],
    }
    assert {key: report[key] for key in expected} == expected
    assert {key: report["route"][key] for key in ROUTE} == {
        "outcome": "goal",
        "steps": 4,
        "return": 7,
        "cells": [[0, 0], [1, 0], [1, 1], [1, 2], [0, 2]],
        "goal_chance": 1,
    }


def test_solve_shows_the_reading_the_ties_and_the_route(tui_rl):
    lines = tui_rl("solve", "-", stdin=".G\nS.\n").out.splitlines()
    assert lines[1].endswith("2×2, start 1,0, goal 0,1.")
    assert "1,0 9.0000 9.0000 9.0000 8.0000 8.0000 up right" in (
        " ".join(line.split()) for line in lines
    )
    assert lines[-3:] == [
        "Route: 1,0 0,0 0,1",
        "Optimal route: 2 steps, return 9.",
        "Optimal value: 9.",
    ]


def test_thin_walls_are_drawn(tui_rl):
    out = tui_rl("solve", "-", stdin="+-+-+\n|S|G|\n+ + +\n|   |\n+-+-+\n").out
    assert "  S | G |\n    +   +\n  →   ↑ |\n  - + - +\n" in out


@pytest.mark.parametrize("name", bundled_names())
def test_every_bundled_map_goes_through_every_command(tui_rl, name):
    source, length = "copy.txt", ()
    if is_program(name):
        # These take long to learn.
        source, length = name, ("--steps", "1000")
    else:
        Path(source).write_text(tui_rl("maps", name).out, "utf-8")
    assert "value: " in tui_rl("solve", source).out.lower()
    assert re.search("Step 3[,:] ", tui_rl("train", source, "--trace", "3", *length).out)
    assert tui_rl("play", source).out.splitlines()[-1].startswith("End: ")
    report = tui_rl("resume", "--json").json
    last = ("--at-step", str(report["changed_at"])) if "changed_at" in report else ()
    solved = tui_rl("solve", name, *last, "--json").json
    if name.startswith("random-walk"):
        truth = report["true_values"]
        assert truth == pytest.approx({state: solved["state_values"][state] for state in truth})
    else:
        assert report["optimal_value"] == solved["optimal_value"]


def test_train_as_json(tui_rl):
    report = tui_rl("train", "tutorial-5x5", "--json", "--max-steps", "50").json
    assert report.keys() >= TRAINING
    assert report["route"].keys() >= ROUTE
    assert (report["episodes"], report["optimal"], report["route"]["return"]) == (1000, True, 3)
    assert report["settings"]["max-steps"] == 50
    assert report["settings"]["epsilon"] == "exp:1:0.01:0.995/step"
    assert Path(report["run"]).is_file()


def test_a_run_that_fails_to_learn_still_exits_with_0(tui_rl):
    arguments = ("train", "-", "--json", "--max-steps", "5", "--episodes", "2", "--no-save")
    outcome = tui_rl(*arguments, stdin=corridor(30))
    report = outcome.json
    assert (report["optimal"], report["greedy_value"], report["run"]) == (False, None, None)
    assert report["diagnosis"][0]["code"] == "cap-too-short"
    assert f"Warning: {report['diagnosis'][0]['message']}" in outcome.err
    assert tui_rl("runs", "--json").json == {"runs": []}


def test_a_trace_does_not_change_the_run(tui_rl):
    traced = tui_rl("train", "windy", "--json", "--trace", "4").json
    assert [update["target"] for update in traced["trace"]] == [-1] * 4
    assert traced["steps"] == tui_rl("train", "windy", "--json").json["steps"]


def test_resume_goes_on_to_a_new_total(tui_rl):
    whole = tui_rl("train", "tutorial-8x8", "--episodes", "90", "--json", "--no-save").json
    tui_rl("train", "tutorial-8x8", "--episodes", "40", "--out", "a.run")
    first = Path("a.run").read_bytes()
    resumed = tui_rl("resume", "a.run", "--episodes", "90", "--out", "b.run", "--json").json
    for key in TRAINING - {"train_seconds", "run"}:
        assert resumed[key] == whole[key]
    assert Path("a.run").read_bytes() == first
    assert tui_rl("resume", "b.run", "--episodes", "10", "--json").json["episodes"] == 90


def test_play_prints_frames_when_piped(tui_rl):
    tui_rl("train", "-", stdin="S.G\n")
    assert tui_rl("play").out.splitlines() == [
        "frame 0/2: start at 0,0",
        "Q at 0,0: up 8  right 9  down 8  left 8",
        "  @ . G",
        "",
        "frame 1/2: 0,0 right → 0,1, reward -1, return -1",
        "Q at 0,1: up 9  right 10  down 9  left 8",
        "  → @ G",
        "",
        "frame 2/2: 0,1 right → 0,2 (goal), reward 10, return 9",
        "  → → @",
        "",
        "End: goal at 0,2 after 2 steps.",
    ]


def test_runs_lists_and_deletes(tui_rl):
    path = Path(tui_rl("train", "two-pits", "--json").json["run"])
    path.with_name("broken-1234.run").write_text("not a run")
    listed = {run["status"]: run for run in tui_rl("runs", "--json").json["runs"]}
    assert listed.keys() == {"finished", "unreadable"}
    assert listed["finished"]["size"] == path.stat().st_size
    assert listed["finished"]["id"] in tui_rl("runs").out
    for run in listed.values():
        assert tui_rl("runs", "--delete", run["id"]).status == 0
    assert list(path.parent.iterdir()) == []


def test_a_generated_maze_can_be_piped_on(tui_rl):
    maze = tui_rl("generate", "--size", "9x15", "--seed", "4").out
    report = tui_rl("train", "-", "--json", stdin=maze).json
    assert (report["rows"], report["cols"], report["optimal"]) == (9, 15, True)


def test_save_map_keeps_the_flags(tui_rl):
    flags = ["--start", "0,0", "--goal", "0,2", "--legend", "floor=o", "--goal-reward", "5"]
    tui_rl("solve", "-", *flags, "--save-map", "kept.txt", stdin="ooo\n")
    assert tui_rl("solve", "kept.txt", "--json").json["optimal_value"] == 4


@pytest.mark.parametrize("command", [("train", "windy", "--out"), ("solve", "windy", "--save-map")])
def test_a_file_is_replaced_only_with_force(tui_rl, command):
    Path("taken").write_text("mine")
    refused = tui_rl(*command, "taken")
    assert (refused.status, Path("taken").read_text()) == (2, "mine")
    assert "--force" in refused.err
    assert tui_rl(*command, "taken", "--force").status == 0
    assert Path("taken").read_bytes() != b"mine"


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("train nowhere.txt", "no file or bundled map"),
        ("train windy --alpha 2", "alpha is '2'"),
        ("train windy --alhpa 1", "--alpha"),
        ("train windy --start 99,0", "off the map"),
        ("train windy --out a.run --no-save", "contradict"),
        ("train windy --out missing/a.run", "no folder missing"),
        ("train", "MAP"),
        ("solve chase --gamma 1", "gamma is 1"),
        ("resume", "no saved runs"),
        ("resume broken.run", "damaged"),
        ("play broken.run", "damaged"),
        ("runs --delete nothing", "no saved run"),
        ("maps windi", "Did you mean windy"),
        ("generate --size big", "ROWSxCOLS"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(tui_rl, arguments, complaint):
    Path("broken.run").write_text("not a run")
    status, out, err = tui_rl(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert complaint in err


def test_a_run_that_cannot_be_saved_is_reported_with_its_result(tui_rl, state_home):
    state_home.touch()
    status, out, err = tui_rl("train", "tutorial-5x5")
    assert status == 1
    assert "Optimal." in out
    assert "Error: Cannot save" in err


def test_escape_codes_in_names_never_reach_the_terminal(tui_rl):
    name = "a\x1b[31m.txt"
    Path(name).write_text(drawn("S.G", r'title = "b\u001b]0;c\u0007"'))
    commands = [
        ("solve", name, "--save-map", f"copy{name}"),
        ("train", name, "--out", f"{name}.run"),
        ("runs",),
        ("play",),
        ("solve", f"missing{name}"),
        ("train", name, f"--{name}"),
    ]
    outcomes = [tui_rl(*command) for command in commands]
    assert [outcome.status for outcome in outcomes] == [0, 0, 0, 0, 2, 2]
    assert not any("\x1b" in outcome.out + outcome.err for outcome in outcomes)


@pytest.mark.parametrize("command", [["train"], ["solve"], ["compare", "--seeds", "2"]])
def test_a_guessed_legend_stands_beside_the_verdict(tui_rl, command):
    Path("stars.txt").write_text("S.*.\n..*.\n...G\n")
    last_lines = tui_rl(*command, "stars.txt").out.splitlines()[-2:]
    assert any(line.startswith("Guessed * as wall") for line in last_lines)


def test_a_goal_out_of_reach_comes_with_a_legend_that_reaches_it(tui_rl):
    Path("words.txt").write_text("SCCW\nCWCC\nCCCG\n")
    refused = tui_rl("solve", "words.txt")
    flag = re.search(r"With --legend (\S+) the goal can be reached", refused.err)[1]
    assert tui_rl("solve", "words.txt", "--legend", flag, "--json").json["shortest_steps"] == 5
