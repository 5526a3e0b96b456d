import numpy as np
import pytest
from scipy import stats

import tui_rl
from tui_rl.jit.kernels import interpreting
from tui_rl.learning.randomness import draw
from tui_rl.learning.sampling import sample


def environment(rows):
    problem = tui_rl.solve(tui_rl.from_transitions(rows)).problem
    return problem.world.dynamics, problem.environment


@pytest.mark.parametrize("seed", range(20))
def test_the_slots_give_each_outcome_its_chance(seed):
    draws = np.random.default_rng(seed)
    count = draws.integers(2, 300)
    chances = draws.dirichlet([draws.choice([0.2, 1, 1e9])] * count)
    with interpreting():
        dynamics, sampler = environment([("a", "go", n, p, n) for n, p in enumerate(chances)])
    outcomes = dynamics.outcomes_of(0, 0)
    slots = sampler.slots[: len(outcomes.next)]
    own = slots["threshold"] / 2**32
    given = own + np.bincount(slots["alias"], 1 - own, len(slots))
    assert given / len(slots) == pytest.approx(outcomes.chance, abs=1e-9)
    assert np.array_equal(slots["reward"].T, [outcomes.reward, outcomes.reward[slots["alias"]]])


def test_a_reward_with_a_deviation_is_normal():
    dynamics, sampler = environment([("a", "go", "b", 0.25, 3, 2), ("a", "go", "c", 0.75, -1)])
    with np.errstate(over="ignore"):
        drawn = np.array([sample(sampler, 0, 0, draw(np.uint64(7), n)) for n in range(4000)])
    outcome, reward, following, _ = drawn.T
    assert np.array_equal(dynamics.next[outcome.astype(int)], following)
    assert (following == 1).mean() == pytest.approx(0.25, abs=0.02)
    assert set(reward[following == 2]) == {-1}
    assert stats.kstest(reward[following == 1], stats.norm(3, 2).cdf).pvalue > 0.01


@pytest.mark.parametrize("algorithm", ["dyna-q", "prioritized-sweeping"])
def test_a_model_keeps_the_mean_of_a_random_reward(algorithm):
    with interpreting():
        result = tui_rl.train(
            tui_rl.from_transitions([("a", "go", "b", 1, 5, 1)]), algorithm=algorithm, steps=400
        )
    memory = result.run.tables.memory
    mean = result.run.history.episodes["return"][:400].mean()
    assert getattr(memory, "model", memory).seen["reward"][0] == pytest.approx(mean, abs=1e-5)
