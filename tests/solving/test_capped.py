import numpy as np
import pytest

from tui_rl import load
from tui_rl.problems.building import build_problem
from tui_rl.solving import returns
from tui_rl.worlds.dynamics import ENDS


def step_by_step(problem, policy):
    """Backwards from the last step of an episode."""
    dynamics, flip = problem.world.dynamics, np.sign(problem.optimum.discount)
    values, states = np.zeros(dynamics.states), np.arange(dynamics.states)
    for _ in range(problem.settings.max_steps):
        ahead = flip * values[dynamics.next] * (dynamics.event < ENDS)
        values = dynamics.mean(dynamics.reward + ahead)[states, policy]
    return dynamics.start_chance @ values[dynamics.starts]


def some_policies(problem):
    tables = np.random.default_rng(0).random((12, *problem.world.dynamics.shape))
    policies = [problem.optimum.policy, *map(problem.greedy_policy, tables)]
    return np.array(policies).repeat(2, axis=0)


@pytest.mark.parametrize(
    "name",
    ["cliff-walking", "gridworld", "frozen-lake-4x4", "four-by-three", "recycling-robot", "chase"],
)
def test_any_policy_has_the_return_of_an_episode_cut_at_max_steps(name):
    problem = build_problem(load(name, max_steps=203))
    policies = some_policies(problem)
    found = returns.capped_returns(problem.optimum, policies)
    assert found == pytest.approx([step_by_step(problem, each) for each in policies], abs=1e-9)


def test_a_circle_is_not_followed_to_the_end(monkeypatch):
    monkeypatch.setattr(returns, "EFFORT", 100)
    problem = build_problem(load("cliff-walking", max_steps=10**6))
    up = np.zeros((1, 48), np.uint32)
    assert returns.capped_returns(problem.optimum, up).tolist() == [-(10**6)]


def test_a_cap_that_takes_too_long_to_honour_is_lifted(monkeypatch):
    monkeypatch.setattr(returns, "EFFORT", 10)
    optimum = build_problem(load("frozen-lake-4x4")).optimum
    (found,) = returns.capped_returns(optimum, optimum.policy[np.newaxis])
    assert found == pytest.approx(14 / 17)
