from dataclasses import replace

import pytest

from tests.maps.support import read, sketch
from tui_rl.maps.doubts import require_endpoints
from tui_rl.maps.editing import edit_cell, place
from tui_rl.maps.loading import load_map
from tui_rl.support.errors import InputError


@pytest.mark.parametrize(
    ("paint", "expected"),
    [("wall", "SXS/XHG"), ("hole", "SHS/XHG"), ("goal", "SGS/XHG"), ("start", ".S./XHG")],
)
def test_a_paint_changes_a_copy(paint, expected):
    map = read("S.S\nXHG")
    assert sketch(edit_cell(map, (0, 1), paint)) == expected
    assert sketch(map) == "S.S/XHG"


def test_an_edge_toggles_on_both_sides():
    map = read("+---+---+\n| S   G |\n+---+---+")
    closed = edit_cell(map, (0, 0), "wall-right")
    assert (closed.thin_walls ^ map.thin_walls).tolist() == [[2, 8]]
    assert edit_cell(closed, (0, 1), "wall-left").thin_walls.tolist() == map.thin_walls.tolist()


@pytest.mark.parametrize(
    ("name", "cell", "paint", "words"),
    [
        ("tutorial-5x5", (4, 0), "wall", "the start at 4,0 cannot be on a wall"),
        ("tutorial-5x5", (0, 4), "start", "cannot be on a goal"),
        ("tutorial-5x5", (-1, 0), "wall", "off the map"),
        ("tutorial-5x5", (0, 0), "wall-up", "no edges"),
        ("team", (4, 4), "hole", "second agent"),
        ("team", (4, 4), "start", "both agents"),
        ("patrol", (1, 2), "wall", "patrol's route"),
        ("four-rooms", (8, 2), "start", "cannot be on a teleport"),
        ("motorbike", (0, 1), "wall", "only the start and the goals"),
    ],
)
def test_an_edit_may_not_break_the_map(name, cell, paint, words):
    with pytest.raises(InputError, match=words):
        edit_cell(load_map(name), cell, paint)


def test_a_teleport_keeps_its_target():
    map = read("[cells]\nT = { teleport = '0,2' }\n[map]\nS T . G")
    with pytest.raises(InputError, match="the target of T"):
        edit_cell(map, (0, 2), "wall")


def test_a_world_from_a_table_cannot_be_edited():
    with pytest.raises(InputError, match="another program"):
        edit_cell(replace(read("S.G"), table=()), (0, 1), "wall")


def test_placing_keeps_what_is_not_named_and_a_goal_its_reward():
    map = place(read("S +5 . G"), (), ("0,1", "0,2"))
    assert sketch(map) == "SGG."
    assert map.tiles[map.grid[0, 1]].reward == 5
    assert place(load_map("motorbike"), ("B",), ()).starts == ((1, 0),)


def test_missing_endpoints_are_asked_for_by_flag():
    with pytest.raises(InputError, match="ROW,COL, counting from 0,0"):
        require_endpoints(read("0 1\n0 0"))
    with pytest.raises(InputError, match=r"no goal\. .* example --goal 0,2$"):
        require_endpoints(read("S . ."))
