from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from tui_rl import InputError, judge, load, solve
from tui_rl.gym import MapEnv
from tui_rl.maps.loading import bundled_names

UP, RIGHT = 0, 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [name for name in bundled_names() if not load(name).second_agent])
def test_every_map_for_one_agent_is_registered_and_passes_check_env(name):
    env = gymnasium.make(f"tui_rl/{name}-v0").unwrapped
    check_env(env)
    assert env.map.name == name


def test_terminated_is_apart_from_truncated():
    env = gymnasium.make("tui_rl/Map-v0", map="S.G\n", max_steps=2, goal_reward=5)
    env.reset(seed=0)
    assert env.step(RIGHT)[:4] == (1, -1, False, False)
    assert env.step(RIGHT)[:4] == (2, 5, True, False)
    env.reset()
    assert env.step(UP) == (0, -1, False, False, {"cell": (0, 0), "event": "bump"})
    assert env.step(RIGHT)[:4] == (1, -1, False, True)


def test_slips_come_as_often_as_the_table_says():
    env = MapEnv("...\n.S.\n..G\n", slip=0.4)
    env.reset(seed=0)
    landings = Counter((env.reset(), env.step(UP))[1][0] for _ in range(4000))
    expected = {state: chance for chance, state, *_ in env.P[4][UP]}
    assert expected == pytest.approx({1: 0.6, 3: 0.2, 5: 0.2})
    assert {state: n / 4000 for state, n in landings.items()} == pytest.approx(expected, abs=0.025)


def test_an_outside_agents_table_is_judged_optimal():
    env = gymnasium.make("tui_rl/tutorial-5x5-v0")
    q = np.full((env.observation_space.n, env.action_space.n), 10.0)
    for _ in range(200):
        (state, _), ended, cut = env.reset(), False, False
        while not (ended or cut):
            action = q[state].argmax()
            following, reward, ended, cut, _ = env.step(action)
            q[state, action] = reward + 0.95 * q[following].max() * (not ended)
            state = following
    assert judge("tutorial-5x5", q).optimal


def test_a_map_that_goes_out_and_comes_back_has_the_same_optimum():
    returned = solve("gym:tui_rl/frozen-lake-4x4-v0")
    assert returned.values == pytest.approx(solve("frozen-lake-4x4").values)
    assert returned.problem.settings.max_steps == 100


def test_misuse_is_refused():
    with pytest.raises(InputError, match="two agents"):
        MapEnv("chase")
    env = MapEnv("tutorial-5x5")
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(UP)
    env.reset()
    with pytest.raises(InputError, match="no action -1"):
        env.step(-1)
