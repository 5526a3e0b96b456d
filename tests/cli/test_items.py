"""What the commands print of a world with things to take."""

import pytest

from tests.helpers import drawn

KEY = drawn("K . S D G", '[cells]\nK = { item = "key" }\nD = { needs = "key" }')


def test_a_route_that_crosses_itself_gets_a_picture_for_each_holding(tui_rl):
    lines = [" ".join(line.split()) for line in tui_rl("solve", "-", stdin=KEY).out.splitlines()]
    first = lines.index("Steps 1 to 2, Steps 3 to 6,")
    assert lines[first + 1 : first + 3] == ["holding nothing holding key", "K ← S D G → → → → G"]
    states = [line.split(" ")[0] + "k" * ("key" in line) for line in lines if line[:2] == "0,"]
    assert states == ["0,1", "0,2", "0,0k", "0,1k", "0,2k", "0,3k"]


def test_a_long_route_gets_only_so_many_pictures(tui_rl):
    out = tui_rl("solve", "-", "--all-goals", stdin="S" + "G" * 13).out
    assert out.count("goals visited") == 12
    assert "The rest of the route would take 1 more picture." in out


def test_playing_clears_what_is_taken(tui_rl):
    tui_rl("train", "keys-and-doors")
    frame = tui_rl("play").out.split("frame 5/28")[1].splitlines()
    assert (frame[2], frame[4].strip()) == ("Holding red key.", ". X . . . X . X .")
    assert frame[7].strip() == "→ @ . . S . . . ."


@pytest.mark.parametrize("matrix", ["0 0 5\n3 0 7\n1 9 0\n", "0 1 0\n1 0 1\n0 1 1\n"])
def test_a_square_of_digits_that_is_no_maze_may_be_a_reward_matrix(tui_rl, matrix):
    assert "--layout reward-matrix" in tui_rl("solve", "-", stdin=matrix).err
    assert tui_rl("solve", "-", "--layout", "reward-matrix", stdin=matrix).status == 0
