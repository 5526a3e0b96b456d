"""Environments whose maps have `[[changes]]`."""

import numpy as np
import pytest

from tests.helpers import DOWN, LEFT, RIGHT, UP, drawn
from tui_rl import InputError, judge, open_run, solve
from tui_rl.gym import MapEnv, Watch

HEADER = 'algorithm = "dyna-q"\n[[changes]]\nstep = 3\nwall = ["0,1"]\nfloor = ["1,1"]'
MAP = drawn("S.G/.X.", HEADER)


def play(env, *actions):
    env.reset(seed=0)
    return [env.step(action)[:4] for action in actions]


def test_a_change_comes_at_its_step_counted_over_all_episodes():
    env = MapEnv(MAP, "ansi")
    assert play(env, RIGHT, RIGHT)[-1][2]
    assert env.P[0][RIGHT][0][1] == 1
    assert [state for state, *_ in play(env, UP, RIGHT, DOWN, RIGHT)] == [0, 0, 3, 4]
    assert (env.render(), env.P[0][RIGHT][0][1]) == ("S X G\n. @ .\n", 0)


def test_an_episode_whose_cell_is_about_to_be_a_wall_is_truncated():
    assert [cut for *_, cut in play(MapEnv(MAP), UP, UP, RIGHT)] == [False, False, True]
    assert not play(MapEnv(MAP), RIGHT, UP, LEFT)[-1][3]


def test_solve_takes_the_first_world_judge_the_last_and_an_environment_its_present_one():
    first, last = solve(MAP), solve(MAP, at_step=3)
    assert (first.route.steps, solve(MAP, at_step=2).route.steps, last.route.steps) == (2, 2, 4)
    assert "the world before the change at step 3" in repr(first)
    assert "the world after the change at step 3" in repr(judge(MAP, last.q))
    env = MapEnv(MAP)
    assert judge(MAP, last.q).optimal
    assert judge(MAP, first.q, at_step=0).optimal
    assert judge(env, first.q).optimal
    play(env, UP, UP, UP, UP)
    assert (judge(env, first.q).optimal, solve(env).route.steps) == (False, 4)
    with pytest.raises(InputError, match="at-step must be a whole number"):
        solve(MAP, at_step=-1)


def test_watch_follows_the_changes(capsys):
    env = Watch(MapEnv(MAP), q=solve(MAP, at_step=3).q, gamma=1)
    play(env, UP, UP, RIGHT)
    play(env, RIGHT, DOWN, RIGHT, RIGHT, UP)
    env.close()
    saved = open_run(env.path)
    assert (saved.optimal, saved.route.steps, saved.lengths.tolist()) == (True, 4, [3, 5])
    assert "lacks this step" not in capsys.readouterr().err
    with pytest.raises(InputError, match="must count them from the first"):
        Watch(env.env, q=np.zeros((6, 4)))
