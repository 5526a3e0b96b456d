"""Worlds on which LU factors would fill up, and those on which iterating would be slow."""

import numpy as np
import pytest
from scipy import sparse

import tui_rl
from tui_rl.solving import linear
from tui_rl.solving.linear import System

STATES = 600


def random_steps(draws, weights, ending=0.0):
    count = STATES * len(weights)
    chances = np.tile(weights, STATES) * (1 - ending)
    at = np.arange(count) // len(weights), draws.integers(STATES, size=count)
    return sparse.csr_array((chances, at), (STATES, STATES))


@pytest.fixture
def without_lu(monkeypatch):
    monkeypatch.setattr(linear, "splu", lambda *_, **options: pytest.fail("LU was used"))
    monkeypatch.setattr(linear, "ROUND_COST", 1)


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize(("gamma", "ending"), [(0.5, 0), (0.9999, 0), (1, 0.001)])
@pytest.mark.parametrize("weights", [[0.2] * 5, [0.5, 0.5], [0.98, 0.02]])
def test_iterating_finds_what_elimination_does(weights, gamma, ending, transposed, without_lu):
    draws = np.random.default_rng(0)
    steps, pay = random_steps(draws, weights, ending), draws.normal(size=STATES)
    matrix = np.eye(STATES) - gamma * steps.toarray()
    exact = np.linalg.solve(matrix.T if transposed else matrix, pay)
    found = System(steps, gamma, is_grid=False).solve(pay, transposed=transposed)
    assert found == pytest.approx(exact, abs=1e-9 * np.abs(exact).max())


def test_small_values_are_as_precise_as_large_ones(without_lu):
    draws = np.random.default_rng(1)
    steps, pay = sparse.block_diag([random_steps(draws, [0.25] * 4)] * 3, "csr"), np.ones(STATES)
    scales = np.repeat([1e9, 1e-30, 0], STATES)
    found = System(steps, 0.9, is_grid=False).solve(np.tile(pay, 3) * scales)
    assert found == pytest.approx(10 * scales, rel=1e-11, abs=0)


def test_a_shuffled_chain_is_left_to_lu():
    order = np.random.default_rng(2).permutation(5000)
    walk = sparse.diags_array([0.5, 0.5], offsets=[-1, 1], shape=(5000, 5000), format="csr")
    lengths = System(walk[order][:, order], 1.0, is_grid=False).solve(np.ones(5000))
    assert lengths == pytest.approx((order + 1) * (5000 - order), rel=1e-8)


@pytest.mark.parametrize(("gamma", "ending"), [(0.99, 0), (0.9, 0.05), (1, 0.02)])
def test_a_random_process_is_solved_and_judged_without_lu(gamma, ending, without_lu):
    draws = np.random.default_rng(3)
    steps = [random_steps(draws, [0.1, 0.2, 0.3, 0.4], ending).toarray() for _ in range(3)]
    chances = np.pad(steps, ((0, 0), (0, 1), (0, 1)))
    chances[:, :STATES, STATES] = ending
    rewards = draws.normal(size=(STATES + 1, 3))
    best = tui_rl.solve(tui_rl.from_arrays(chances, rewards, gamma=gamma))
    q = (rewards + gamma * (chances @ best.values).T)[:STATES]
    assert best.values[:STATES] == pytest.approx(q.max(axis=1), rel=1e-9)
    assert best.value == pytest.approx(best.values[:STATES].mean(), rel=1e-9)
    assert best.problem.assess(best.policy).exact
    assert not best.problem.assess(rewards.argmin(axis=1).astype(np.uint32)).optimal
