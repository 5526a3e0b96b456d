import pytest

from tests.maps.processes.support import named, rows_of
from tests.maps.support import read, refusal

TEXT = """\
numStates 4
numActions 3
start 1
end 0 3
transition 2 1 0 -1.5 1.0
transition 1 0 2 5 0.25
transition 1 0 3 7 0.75
transition 3 0 3 9 0
mdptype episodic
discount  0.96
"""
ROWS = [("2", "1", "0", 1, -1.5), ("1", "0", "2", 0.25, 5), ("1", "0", "3", 0.75, 7)]


@pytest.mark.parametrize(
    "text",
    [TEXT, TEXT.replace("mdptype ", ""), TEXT.upper().replace(" ", "\t").replace("\n", " \r\n\n ")],
)
def test_the_reward_comes_before_the_chance_and_ends_have_no_moves(text):
    map = read(text)
    assert (rows_of(map), named(map, "starts"), map.settings) == (ROWS, ["1"], {"gamma": 0.96})
    assert map.transitions[:2] == (tuple("0123"), tuple("012"))
    assert map.reading == ("numStates", (), ())


def test_flags_and_settings_beat_the_file():
    map = read(f"gamma = 0.5\n[map]\n{TEXT}", start="anywhere")
    assert (map.settings, map.transitions.starts) == ({"gamma": 0.5}, ())


def test_notes():
    map = read(
        TEXT.replace("end 0 3", "end -1").replace("9 0", "9 1").replace("start 1", "start 0")
    )
    assert map.reading.notes == (
        "a state with no transition ends the episode too: 0",
        "skipped a start that ends the episode: 0",
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("numActions 3\n", "", "begins with the lines numStates N and numActions N"),
        ("States 4", "States 9999999999", "1:1: a decision process may have at most 4,194,304 st"),
        ("start 1", "start 4", "3:1: start is '4', but must be a whole number from 0 to 3"),
        ("2 1 0 -1.5", "2 1 4 -1.5", "5:16: '4' is not among the states"),
        ("2 1 0 -1.5", "2 3 0 -1.5", "5:14: '3' is not among the actions"),
        ("-1.5 1.0", "1.0", "5:1: this has 4 numbers"),
        ("0.75", "0.7", "6:20: the chances of action 0 in state 1 sum to 0.95"),
        ("transition 2", "transiton 2", "5:1: no line begins with 'transiton'. Did you mean trans"),
        ("0.96", "1.5", "10:1: discount is '1.5'"),
        ("0.96", "", "10:1: discount takes one value"),
        ("0.96", "1\nend 2", "11:1: end is given twice"),
    ],
)
def test_refusals(old, new, message):
    assert message in refusal(TEXT.replace(old, new))
