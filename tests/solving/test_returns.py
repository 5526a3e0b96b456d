"""The mean and deviation of an episode's return, by hand and against simulation."""

import math

import numpy as np
import pytest

import tui_rl
from tests.helpers import LEFT, RIGHT, corridor, drawn
from tui_rl.analysis.verdict_text import describe_spread
from tui_rl.solving import returns
from tui_rl.solving.returns import episode_returns
from tui_rl.worlds.dynamics import ENDS

COIN = "start = 'a'\n[transitions]\na go a 0.5 -1\na go end 0.5 {}\n"


def returns_of(problem, policy, max_steps):
    dynamics = problem.world.dynamics
    policy = np.broadcast_to(policy, dynamics.states).astype(np.uint32)
    return episode_returns(dynamics, policy, problem.optimum.discount, max_steps)


def simulated(problem, policy, max_steps, episodes=8000):
    dynamics, random = problem.world.dynamics, np.random.default_rng(0)
    states = random.choice(dynamics.starts, episodes, p=dynamics.start_chance).astype(int)
    totals, sign = np.zeros(episodes), 1
    for _ in range(max_steps):
        now = states.copy()
        for state in np.unique(now[now >= 0]):
            here, outcomes = now == state, dynamics.outcomes_of(state, policy[state])
            drawn = random.choice(len(outcomes.chance), here.sum(), p=outcomes.chance)
            totals[here] += sign * random.normal(outcomes.reward[drawn], outcomes.deviation[drawn])
            states[here] = np.where(outcomes.event >= ENDS, -1, outcomes.next.astype(int))[drawn]
        sign *= -1 if problem.world.competing else 1
    return totals


@pytest.mark.parametrize("last", [-1, 1e9])
@pytest.mark.parametrize("max_steps", [150, 10**9])
def test_tossing_until_heads_has_the_variance_two_however_large_the_prize(last, max_steps):
    found = returns_of(tui_rl.solve(COIN.format(last)).problem, 0, max_steps)
    assert found[:2] == pytest.approx((last - 1, math.sqrt(2)), rel=1e-6)


def test_the_cap_cuts_the_return():
    # One toss or two, each half of the time.
    assert returns_of(tui_rl.solve(COIN.format(-1)).problem, 0, 2) == (-1.5, 0.5, True)


@pytest.mark.parametrize(
    ("action", "max_steps", "expected"),
    [
        (RIGHT, 100, (6, 0, False)),
        (RIGHT, 5, (6, 0, False)),
        (RIGHT, 4, (-4, 0, True)),
        (LEFT, 4 * 10**9, (-4e9, 0, True)),
    ],
)
def test_without_chance_there_is_one_return(action, max_steps, expected):
    assert returns_of(tui_rl.solve(corridor(5)).problem, action, max_steps) == expected


@pytest.mark.parametrize(
    ("map", "settings", "max_steps"),
    [
        ("frozen-lake-4x4", {}, 30),
        ("four-by-three", {}, 1000),
        ("four-by-three", {"start": "anywhere"}, 4),
        ("tutorial-5x5", {"start": "anywhere"}, 5),
        ("recycling-robot", {}, 20),
        ("maximization-bias", {}, 10),
        ("gridworld", {}, 13),
        ("chase", {}, 7),
        ("chase", {"slip": 0.3}, 10),
    ],
)
@pytest.mark.parametrize("is_optimal", [True, False])
def test_they_are_those_of_many_episodes(map, settings, max_steps, is_optimal):
    problem = tui_rl.solve(map, **settings).problem
    any_table = np.random.default_rng(2).random(problem.world.dynamics.shape)
    policy = problem.optimal_policy if is_optimal else problem.greedy_policy(any_table)
    mean, deviation, _ = returns_of(problem, policy, max_steps)
    totals = simulated(problem, policy, max_steps)
    squares = (totals - mean) ** 2
    for sample, exact in ((totals, mean), (squares, deviation**2)):
        error = sample.std() / math.sqrt(len(sample))
        assert sample.mean() == pytest.approx(exact, abs=4 * error + 1e-9)


def test_normal_rewards_add_their_own_deviation():
    problem = tui_rl.solve("maximization-bias").problem
    q = np.zeros(problem.world.dynamics.shape)
    q[:, [action.name for action in problem.world.actions].index("left")] = 1
    assert returns_of(problem, problem.greedy_policy(q), 1000)[:2] == pytest.approx((-0.1, 1))


def test_the_verdict_has_them_and_words_only_for_a_deviation():
    lake = tui_rl.judge("frozen-lake-4x4", tui_rl.solve("frozen-lake-4x4").q)
    wins, report = lake.verdict.performance.goal_chance, lake.report()
    assert lake.greedy_return == report["greedy_return"] == pytest.approx(wins)
    assert lake.greedy_return_deviation == report["greedy_return_deviation"]
    assert lake.greedy_return_deviation == pytest.approx(math.sqrt(wins * (1 - wins)))
    assert describe_spread(lake.verdict) == [
        "Greedy return (undiscounted, within 100 steps): mean 0.7402, standard deviation 0.4385."
    ]
    # However long it slips about, it ends with the same prize.
    room = drawn("S../..G", "slip = 0.2\nstep-reward = 0")
    sure = tui_rl.judge(room, tui_rl.solve(room).q)
    assert (sure.greedy_return, sure.greedy_return_deviation) == (pytest.approx(10), 0)
    assert describe_spread(sure.verdict) == []


def test_the_deviation_is_given_up_before_the_mean(monkeypatch):
    table = tui_rl.solve("recycling-robot").q
    mean = tui_rl.judge("recycling-robot", table).greedy_return
    monkeypatch.setattr(returns, "EFFORT", 10**5)
    result = tui_rl.judge("recycling-robot", table)
    assert (result.greedy_return, result.greedy_return_deviation) == (pytest.approx(mean), None)
    assert describe_spread(result.verdict) == []
    monkeypatch.setattr(returns, "EFFORT", 0)
    assert tui_rl.judge("recycling-robot", table).report()["greedy_return"] is None
