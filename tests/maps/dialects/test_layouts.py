import numpy as np
import pytest

from tests.maps.support import contents, read, sketch
from tui_rl.maps.dialects import layouts
from tui_rl.maps.dialects.document import parse_document
from tui_rl.maps.dialects.layouts import LAYOUTS, Layout
from tui_rl.maps.dialects.legends import Dialect
from tui_rl.maps.doubts import guessed_legend
from tui_rl.maps.model import Map
from tui_rl.maps.picture import split_cells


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
