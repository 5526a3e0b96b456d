import random
from functools import cache
from itertools import permutations

import numpy as np
import pytest

from tests.analysis.students import learn, sweep
from tests.helpers import codes, drawn
from tui_rl import InputError, judge, solve
from tui_rl.analysis.outside import judge_outside
from tui_rl.exporting.marking import Marker

SMALL, TUTORIAL, LAKE = drawn("S.../.X../...G"), "tutorial-5x5", "frozen-lake-4x4"
MAPS = [SMALL, TUTORIAL, LAKE, "two-pits", "treasure-hunt", "four-by-three", "cliff-walking"]
NAMES = ["up", "right", "down", "left"]
BUGS = {"gamma-differs", "rewards-differ", "ending-bootstrapped", "on-policy-values"}


@cache
def problem_of(map, **settings):
    return solve(map, **settings).problem


def found(map, table, **settings):
    verdict = Marker(problem_of(map, **settings)).mark(table).verdict
    return {each.code: each for each in verdict.findings}


def correct_table(seed):
    draws = random.Random(seed)
    problem = problem_of(map := draws.choice(MAPS))
    initial = draws.choice([0.0, 0.0, 1.0, 10.0, -20.0])
    if draws.random() < 0.2:
        return map, sweep(problem, draws.choice([1, 3, 6, 12, 30, 80, 200]), initial=initial)
    q = learn(
        problem,
        episodes=draws.choice([0, 1, 2, 3, 5, 10, 20, 50, 100, 300]),
        alpha=draws.choice([0.01, 0.1, 0.5, 0.9, 1, None]),
        epsilon=draws.choice([0, 0.1, 0.3, 1]),
        initial=initial,
        seed=seed,
    )
    return map, q.round(draws.choice([2, 4, 15, 15]))


def test_no_correct_learner_is_accused_or_refused():
    assert [seed for seed in range(200) if BUGS & set(found(*correct_table(seed)))] == []


@pytest.mark.parametrize("map", MAPS)
def test_a_random_table_is_judged_and_not_accused(map):
    states = problem_of(map).world.dynamics.states
    for seed in range(8):
        rng = np.random.default_rng(seed)
        for table in (rng.random((states, 4)), rng.integers(4, size=states), rng.random(states)):
            assert not BUGS & set(found(map, table))


def test_the_wrong_gamma_is_named():
    q = learn(problem_of(TUTORIAL), gamma=0.8)
    assert {code: each.advice for code, each in found(TUTORIAL, q).items()} == {
        "gamma-differs": {"gamma": 0.8}
    }
    for table in (solve(LAKE, gamma=0.9).q, solve(LAKE, gamma=0.9).values):
        assert found(LAKE, table)["gamma-differs"].advice == {"gamma": 0.9}


@pytest.mark.parametrize(
    "rewards",
    [
        {"goal_reward": 100},
        {"step_reward": -0.04, "goal_reward": 1},
        {"bump_reward": -5},
        {"step_reward": -2, "hole_reward": -10},
    ],
)
def test_other_rewards_are_named(rewards):
    map = drawn("S.../.H../...G", "gamma = 0.9")
    q = learn(problem_of(map, **rewards), alpha=1, epsilon=0.7)
    assert found(map, q)["rewards-differ"].advice == rewards
    assert codes(judge(map, q, **rewards)) == []


def test_state_values_with_a_larger_goal_name_it():
    values = solve(SMALL, goal_reward=100).values
    assert found(SMALL, values)["rewards-differ"].advice == {"goal_reward": 100}


def test_a_lucky_route_is_not_taken_for_another_order():
    best = solve(SMALL).q
    for seed in (14, 183, 239, 1131):
        assert not BUGS & set(found(SMALL, np.random.default_rng(seed).permuted(best, axis=1)))


def test_another_gamma_and_other_rewards_are_both_named():
    findings = found(SMALL, solve(SMALL, gamma=0.9, step_reward=0, goal_reward=1).q)
    assert findings["gamma-differs"].advice == {"gamma": 0.9}
    assert findings["rewards-differ"].advice == {"step_reward": 0, "goal_reward": 1}


def test_no_stop_at_endings_shows_only_where_the_ending_has_a_value():
    problem = problem_of(TUTORIAL)
    (only,) = found(TUTORIAL, learn(problem, "no stop", initial=5.0)).values()
    assert only.code == "ending-bootstrapped"
    assert "has the value 14.75, and should have 10." in only.message
    assert found(TUTORIAL, learn(problem, "no stop")) == {}


def test_the_values_of_an_exploring_policy_name_its_epsilon():
    for map in ("cliff-walking", LAKE):
        q = sweep(problem_of(map), 1000, epsilon=0.1)
        assert "ε 0.1," in found(map, q)["on-policy-values"].message
    q = learn(problem_of(SMALL), "expected sarsa", episodes=1500)
    assert "ε 0.2," in found(SMALL, q)["on-policy-values"].message


@pytest.mark.parametrize("slip", ["min", "next state", "sign", "epsilon inverted", "sarsa"])
@pytest.mark.parametrize("map", [SMALL, TUTORIAL, "two-pits"])
def test_a_slip_gets_the_true_verdict_and_no_false_cause(map, slip):
    problem = problem_of(map)
    q = learn(problem, slip, episodes=150)
    verdict = Marker(problem).mark(q).verdict
    route = problem.route(q.argmax(axis=1))
    assert verdict.optimal == (route.outcome == "goal" and route.steps == problem.distance)
    assert not (BUGS - {"on-policy-values"} if slip == "sarsa" else BUGS) & set(codes(verdict))


def test_untrained_states_are_named_only_where_they_spoil_the_route():
    q = solve(SMALL).q.copy()
    q[8] = 0
    assert found(SMALL, q) == {}
    q[1] = 0
    findings = found(SMALL, q)
    assert "goes wrong at 0,1, where" in findings["untrained-states"].message
    assert "stays at 0,1" in findings["greedy-loop"].message


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 1e308])
def test_a_table_that_has_diverged_still_gets_a_verdict(value):
    assert not judge_outside(problem_of(SMALL), np.full((12, 4), value)).optimal


@pytest.mark.parametrize("map", [SMALL, LAKE])
def test_every_other_order_of_a_right_table_is_optimal_or_refused_with_its_flag(map):
    problem = problem_of(map)
    for order in permutations(range(4)):
        q, actions = problem.optimum.q[:, order], ",".join(NAMES[each] for each in order)
        assert Marker(problem, actions).mark(q).accuracy.max_error == 0
        if not problem.assess(problem.greedy_policy(q)).optimal:
            with pytest.raises(InputError, match=f"--actions {actions}"):
                Marker(problem).mark(q)


@pytest.mark.parametrize("settings", [{}, {"gamma": 0.9, "step_reward": 0, "goal_reward": 1}])
def test_a_learned_table_in_another_order_is_refused(settings):
    for seed in range(5):
        q = learn(problem_of(SMALL, **settings), alpha=0.1, epsilon=0.1, seed=seed)
        with pytest.raises(InputError, match=r"--actions up,down,left,right$"):
            judge(SMALL, q[:, [0, 2, 3, 1]])


def test_a_policy_in_another_order_is_refused_but_the_worst_policy_is_judged():
    theirs = np.array([0, 3, 1, 2])[solve(SMALL).policy]
    with pytest.raises(InputError, match="--actions up,down,left,right"):
        judge(SMALL, theirs)
    assert judge(SMALL, theirs, actions="up,down,left,right").optimal
    assert not judge(SMALL, (solve(SMALL).policy + 2) % 4).optimal


def test_x_and_y_swapped():
    best = solve(SMALL)
    for table in (best.q.reshape(3, 4, 4), best.values.reshape(3, 4), best.policy.reshape(3, 4)):
        swapped = table.swapaxes(0, 1)
        for form in (swapped, swapped.reshape(12, -1)):
            assert judge(SMALL, form, transposed=True).optimal
        with pytest.raises(InputError, match="--transposed"):
            judge(SMALL, swapped)
    map = "tutorial-8x8"
    for table in (learn(problem_of(map)), solve(map).values):
        with pytest.raises(InputError, match="with --transposed"):
            judge(map, table.reshape(8, 8, -1).swapaxes(0, 1).reshape(64, -1))


def test_ties_go_to_the_tables_own_first_column():
    assert judge(drawn("S..G"), np.zeros((4, 4)), actions="right,left,up,down").optimal


def test_errors_count_only_the_states_that_can_be_reached():
    map = drawn("S.GX.")
    q = solve(map).q.copy()
    q[[2, 3, 4]] = 99
    q[0, 0] += 4
    judgement = judge(map, q)
    assert (judgement.max_error, judgement.wrong_states) == (4, 1)
    assert judgement.rms_error == pytest.approx((16 / 8) ** 0.5)
