import itertools
import threading
import tracemalloc
from concurrent.futures import Executor, Future

import numpy as np
import pytest
from scipy import stats

from tests.comparing.support import everything
from tui_rl import InputError, api, compare, train
from tui_rl.comparing import comparison as comparing
from tui_rl.comparing import jobs
from tui_rl.comparing.comparison import Comparison, local_executor
from tui_rl.comparing.trial import Trial
from tui_rl.comparing.wording import table_rows
from tui_rl.jit.kernels import interpreting
from tui_rl.learning.registry import LEARNERS


class Backwards(Executor):
    """Holds its jobs until it has `count`, then finishes the last first, but for one `withheld`."""

    def __init__(self, count, withheld=None):
        self.count, self.withheld, self.held = count, withheld, []

    def submit(self, work, *args):
        self.held.append((Future(), work, args))
        if len(self.held) == self.count:
            for index, (job, work, args) in reversed(list(enumerate(self.held))):
                if index != self.withheld:
                    job.set_result(work(*args))
        return self.held[-1][0]


@pytest.fixture
def small_jobs(monkeypatch):
    monkeypatch.setattr(jobs, "MOST_SEEDS_PER_JOB", 10)


def in_plan_order(comparison):
    return sorted(comparison.rows(), key=lambda row: row.index)


@pytest.mark.parametrize(
    ("lists", "means"),
    [
        ({"alpha": "0.01,0.1,0.5,0.9"}, [-10.42, 1.19, 2.22, 2.28]),
        ({"gamma": "0.1,0.5,0.9,0.99"}, [-5.00, 0.16, 1.12, 1.24]),
    ],
)
def test_the_tutorials_comparisons_give_the_known_means(lists, means):
    comparison = compare("tutorial-5x5", seeds=100, episodes=500, **lists)
    assert [row.mean_return for row in in_plan_order(comparison)] == pytest.approx(means, abs=0.04)
    assert [row.index for row in comparison.rows()] == [3, 2, 1, 0]
    assert comparison.done == comparison.total == 400


def optimal_since(result):
    steady = itertools.takewhile(lambda check: check.optimal, reversed(result.run.checks))
    return min((check.episodes for check in steady), default=len(result.returns))


@pytest.mark.parametrize(
    ("map", "lists"),
    [
        ("tutorial-5x5", {"alpha": [0.02, 0.5], "max_steps": [7, 50]}),
        ("four-rooms", {"algorithm": ["sarsa", "q-learning"], "step_reward": [-1, -2]}),
        ("frozen-lake-4x4", {"initial_q": [0, 1]}),
        ("chase", {"epsilon": [0.1, 0.5]}),
    ],
)
def test_a_row_sums_up_the_runs_that_train_gives(map, lists):
    comparison = compare(map, seeds=4, seed=5, episodes=400, **lists)
    for row in comparison.rows():
        results = [train(comparison.plan.maps[row.index], seed=seed) for seed in range(5, 9)]
        returns = np.array([result.returns for result in results])
        means, margins = returns.mean(axis=1), stats.t.ppf(0.975, 3) * stats.sem(returns)
        margin = stats.t.ppf(0.975, 3) * stats.sem(means)
        assert row.settings == results[0].settings
        assert row.curve.episodes.tolist() == list(range(1, 401))
        assert row.curve.mean == pytest.approx(returns.mean(axis=0))
        assert row.curve.high - row.curve.mean == pytest.approx(margins, abs=1e-9)
        assert row.mean_return_ci == pytest.approx((means.mean() - margin, means.mean() + margin))
        assert row.mean_return_last_100 == pytest.approx(returns[:, -100:].mean())
        since = [optimal_since(result) for result in results if result.optimal]
        assert row.optimal_share == len(since) / 4
        assert row.episodes_to_optimal == (np.median(since) if since else None)


@pytest.mark.parametrize("length", [{"episodes": 100}, {"steps": 3000}])
def test_results_depend_on_neither_threads_nor_order(length, small_jobs):
    def run(**how):
        return everything(compare("tutorial-5x5", alpha="0.1,0.5", seeds=30, **length, **how))

    assert run(jobs=1) == run(jobs=3) == run(executor=Backwards(6))


def test_runs_of_so_many_steps_share_the_episodes_that_all_reached():
    # Some of these seeds pass 2,048 episodes, where a point comes to cover two.
    steps = train("tutorial-5x5", episodes=2048).run.position.steps
    (row,) = compare("tutorial-5x5", steps=steps + 5, seeds=8).rows()
    each = [train("tutorial-5x5", steps=steps + 5, seed=seed).returns for seed in range(8)]
    assert min(map(len, each)) < 2048 < max(map(len, each))
    assert min(map(len, each)) - 1 <= row.curve.episodes[-1] <= min(map(len, each))
    assert row.curve.mean[:100].mean() == pytest.approx(
        np.mean([returns[: row.curve.episodes[99]] for returns in each])
    )


def test_a_long_run_has_a_short_curve():
    (row,) = compare("tutorial-5x5", episodes=50_001, seeds=2).rows()
    assert len(row.curve.mean) <= 2048
    weights = np.diff(row.curve.episodes, prepend=0)
    assert weights.sum() == 50_001
    assert np.average(row.curve.mean, weights=weights) == pytest.approx(row.mean_return)


def test_runs_that_finish_no_episode_have_no_mean():
    comparison = compare("tutorial-5x5", steps=3, seeds=2)
    assert comparison.report()["results"][0]["mean_return"] is None
    assert comparison.conclusion() == "No run has finished an episode."
    assert table_rows(comparison.rows())[1][2] == "none"


def test_memory_does_not_grow_with_the_seeds(monkeypatch, small_jobs):
    monkeypatch.setattr(comparing, "MOST_RUNS_UNDER_WAY", 20)

    def peak(seeds):
        tracemalloc.start()
        compare("tutorial-5x5", episodes=2000, seeds=seeds, jobs=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)
    # Keeping the returns of 200 more seeds would take 3.2 MB.
    assert peak(240) < peak(40) + 1_000_000


def test_a_stop_reaches_into_endless_runs(monkeypatch):
    training, go_on = threading.Event(), Trial.go_on
    monkeypatch.setattr(Trial, "go_on", lambda *args: training.set() or go_on(*args))
    comparison = Comparison(api.comparison_plan("tutorial-5x5", steps=10**14, seeds=50))
    with local_executor(2) as executor:
        comparison.run(executor, lambda: not training.is_set())
    assert (comparison.done, comparison.rows()) == (0, [])


def test_a_stop_keeps_runs_that_were_waiting_for_an_earlier_seed(small_jobs):
    comparison = Comparison(api.comparison_plan("tutorial-5x5", episodes=50, seeds=30))
    comparison.run(Backwards(3, withheld=0), lambda: comparison.done < 10)
    later_seeds = compare("tutorial-5x5", episodes=50, seeds=20, seed=10)
    assert comparison.done == 20
    assert everything(comparison)[1] == everything(later_seeds)[1]


def test_each_world_is_solved_once(monkeypatch):
    built, build_problem = [], jobs.build_problem
    monkeypatch.setattr(jobs, "build_problem", lambda map: built.append(map) or build_problem(map))
    compare("tutorial-5x5", alpha="0.1,0.5", gamma="0.5,0.9", episodes=5, seeds=12)
    assert [map.settings["gamma"] for map in built] == [0.5, 0.9]


def test_a_combination_that_cannot_work_is_named():
    with pytest.raises(InputError, match=r"with gamma 1: .* no bound"):
        compare("tutorial-5x5", gamma="0.9,1", step_reward=1)


@pytest.mark.parametrize(
    ("lists", "seeds", "conclusion"),
    [
        ({"alpha": "0.01,0.5"}, 5, "alpha 0.5 has the highest mean return"),
        ({"alpha": "0.01,0.5"}, 1, "No winner: one seed"),
        ({"alpha": "0.01,0.5,0.5001"}, 5, "No clear winner"),
        ({"goal_reward": "10,100"}, 5, "No winner: the rewards themselves differ"),
    ],
)
def test_a_winner_is_claimed_only_where_the_intervals_are_apart(lists, seeds, conclusion):
    assert conclusion in compare("tutorial-5x5", episodes=100, seeds=seeds, **lists).conclusion()


def test_the_coarse_curve_has_the_interval_of_each_seeds_own_means():
    (row,) = compare("cliff-walking", episodes=207, seeds=6).rows()
    returns = [train("cliff-walking", episodes=207, seed=seed).returns for seed in range(6)]
    means = np.array(returns)[:, :204].reshape(6, -1, 4).mean(axis=2)
    episodes, mean, low, high = row.curves.curve(4)
    assert episodes.tolist() == list(range(4, 205, 4))
    assert mean == pytest.approx(means.mean(axis=0))
    # Student's t for five degrees of freedom.
    assert (high - low) / 2 == pytest.approx(2.570582 * means.std(axis=0, ddof=1) / 6**0.5)


def test_with_no_goal_no_row_gains_by_a_default_of_longer_episodes():
    comparison = compare("gridworld", gamma=[0.9, 0.99], episodes=5, seeds=2)
    alone = train("gridworld", gamma=0.99, episodes=5)
    assert {row.settings.max_steps for row in comparison.rows()} == {alone.settings.max_steps}
    assert {map.settings["max_steps"] for map in comparison.plan.maps} == {alone.settings.max_steps}
    assert f"All have max-steps {alone.settings.max_steps}," in comparison.plan.describe()


@pytest.mark.parametrize("metric", ["return", "steps", "greedy-return"])
def test_monte_carlo_does_not_win_by_its_shorter_episodes(metric):
    lists = {"algorithm": "q-learning,monte-carlo", "episodes": 20, "metric": metric}
    report = compare("tutorial-8x8", **lists).report()
    assert [row["settings"]["max-steps"] for row in report["results"]] == [112, 112]
    assert report["winner"] != "Monte Carlo"


def test_a_combination_that_was_stopped_before_its_first_run_leaves_no_winner():
    plan = api.comparison_plan("tutorial-5x5", alpha="0.01,0.5,0.9", episodes=50)
    comparison = Comparison(plan)
    comparison.run(Backwards(3, withheld=2), lambda: comparison.done < 40)
    assert comparison.conclusion() == "No winner yet: no run has finished for 1 combination."
    assert comparison.report()["winner"] is None


@pytest.mark.parametrize("algorithm", LEARNERS)
def test_no_learner_remembers_the_seed_before(algorithm):
    policy = None if LEARNERS[algorithm].controls else "random"
    chosen = {"algorithm": algorithm, "policy": policy, "steps": 60, "max_steps": 25}
    with interpreting():
        comparison = compare(
            "tutorial-5x5", metric="error", by="step", seeds=2, executor=Backwards(1), **chosen
        )
        alone = [train("tutorial-5x5", seed=seed, **chosen).run for seed in range(2)]
    errors = [comparison.plan.metric.gauge(run.problem).of_table(run.q) for run in alone]
    assert comparison.rows()[0].final == pytest.approx(np.mean(errors), rel=1e-12)
