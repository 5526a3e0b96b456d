import numpy as np
import pytest

from tests.maps.processes.support import rows_of
from tests.maps.support import read, refusal, sketch

R = [[-1, 0, -1], [-2.5, -1, 100], [-1, -1, 100]]
MOVES = [(0, 1, 0), (1, 0, -2.5), (1, 2, 100), (2, 2, 100)]
PLAIN = "-1 0 -1\n-2.5 -1 100\n-1 -1 100\n"
NUMBERED = [
    PLAIN,
    f"Rewards:\n\n{PLAIN}\n# the end\nFrom my notes\n",
    PLAIN.replace(" ", ","),
    PLAIN.replace(" ", ", ").replace("\n", ",\n"),
    PLAIN.replace(" ", ";").replace(".", ","),
    PLAIN.replace("\n", ";\n"),
    PLAIN.replace("-1", "-"),
    PLAIN.replace("-", "\N{EN DASH}"),
    "-1.000;0.000;-1.000\n-2.500;-1.000;100.000\n-1.000;-1.000;100.000\n",
    ",0,\n-2.5,,100\n,,100\n,,\n",
    "\t0\n-2.5\t\t100\n\t\t100",
    ",0,1,2\n0,,0,\n1,-2.5,,100\n2,,,100\n",
    "0,1,2\n" + PLAIN.replace(" ", ","),
    "     0  1    2\n0 -1.0  0   -1\n1 -2.5 -1  100\n2 -1.0 -1  100\n",
    str(R),
    str(R).replace("-1", "None").replace("], ", "],  # a [row]\n"),
    str(np.array(R)),
    repr(np.array(R, np.float32)),
    f"import numpy as np\nQ = np.zeros((3, 3))\nR = np.matrix({R})\nprint(R[0])\n",
    "R = [-1 0 -1; -2.5 -1 100;\n     -1 -1 100];",
    "R = np.matrix('-1,0,-1; -2.5,-1,100; -1,-1,100')",
    "[-1, 0, -1],\n[-2.5, -1, 100],\n[-1, -1, 100]\n",
]
SIGNED = ["-1 +5\n-1 -1\n", "-999 +5\n-5 -999\n"]
NAMED = [
    "from/to,a,b,c\na,,0,\nb,-2.5,,100\nc,,,100\n",
    "from/to,a,b,c,\na,,0,,\nb,-2.5,,100,\nc,,,100,\n",
    "| | a | b | c |\n|--|--|--|--|\n| a | | 0 | |\n| b | -2.5 | | 100 |\n| c | | | 100 |\n",
    f"a b c\n{PLAIN}",
    "a -1 0 -1\nb -2.5 -1 100\nc -1 -1 100\n",
    "  a b c\na -1 0 -1\nb -2.5 -1 100\nc -1 -1 100\n",
    f'states = ["a", "b", "c"]\n[map]\n{PLAIN}',
]


@pytest.mark.parametrize("text", NUMBERED + NAMED)
def test_an_action_names_the_next_state(text):
    names = "abc" if text in NAMED else "012"
    expected = [(names[s], names[t], names[t], 1, reward) for s, t, reward in MOVES]
    map = read(text, layout="reward-matrix")
    assert (rows_of(map), map.transitions.actions) == (expected, tuple(names))


@pytest.mark.parametrize("text", [*NUMBERED, *NAMED, *SIGNED, f"gamma = 0.8\nR = {R}"])
@pytest.mark.parametrize("flags", [{}, {"start": "0,1", "goal": "2"}])
def test_it_is_never_taken_for_a_maze(text, flags):
    assert "add --layout reward-matrix" in refusal(text, **flags)


def test_a_zero_is_a_move_even_where_it_may_stand_for_none():
    text = "0 1 0\n1 0 100\n0 1 100\n"
    assert "add --layout reward-matrix" in refusal(text)
    map = read(text, layout="reward-matrix")
    assert len(rows_of(map)) == 9
    assert map.reading.notes[0].startswith("every entry is a move")


def test_a_maze_of_numbers_is_still_one():
    assert sketch(read("2 0\n1 3\n")) == "S./XG"
    assert sketch(read("0 -1\n0 100\n", legend="wall=-1,floor=0,goal=100")) == ".X/.G"
    assert not read(SIGNED[0], layout="tui-rl").transitions


def test_nothing_ends_but_a_goal_or_a_state_with_no_move():
    def playable(text, **flags):
        text = f'layout = "reward-matrix"\n[map]\n{text}'
        return read(text, **flags).transitions.playable.tolist()

    assert playable(PLAIN) == [True, True, True]
    assert playable(PLAIN, goal="2") == playable(",0,\n,,1\n,,\n") == [True, True, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("-1 0\n0 -1\n0 0\n", "is square, but this one has 3 rows, and this row has 2 cells"),
        ("-1 0 0\n0 -1\n0 0 0\n", "2:5: a reward matrix is square"),
        ("-1 0\n0 1O\n", "2:3: '1O' is not a reward"),
        ("[[-1, 0],\n [inf, 0]]", "2:3: the reward is inf"),
        ("-1;0,5\n0;1.000\n", "2:3: this file has semicolons, so the point in 1.000 may mark"),
        ("-1;0\n0;1.000\n", "2:3: this file has semicolons"),
        ("| -1 | 0 |\n| 0 | x |\n", "2:7: 'x' is not a reward"),
        ("-1 -1\n-1 -1\n", "has no move"),
        (",a,b\nb,0,0\na,0,0\n", "2:1: the rows and columns must have the same order"),
        ("a a\n0 0\n0 0\n", "'a' is in it twice"),
        (f"gamma = 0.8\n{PLAIN}", "1:1: this looks like a setting"),
        ("0\n" * 5000, "at most 4,096 states"),
    ],
)
def test_refusals(text, message):
    assert message in refusal(text, layout="reward-matrix")
