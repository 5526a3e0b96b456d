import pytest

from tests.maps.support import read, refusal, sketch


@pytest.mark.parametrize(
    "rows",
    [
        "######/S    G/######",
        "########/S   ##  /##     G/########",
        "########/S   ####/####   G/########",
        "########/########/##S  G##/########/########",
        "########/########/##S   ##/##    ##/####  ##/####G ##/########/########",
        "######/SS  GG/######",
    ],
)
def test_walls_that_merely_pair_up_are_one_character_wide(rows):
    map = read(rows.replace("/", "\n"))
    assert sketch(map) == rows.replace("#", "X").replace(" ", ".")
    assert "--legend 'wall=##' would" in map.reading.notes[0]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("##########/##S    G##/##########", "XXXXX/XS.GX/XXXXX"),
        ("██████████/S   ██  ██/██       G/██████████", "XXXXX/S.X.X/X...G/XXXXX"),
    ],
)
def test_side_walls_twice_as_thick_as_the_top_show_double_width(rows, expected):
    assert sketch(read(rows.replace("/", "\n"))) == expected


@pytest.mark.parametrize("wall", "#@█")
def test_a_legend_can_ask_for_double_width(wall):
    map = read(f"{wall * 6}\nS    G\n{wall * 6}", legend=f"wall={wall * 2}")
    assert sketch(map) == "XXX/S.G/XXX"
    assert map.reading.given == {wall * 2: "wall"}


def test_double_width_that_does_not_fit_is_refused():
    assert "do not pair up" in refusal("#####\n#S G#\n#####", legend="wall=##")


def test_a_doubled_wall_in_a_spaced_picture_is_one_symbol():
    assert sketch(read("S ## .\n. ## G", legend="wall=##")) == "SX./.XG"
