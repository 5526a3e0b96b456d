import json
import re
import shlex
from pathlib import Path

import pytest

from tui_rl import list_examples, run_example
from tui_rl.cli import commands
from tui_rl.examples.catalogue import load_example
from tui_rl.storage.store import saved_runs


def words(text):
    return " ".join(text.split())


def untimed(text):
    return re.sub(r"in [\d.]+ s", "", text)


def test_the_list_has_every_file_and_fits_the_screen(tui_rl):
    listed, text = tui_rl("examples", "--json").json["examples"], tui_rl("examples").out
    files = (Path(__file__).parents[2] / "tui_rl" / "examples").glob("*.toml")
    assert sorted(each["name"] for each in listed) == sorted(path.stem for path in files)
    assert all(f"{each['name']} {each['title']}" in words(text) for each in listed)
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize("example", list_examples(), ids=lambda example: example.name)
def test_python_reads_each_command_as_the_command_line_does(example):
    for part in example.parts:
        command = commands.get_command(None, part.verb)
        typed = command.make_context(part.verb, part.arguments[1:]).params
        assert typed["source"] == part.map
        for name, value in part.options.items():
            parsed = typed["shown" if name == "show" else name]
            assert parsed == (value,) or str(parsed) == str(value)
        assert part.verb != "train" or typed["no_save"]
        assert part.verb != "plan" or typed["shown"]


def test_the_commands_that_are_printed_give_the_same_when_typed(tui_rl):
    whole = tui_rl("examples", "first-maze").out
    printed = re.findall(r"^\$ (.*)", whole, re.M)
    assert printed == tui_rl("examples", "first-maze", "--commands").out.splitlines()
    assert len(printed) == 2
    for command in printed:
        assert untimed(tui_rl(*shlex.split(command)[1:]).out) in untimed(whole)
    assert load_example("first-maze").lesson in words(whole)
    assert not saved_runs()


def test_json_and_python_give_each_commands_result(tui_rl):
    report = tui_rl("examples", "figure-3.5", "--json").json
    assert report == json.loads(json.dumps(run_example("figure-3.5").report()))
    assert report["results"] == [tui_rl(*shlex.split(report["commands"][0])[1:], "--json").json]


def test_the_figure_has_a_panel_for_each_part_and_is_never_overwritten(tui_rl):
    assert tui_rl("examples", "first-maze", "--chart", "a.svg").status == 0
    drawn = Path("a.svg").read_text()
    assert all(part.caption in drawn for part in load_example("first-maze").parts)
    refused = tui_rl("examples", "first-maze", "--chart", "a.svg")
    assert (refused.status, refused.out) == (2, "")


def test_figures_are_laid_out_as_in_the_book():
    def places(name):
        spans = ((each, each.get_subplotspec()) for each in run_example(name).figure().axes)
        return {(span.rowspan.start, span.colspan.start): axes.get_title() for axes, span in spans}

    sweeps = places("figure-4.1")
    assert (sweeps[0, 3], sweeps[1, 3], len(sweeps)) == ("V after 3 sweeps", "Greedy policy", 12)
    cliff = places("example-6.6")
    assert (cliff[0, 1], cliff[1, 1]) == ("Q-learning's greedy route", "SARSA's greedy route")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("figure-6.6", "Did you mean example-6.6?"),
        ("6.5", "Did you mean example-6.5 or figure-6.5?"),
        ("figure-4.4", "`tui-rl examples` lists them"),
        ("frist-maze", "Did you mean first-maze?"),
        ("../catalogue", "there is no example"),
        ("--chart a.png", "name an example"),
        ("figure-3.2 --chart a.txt", "is written as .png"),
        ("figure-3.2 --commands --json", "runs nothing"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(tui_rl, arguments, message):
    status, out, err = tui_rl("examples", *arguments.split())
    assert (status, out) == (2, "")
    assert message in err
