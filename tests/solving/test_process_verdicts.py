"""Small decision processes on which a careless solver or margin would give a wrong verdict."""

import math
from itertools import permutations

import numpy as np
import pytest

import tui_rl


def solved(text, **settings):
    rows = [row.split() for row in text.strip().split("\n") if row.strip()]
    rows = [(*row[:3], *map(float, row[3:])) for row in rows]
    return tui_rl.solve(tui_rl.from_transitions(rows, **{"start": rows[0][0]} | settings))


def assessed(best, **changes):
    """The optimal policy, with these states' actions changed."""
    rows, policy = best.problem.map.transitions, best.policy.copy()
    for state, action in changes.items():
        policy[rows.states.index(state)] = rows.actions.index(action)
    return best.problem.assess(policy)


@pytest.mark.parametrize("starts", list(permutations("abc")), ids="".join)
def test_the_order_of_the_starts_changes_nothing(starts):
    text = "a x a .5 1\n a x b .5 1\n a y a 1 0\n b x b 1 10\n c x c 1 100"
    best = solved(text, start=list(starts), gamma=0.5)
    assert best.value == pytest.approx(76)
    assert assessed(best, a="y").regret == pytest.approx(8 / 3)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("s bad s .9999999999 0\n s bad e 1e-10 0\n s good s .9999999999 0\n s good e 1e-10 1", 1),
        ("s bad s .999999999999 0\n s bad e 1e-12 0\n s good e 1 1", 1),
        ("s bad e 1 -10\n s good s .999999999999 0\n s good e 1e-12 -1", -1),
        ("s bad e .5 1e7\n s bad e .5 -1e7\n s good e 1 .001", 0.001),
        ("s bad e 1 0\n s good e .5 10000000002\n s good e .5 -1e10", 1),
    ],
    ids=["both slow", "bad is slow", "good is slow", "a fair bet", "a favourable bet"],
)
def test_a_gain_that_is_tiny_beside_one_step_still_counts(text, value):
    best = solved(text)
    assert (best.value, best.values[0]) == pytest.approx((value, value), rel=1e-3)
    assert assessed(best, s="good").exact
    assert not assessed(best, s="bad").optimal


@pytest.mark.parametrize("steps", [3, 9, 10, 11])
def test_the_better_of_two_locks_is_found_however_long_they_take(steps):
    text = "s poor p0 1 0\n s rich r0 1 0\n" + "".join(
        f"{lock}{n} go {lock}{n + 1} .1 {prize * (n == steps - 1)}\n {lock}{n} go s .9 0\n"
        for lock, prize in (("p", 1), ("r", 2))
        for n in range(steps)
    )
    best = solved(text)
    assert (best.value, best.values[0]) == pytest.approx((2, 2), rel=1e-3)
    assert not assessed(best, s="poor").optimal


def test_an_optimum_too_long_to_count_is_refused():
    with pytest.raises(tui_rl.InputError, match="last so long"):
        solved("s go s .99999999999999 1\n s go e 1e-14 1")


def test_the_margin_forgives_what_luck_hides_and_no_sure_loss():
    text = "a pay b 1 -1000\n a flee e 1 -5000\n b go s .5 999\n b go s .5 1001\n"
    sure = solved(text + "s good e 1 5\n s bad e 1 -10")
    noisy = solved(text + "s good e 1 5 200\n s bad e 1 -10 200")
    assert sure.problem.judge.margin == noisy.problem.judge.margin > 15
    assert not assessed(sure, s="bad").optimal
    assert assessed(noisy, s="bad")[1:4] == (True, False, 15)


def test_the_margin_is_a_hundredth_of_the_smaller_stake():
    rewards_bind = solved("s good e 1 5 1\n s fall e 1 -995")
    choices_bind = solved("s good e 1 1000 1\n s bad e 1 998")
    assert rewards_bind.problem.judge.margin == pytest.approx(0.05)
    assert choices_bind.problem.judge.margin == pytest.approx(0.01)


@pytest.mark.parametrize("rewards", [(0.1, 0.2, -0.3), (0.3, -0.1, -0.2)])
def test_a_circle_that_cancels_has_no_value_whichever_way_it_rounds(rewards):
    text = "a on b 1 {}\n b on c 1 {}\n c on a 1 {}\n a off e 1 5".format(*rewards)
    assert math.isnan(assessed(solved(text, gamma=1), a="on").performance.value)


def test_a_fair_bet_for_ever_is_worth_nothing_to_each_command():
    best = solved("s go s .5 1\n s go s .5 -1", gamma=1)
    predicted = tui_rl.train(best.problem.map, steps=0).run.problem.optimum.values
    assert (best.value, predicted[0]) == (0, 0)


def test_a_sure_episode_is_cut_at_max_steps_too():
    best = solved("".join(f"s{n} go s{n + 1} 1 1\n" for n in range(50)), max_steps=10)
    assert (best.value, best.problem.optimal_performance.expected_return) == (50, 10)


def test_a_long_continuing_episode_returns_what_each_of_its_steps_adds_up_to():
    best = solved("a go a .9 1\n a go b .1 0\n b go a .3 5\n b go b .7 2", max_steps=1001)
    steps, pay = np.array([[0.9, 0.1], [0.3, 0.7]]), np.array([0.9, 2.9])
    exact = sum((np.linalg.matrix_power(steps, n) @ pay)[0] for n in range(1001))
    assert best.problem.optimal_performance.expected_return == pytest.approx(exact, rel=1e-10)
