"""What a table's numbers show in worlds with no goal, and what they must not be taken to show."""

import numpy as np
import pytest

from tests.helpers import codes
from tui_rl import from_transitions, judge, solve
from tui_rl.exporting.marking import Marker

ABOUT_NUMBERS = {"gamma-differs", "rewards-differ", "ending-bootstrapped", "on-policy-values"}


def random_process(seed):
    draws, rows = np.random.default_rng(seed), []
    states, ends = draws.integers(2, 9), seed % 2
    for state in range(states):
        for action in draws.permutation([*"abc"])[: draws.integers(1, 4)]:
            count = 1 if seed % 4 < 2 else draws.integers(1, 3)
            following = draws.permutation(states + ends)[:count]
            outcomes = zip(following, draws.dirichlet([3] * count), strict=True)
            rows += [(f"s{state}", action, f"s{n}", p, draws.integers(-3, 6)) for n, p in outcomes]
    return from_transitions(rows, gamma=0.9)


def sweeps(problem, count, epsilon=0.0, initial=0.0, alpha=1.0):
    """Each table of value iteration, for a policy that explores with `epsilon`."""
    world = problem.world
    q = world.masked(np.full(world.dynamics.shape, initial))
    for _ in range(count):
        mean = np.nanmean(np.where(q > -np.inf, q, np.nan), axis=1)
        values = (1 - epsilon) * q.max(axis=1) + epsilon * mean
        target = world.dynamics.action_values(values, problem.settings.gamma)
        q = world.masked(alpha * target + (1 - alpha) * np.where(q > -np.inf, q, 0))
        q[~world.playable] = initial
        yield q


@pytest.mark.parametrize(
    "name", ["racecar", "recycling-robot", "six-rooms", "blackjack", "gridworld"]
)
def test_another_gamma_is_named(name):
    found = judge(name, solve(name, gamma=0.7).q).findings
    assert [each.advice for each in found if each.code in ABOUT_NUMBERS] == [{"gamma": 0.7}]


@pytest.mark.parametrize("name", ["racecar", "recycling-robot", "six-rooms"])
def test_the_values_of_an_exploring_policy_are_named(name):
    *_, q = sweeps(solve(name).problem, 300, epsilon=0.2)
    (found,) = judge(name, q).findings
    assert (found.code, "ε 0.2" in found.message) == ("on-policy-values", True)


def test_a_value_added_after_an_ending_is_named():
    best = solve("gambler", gamma=0.9)
    dynamics, values = best.problem.world.dynamics, np.full(101, 5.0)
    for _ in range(300):
        q = best.problem.world.masked(dynamics.mean(dynamics.reward + 0.9 * values[dynamics.next]))
        q[[0, 100]] = 5
        values = q.max(axis=1)
    assert "ending-bootstrapped" in codes(judge("gambler", q, gamma=0.9))


def test_a_state_that_was_never_updated_is_named():
    q = solve("recycling-robot").q.copy()
    q[1] = 0
    (found,) = judge("recycling-robot", q).findings
    assert (found.code, "wrong at low" in found.message) == ("untrained-states", True)


def test_one_noisy_value_beside_the_exits_is_not_blamed_on_a_setting():
    best = solve("bridge-grid")
    marker, start = Marker(best.problem), best.route.states[0]
    for value in np.linspace(-60, -2, 59) - 0.28:
        q = best.q.copy()
        q[start] += value - best.value
        assert not ABOUT_NUMBERS & set(codes(marker.mark(q).verdict))


@pytest.mark.parametrize("seed", [*range(4), 23, 24, 28, 37, 95])
def test_a_table_that_is_still_converging_is_not_blamed_on_a_setting(seed):
    marker = Marker(solve(random_process(seed)).problem)
    for settings in ({}, {"initial": 50.0, "alpha": 0.5}):
        for q in list(sweeps(marker.problem, 60, **settings))[::4]:
            assert not ABOUT_NUMBERS & set(codes(marker.mark(q).verdict))
