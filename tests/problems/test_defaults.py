"""With no settings, training ends on a shortest safe route."""

import pytest

import tui_rl
from tests.helpers import codes, drawn, lake, ledge, maze, room
from tui_rl import api
from tui_rl.jit.kernels import interpreting
from tui_rl.learning.registry import CONTROLLERS
from tui_rl.maps.catalogue import bundled_names
from tui_rl.problems import defaults

# With the book's settings Dyna-Q often falls short on these, as their descriptions say.
FALL_SHORT = ("dyna-maze", "blocking-maze", "shortcut-maze")
# The predictions, those that show a bias, and one that takes seconds.
APART = ("random-walk", "random-walk-19", "maximization-bias", "gambler", "car-rental")


def assert_finds_shortest(map, **settings):
    result = api.train(map, **settings)
    assert (result.run.ending, result.optimal, codes(result)) == ("optimal", True, [])
    assert result.route.steps == result.run.problem.shortest_steps


@pytest.mark.parametrize("name", sorted({*bundled_names()} - {*FALL_SHORT, *APART}))
def test_a_bundled_map_ends_optimal_with_no_findings(name):
    for seed in range(5):
        result = api.train(name, seed=seed)
        assert (result.optimal, codes(result)) == (True, [])


def test_car_rental_ends_within_the_margin():
    result = api.train("car-rental")
    assert (result.optimal, codes(result)) == (True, [])


def test_the_gambler_is_overestimated_and_the_finding_says_so(monkeypatch):
    monkeypatch.setattr(defaults, "SMALLEST_BUDGET", 10_000_000)
    (found,) = api.train("gambler").findings
    assert (found.code, found.advice) == ("maximization-bias", {"algorithm": "double-q"})


def test_an_ending_that_is_written_as_a_loop_is_learnt_to_be_worth_nothing():
    rows = [("a", "work", "z", 1, 10), ("a", "rest", "z", 1, 1), ("z", "rest", "z", 1, 0)]
    with interpreting():
        result = api.train(tui_rl.from_transitions(rows), gamma=1, steps=3000, max_steps=5)
    assert (result.q.max(axis=1).tolist(), codes(result)) == ([10, 0], [])


def test_free_circling_with_no_goal_gives_no_reason_to_finish():
    result = api.train("six-rooms", goal="5", gamma=1, steps=5000)
    assert (codes(result)[0], result.findings[0].advice["gamma"]) == ("no-reason-to-finish", 0.9)


def test_the_one_bundled_map_that_may_not_says_so():
    assert "longer route" in api.load("dyna-maze").description
    results = [api.train("dyna-maze", seed=seed) for seed in range(10)]
    assert {(result.optimal, bool(result.findings)) for result in results} == {
        (True, False),
        (False, True),
    }


@pytest.mark.parametrize("explore", ["epsilon-greedy", "softmax"])
@pytest.mark.parametrize("algorithm", CONTROLLERS)
def test_each_learner_solves_mazes_with_loops(algorithm, explore):
    size = 11 if algorithm == "monte-carlo" else 21
    for seed in range(6):
        assert_finds_shortest(maze(size, seed), algorithm=algorithm, explore=explore, seed=seed)


@pytest.mark.parametrize("algorithm", ["q-learning", "sarsa"])
@pytest.mark.parametrize(
    "map",
    [maze(61), room(50), lake(30, 1), lake(30, 2), ledge(300), drawn(f"HS{'.' * 200}G")],
    ids=["maze", "room", "lake", "another lake", "ledge", "hole by the start"],
)
def test_the_usual_learners_solve_every_shape(map, algorithm):
    for seed in range(3):
        assert_finds_shortest(map, algorithm=algorithm, seed=seed)


@pytest.mark.parametrize(
    ("algorithm", "explore", "size", "seed"),
    [
        ("monte-carlo", "epsilon-greedy", 11, 32),
        ("monte-carlo", "softmax", 11, 29),
        ("double-q", "epsilon-greedy", 21, 45),
        ("double-q", "softmax", 21, 56),
    ],
)
def test_mazes_where_too_little_exploring_settles_on_a_longer_route(algorithm, explore, size, seed):
    assert_finds_shortest(maze(size, seed), algorithm=algorithm, explore=explore, seed=seed)


@pytest.mark.parametrize("name", ["chase", "frozen-lake-8x8"])
def test_sarsa_solves_a_game_and_a_lake(name):
    assert all(api.train(name, algorithm="sarsa", seed=seed).optimal for seed in range(2))


def test_free_steps_still_give_the_shortest_route():
    assert_finds_shortest(maze(21), step_reward=0)


def test_a_small_prize_nearby_does_not_hide_a_large_one():
    assert api.train(drawn(f"+1 . S {'. ' * 11}+50")).route.total == 39


def test_a_slippery_room_is_solved():
    assert api.train(room(20), slip=0.2).optimal


@pytest.mark.parametrize("seed", range(4))
def test_unlucky_falls_on_a_slippery_lake_do_not_bury_the_best_route(seed):
    assert api.train(lake(12, 1), slip=0.2, seed=seed).optimal


def test_auto_runs_long_enough_to_show_the_plateau():
    assert api.train(drawn("S.G")).run.position.episodes == 300


@pytest.mark.parametrize(("length", "count"), [("episodes", 7), ("steps", 123), ("episodes", 0)])
def test_a_length_is_kept_exactly(length, count):
    run = api.train("tutorial-5x5", **{length: count}).run
    assert (getattr(run.position, length), run.ending) == (count, "length")


def test_first_visit_monte_carlo_solves_mazes_with_loops():
    for seed in range(4):
        assert_finds_shortest(maze(11, seed), algorithm="monte-carlo", visits="first", seed=seed)


def test_the_advice_takes_n_step_sarsa_along_the_cliff():
    found = api.train("cliff-walking", algorithm="n-step-sarsa").findings[0]
    assert found.code == "on-policy-route"
    assert api.train("cliff-walking", algorithm="n-step-sarsa", **found.advice).optimal
