import numpy as np
import pytest
from scipy import stats

import tui_rl
from tui_rl.jit.kernels import interpreting
from tui_rl.learning.randomness import draw
from tui_rl.learning.sampling import CACHED_SLOTS, pick_slot, unpack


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
    key = np.uint64(7)
    with np.errstate(over="ignore"):
        picks = [pick_slot(sampler, 0, 0, draw(key, n)) for n in range(4000)]
        drawn = np.array([unpack(sampler, 0, 0, picks[n], draw(~key, n)) for n in range(4000)])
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


def test_very_many_outcomes_come_by_their_chances_and_the_same_after_resuming(tmp_path):
    count = CACHED_SLOTS + 1
    weights = 1 + 2 * (np.arange(count) % 2)
    rows = [("a", "go", "end", w / weights.sum(), n) for n, w in enumerate(weights)]
    map = tui_rl.from_transitions(rows)
    with interpreting():
        whole = tui_rl.train(map, steps=3000)
        tui_rl.train(map, steps=1000).save(tmp_path / "a.run")
        resumed = tui_rl.open_run(tmp_path / "a.run").resume(steps=3000)
    assert np.array_equal(resumed.returns, whole.returns)
    assert (whole.returns % 2).mean() == pytest.approx(0.75, abs=0.03)
    assert stats.kstest(whole.returns, stats.uniform(0, count).cdf).pvalue > 0.01
    assert abs(np.corrcoef(whole.returns[1:], whole.returns[:-1])[0, 1]) < 0.06


def test_outcomes_picked_ahead_for_one_run_never_reach_another():
    def returns(heads, seed, steps):
        rows = [("a", "go", "end", 1 / 3000, heads * n) for n in range(3000)]
        return tui_rl.train(tui_rl.from_transitions(rows), seed=seed, steps=steps)

    with interpreting():
        alone, paused = returns(1, 0, 10), returns(1, 0, 5)
        for heads, seed in [(-1, 0), (1, 1)]:
            returns(heads, seed, 5)
            assert np.array_equal(paused.resume(steps=10).returns, alone.returns)
