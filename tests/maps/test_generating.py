import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.ndimage import label

from tests.maps.support import sketch
from tui_rl.maps.generating import generate_maze, parse_size
from tui_rl.maps.model import Role
from tui_rl.support.errors import InputError


def count_loops(maze):
    is_open = maze.grid != Role.WALL
    passages = (is_open[1:] & is_open[:-1]).sum() + (is_open[:, 1:] & is_open[:, :-1]).sum()
    return passages - is_open.sum() + 1


@given(st.integers(1, 14), st.integers(1, 14), st.integers(0, 99))
def test_a_maze_with_no_loops_is_a_tree_from_corner_to_corner(rows, cols, seed):
    assume(rows * cols > 1)
    maze = generate_maze(rows, cols, seed, loops=0)
    assert maze.grid.shape == (rows, cols)
    assert (maze.starts, maze.goals) == (((rows - 1, 0),), ((0, cols - 1),))
    assert maze.grid[maze.starts[0]] == Role.FLOOR
    assert label(maze.grid != Role.WALL)[1] == 1
    assert count_loops(maze) == 0


def test_loops_is_the_share_of_spare_walls_that_open():
    spare = 49 * 49
    assert count_loops(generate_maze(99, 99, loops=1)) == spare
    assert np.isclose(count_loops(generate_maze(99, 99, loops=0.3)) / spare, 0.3, atol=0.04)


def test_the_seed_decides_the_maze():
    first, again, other = (sketch(generate_maze(15, 15, seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("given", [(1, 1), (0, 5), (3000, 3000), (5, 5, -1), (5, 5, 0, 1.5)])
def test_impossible_requests_are_refused(given):
    with pytest.raises(InputError, match=", but "):
        generate_maze(*given)


def test_sizes():
    assert [parse_size(text) for text in ("21x31", " 4 × 5", "7")] == [(21, 31), (4, 5), (7, 7)]
    with pytest.raises(InputError, match="ROWSxCOLS"):
        parse_size("big")
