"""The bundled worlds give the figures of the books and courses that they come from."""

import numpy as np
import pytest

import tui_rl
from tests.helpers import LEFT, RIGHT
from tui_rl.runs.run import Run
from tui_rl.solving.route import follow


def to_decimals(value, decimals=4):
    return pytest.approx(value, abs=0.5 * 10**-decimals)


def by_name(table, world):
    return {world.space.name(state): row for state, row in enumerate(table)}


def values_of(solution):
    return by_name(solution.values, solution.problem.world)


def best_actions_of(solution):
    names = np.array([action.name for action in solution.problem.world.actions])
    return by_name([names[best].tolist() for best in solution.best_actions], solution.problem.world)


def evaluated(map, **options):
    return tui_rl.plan(map, method="policy-evaluation", **options).values


@pytest.mark.parametrize(
    ("map", "settings", "expected"),
    [
        ("recycling-robot", {}, {"high": 31.4961, "low": 28.3465}),
        ("racecar", {}, {"cool": 15.5, "warm": 14.5}),
        ("six-rooms", {}, {"2": 320, "5": 500}),
        ("six-rooms", {"goal": "5"}, {"2": 64}),
        ("random-walk", {}, {name: (index + 1) / 6 for index, name in enumerate("ABCDE")}),
        ("random-walk-19", {}, {str(state): state / 10 - 1 for state in range(1, 20)}),
        ("maximization-bias", {}, {"A": 0, "B": -0.1}),
    ],
)
def test_the_values_of_named_states(map, settings, expected):
    values = values_of(tui_rl.solve(map, **settings))
    assert {name: values[name] for name in expected} == to_decimals(expected)


def test_the_gridworlds_top_row():
    assert evaluated("gridworld")[:5] == to_decimals([3.3090, 8.7893, 4.4276, 5.3224, 1.4922])
    optimal = tui_rl.solve("gridworld").values
    assert optimal[:5] == to_decimals([21.9775, 24.4194, 21.9775, 19.4194, 17.4775])


@pytest.mark.parametrize(
    ("sweeps", "expected"),
    [
        (2, [-1.75, -2, -2]),
        (3, [-2.4375, -2.9375, -3]),
        (10, [-6.1380, -8.3524, -8.9673]),
        (None, [-14, -20, -22]),
    ],
)
def test_the_small_gridworld_under_the_random_policy(sweeps, expected):
    assert evaluated("small-gridworld", sweeps=sweeps)[1:4] == to_decimals(expected)


def test_car_rental():
    map = tui_rl.load("car-rental")
    solution = tui_rl.solve(map)
    values, best = values_of(solution), best_actions_of(solution)
    assert (values["0,0"], values["20,20"]) == to_decimals((421.4141, 636.9896))
    assert (best["20,0"], best["0,20"]) == (["5"], ["-4"])
    assert tui_rl.plan(map, method="policy-iteration", policy="0").policy_changes == 4
    corners = map.transitions.places[::20, ::20].ravel()
    assert [map.transitions.states[each] for each in corners] == ["20,0", "20,20", "0,0", "0,20"]


def test_the_gambler():
    solution = tui_rl.solve("gambler")
    expected = [0.002066, 0.16, 0.4, 0.64, 0.964333]
    assert solution.values[[1, 25, 50, 75, 99]] == to_decimals(expected, 6)
    best = best_actions_of(solution)
    assert (best["50"], best["51"], best["64"]) == (["50"], ["1", "49"], ["11", "14", "36"])


def test_blackjack():
    solution = tui_rl.solve("blackjack")
    assert solution.value == to_decimals(-0.046556, 6)
    assert set(solution.problem.map.transitions.reward) == {-1, 0, 1}
    sticking = evaluated("blackjack", policy=lambda name: "stick" if name[4] == "2" else "hit")
    assert by_name(sticking, solution.problem.world)["soft13,2"] == to_decimals(-0.27720, 5)


def peak_share_of_left(algorithm, seeds=400, episodes=40):
    problem = tui_rl.solve("maximization-bias", algorithm=algorithm, episodes=episodes).problem
    lengths = []
    for seed in range(seeds):
        run = Run(problem.with_live({"seed": seed}))
        run.advance()
        lengths.append(run.history.episodes["steps"][:episodes])
    return (np.array(lengths) == 2).mean(axis=0).max()


def test_maximization_bias_lures_q_learning_and_not_double_q():
    # A share of 400 runs has a standard error of 0.012 at 94%, and of 0.025 at a half.
    assert peak_share_of_left("q-learning") == pytest.approx(0.94, abs=0.03)
    assert peak_share_of_left("double-q") == pytest.approx(0.51, abs=0.05)


@pytest.mark.parametrize(("sweeps", "expected"), [(1, [2, 1, 0]), (2, [3.5, 2.5, 0])])
def test_the_racecar_sweep_by_sweep(sweeps, expected):
    assert tui_rl.plan("racecar", gamma=1, sweeps=sweeps).values.tolist() == expected


def test_the_book_grids_top_row_and_start():
    cells = [0, 1, 2, 3, 8]
    swept = tui_rl.plan("book-grid", sweeps=5).values
    assert swept[cells] == to_decimals([0.5076, 0.7155, 0.8409, 1, 0])
    optimal = tui_rl.solve("book-grid").values
    assert optimal[cells] == to_decimals([0.6450, 0.7444, 0.8478, 1, 0.4907])
    russell_and_norvigs = tui_rl.solve("book-grid", gamma=1, step_reward=-0.04).values
    assert russell_and_norvigs[cells] == to_decimals([0.8116, 0.8678, 0.9178, 1, 0.7053])


@pytest.mark.parametrize(("slip", "action"), [(0.2, LEFT), (0.02, LEFT), (0.01, RIGHT), (0, RIGHT)])
def test_the_bridge_is_crossed_only_with_almost_no_slip(slip, action):
    assert tui_rl.solve("bridge-grid", slip=slip).policy[8] == action


@pytest.mark.parametrize(
    ("settings", "exit", "by_the_cliff"),
    [
        ({"gamma": 0.3, "slip": 0}, (2, 2), True),
        ({"gamma": 0.3}, (2, 2), False),
        ({"step_reward": -1}, (2, 4), True),
        ({}, (2, 4), False),
    ],
)
def test_the_discount_grids_four_routes(settings, exit, by_the_cliff):
    solution = tui_rl.solve("discount-grid", **settings)
    cells = follow(solution.problem.world, solution.policy, 15, 100, seed=None).cells
    assert (cells[-1], (3, 1) in cells) == (exit, by_the_cliff)
