"""Dynamic programming against the textbook's figures, and against a plain reference."""

import os
from collections import defaultdict

import numpy as np
import pytest

import tui_rl
from tests.helpers import corridor, drawn, maze
from tests.solving.test_linear_program import random_rows
from tui_rl.analysis.planning_text import describe_improvements, optimal_marks
from tui_rl.solving import sweeps as engine
from tui_rl.solving.optimality import Judge
from tui_rl.support.errors import InputError

WORLDS = int(os.environ.get("TUI_RL_TEST_WORLDS", "24"))
ITERATION, EVALUATION = {"method": "policy-iteration"}, {"method": "policy-evaluation"}


def close(values, digits=4):
    return pytest.approx(values, abs=0.51 * 10**-digits)


def process(text, **settings):
    """Rows are split by `/`."""
    return tui_rl.from_transitions([row.split() for row in text.split("/")], **settings)


@pytest.mark.parametrize(
    ("sweeps", "row"),
    [
        (2, [-1.75, -2, -2]),
        (3, [-2.4375, -2.9375, -3]),
        (10, [-6.1380, -8.3524, -8.9673]),
        (None, [-14, -20, -22]),
    ],
)
def test_figure_4_1(sweeps, row):
    assert tui_rl.plan("small-gridworld", sweeps=sweeps, **EVALUATION).values[1:4] == close(row)


def test_the_greedy_policy_of_figure_4_1_is_optimal_from_its_third_sweep():
    found = [tui_rl.plan("small-gridworld", policy="random", sweeps=n) for n in (0, 2, 3, None)]
    assert [plan.optimal_from for plan in found] == [None, None, 3, 3]


def test_a_sweep_in_place_uses_each_new_value_at_once():
    plan = tui_rl.plan("small-gridworld", policy="random", sweeps=1, in_place=True)
    assert plan.values[1:6].tolist() == [-1, -1.25, -1.3125, -1, -1.5]


def test_the_gridworld_of_figure_3_2():
    top = tui_rl.plan("gridworld", policy="random").values[:5]
    assert top == close([3.3090, 8.7893, 4.4276, 5.3224, 1.4922])


def test_five_sweeps_of_the_book_grid():
    plan = tui_rl.plan("book-grid", sweeps=5)
    assert (plan.values[:4], plan.value) == (close([0.5076, 0.7155, 0.8409, 1]), 0)
    assert plan.max_error == close(0.4907)
    assert not plan.converged


def test_jacks_policy_changes_four_times():
    plan = tui_rl.plan("car-rental", policy="0", **ITERATION)
    report = plan.report()
    assert (report["policy_changes"], report["converged"], report["optimal"]) == (4, True, True)
    assert [report["state_values"][cars] for cars in ("0,0", "20,20")] == close(
        [421.4141, 636.9896]
    )
    assert [report["policy"][cars] for cars in ("20,0", "0,20")] == [["5"], ["-4"]]
    # The second policy is already within the margin, and that must not pass for the best.
    assert plan.optimal_from < plan.improvements[1].sweep < report["exactly_optimal_from"]
    assert [sense for _, sense in optimal_marks(plan.stage)] == ["within the margin", "optimal"]


@pytest.mark.parametrize("method", ["value-iteration", "policy-iteration"])
def test_the_gamblers_ties_stop_nothing(method):
    report = tui_rl.plan("gambler", method=method, in_place=True).report()
    values = [report["state_values"][capital] for capital in ("1", "25", "50", "75", "99")]
    assert values == close([0.002066, 0.16, 0.4, 0.64, 0.964333], 6)
    assert report["converged"]
    assert report["optimal"]


def test_each_round_of_the_racecars_policy_iteration():
    plan = tui_rl.plan("racecar", gamma=0.5, policy="slow", **ITERATION)
    ((sweep, states),) = plan.improvements
    assert (plan.values_after(sweep)[:2], states) == (close([2, 2]), 1)
    assert plan.policy_after(sweep - 1)[:2].tolist() == [[1, 0], [1, 0]]
    assert plan.policy_after(sweep)[:2].tolist() == [[0, 1], [1, 0]]
    assert plan.values[:2] == close([3.5, 2.5])


def test_a_return_with_no_bound_has_sweeps_but_no_optimum():
    plan = tui_rl.plan("racecar", gamma=1, sweeps=2)
    assert [plan.values_after(n)[:2].tolist() for n in (1, 2)] == [[2, 1], [3.5, 2.5]]
    assert (plan.optimal, plan.optimal_from, plan.max_error) == (None, None, None)
    with pytest.raises(InputError, match=r"no bound.*--sweeps N"):
        tui_rl.plan("racecar", gamma=1)
    with pytest.raises(InputError, match="this policy's return has no bound"):
        tui_rl.plan("racecar", gamma=1, policy="slow")
    assert tui_rl.plan("racecar", gamma=1, policy="fast").values[:2] == close([-6, -10])


def test_policy_iteration_gets_away_from_a_policy_that_never_ends():
    plan = tui_rl.plan("small-gridworld", policy="up", **ITERATION)
    assert (plan.converged, plan.max_error, plan.optimal) == (True, 0, True)


def test_an_evaluation_that_would_take_too_long_is_cut_off(monkeypatch):
    monkeypatch.setattr(engine, "ROUND_SWEEPS", 50)
    plan = tui_rl.plan("cliff-walking", **ITERATION)
    assert (plan.improvements[0].sweep, plan.converged, plan.value) == (50, True, -13)
    assert "improved after 50 sweeps" in describe_improvements(plan.stage)[1]


def test_a_free_loop_does_not_keep_the_values_of_a_policy_that_never_ended():
    loop = "a on b 1 0 / b on a 1 0 / a stay a 1 -1"
    plan = tui_rl.plan(process(loop, gamma=1), policy="a=stay b=on", **ITERATION)
    assert (plan.converged, plan.values.tolist()) == (True, [0, 0])


def test_value_iteration_waits_for_an_endless_loss_to_spread():
    trap = "s out end 1 -5 / s in a 1 0 / a on b 1 0 / b on c 1 0 / c on c 1 -1"
    plan = tui_rl.plan(process(trap, gamma=1, start="s"))
    assert (plan.value, plan.optimal, plan.report()["state_values"]["c"]) == (-5, True, None)


@pytest.mark.parametrize("name", ["chase", "team", "patrol", "windy", "gym:FrozenLake-v1"])
def test_value_iteration_comes_to_the_solvers_values(name):
    plan = tui_rl.plan(name, in_place=name == "windy")
    assert plan.value == close(tui_rl.solve(name).value, 6)
    assert plan.optimal


def test_policy_iteration_refuses_a_chase():
    with pytest.raises(InputError, match="Use value iteration"):
        tui_rl.plan("chase", **ITERATION)


def test_a_lucky_tie_is_not_called_optimal():
    # The first action is up, which happens to be right while all values are still 0.
    column = drawn("G/././S")
    assert tui_rl.judge(column, tui_rl.plan(column, sweeps=0).q).optimal
    assert tui_rl.plan(column, sweeps=0).optimal_from is None
    assert tui_rl.plan(column).optimal_from == 2


def test_a_policy_that_will_stop_being_optimal_has_no_such_sweep():
    bait = "s safe end 1 1 / s bait a 1 0 / a go b 1 5 / b go c 1 0 / c go end 1 -9"
    found = [tui_rl.plan(process(bait, start="s"), sweeps=n) for n in (0, 1, 3)]
    assert [(plan.optimal, plan.optimal_from) for plan in found] == [
        (True, None),
        (False, None),
        (True, 3),
    ]


def test_a_small_sure_loss_is_not_optimal_until_the_sweeps_have_seen_it():
    rows = "s near x 1 1 / s far a 1 0 / a go x 1 1.001 / x go end .5 100 / x go other .5 100"
    map = process(rows, gamma=1, start="s")
    plans = [tui_rl.plan(map, sweeps=n) for n in range(4)]
    verdicts = [tui_rl.judge(map, plan.q).optimal for plan in plans]
    assert [plan.optimal for plan in plans] == verdicts == [False, False, True, True]
    assert plans[-1].optimal_from == 2


def test_python_has_values_by_name_and_refuses_a_learners_settings():
    values = tui_rl.plan("racecar", gamma=1, sweeps=2).state_values
    assert values == {"cool": 3.5, "warm": 2.5, "overheated": 0}
    with pytest.raises(InputError, match="plan takes no alpha"):
        tui_rl.plan("racecar", alpha=0.5)


def test_a_stop_at_the_tolerance_says_how_far_off_it_is():
    plan = tui_rl.plan("racecar", gamma=0.99, tolerance=0.5)
    exact = tui_rl.solve("racecar", gamma=0.99).values
    assert plan.residuals[-1] < 0.5 <= plan.residuals[-2]
    assert plan.max_error == close(np.abs(plan.values - exact).max())
    assert plan.max_error > 40


def test_tiny_rewards_do_not_end_the_sweeps_early():
    plan = tui_rl.plan(process("s stay s 1 1e-12", gamma=0.5))
    assert plan.value == pytest.approx(2e-12, rel=1e-8, abs=0)


def test_a_large_map_is_not_judged_at_every_sweep(monkeypatch):
    calls, assess = [], Judge.assess
    monkeypatch.setattr(Judge, "assess", lambda *args, **kw: calls.append(1) or assess(*args, **kw))
    plan = tui_rl.plan(maze(41))
    assert plan.optimal_from > 50
    assert len(calls) < 5


def test_a_sweep_that_was_not_kept_is_made_again(monkeypatch):
    monkeypatch.setattr(engine, "KEPT_BYTES", 0)
    monkeypatch.setattr(engine, "TERMS_AT_ONCE", 1)
    plan = tui_rl.plan(corridor(8), gamma=0.5, policy="left", **ITERATION)
    for sweep in (plan.sweeps - 1, 40, 39, 1):
        again = tui_rl.plan(corridor(8), gamma=0.5, policy="left", sweeps=sweep, **ITERATION)
        assert plan.values_after(sweep).tolist() == again.values.tolist()


def plain_sweep(rows, order, values, gamma, in_place, combine):
    outcomes = defaultdict(lambda: defaultdict(list))
    for state, action, *outcome in rows:
        outcomes[state][action].append(outcome)
    new = values if in_place else dict(values)
    for state in filter(outcomes.__contains__, order):
        new[state] = combine(
            [
                sum(chance * (reward + gamma * values[to]) for to, chance, reward in each)
                for each in outcomes[state].values()
            ]
        )
    return new


@pytest.mark.parametrize("seed", range(WORLDS))
def test_sweeps_are_those_of_a_plain_reference(seed):
    rows, gamma, in_place = random_rows(seed), [0, 0.5, 0.95, 1, 1][seed % 5], seed % 3 == 0
    map = tui_rl.from_transitions(rows, gamma=gamma)
    for method, combine in (("value-iteration", max), ("policy-evaluation", np.mean)):
        plan = tui_rl.plan(map, method=method, sweeps=6, in_place=in_place)
        names = [*map.transitions.states]
        values = dict.fromkeys(names, 0.0)
        for sweep in range(1, 7):
            before = [*values.values()]
            values = plain_sweep(rows, names, values, gamma, in_place, combine)
            assert plan.values_after(sweep) == close([*values.values()], 12)
            change = np.abs(np.subtract([*values.values()], before)).max()
            assert plan.residuals[sweep - 1] == close(change, 12)


@pytest.mark.parametrize("seed", range(WORLDS))
@pytest.mark.parametrize("method", ["value-iteration", "policy-iteration"])
def test_the_verdict_agrees_from_the_sweep_that_is_named(seed, method):
    gamma = [0.5, 0.9, 1][seed % 3]
    map = tui_rl.from_transitions(random_rows(seed), gamma=gamma, start="s0")
    try:
        problem = tui_rl.solve(map).problem
    except InputError:
        assert gamma == 1
        return
    plan = tui_rl.plan(map, method=method, in_place=seed % 5 == 0)
    assert plan.stage.stopped_by != "limit"
    if gamma < 1:
        assert plan.max_error < 1e-6
        assert plan.optimal_from is not None
    if (since := plan.optimal_from) is None:
        return
    sweeps = plan.stage.sweeps
    for number in {*range(since, min(since + 12, plan.sweeps)), plan.sweeps}:
        sweep = sweeps.at(number)
        assert problem.assess(sweeps.greedy_policy(sweep, sweeps.look_ahead(sweep).greedy)).optimal
    assert tui_rl.judge(map, plan.q).optimal
    if since:
        earlier = tui_rl.plan(map, method=method, in_place=seed % 5 == 0, sweeps=since - 1)
        assert not earlier.optimal
