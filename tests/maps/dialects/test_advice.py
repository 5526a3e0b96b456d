"""Every flag in a message is cut out as a user would cut it, and is given to a real shell."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import click
import pytest

from tests.maps.dialect_writers import WITHOUT_ENDPOINTS, WRITERS
from tests.maps.support import read, refusal, sketch
from tui_rl.cli.options import given, setting_options
from tui_rl.maps.dialects.advice import is_walkable
from tui_rl.maps.doubts import guessed_legend, require_endpoints, unreachable_hint
from tui_rl.maps.editing import edit_cell
from tui_rl.maps.model import Reading
from tui_rl.problems.building import build_problem
from tui_rl.problems.sources import open_map
from tui_rl.runs.run import Run
from tui_rl.settings.choices import parse_choices
from tui_rl.storage.archive import read_run, write_run
from tui_rl.support.errors import InputError

FLAG = re.compile(r"--legend (?=\S*=)(?:'[^']*'|\"'\"|\S)+|(?:--(?:start|goal) \S+ ?)+")
MOVING_AI = "height 2\nwidth 3\nmap\n..@\n..."


@click.command()
@setting_options("start", "goal", "legend")
def command(**flags):
    return given(flags)


def pasted(message):
    """The settings that each flag in `message` gives."""
    choices = []
    for flag in FLAG.findall(message.partition("\n")[0]):
        words = subprocess.check_output(["sh", "-c", f"printf '%s\\n' {flag}"], encoding="utf-8")
        choices.append(command.main(words.splitlines(), standalone_mode=False))
    return choices


def complaint(text, **choices):
    """Why the map cannot be used: as it is read, for want of an end, or for want of a way."""
    try:
        map = read(text, **choices)
        require_endpoints(map)
    except InputError as error:
        return str(error)
    assert not is_walkable(map)
    return unreachable_hint(map)


def restored(map, folder):
    with (folder / "a.run").open("wb") as file:
        write_run(file, Run(build_problem(map)), "id", "finished")
    return read_run(folder / "a.run").problem.map


@pytest.mark.parametrize(
    ("rows", "choices", "meant"),
    [
        ("0 0 0 2/0 1 0 3/4 0 0 0", {}, "...G/.X.H/S..."),
        ("0 0 0 2/0 1 0 3/4 0 0 0", {}, "...S/.X.G/H..."),
        ("0 0 0 2/0 1 0 3/4 0 0 0", {}, "...S/.X.H/G..."),
        ("0 0 0 2/0 1 0 3/4 0 0 0", {"legend": "start=4"}, "...G/.X.H/S..."),
        ("0 0 0 2/0 1 0 3/4 0 0 0", {"legend": "start=2"}, "...S/.X.H/G..."),
        ("3 0 2/3 0 0/0 4 0", {}, "H.S/H../.G."),
        ("2 0 2/0 3 0", {}, "G.G/.S."),
        ("2 0 2/0 3 0", {}, "S.S/.G."),
        ("2 1 0/0 1 3", {"legend": "wall=0"}, "S.X/X.G"),
        ("00000/02130/00000", {}, "XXXXX/XS.GX/XXXXX"),
        ("0,1,2,3/0,0,0,0", {}, ".XSG/...."),
        ("1,2,3,4,5/0,0,0,0,0", {}, "XSGH./....."),
        ("S 0 1/0 0 G", {}, "S.X/..G"),
        ("S 0 -1/0 -2 G/0 0 0", {}, "S.X/.XG/..."),
        ("S . 10", {}, "S.G"),
        ("S,,./.,.,G", {}, "S../..G"),
        ("S. #/#..G", {}, "S..X/X..G"),
        ("S o o/X o G", {}, "S../X.G"),
        ("S o q/X o G", {"legend": "floor=o"}, "S.H/X.G"),
        ("S!./..G", {}, "SX./..G"),
        ("S $ '/. . ./& ~ G", {}, "S../.../X.G"),
        ("S\ue000./..G", {}, "SX./..G"),
        ("S a-very-long-word ./. . G", {}, "SX./..G"),
        ("🐭⬜⬛/⬜⬜🧀", {}, "S.X/..G"),
        ("🧑\u200d🚀⬜\ufe0f⬛/⬜⬜🇫🇷", {}, "S.X/..G"),
        ("#####/#S+G#/#####", {}, "XXXXX/XS.GX/XXXXX"),
        ("+---+/|S G|/+---+", {}, "XXXXX/XS.GX/XXXXX"),
        ("+---+/|S#G|/|   |/+---+", {}, "XXXXX/XSXGX/X...X/XXXXX"),
        ("#####/#S x#/#####", {}, "XXXXX/XS.GX/XXXXX"),
        ("S.#/..x", {}, "S.X/..G"),
        ("S.X/X.x", {}, "S.X/X.G"),
        ("S../..*", {}, "S../..G"),
        ("S.#/..x", {"goal": "1,2"}, "S.X/..G"),
        ("#####/#P S#/#####", {}, "XXXXX/XS.GX/XXXXX"),
        ("#####/#A S#/#####", {}, "XXXXX/XS.GX/XXXXX"),
        ("#####/#E S#/#####", {"legend": "start=E"}, "XXXXX/XS.GX/XXXXX"),
        ("#####/#E X#/#####", {}, "XXXXX/XS.GX/XXXXX"),
        ("E../.#G", {}, "S../.XG"),
        ("1 0 1 1/1 1 1 0/0 0 1 1", {"start": "0,0", "goal": "2,3"}, "SX../...X/XX.G"),
        ("2 1 1/0 0 1/1 0 1/0 0 1/1 1 1/3 0 0", {}, "S../XX./.X./XX./.../GXX"),
        ("SCCW/CWCC/CCCG", {}, "S..X/.X../...G"),
        ("WWWWW/WSCGW/WWWWW", {}, "XXXXX/XS.GX/XXXXX"),
        ("WWWWW/WSCTW/WWCGW/WWCWW", {}, "XXXXX/XS.HX/XX.GX/XX.XX"),
        ("SCCX/CXCC/CCCG", {}, "S..X/.X../...G"),
        ("CCW/WCC", {"start": "0,0", "goal": "1,2"}, "S.X/X.G"),
        ("S.*./#.*G", {}, "S.../X..G"),
        ("1 0 1/0 1 0/0 0 0", {}, "X.X/SX./..G"),
        ("S.X./..X.", {}, "S.X./.GX."),
        ("roads = { A-B = 1 }/[map]/A B", {}, "SG"),
    ],
)
def test_every_advised_flag_works_and_one_is_what_was_meant(rows, choices, meant):
    text = rows.replace("/", "\n")
    maps = [read(text, **choices | flags) for flags in pasted(complaint(text, **choices))]
    assert meant in [sketch(map) for map in maps]
    assert all(build_problem(map).shortest_steps for map in maps)


def test_a_refusal_shows_how_the_file_was_read():
    reading = "read as numbers (wall=1,floor=0)"
    assert reading in refusal("1 0\n0 0", start="0,0", goal="0,1")
    assert "read as common maze (wall=W," in unreachable_hint(read("SCCW\nCWCC\nCCCG"))


def test_prose_gets_no_made_up_legend():
    assert pasted(refusal("hello world\nthis is not a map at all")) == []


@pytest.mark.parametrize(
    "text",
    ["S X G", "S H G", "S.W.\n..WG", "2 1 0\n1 0 1\n0 1 3"],
)
def test_there_is_no_hint_where_no_likely_legend_helps(text):
    assert complaint(text) == ""


def test_the_hint_comes_from_the_file_as_it_is(tmp_path):
    path = Path(tmp_path, "m.txt")
    path.write_text("SCCW\nCWCC\nCCCG")
    map = open_map(path, {})
    assert pasted(unreachable_hint(map)) == [{"legend": "floor=C"}]
    assert unreachable_hint(edit_cell(map, (0, 1), "wall")) == ""
    path.unlink()
    assert unreachable_hint(map) == ""


def test_a_thin_wall_bars_the_way():
    lattice = "+---+---+---+\n| S   C {} G |\n+---+---+---+"
    assert pasted(complaint(lattice.format(" "))) == [{"legend": "floor=C"}]
    assert complaint(lattice.format("|")) == ""


@pytest.mark.parametrize(
    ("text", "words", "changed"),
    [("S.*\n..G", "* as wall", "S.H/..G"), ("S.*\n#.G", "* as hole", "S.X/X.G")],
)
def test_a_star_is_named_with_the_flag_that_changes_it(text, words, changed):
    sentence = guessed_legend(read(text))
    [flags] = pasted(sentence)
    assert words in sentence
    assert sketch(read(text, **flags)) == changed


@pytest.mark.parametrize("dialect", sorted({*WRITERS} - {*WITHOUT_ENDPOINTS, "underscores"}))
def test_the_flag_for_a_guess_reads_the_same_map(dialect):
    maze = read("XXXXX\nXS.XX\nXX.GX\nXXXXX")
    text = WRITERS[dialect](maze)
    flags = pasted(guessed_legend(read(text)))
    is_ours = dialect in ("tui-rl", "unspaced", "sized", "quoted-csv", "tabs", "thin-walls")
    assert len(flags) == (0 if is_ours else 1)
    assert all(sketch(read(text, **each)) == sketch(read(text)) for each in flags)


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("s . h\n# c g", {}),
        ("S . +5\n. X -1", {}),
        ("[cells]\nT = { reward = -1 }\n[map]\nS T G", {}),
        ("S.*\n..G", {"legend": "wall=*"}),
        ("legend = 'wall=*'\n[map]\nS.*\n..G", {}),
        ("Sww\nW.G", {"legend": "wall=W"}),
        (MOVING_AI, {}),
    ],
)
def test_nothing_is_guessed_of_our_symbols_or_the_users(text, choices):
    assert guessed_legend(read(text, **choices)) == ""


def test_a_saved_run_remembers_what_was_guessed(tmp_path):
    map = restored(read("legend = 'hole=*'\n[map]\nS.*\nW.G"), tmp_path)
    assert guessed_legend(map).startswith("Guessed W as wall;")
    assert pasted(guessed_legend(map)) == [{"legend": "wall=W,hole=*"}]
    assert unreachable_hint(map) == ""


def test_an_older_run_has_its_legend_among_its_flags():
    map = replace(read("S.X\n..G"), reading=Reading("common maze", (("wall", "*"),)))
    assert "* as wall" in guessed_legend(map)
    assert guessed_legend(replace(map, flags=parse_choices({"legend": "wall=*"}))) == ""


def test_moving_ai_with_diagonals_notes_that_lengths_differ(tmp_path):
    ends = {"start": "0,0", "goal": "1,2"}
    by_flag = read(MOVING_AI, diagonal=True, **ends)
    in_file = read(f"diagonal = true\n[map]\n{MOVING_AI}", **ends)
    added_later = open_map(read(MOVING_AI, **ends), {"diagonal": True})
    for map in (by_flag, in_file, added_later, restored(by_flag, tmp_path)):
        assert "lengths differ from Moving AI's" in guessed_legend(map)
    assert guessed_legend(open_map(in_file, {"diagonal": False})) == ""


def test_a_walled_in_cell_is_blamed_on_starting_anywhere():
    assert "Episodes start anywhere" in unreachable_hint(read("G . X .\n", start="anywhere"))
