from dataclasses import replace

import pytest

from tests.maps.support import contents, read, sketch
from tui_rl.maps.doubts import guess_in_words, guessed_legend
from tui_rl.maps.readings import possible_readings
from tui_rl.problems.sources import open_map
from tui_rl.settings.choices import parse_choices

STARS = "S.*\n.*.\n..G\n"
CORRIDOR = "#####\n#SCG#\n#####\n"


@pytest.fixture
def file(tmp_path):
    def written(text):
        (path := tmp_path / "mine.txt").write_text(text)
        return path

    return written


def shown(source, **choices):
    found = possible_readings(source, parse_choices(choices))
    return [(each.legend, each.meaning, sketch(each.map)) for each in found]


def test_a_guess_comes_first_and_then_its_rivals(file):
    expected = [("", "* is a wall", "S.X/.X./..G"), ("hole=*", "* is a hole", "S.H/.H./..G")]
    assert shown(read(STARS)) == shown(file(STARS)) == shown(str(file(STARS))) == expected


@pytest.mark.parametrize("text", [STARS, CORRIDOR, "S.q\n.q.\n..G\n", "00000\n02130\n00000\n"])
def test_each_map_is_what_its_legend_opens(file, text):
    flags = parse_choices({"gamma": 0.5})
    found = possible_readings(path := file(text), flags)
    assert found
    for legend, _, map in found:
        opened = open_map(path, flags | (parse_choices({"legend": legend}) if legend else {}))
        assert contents(map) == contents(opened)
        for name in ("name", "path", "flags", "text", "reading"):
            assert getattr(map, name) == getattr(opened, name)


def test_a_reward_matrix_is_offered_as_one(file):
    ((_, meaning, map),) = possible_readings(path := file("-1 0\n0 100\n"))
    assert (meaning, map.transitions.reward.tolist()) == ("a reward matrix", [0, 0, 100])
    assert (map.path, map.flags) == (path, {"layout": "reward-matrix"})


def test_a_maps_own_flags_are_kept(file):
    map = open_map(path := file(STARS), parse_choices({"start": "1,0"}))
    other = possible_readings(map.with_settings(parse_choices({"gamma": 0.5})))[1].map
    assert (other.path, other.name, other.starts) == (path, "mine", ((1, 0),))
    assert (other.settings["gamma"], set(other.flags)) == (0.5, {"start", "gamma", "legend"})


def test_an_unknown_symbol_has_each_role_that_reaches_the_goal(file):
    assert shown(file("S.q\n.q.\n..G\n")) == [
        ("wall=q", "q is a wall", "S.X/.X./..G"),
        ("floor=q", "q is floor", "S../.../..G"),
        ("hole=q", "q is a hole", "S.H/.H./..G"),
    ]


def test_ambiguous_digits_are_settled(file):
    assert shown(file("00000\n02130\n00000\n")) == [
        ("wall=0,floor=1", "0 is a wall, 1 is floor", "XXXXX/XS.GX/XXXXX"),
        ("wall=1,floor=0", "1 is a wall, 0 is floor", "...../.SXG./....."),
    ]


def test_a_goal_that_is_cut_off_has_the_reading_that_reaches_it(file):
    assert shown(file(CORRIDOR)) == [("floor=C", "C is floor", "XXXXX/XS.GX/XXXXX")]


def test_a_start_on_a_wall_has_the_reading_in_which_it_fits(file):
    found = shown(file("0110\n0011\n"), start="0,1", goal="1,3")
    assert found == [("wall=0,floor=1", "0 is a wall, 1 is floor", "XS.X/XX.G")]


def test_there_are_at_most_six_and_no_two_alike(file):
    pictures = [picture for *_, picture in shown(file("S..qz\n.kkqz\n....G\n"))]
    assert len(pictures) == len(set(pictures)) == 6


def test_there_are_none_without_a_doubt_or_an_answer(file, tmp_path):
    for text in ("S . X\n. . G\n", "S X G\n", "", "[map]\n"):
        assert possible_readings(file(text)) == []
    for source in (tmp_path, tmp_path / "gone", "-", "tutorial-5x5", read(STARS, legend="wall=*")):
        assert possible_readings(source) == []
    assert possible_readings(open_map("motorbike", {})) == []


def test_an_edited_map_is_not_read_again():
    assert possible_readings(replace(read(STARS), starts=((1, 0),))) == []


def test_the_guess_is_also_told_without_advice():
    assert guess_in_words(map := read(STARS)) == "Guessed * as wall."
    assert guessed_legend(map) == "Guessed * as wall; to make * a hole, add --legend 'hole=*'"
    assert guess_in_words(read(STARS, legend="hole=*")) == guess_in_words(read("S . G\n")) == ""


def test_a_symbol_all_round_the_picture_is_first_taken_for_its_wall(tmp_path):
    (path := tmp_path / "a.txt").write_text("*******\n*A  ~ *\n* **% *\n*   $ *\n*******\n")
    assert possible_readings(path)[0].legend == "wall=*,floor=~,start=A,goal=$"
