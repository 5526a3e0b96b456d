import numpy as np
import pytest

from tests.maps.support import contents, read, refusal, sketch
from tui_rl.maps.dialects import layouts
from tui_rl.maps.dialects.document import parse_document
from tui_rl.maps.dialects.layouts import LAYOUTS, Layout
from tui_rl.maps.dialects.legends import DIALECTS, THIN_WALLS, Dialect
from tui_rl.maps.doubts import guessed_legend
from tui_rl.maps.model import Map
from tui_rl.maps.picture import split_cells
from tui_rl.problems.sources import adjust_map
from tui_rl.settings.layouts import LAYOUT_NAMES
from tui_rl.support.errors import InputError


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("roads = { A-B = 1 }\n[map]\nA B\n", "roads"),
        ("S . X\nH C G\n", "tui-rl"),
        ("gamma = 0.9\n[map]\nS G\n", "tui-rl"),
        ("height 1\nwidth 2\nmap\n..\n", "moving-ai"),
        ("[[2, 3]]", "literal"),
        ("X X X\nS G\n", "rows"),
        ("S   G\n", "rows"),
    ],
)
def test_the_first_layout_that_matches(text, name):
    file = parse_document(text, "m", {})
    assert next(layout.name for layout in LAYOUTS if layout.matches(file)) == name


@pytest.mark.parametrize("text", ["S . X\nH C G\n", "X X\nX X\n", 'goal = "0,1"\n[map]\nS .\n'])
def test_a_plain_map_reads_the_same_with_and_without_guessing(text):
    strict, guessed = read(text), read(text.rstrip())
    assert (contents(strict), strict.reading) == (contents(guessed), guessed.reading)


def test_a_row_may_state_the_legend_of_its_picture(monkeypatch):
    def read_slashes(file):
        return split_cells(file.source, [file.body], "/", str)

    row = Layout("slashes", lambda file: True, read_slashes, Dialect("slashes", *"QRUV"))
    monkeypatch.setattr(layouts, "LAYOUTS", (row, *LAYOUTS))
    map = read("U/R/Q/V")
    assert (sketch(map), map.reading.dialect, guessed_legend(map)) == ("S.XG", "slashes", "")


def test_a_row_may_read_a_file_that_is_no_picture(monkeypatch):
    def read_length(file):
        return Map("corridor", np.zeros((1, int(file.body.text)), np.uint16), ())

    monkeypatch.setattr(layouts, "LAYOUTS", (Layout("length", lambda file: True, read_length),))
    assert sketch(read('start = "0,0"\n[map]\n4', goal="0,3")) == "S..G"


def test_every_dialect_has_a_name_for_the_flag():
    names = {each.layout for each in (*DIALECTS, THIN_WALLS)} | {each.name for each in LAYOUTS}
    assert names - {"literal", "rows"} | {"auto", "npz"} == set(LAYOUT_NAMES)


@pytest.mark.parametrize(
    ("text", "layout", "expected"),
    [
        ("S*\n#.\n.G\n", "mushroomrl", "SH/X./.G"),
        ("S*\n..\n.G\n", "mushroomrl", "SH/../.G"),
        ("S*\n..\n.G\n", "common-maze", "SX/../.G"),
        ("P.G\n", "pacman", "SG."),
        ("[[2, 0], [4, 3]]", "numbers", "S./HG"),
        ("0 0 0\n0 1 0\n0 0 0\n", "numbers", ".../.X./..."),
        ("0 -1\n0 100\n", "reward-grid", ".H/.G"),
        ("S.\n#G", "tui-rl", "S./XG"),
        ("+---+---+\n| S   G |\n+---+---+\n", "thin-walls", "SG"),
    ],
)
def test_a_named_layout_is_no_guess(text, layout, expected):
    for map in read(text, layout=layout), read(f'layout = "{layout}"\n[map]\n{text}'):
        assert (sketch(map), guessed_legend(map), map.settings) == (expected, "", {})


@pytest.mark.parametrize("layout", sorted(set(LAYOUT_NAMES) - {"auto", "frozenlake"}))
def test_a_file_in_another_dialect_is_refused(layout):
    assert refusal("SFFF\nFHFH\nHFFG\n", layout=layout).startswith("m.txt")


def test_a_map_that_has_been_read_takes_no_other_layout():
    map = read("SF\nHG\n", layout="frozenlake")
    assert adjust_map(map, {"layout": "frozenlake"}).settings == {}
    with pytest.raises(InputError, match="has been read already"):
        adjust_map(map, {"layout": "pacman"})
