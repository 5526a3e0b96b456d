"""What a newcomer writes by habit gets a note or a refusal that says what to do."""

import numpy as np
import pytest

from tests.maps.processes.support import RACECAR, process
from tui_rl import InputError, from_arrays, from_transitions, load

LOOP = process("a go end 1 1", "end go end 1 0")
CHAIN = ",C1,C2,Sleep\nC1,0,0.5,0.5\nC2,0.2,0,0.8\nSleep,0,0,1\n"
STOCK = "stock,order,next_stock,probability,profit\n"


def refusal(source, **settings):
    with pytest.raises(InputError) as caught:
        load(source, **settings)
    return str(caught.value)


@pytest.mark.parametrize("text", [LOOP, "from,to,prob,reward\na,end,1,1\nend,end,1,0\n"])
def test_a_loop_that_pays_nothing_has_a_note_until_it_is_a_goal(text):
    map = load(text)
    [note] = load(map, gamma=0.5).reading.notes
    assert note.startswith("the state end is never left")
    assert "--goal" in note
    assert map.transitions.playable.all()
    assert load(text, goal="end").reading.notes == load(map, goal="end").reading.notes == ()


@pytest.mark.parametrize("row", ["end go end 1 1", "end go end 1 0 2", "end go a 1 0"])
def test_a_loop_that_matters_has_no_note(row):
    assert load(process("a go end 1 1", row)).reading.notes == ()


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (CHAIN, "row"),
        (",A,B,C\nA,,0.5,0.5\nB,,,1\nC,,,\n", "row"),
        ("P = np.array([[0.33, 0.33, 0.33], [0, 0, 1], [0, 0, 1]])\n", "row"),
        ("0.5 0.2\n0.5 0.8\n", "column"),
    ],
)
def test_chances_do_not_pass_for_rewards(text, line):
    assert "matrix of chances" in refusal(text)
    assert "reward-matrix" not in refusal(text)
    assert f"each {line} sums to 1" in load(text, layout="reward-matrix").reading.notes[0]


def test_a_matrix_that_pays_one_is_not_of_chances():
    assert load("-1 1\n0 1\n", layout="reward-matrix").reading.notes == ()


def test_an_archive_may_call_gamma_the_discount(tmp_path):
    arrays = {"P": [[0, 1], [1, 0]], "R": [1, 2], "discount": 0.96}
    np.savez(path := tmp_path / "a.npz", **arrays)
    assert (load(path).settings, load(path).reading.notes) == ({"gamma": 0.96}, ())
    np.savez(path, **arrays, gamma=0.9)
    assert "differ" in refusal(path)


@pytest.mark.parametrize(
    ("usual", "other", "is_slip"),
    [
        ("Study", "study", True),
        ("Study", "Stduy", True),
        ("go_N", "go_n", True),
        ("go_N", "go_NE", False),
        ("toA", "toB", False),
        ("bet1", "bet2", False),
    ],
)
def test_an_action_that_is_spelled_like_another(usual, other, is_slip):
    map = load(process(f"a {usual} b 1 1", f"b {other} c 1 1", f"b {usual} c 1 1"))
    note = f"the name {other} on line 4 makes an action of its own (did you mean {usual}?)"
    assert map.reading.notes == (note,) * is_slip


def test_like_actions_that_are_only_side_by_side_are_both_meant():
    assert load(process("a hit b 1 1", "a sit b 1 1")).reading.notes == ()


@pytest.mark.parametrize(
    "heading", ["p(s\N{PRIME}\\|s,a)", "P(s'|s, a)", "$p(s' \\mid s,a)$", "**chance**"]
)
def test_markdown_with_bars_and_emphasis(heading):
    text = f"| s | a | s' | {heading} | r |\n|--|--|--|--|--|\n| a\\|b | go | c | 1 | 2 |\n"
    assert load(text).transitions.states == ("a|b", "c")
    assert refusal(text.replace("| 2", "| x")).startswith("map:3:23: the reward")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (STOCK + "0,1,1,0.5,-7\n" * 3, "not known: 'stock', 'order', 'next_stock', 'profit'"),
        (STOCK + "0,1,1,0.5,-7\n" * 5, "The headings are state, action"),
        (process(STOCK + "0,1,1,1,-7"), "The headings are state, action"),
        ("Zustand;Aktion;Folge;Chance;Lohn\na;x;b;0,5;1\n", "not known: 'Zustand'"),
        ("C1 C2 0.5 -2\nC1 FB 0.5 -2\n", "above the rows: state next chance reward"),
        (process("C1 C2 0.5 -2"), "give every row the same one"),
        (process("C1,C2,0.5,-2"), "give every row the same one"),
        (process("a fast b 0.5 1", "a fsat a 0.5 1"), "has an action fsat too"),
        ("discount = 0.5\n" + LOOP, "Did you mean gamma?"),
        ('terminal = "end"\n' + LOOP, "Did you mean goal?"),
        ((np.eye(2), np.ones(2)), "tui_rl.from_arrays(P, R)"),
    ],
)
def test_a_refusal_says_what_to_write(source, words):
    assert words in refusal(source)


def test_python_gets_the_same_advice():
    with pytest.raises(InputError, match="reward process"):
        from_transitions([("C1", "C2", 1, -2)])
    with pytest.raises(InputError, match="Did you mean gamma"):
        from_arrays(np.eye(2), np.ones(2), discount=0.5)


def test_a_map_shows_as_its_size():
    assert repr(load(RACECAR)) == "<Map map: 3 states, 2 actions, 6 rows>"
    assert repr(load("S . G\n")) == "<Map map: 1×3>"
