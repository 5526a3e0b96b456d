from copy import copy

import numpy as np
import pytest
from scipy import stats

from tui_rl import compare, train
from tui_rl.comparing import tally
from tui_rl.comparing.moments import Moments
from tui_rl.comparing.pairs import Pairs


def paired(scores):
    """`scores` are by row and seed."""
    pairs = Pairs(len(scores))
    for row, own in enumerate(scores):
        pairs.add(row, range(len(own)), own)
    return pairs


def has_winner(scores):
    best = scores.mean(axis=1).argmax()
    return sum(each.clear_sign == -1 for each in paired(scores).against(best)) == len(scores) - 1


@pytest.mark.parametrize(
    ("rows", "seeds", "kind"),
    [(2, 20, "normal"), (2, 8, "skewed"), (2, 2, "coin"), (4, 5, "uneven"), (12, 10, "normal")],
)
def test_equal_rows_seldom_have_a_winner(rows, seeds, kind):
    rng, shape = np.random.default_rng(0), (1500, rows, seeds)
    scores = {
        "normal": rng.normal(size=shape),
        "skewed": rng.exponential(size=shape) ** 2,
        "coin": rng.integers(2, size=shape).astype(float),
        "uneven": rng.normal(size=shape) * 10.0 ** -np.arange(rows)[:, None],
    }[kind]
    assert np.mean([has_winner(each) for each in scores]) < 0.062


def test_pairing_finds_a_small_lead_that_the_seeds_own_luck_would_hide():
    rng = np.random.default_rng(0)
    assert has_winner(100 * rng.normal(size=20) + rng.normal([[0], [2]], size=(2, 20)))


@pytest.mark.parametrize("worst", [-1e80, -np.inf])
def test_a_row_that_diverges_is_behind(worst):
    assert has_winner(np.array([np.ones(8), [worst, *np.zeros(7)]]))


def test_a_difference_is_that_of_the_seeds_own_scores():
    _, row = compare("tutorial-5x5", alpha="0.3,0.9", episodes=60, seeds=6).rows()
    slow, quick = (
        [train("tutorial-5x5", alpha=alpha, episodes=60, seed=s).returns.mean() for s in range(6)]
        for alpha in (0.3, 0.9)
    )
    assert row.difference_ci == pytest.approx(stats.ttest_rel(slow, quick).confidence_interval())


@pytest.mark.parametrize(
    ("lists", "conclusion"),
    [
        (
            {"planning_steps": "1,2"},
            "planning-steps 1 has the same mean return as planning-steps 2",
        ),
        ({"alpha": "0.1,1", "metric": "start-value"}, "does not say which is better"),
        ({"metric": "episodes", "steps": 900}, "On average, a run of Q-learning finishes"),
        ({"alpha": "0.1,1", "steps": 60}, "never finished an episode, so the mean return leaves"),
        ({"alpha": "0.1,1", "steps": 3, "metric": "error"}, "No run has finished an episode."),
        ({"steps": 2, "metric": "action-share:0,0:up"}, "No run has made a choice in that state."),
    ],
)
def test_a_conclusion_says_what_the_rank_hides(lists, conclusion):
    length = {} if "steps" in lists else {"episodes": 100}
    assert conclusion in compare("tutorial-5x5", seeds=10, **length, **lists).conclusion()


HOLE = "H . . . . . G\nS . . . . . ."
DETOUR = '[[changes]]\nstep = 3000\nwall = ["0,2"]\n[map]\nS . . . G\n. X X X .\n. . . . .'


@pytest.mark.parametrize(
    ("map", "lists", "cause"),
    [
        ("tutorial-5x5", {"slip": "0,0.3"}, "in different worlds, as slip varies."),
        ("tutorial-5x5", {"gamma": "0.5,0.9", "metric": "error"}, "the true values themselves"),
        ("tutorial-5x5", {"max_steps": "20,1000"}, "max-steps cuts the rows' episodes"),
        ("tutorial-5x5", {"alpha": "0.1,1", "metric": "episodes"}, "steps. Set --steps alone."),
        ("tutorial-5x5", {"alpha": "0.1,1", "seeds": 1}, "one seed"),
        (HOLE, {"hole_reward": "-100,50", "metric": "steps"}, "of its episodes short of the goal"),
        (DETOUR, {"epsilon": "0.01,0.5", "episodes": 500}, "in the world before the change at"),
    ],
)
def test_rows_that_cannot_be_ranked_have_no_winner(map, lists, cause):
    report = compare(map, **{"episodes": 100, "seeds": 5} | lists).report()
    assert (report["winner"], report["conclusion"][:10]) == (None, "No winner:")
    assert cause in report["conclusion"]


@pytest.mark.parametrize(
    ("map", "lists"),
    [
        ("tutorial-5x5", {"metric": "episodes", "steps": 2000}),
        ("gridworld", {"metric": "total-reward", "by": "step", "episodes": 50}),
        (HOLE, {"metric": "steps", "episodes": 100}),
    ],
)
def test_rows_with_one_task_and_length_have_one(map, lists):
    report = compare(map, alpha="0.01,0.5", **lists).report()
    assert report["winner"]
    assert report["conclusion"].startswith(report["winner"])


def test_a_changing_map_runs_well_past_its_last_change_and_says_where_it_ended():
    report = compare(DETOUR, epsilon="0.01,0.5", seeds=2).report()
    assert (report["by"], report["results"][0]["settings"]["steps"]) == ("step", 11_000)
    assert [row["ended_in"] for row in report["results"]] == [
        [{"changed_at": 3000, "seeds": 2}]
    ] * 2
    assert report["conclusion"].endswith("ended in the world after the change at step 3,000.")


@pytest.mark.parametrize(("epsilon", "has_line"), [("0.05,0.6", True), ("0.1,0.1001", False)])
def test_a_study_names_a_line_that_is_ahead_at_every_value(epsilon, has_line):
    found = compare("tutorial-5x5", alpha="0.9,0.91", epsilon=epsilon, study="alpha", episodes=60)
    line = "At every value of alpha, epsilon 0.05 is clearly ahead of epsilon 0.6."
    assert found.conclusion().startswith(line if has_line else "No clear winner")


def test_moments_do_not_depend_on_how_the_seeds_are_grouped():
    samples = np.random.default_rng(0).normal(1e9, size=(40, 3))
    samples[:25, 1], samples[30, 2] = np.nan, -np.inf
    whole, parts = Moments(3), Moments(3)
    whole.add(samples)
    parts.add(samples[:7])
    early = copy(parts)
    parts.add(samples[7:])
    assert (whole.mean.tobytes(), whole.margin.tobytes()) == (
        parts.mean.tobytes(),
        parts.margin.tobytes(),
    )
    assert whole.mean == pytest.approx(np.nanmean(samples, axis=0), abs=1e-6)
    assert whole.deviation == pytest.approx([*np.nanstd(samples[:, :2], axis=0, ddof=1), 0])
    assert early.count.tolist() == [7, 0, 7]


def test_a_median_of_many_different_episodes_is_rounded_up(monkeypatch):
    monkeypatch.setattr(tally, "MOST_DISTINCT", 100)
    median = tally.Median()
    for episodes in range(1001):
        median.add(episodes)
    assert median.value() == 512
