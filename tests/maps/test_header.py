import pytest

from tests.maps.support import read, refusal, sketch
from tui_rl.maps.model import DIRECTIONS, Patrol, Role, SecondAgent, Tile, Wind
from tui_rl.maps.reading import read_map

PICTURE = "\n[map]\nS . . .\n. X H .\n. C . G\n"
JUNCTIONS = "\n[map]\nA B C\nD . E\n"


def test_choices_beat_the_file():
    text = 'gamma = 0.5\nSlip = 0.1\nepisodes = 9\nstart = "0,1"\ngoal = "0,2"' + PICTURE
    map = read(text, gamma=0.7, steps=5, start=["0,3", "1,0"])
    assert map.settings == {"gamma": 0.7, "slip": 0.1, "steps": 5}
    assert sketch(map) == "..GS/SXH./.C.."


def test_a_start_and_a_goal_can_change_places():
    assert sketch(read("S . G", start="0,2", goal="0,0")) == "G.S"


def test_titles_are_made_printable():
    assert read('title = "a\\u001b[1m\\nb"' + PICTURE).title == "a?[1m b"


def test_custom_cells():
    map = read(
        "[cells]\nm = { reward = -5 }\n'$' = { reward = 3, ends = true }\npit = { ends = true }\n"
        "T = { teleport = '0,1' }\n[map]\nS m $ pit T +2"
    )
    assert [map.tiles[code] for code in map.grid[0, 1:]] == [
        Tile("m", Role.FLOOR, -5),
        Tile("$", Role.GOAL, 3),
        Tile("pit", Role.HOLE),
        Tile("T", Role.FLOOR, None, (0, 1)),
        Tile("+2", Role.GOAL, 2),
    ]


def test_wind_and_a_second_agent():
    map = read('wind.left = [0, 2, 1]\nsecond-agent = { start = [0, 3], game = "team" }' + PICTURE)
    assert (map.wind, map.second_agent) == (Wind(3, (0, 2, 1)), SecondAgent((0, 3), "team"))


@pytest.mark.parametrize(
    ("route", "cells"),
    [
        ('["0,1"]', "01"),
        ('["0,1", "0,3"]', "01 02 03 02"),
        ('["0,2", "0,3", "1,3"]', "02 03 13 03"),
        ('["0,2", "0,3", "1,3", "1,2", "0,2"]', "02 03 13 12"),
        ('["0,1", "0,2", "0,2", "0,1"]', "01 02 02"),
    ],
)
def test_a_patrol_walks_its_corners(route, cells):
    map = read(f"[[patrols]]\nroute = {route}\nreward = -3\nends = false" + PICTURE)
    expected = tuple((int(row), int(col)) for row, col in cells.split())
    assert map.patrols == (Patrol(expected, -3, ends=False),)


def test_roads_take_the_nearest_free_direction():
    map = read('start = "A"\ngoal = "1,2"\nroads = { A-C = 7, A-B = 2 }\n'
               "one-way-roads = { A-D = 1, A-E = 4 }" + JUNCTIONS)  # fmt: skip
    names = map.junctions
    assert sketch(map) == "S../.XG"
    assert {
        (names[road.origin] + names[road.destination], road.length, DIRECTIONS[road.direction].name)
        for road in map.roads
    } == {
        ("AB", 2, "right"),
        ("AC", 7, "up-right"),
        ("AD", 1, "down"),
        ("AE", 4, "down-right"),
        ("BA", 2, "left"),
        ("CA", 7, "left"),
    }


@pytest.mark.parametrize(
    ("header", "where", "words"),
    [
        ("gama = 0.9", "1:1", "Did you mean gamma?"),
        ("seed = 1\ntitel = 'x'", "2:1", "Did you mean title?"),
        ("seed = 1\n  max_steps = 0", "2:3", "max-steps is '0'"),
        ("seed = 1\nstart = 0,0", "2:10", "not valid TOML"),
        ("title = 3", "1:1", "text in quotes"),
        ("seed = 1\nstart = '1,1'", "2:1", "cannot be on a wall"),
        ("start = '1,2'", "1:1", "cannot be on a hole"),
        ("start = '2,1'", "1:1", "cannot be on a cliff"),
        ("seed = 1\ngoal = '0,0'", "2:1", "cannot be on a goal"),
        ("goal = '3,0'", "1:1", "run from 0,0 to 2,3"),
        ("wind = { up = [1] }", "1:10", "4 strengths, one for each column"),
        ("wind = { upp = [1] }", "1:10", "Did you mean up?"),
        ("wind = { left = [1, -1, 0] }", "1:1", "whole number"),
        ("[cells]\nm = { reward = -1 }\ngamma = 0.9", "3:1", "Move it above"),
        ("[[patrols]]\nroute = ['0,1']\nslip = 0.1", "3:1", "Move it above"),
        ("[cells]\nm = { rewrd = -1 }", "2:7", "Did you mean reward?"),
        ("[cells]\nG = { reward = 1 }", "2:1", "G is a goal already"),
        ("[cells]\nC = { reward = 1 }", "2:1", "C is a cliff already"),
        ("[cells]\n$ = { reward = 1 }", "2:1", 'Write "$"'),
        ("cells = { é = { reward = 1 } }", "1:11", 'Write "é"'),
        ("[cells]\n'a b' = {}", "2:2", "cannot be a symbol"),
        ("[cells]\nT = { teleport = '1,1' }", "2:7", "cannot be a wall"),
        ("[cells]\nT = { teleport = '9,9' }", "2:7", "off the map"),
        ("[cells]\nT = { teleport = '0,1', ends = true }", "2:1", "cannot both"),
        ("[[patrols]]\nroute = ['0,1']\n[[patrols]]\nroute = ['0,1', '2,1']", "4:1", "wall at 1,1"),
        ("[[patrols]]\nroute = ['0,1', '1,3']", "2:1", "share no row or column"),
        ("[[patrols]]\nreward = 1", "1:3", "needs a route"),
        ("second-agent = { start = '0,0', game = 'team' }", "1:18", "both agents"),
        ("second-agent = { start = '0,1', game = 'chace' }", "1:33", "Did you mean chase?"),
        ("second-agent = { start = '0,1' }", "1:1", "needs a start and a game"),
        ("second-agent = {}\n[[patrols]]", "1:1", "both patrols and second-agent"),
        ("roads = {}\nwind = {}", "2:1", "both roads and wind"),
        ("a." * 5000 + "a = 1", "1:1", "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_header_is_refused_at_its_entry(header, where, words):
    message = refusal(header + PICTURE)
    assert message.startswith(f"m.txt:{where}: ")
    assert words in message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("roads = { A-B = 1, A-b = 1 }" + JUNCTIONS, "1:20: the picture has no junction 'b'. Did"),
        ("roads = { A-B = 0 }" + JUNCTIONS, "1:11: A-B is '0'"),
        ("roads = { A-B = 1, B-A = 2 }" + JUNCTIONS, "1:20: there is a road from B to A already"),
        ("roads = { A-A = 1 }" + JUNCTIONS, "two different junctions"),
        ("roads = {}\nstart = '1,1'" + JUNCTIONS, "2:1: the start at 1,1 is not on a junction"),
        ("roads = {}\n[map]\nA B A", "3:5: two junctions are named A"),
        ("roads = {}\n[map]\nA - B", "3:3: '-' cannot name a junction"),
        (
            "[roads]\n" + "".join(f"A-{n} = 1\n" for n in range(9)) + "[map]\nA 0 1 2 3 4 5 6 7 8",
            "10:1: at most 8 roads may leave A",
        ),
    ],
)
def test_bad_roads_are_refused(text, words):
    assert words in refusal(text)


@pytest.mark.parametrize(
    "top",
    [
        "gamma = 0.9",
        "gama = 0.9",
        "gamma: 0.9",
        'title = "Mine"',
        'start = ["0,1"]',
        "[cells]",
        '[[patrols]]\nroute = ["0,1"]',
        "[maps]",
    ],
)
def test_settings_with_no_map_line_are_never_skipped(top):
    assert "a line [map]" in refusal(f"{top}\nS . .\n. . G")


def test_a_setting_below_the_picture_is_named():
    assert "m.txt:4:1: this looks like a setting" in refusal("[map]\nS . .\n. . G\ngamma = 0.9")


def test_deeply_nested_values_are_refused():
    assert "nested too deeply" in refusal("start = " + "[" * 5000 + "]" * 5000 + PICTURE)


def test_no_break_spaces_from_a_web_page_are_spaces():
    assert read_map("gamma\xa0=\xa00.5\n[map]\nS . G\n").settings == {"gamma": 0.5}
