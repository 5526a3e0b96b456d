import numpy as np
import pytest

from tests.helpers import DOWN, LEFT, RIGHT, UP, corridor, drawn
from tui_rl import api
from tui_rl.solving.evaluation import evaluate
from tui_rl.support.errors import InputError


def to_four_decimals(value):
    return pytest.approx(value, abs=5e-5)


def junctions(route):
    return "".join(route.world.map.junctions[cell] for cell in route.cells)


@pytest.mark.parametrize(
    ("map", "settings", "steps", "total"),
    [
        ("tutorial-5x5", {}, 8, 3),
        ("tutorial-8x8", {}, 14, 7),
        ("treasure-hunt", {}, 5, 1),
        ("two-pits", {}, 6, 1),
        ("motorbike", {}, 5, 82),
        ("cliff-walking", {}, 13, -13),
        ("windy", {}, 15, -15),
        ("windy", {"diagonal": True}, 7, -7),
        ("dyna-maze", {}, 14, 1),
        (drawn("S#G/.#./.#./.#./..."), {}, 10, 1),
    ],
)
def test_optimal_routes(map, settings, steps, total):
    solution = api.solve(map, **settings)
    assert (solution.route.steps, solution.route.total) == (steps, total)
    assert solution.problem.shortest_steps == steps
    assert solution.findings == []


def test_the_motorbike_takes_the_shortest_road_unless_the_discount_pays_for_a_longer_one():
    usual, hurried = api.solve("motorbike"), api.solve("motorbike", gamma=0.9)
    assert (junctions(usual.route), usual.route.length) == ("ADEFGH", 18)
    assert (junctions(hurried.route), hurried.route.length) == ("ADEH", 19)
    assert hurried.value == to_four_decimals(63.82)
    assert hurried.problem.optimum.performance_of(usual.policy).value == pytest.approx(
        49.79, abs=0.005
    )
    assert api.solve("motorbike", gamma=0.9947).route.length == 19
    assert api.solve("motorbike", gamma=0.9949).route.length == 18


def test_russell_and_norvigs_values():
    solution = api.solve("four-by-three")
    expected = [0.8516, 0.9078, 0.9578, 0.8016, 0.7003, 0.7453, 0.6953, 0.6514, 0.4279]
    assert solution.values[solution.problem.world.playable] == to_four_decimals(expected)


@pytest.mark.parametrize(
    ("map", "value", "wins"),
    [("frozen-lake-4x4", 0.542026, 0.740), ("frozen-lake-8x8", 0.414640, 0.863)],
)
def test_the_frozen_lakes(map, value, wins):
    solution = api.solve(map)
    assert solution.value == pytest.approx(value, abs=5e-7)
    assert solution.problem.optimum.performance.goal_chance == pytest.approx(wins, abs=5e-4)


def test_every_tied_action_is_best():
    best = api.solve(drawn(".G/S.")).best_actions
    assert np.flatnonzero(best[2]).tolist() == [UP, RIGHT]


def test_the_value_is_a_mean_over_the_starts_and_the_route_leaves_from_the_nearest():
    solution = api.solve(drawn("S...G.S"))
    assert solution.value == (7 + 9) / 2
    assert solution.route.cells == [(0, 6), (0, 5), (0, 4)]


def test_a_goal_out_of_reach_is_refused():
    with pytest.raises(InputError, match="cannot be reached from the start at 0,0"):
        api.solve(drawn("S#G"))


@pytest.mark.parametrize("slip", [0, 0.2])
def test_a_return_without_bound_is_refused(slip):
    with pytest.raises(InputError, match="the return has no bound"):
        api.solve(drawn("S.G"), step_reward=1, gamma=1, slip=slip)


@pytest.mark.parametrize(
    ("gamma", "actions", "value"),
    [(0.5, [RIGHT, LEFT, UP], -2), (1.0, [RIGHT, LEFT, UP], -np.inf), (0.5, [DOWN] * 3, -2)],
)
def test_the_worth_of_a_loop(gamma, actions, value):
    dynamics = api.solve(drawn("S.G")).problem.world.dynamics
    found = evaluate(dynamics, np.array(actions, np.uint32), gamma).performance(max_steps=10)
    assert (found.value, found.loops, found.goal_chance) == (value, True, 0)


def test_a_loop_is_not_optimal_even_where_values_are_flat():
    problem = api.solve(corridor(100), gamma=0.5).problem
    optimum = problem.optimum
    idle = np.zeros_like(optimum.policy)
    assert optimum.performance_of(idle).value == pytest.approx(optimum.performance.value, rel=1e-15)
    assert not problem.assess(idle).optimal


def test_two_poor_players_who_make_the_right_value_are_not_optimal():
    solution = api.solve("chase")
    optimum, played = solution.problem.optimum, solution.route.states[:-1]
    rote = solution.q.argmin(axis=1).astype(np.uint32)
    rote[played] = solution.policy[played]
    assert optimum.performance_of(rote).value == pytest.approx(solution.value)
    assert not solution.problem.assess(rote).optimal


def test_a_continuing_world_without_chance_has_the_return_of_max_steps():
    # From room 2 it takes three moves to get to room 5, and each from the third on pays 100.
    best = api.solve("six-rooms", start="2", max_steps=10).problem.optimum.performance
    assert (best.expected_return, best.uncapped_return) == (800, np.inf)
