import subprocess
import sys

import pytest

from tests.maps.dialect_writers import WRITERS
from tests.maps.support import contents, sketch
from tui_rl.maps.catalogue import bundled_names, is_program
from tui_rl.maps.generating import generate_maze
from tui_rl.maps.loading import load_map
from tui_rl.maps.native import read_native
from tui_rl.maps.reading import read_map
from tui_rl.maps.writing import write_map
from tui_rl.support.errors import InputError

GRIDS = [name for name in bundled_names() if not is_program(name) and load_map(name).has_picture]


@pytest.mark.parametrize("name", GRIDS)
def test_both_readers_agree_on_a_written_map(name):
    text = write_map(load_map(name))
    strict, lenient = read_native(text), read_map(text)
    assert (contents(strict), strict.reading) == (contents(lenient), lenient.reading)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (".\n", "."),
        ("X X\nX X\n", "XX/XX"),
        ("S\n-0.5\n+1e-07\n", "S/H/G"),
        ("S   +10 C\n", "SGC"),
        ("+   +\n\n+   +\n  G\n+---+\n", "./G"),
        ('[cells]\n"+" = {}\nmud = {}\n\n[map]\n+   +\nS   G\n+   +\n', "../SG/.."),
        (
            "[cells]\nheight = {}\nwidth = {}\nmap = {}\n1 = {}\n\n[map]\n"
            "height 1      width  1      map\n",
            ".....",
        ),
    ],
)
def test_a_written_map_may_look_like_something_else(text, expected):
    map = read_native(text)
    assert (sketch(map), write_map(map)) == (expected, text)


@pytest.mark.parametrize("dialect", sorted(WRITERS.keys() - {"tui-rl"}))
def test_every_other_dialect_is_refused(dialect):
    with pytest.raises(InputError):
        read_native(WRITERS[dialect](generate_maze(5, 5)))


@pytest.mark.parametrize(
    ("text", "beginning"),
    [
        ("", "m:1:1: expected a picture"),
        ("S . G", "m:1:1: expected a picture"),
        ("gamma = 0.9\n\n[map]\n", "m:4:1: expected a picture"),
        ("roads = {}\n\n[map]\n\n", "m:5:1: expected a picture"),
        ("S\n\nG\n", "m:2:1: an empty row"),
        ("S . G\r\n", "m:1:1: this row has a control code"),
        ("S . G \n", "m:1:1: this row has a control code or a trailing space"),
        ("S.G\n", "m:1:1: 'S.G' is not a cell"),
        ("S # G\n", "m:1:3: '#' is not a cell"),
        ("s . g\n", "m:1:1: 's' is not a cell"),
        ("S 5 G\n", "m:1:3: '5' is not a cell"),
        ("S    +5.0\n", "m:1:6: '+5.0' is not a cell"),
        ("S   G\n", "m:1:1: expected a cell every 2 characters"),
        ("X X\n S G\n", "m:2:1: expected a cell every 2 characters"),
        ("S . G\n. .\n", "m:2:4: this row has 2 cells"),
        ("Maze\nS\nG\n", "m:1:1: 'Maze' is not a cell"),
        ("+-+-+\n|S|G|\n+-+-+\n", "m:1:1: '+-+-+' is not a cell"),
        ("+---+---+\n| S | E |\n+---+---+\n", "m:2:7: 'E' is not a cell"),
        ('legend = "wall=H"\n\n[map]\nS H G\n', "m:1:1: tui-rl's own format has no legend"),
        ('start = ["0,1"]\n\n[map]\n. X G\n', "m:1:1: the start at 0,1 cannot be on a wall"),
    ],
)
def test_what_write_map_never_writes_is_refused_at_its_place(text, beginning):
    with pytest.raises(InputError) as caught:
        read_native(text, "m")
    assert str(caught.value).startswith(beginning)


def test_no_dialect_is_imported():
    code = "import sys, tui_rl.maps.native; sys.exit('tui_rl.maps.dialects' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
