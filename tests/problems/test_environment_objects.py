import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text import FrozenLakeEnv
from gymnasium.wrappers import RecordEpisodeStatistics, TimeLimit, TransformReward

from tests.problems.test_environments import GAMBLE, Handmade
from tui_rl import InputError, compare, judge, load, open_run, solve, train
from tui_rl.gym import MapEnv


def lake(**arguments):
    return gymnasium.make("FrozenLake-v1", is_slippery=False, **arguments)


def test_an_object_is_the_same_map_as_its_id_with_its_arguments():
    named = solve("gym:FrozenLake-v1", env_args={"is_slippery": False, "map_name": "8x8"})
    env = lake(map_name="8x8")
    for each in (env, env.unwrapped, RecordEpisodeStatistics(env)):
        assert np.array_equal(solve(each).q, named.q)
    assert named.route.steps == 14
    assert judge(env, named.q).optimal
    assert not judge(env, np.zeros((64, 4))).optimal


def test_an_object_trains_compares_and_is_saved(tmp_path):
    env = FrozenLakeEnv(desc=["SF", "HG"], is_slippery=False)
    train(env, episodes=50).save(tmp_path / "a.run")
    resumed = open_run(tmp_path / "a.run").resume(episodes=60)
    assert resumed.route.cells == train(env, episodes=60).route.cells
    assert (resumed.optimal, resumed.route.steps) == (True, 2)
    rows = compare(env, alpha=[0.5, 1], episodes=50, seeds=2).rows()
    assert [row.optimal_share for row in rows] == [1, 1]


def test_the_shortest_time_limit_counts():
    assert load(TimeLimit(lake(), 30)).settings["max_steps"] == 30
    assert load(TimeLimit(lake(), 300)).settings["max_steps"] == 100


def test_an_object_is_left_as_it_was():
    class Counting(Handmade):
        resets = 0

        def reset(self, *, seed=None, options=None):
            self.resets += 1
            return 0, {}

    env = Counting(GAMBLE)
    assert solve(env, gamma=1).value == 4
    assert env.resets == 0


def test_a_wrapper_that_may_change_the_rules_is_refused():
    class Shaped(gymnasium.Wrapper):
        def step(self, action):
            state, reward, *rest = self.env.step(action)
            return state, reward - 1, *rest

    for env in (Shaped(lake()), TimeLimit(TransformReward(lake(), abs), 9)):
        with pytest.raises(InputError, match=r"its wrapper (Shaped|TransformReward) may change"):
            solve(env)


def test_what_is_not_a_table_is_refused():
    with pytest.raises(InputError, match="a table `P`"):
        load(gymnasium.make("CartPole-v1"))
    with pytest.raises(InputError, match=r"not a gymnasium\.Env"):
        load(gymnasium.make_vec("FrozenLake-v1"))
    with pytest.raises(InputError, match="only for a map named gym:ID"):
        load(lake(), env_args={"map_name": "8x8"})


def test_one_of_ours_keeps_its_picture_and_its_rewards_under_any_gamma():
    env = MapEnv("S..H\n.H..\n...G\n", slip=0.2, max_steps=40)
    problem = solve(env, gamma=0.5).problem
    assert np.array_equal(problem.map.grid, env.map.grid)
    assert np.array_equal(problem.world.dynamics.reward, env.world.dynamics.reward)
    assert problem.settings.max_steps == 40
