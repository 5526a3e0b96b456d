"""`continuing`, `rewards-on` and `start anywhere` with all else that a grid has, on random ones."""

import math
import re
from functools import cache
from itertools import product

import numpy as np
import pytest

from tests.maps.support import contents
from tests.worlds.reference import FEATURES, Grid, Reference
from tui_rl import api
from tui_rl.analysis.problem_findings import check_problem
from tui_rl.maps.native import read_native
from tui_rl.maps.places import find_cell
from tui_rl.maps.writing import write_map
from tui_rl.problems.defaults import rules_of
from tui_rl.support.errors import InputError
from tui_rl.worlds.dynamics import ENDS

SEEDS = range(30)
ENDINGS = ("goal", "hole", "crash")
# The reference's γ 1 is a little less, so a return with no bound is only very low.
HOPELESS = -1e7

pytestmark = pytest.mark.filterwarnings("error")
each_feature = pytest.mark.parametrize("feature", FEATURES)


@cache
def attempts(feature):
    """Each random grid, with its problem or the reason why it is refused."""
    found = []
    for seed in SEEDS:
        grid = Grid.random(feature, seed)
        try:
            found.append((grid, api.solve(grid.text, **grid.settings).problem))
        except InputError as error:
            found.append((grid, str(error)))
    return found


@cache
def solved(feature):
    found = [
        (problem, Reference(grid, problem.settings), f"{grid.settings}\n{grid.text}")
        for grid, problem in attempts(feature)
        if not isinstance(problem, str)
    ]
    assert len(found) > len(SEEDS) / 2
    return found


def with_goals(feature):
    return [each for each in solved(feature) if not each[0].settings.continuing]


def about(value):
    return pytest.approx(value, rel=1e-4, abs=1e-4)


def merged(outcomes):
    chances = {}
    for chance, *effect in outcomes:
        chances[*effect] = chances.get((*effect,), 0) + chance
    return {effect: round(chance, 9) for effect, chance in chances.items() if chance}


@each_feature
def test_every_start_and_move_is_as_the_manual_says(feature):
    for problem, reference, case in solved(feature):
        world, number = problem.world, reference.number
        assert np.flatnonzero(world.playable).tolist() == [*map(number, reference.states)], case
        assert world.dynamics.starts.tolist() == [*map(number, reference.starts)], case
        for state, action in product(reference.states, reference.actions):
            ours = world.dynamics.outcomes_of(number(state), action)
            following = np.where(ours.event < ENDS, ours.next, None)
            expected = (
                (chance, move.reward, move.next and number(move.next))
                for chance, move in reference.outcomes(state, action)
            )
            found = zip(ours.chance, ours.reward, following, strict=True)
            assert merged(found) == merged(expected), (state, action, case)


@each_feature
def test_the_optimal_values_are_the_references(feature):
    for problem, reference, case in solved(feature):
        values = reference.values()
        assert problem.optimum.uncapped.value == about(reference.mean(values)), case
        for state, value in values.items():
            expected = about(value) if value > HOPELESS else -math.inf
            assert problem.optimum.values[reference.number(state)] == expected, case


@each_feature
def test_a_grid_is_refused_only_where_a_start_has_no_way_to_finish(feature):
    for grid, refusal in attempts(feature):
        if not isinstance(refusal, str):
            continue
        map = api.load(grid.text, **grid.settings)
        reference, case = Reference(grid, rules_of(map, map.settings)), (refusal, grid.text)
        assert not reference.rules.continuing, case
        to_goal, to_end = reference.distances(), reference.distances(ENDINGS)
        if "cannot be reached" in refusal:
            name = re.search(r"start at ([\w,]+)", refusal)[1]
            blamed = 0, find_cell(map, name, "the start")
            assert math.isinf(to_goal[blamed]), case
            is_hopeless = all(math.isinf(to_goal[start]) for start in reference.starts)
            assert is_hopeless or math.isinf(to_end[blamed]), case
        else:
            assert "risks a trap" in refusal, case
            assert math.inf in to_end.values(), case


@each_feature
def test_the_shortest_route_is_that_of_the_farthest_start_and_fits_in_an_episode(feature):
    for problem, reference, case in with_goals(feature):
        safe, any_way = reference.distances(safe=True), reference.distances()
        lengths = [safe[start] for start in reference.starts if safe[start] < math.inf]
        if lengths and feature != "roads":
            assert problem.shortest_steps == max(lengths), case
        farthest = max(any_way[start] for start in reference.starts if any_way[start] < math.inf)
        assert problem.settings.max_steps >= farthest, case


@each_feature
def test_with_default_rewards_the_optimum_wins_about_as_often_as_any_policy(feature):
    for problem, reference, case in with_goals(feature):
        wins = reference.mean(reference.values(problem.optimum.policy, of_winning=True))
        most = reference.mean(reference.values(of_winning=True))
        assert problem.optimum.uncapped.uncapped_goal_chance == about(wins), case
        assert problem.surest_goal_chance == about(most), case
        codes = {found.code for found in check_problem(problem)}
        is_blamed = bool(codes & {"dying-is-optimal", "looping-is-optimal"})
        assert is_blamed or wins >= most / 2 - 1e-4, case
        assert not is_blamed or wins < most - 0.01, case
        is_priced = {"gamma", "hole_reward", "bump_reward"} & set(reference.grid.settings)
        if not (is_priced or reference.grid.places("-2")):
            assert wins > most - 0.011, case


@each_feature
def test_a_continuing_grid_has_no_finding_about_goals(feature):
    for problem, _, case in solved(feature):
        if problem.settings.continuing:
            assert {found.code for found in check_problem(problem)} <= {"cap-too-short"}, case


@each_feature
def test_the_verdict_on_a_policy_with_one_change_follows_its_value(feature):
    draws = np.random.default_rng(0)
    for problem, reference, case in solved(feature):
        best = reference.mean(reference.values())
        assert problem.assess(problem.optimal_policy, effort=0).exact, case
        for start in draws.choice(problem.world.dynamics.starts, 2):
            policy = problem.optimal_policy.copy()
            policy[start] = draws.choice(reference.actions)
            found = problem.assess(policy, effort=0)
            regret = best - reference.mean(reference.values(policy))
            assert found.regret == (about(regret) if regret < -HOPELESS / 100 else math.inf), case
            if found.optimal:
                assert regret <= problem.judge.margin + 1e-6, case
            else:
                assert found.regret > 0, case


@each_feature
def test_a_written_map_is_the_same_map(feature):
    for problem, _, case in solved(feature):
        assert contents(read_native(write_map(problem.map))) == contents(problem.map), case
