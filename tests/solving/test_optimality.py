"""The rule of the verdict, held against a solver that shares nothing with ours."""

import os
import random
import re
from decimal import Decimal

import numpy as np
import pytest

from tests.solving.brute_force import ENDINGS, Grid, Solver, goal_chances, step_counts
from tui_rl import api
from tui_rl.analysis.judging import judge_table
from tui_rl.analysis.verdict_text import describe_optimum, describe_verdict

pytestmark = pytest.mark.filterwarnings("error")

WORLDS = int(os.environ.get("TUI_RL_TEST_WORLDS", "80"))
SIZES = (1e-6, 1e-3, 1, 10, 1e3, 1e6, 1e9, 1e12)


def worlds(rewards, **kind):
    """Each with a source of chance and the product's solution, of those that it accepts."""
    accepted = 0
    for seed in range(WORLDS):
        draws = random.Random(seed)
        grid = Grid.random(seed, **kind).with_settings(**rewards(draws))
        if solution := grid.solution():
            accepted += 1
            yield grid, solution, draws
    assert accepted > WORLDS / 2


def any_rewards(draws):
    return {
        "step_reward": -draws.choice([*SIZES, 0]),
        "goal_reward": draws.choice(SIZES),
        "hole_reward": -draws.choice([*SIZES, 0]),
        "cliff_reward": -draws.choice(SIZES),
        "gamma": draws.choice([1, 1, 1, 0.5, 0.9, 0.999]),
    }


def usual_rewards(draws):
    return {
        "step_reward": -draws.choice([1, 2, 0.25]),
        "goal_reward": draws.choice([0, 1, 10, 100]),
        "hole_reward": -draws.choice([1, 10, 100]),
        "cliff_reward": -draws.choice([3, 100]),
        "gamma": 1,
    }


def policies_near(policy, solution, draws, count=8):
    """With a few actions changed, which is where a verdict is hardest."""
    states = np.flatnonzero(solution.problem.world.playable).tolist()
    for _ in range(count):
        changed = policy.copy()
        for state in draws.choices(states, k=draws.choice([1, 1, 2, 3])):
            changed[state] = draws.randrange(4)
        yield changed


def verdicts(solution, policies):
    return [solution.problem.assess(policy, effort=0).optimal for policy in policies]


def assert_reads_well(text):
    assert not re.search(r"\b(inf|nan|none)\b", text), text
    pairs = r"(-?[\d.,e+-]+%?)(?: of the time,)? against (-?[\d.,e+-]*\d%?)"
    assert all(one != other for one, other in re.findall(pairs, text)), text


def test_a_verdict_agrees_with_the_true_regret():
    seen = set()
    for grid, solution, draws in worlds(any_rewards):
        problem = solution.problem
        solver = Solver.of(grid, problem.settings)
        best = solver.best_policy()
        value = solver.value(best)
        assert solution.value == pytest.approx(float(value), rel=1e-6, abs=1e-3), grid
        for policy in [solution.policy, best, *policies_near(best, solution, draws)]:
            found, regret = problem.assess(policy, effort=0), float(value - solver.value(policy))
            seen.add((found.optimal, found.exact))
            if not found.certain:
                continue
            if found.optimal:
                rounding = 1e-8 * abs(float(value)) * (problem.settings.gamma < 1)
                free = 1e-6 * abs(float(value)) * (problem.settings.step_reward == 0)
                assert regret <= problem.judge.margin * 1.001 + rounding + free + 1e-30, grid
            else:
                assert regret > 0, grid
    assert seen == {(True, True), (True, False), (False, False)}


def test_the_solvers_own_answer_is_optimal():
    for grid, solution, _ in worlds(any_rewards):
        assert api.judge(grid.text, solution.q, **grid.settings).optimal, grid
        assert verdicts(solution, [solution.policy, solution.problem.optimum.policy]) == [True] * 2


def test_scaling_all_rewards_changes_no_verdict():
    def rewards(draws):
        free = {"step_reward": 0} if draws.random() < 0.2 else {}
        return usual_rewards(draws) | free | {"gamma": draws.choice([1, 0.9, 0.99])}

    for grid, solution, draws in worlds(rewards):
        policies = list(policies_near(solution.policy, solution, draws))
        for factor in (4e-6, 0.3, 1e10):
            scaled = {name: factor * grid.settings[name] for name in grid.settings if "_" in name}
            other = grid.with_settings(**scaled).solution()
            assert verdicts(other, policies) == verdicts(solution, policies), (grid, factor)


def test_adding_to_every_ending_changes_no_verdict_at_gamma_one():
    for grid, solution, draws in worlds(usual_rewards):
        policies = list(policies_near(solution.policy, solution, draws))
        for more in (1000, -1e6, 1e12 - 100):
            shifted = {name: grid.settings[name] + more for name in ENDINGS}
            other = grid.with_settings(**shifted).solution()
            assert verdicts(other, policies) == verdicts(solution, policies), (grid, more)


def test_a_fifth_more_steps_to_the_same_ending_is_never_optimal():
    def rewards(draws):
        return any_rewards(draws) | {"step_reward": -draws.choice(SIZES), "gamma": 1}

    detours = 0
    for grid, solution, draws in worlds(rewards, symbols="........XHT"):
        best = Solver.of(grid, solution.problem.settings).best_policy()
        steps, chances = step_counts(grid), goal_chances(grid)
        fewest, chance = steps.value(best), chances.value(best)
        for policy in policies_near(best, solution, draws, count=12):
            same_ending = abs(chances.value(policy) - chance) < Decimal("1e-30")
            if same_ending and steps.value(policy) >= fewest * Decimal("1.1999"):
                detours += 1
                assert verdicts(solution, [policy]) == [False], (grid, policy)
    assert detours > WORLDS / 2


def test_with_no_reward_given_the_optimum_goes_for_the_goal_and_has_the_time():
    lowered = 0
    for grid, solution, _ in worlds(
        lambda draws: {}, symbols="......XHHHCT", slips=(0.05, 0.2, 0.5)
    ):
        chances, settings = goal_chances(grid), solution.problem.settings
        most = chances.value(chances.best_policy())
        assert chances.value(solution.policy) >= most - Decimal("0.01"), grid
        assert settings.max_steps >= step_counts(grid).value(solution.policy), grid
        assert solution.findings == [], grid
        lowered += settings.hole_reward < -100
    assert lowered


def test_advice_from_before_training_removes_its_finding():
    def rewards(draws):
        given = any_rewards(draws) | {"max_steps": draws.choice([2, 5, 20]), "bump_reward": 0}
        given["step_reward"] *= draws.choice([1, 1, -1])
        return {name: value for name, value in given.items() if draws.random() < 0.5}

    followed = set()
    for grid, solution, _ in worlds(rewards):
        for found in solution.findings:
            assert_reads_well(found.message)
            if found.advice:
                followed.add(found.code)
                cured = grid.with_settings(**found.advice).solution()
                assert found.code not in [each.code for each in cured.findings], grid
    assert followed >= {"cap-too-short", "looping-is-optimal", "dying-is-optimal"}


def test_no_verdict_shows_infinity_or_equal_numbers_as_different():
    for _, solution, draws in worlds(any_rewards):
        assert_reads_well(" ".join(describe_optimum(solution.problem)))
        for policy in policies_near(solution.policy, solution, draws, count=4):
            verdict = judge_table(solution.problem, np.eye(4)[policy], known=[])
            assert_reads_well(describe_verdict(verdict))
