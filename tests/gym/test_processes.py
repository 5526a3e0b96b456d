"""Worlds with named states, and continuing grids, as environments."""

from collections import Counter

import gymnasium
import numpy as np
import pytest

from tests.gym.test_environment import value_iteration
from tui_rl import judge, open_run, solve
from tui_rl.gym import MapEnv, Watch
from tui_rl.gym.rendering import AGENT_COLOUR

SEARCH, WAIT, RECHARGE = range(3)
LEFT, FIRST_OF_B = 0, 2


def test_an_action_that_is_not_allowed_does_what_the_first_allowed_one_does():
    steps = []
    for action in (SEARCH, RECHARGE):
        env = MapEnv("recycling-robot", start="high")
        _, info = env.reset(seed=3)
        assert (info["name"], info["action_mask"].tolist()) == ("high", [1, 1, 0])
        assert env.action_space.sample(info["action_mask"]) != RECHARGE
        *result, info = env.step(action)
        steps.append(result)
        assert info["allowed"] == (action == SEARCH)
    assert steps[0] == steps[1]


def test_outcomes_and_normal_rewards_come_as_the_rows_say():
    env = MapEnv("maximization-bias")
    env.reset(seed=0)
    rewards = [(env.reset(), env.step(LEFT), env.step(FIRST_OF_B))[2][1] for _ in range(3000)]
    assert (np.mean(rewards), np.std(rewards)) == pytest.approx((-0.1, 1), abs=0.05)
    env = MapEnv("recycling-robot", start="low")
    env.reset(seed=0)
    paid = Counter((env.reset(), env.step(SEARCH))[1][1] for _ in range(3000))
    assert {reward: n / 3000 for reward, n in paid.items()} == pytest.approx(
        {4: 0.6, -3: 0.4}, abs=0.03
    )


@pytest.mark.parametrize("name", ["recycling-robot", "gridworld"])
def test_a_continuing_world_is_only_ever_truncated(name):
    env = MapEnv(name, max_steps=3)
    env.reset(seed=0)
    assert [env.step(0)[2:4] for _ in range(3)] == [(False, False), (False, False), (False, True)]


@pytest.mark.parametrize(
    "name", ["racecar", "six-rooms", "maximization-bias", "gridworld", "book-grid"]
)
def test_the_environment_has_the_answers_of_its_map(name):
    env, best = gymnasium.make(f"tui_rl/{name}-v0"), solve(name)
    for source in (env, f"gym:tui_rl/{name}-v0"):
        assert np.array_equal(solve(source).q, best.q)
    assert judge(env, best.q).optimal
    values = value_iteration(env.unwrapped, best.problem.settings.gamma)
    playable = best.problem.world.playable
    assert values[playable] == pytest.approx(best.values[playable], abs=1e-6)


def test_a_loop_that_ignores_the_mask_is_watched_and_judged():
    q, rng = np.zeros((2, 3)), np.random.default_rng(0)
    env = Watch(gymnasium.make("tui_rl/recycling-robot-v0"), q=q, gamma=0.9)
    state, _ = env.reset(seed=0)
    for step in range(4000):
        action = rng.integers(3)
        following, reward, *_ = env.step(action)
        q[state, action] += (reward + 0.9 * q[following].max() - q[state, action]) / (1 + step / 50)
        state = following
    q[0, RECHARGE] = np.nan
    env.close()
    result = open_run(env.path)
    assert (result.optimal, result.visits.sum(), result.visits[0, RECHARGE]) == (True, 4000, 0)


def test_a_named_world_is_drawn():
    env = MapEnv("random-walk", "ansi")
    env.reset(seed=0)
    assert env.render() == " left  A  B @C  D  E  right\nstate C; actions: step\n"
    env = MapEnv("blackjack", "rgb_array")
    env.reset(seed=0)
    # The deal is not in the picture, so it has a cell below it.
    rows, _ = np.nonzero((env.render() == AGENT_COLOUR).all(axis=2))
    assert set(rows // 32) == {10}
