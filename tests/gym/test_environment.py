from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env

from tests.helpers import drawn
from tui_rl import InputError, judge, load, solve
from tui_rl.gym.environment import MapEnv
from tui_rl.maps.catalogue import bundled_names

UP, RIGHT = 0, 1

FOR_ONE_AGENT = [name for name in bundled_names() if not load(name).second_agent]
ENDINGS_ON_FLOOR = {
    "crash": drawn("S../..G", "bump-ends = true\nbump-reward = -3\nslip = 0.3"),
    "crash by a wall": drawn("S.G/.X.", "bump-ends = true\nbump-reward = -3\nslip = 0.3"),
    "catch": drawn("S..G/....", 'slip = 0.3\n[[patrols]]\nroute = ["0,2", "1,2"]\nends = true'),
    "teleport": drawn("ST.H/U..G", 'slip = 0.3\n[cells]\nT.teleport = "0,3"\nU.teleport = "1,3"'),
}


def value_iteration(env, gamma):
    """As a first course writes it, with no look at `terminated`."""
    values = [0.0] * env.observation_space.n
    while True:
        before, values = (
            values,
            [
                max(
                    sum(p * (r + gamma * values[s]) for p, s, r, _ in each)
                    for each in moves.values()
                )
                for moves in env.P.values()
            ],
        )
        if np.allclose(values, before, rtol=0, atol=1e-9):
            return np.array(values)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FOR_ONE_AGENT)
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


def test_plain_value_iteration_gives_the_lake_the_value_of_gymnasiums_own():
    ours, theirs = (
        value_iteration(gymnasium.make(id).unwrapped, 0.99)
        for id in ("tui_rl/frozen-lake-4x4-v0", "FrozenLake-v1")
    )
    assert ours[0] == pytest.approx(0.542, abs=5e-4)
    assert ours == pytest.approx(theirs)


@pytest.mark.parametrize(
    "map",
    [
        # These two are too large for value iteration in plain Python.
        *(name for name in FOR_ONE_AGENT if name not in ("labyrinth", "car-rental", "pacman")),
        *(pytest.param(text, id=name) for name, text in ENDINGS_ON_FLOOR.items()),
        "gym:Taxi-v4",
        "gym:CliffWalking-v1",
        "gym:tui_rl/patrol-v0",
    ],
)
def test_endings_absorb_and_pay_nothing_both_ways(map, monkeypatch):
    best = solve(map, gamma=0.9)
    assert value_iteration(MapEnv(map), 0.9) == pytest.approx(best.values, abs=1e-6)
    monkeypatch.setitem(gymnasium.registry, "Trip-v0", EnvSpec("Trip-v0", lambda: MapEnv(map)))
    assert solve("gym:Trip-v0", gamma=0.9).value == pytest.approx(best.value)


def test_a_crash_is_not_listed_as_a_goal_where_another_state_is_unused():
    env = MapEnv("S.G\n.X.\n", bump_ends=True, bump_reward=-3)
    assert env.P[0][UP] == [(1, 4, -3, True)]
    assert env.P[4][UP] == [(1, 4, 0, True)]
    env.reset()
    assert env.step(UP)[:3] == (0, -3, True)


@pytest.mark.parametrize("limit", [None, 7, 250])
@pytest.mark.parametrize(
    ("id", "keywords"),
    [("tui_rl/frozen-lake-4x4-v0", {}), ("tui_rl/Map-v0", {"map": "S.G\n", "max_steps": 100})],
)
def test_gymnasiums_step_limit_replaces_ours(id, keywords, limit):
    made = gymnasium.make(id, max_episode_steps=limit, slip=0, **keywords)
    for env in (made, gymnasium.make(made.spec)):
        env.reset()
        assert next(step for step in range(1, 999) if env.step(UP)[3]) == (limit or 100)
    side_by_side = gymnasium.make_vec(id, 2, max_episode_steps=limit, **keywords)
    assert side_by_side.get_attr("max_steps") == (limit or 100,) * 2


def test_misuse_is_refused():
    with pytest.raises(InputError, match="two agents"):
        MapEnv("chase")
    env = MapEnv("tutorial-5x5")
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(UP)
    env.reset()
    with pytest.raises(InputError, match="no action -1"):
        env.step(-1)


def test_an_environment_has_the_defaults_that_judge_uses():
    shore = "S...........G\nHHHHHHHHHHHHH\n"
    env, settings = MapEnv(shore, slip=0.5), solve(shore, slip=0.5).problem.settings
    assert (env.world.dynamics.reward.min(), env.max_steps) == (-500, 1600)
    assert (settings.hole_reward, settings.max_steps) == (-500, 1600)
