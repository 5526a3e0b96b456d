"""Worlds with named states, actions that differ by state, no picture and no goal."""

import json
from itertools import product

import numpy as np
import pytest

import tui_rl
from tests.helpers import codes, fingerprint
from tui_rl.analysis import narration
from tui_rl.analysis.judging import judge_table
from tui_rl.analysis.verdict_text import describe_optimum
from tui_rl.jit.kernels import interpreting
from tui_rl.learning.registry import CONTROLLERS
from tui_rl.runs.events import Drive
from tui_rl.runs.run import Run


def process(rows):
    """From {(state, action): [(chance, next, reward), ...]}. It starts in the first state."""
    listed = [
        (state, action, following, chance, reward)
        for (state, action), outcomes in rows.items()
        for chance, following, reward in outcomes
    ]
    return tui_rl.from_transitions(listed, start=listed[0][0])


# Sutton and Barto, example 3.3. Recharging is not allowed when high.
ROBOT = process(
    {
        ("high", "search"): [(0.8, "high", 2), (0.2, "low", 2)],
        ("high", "wait"): [(1, "high", 1)],
        ("low", "search"): [(0.6, "low", 2), (0.4, "high", -3)],
        ("low", "wait"): [(1, "low", 1)],
        ("low", "recharge"): [(1, "high", 0)],
    }
)
SEARCH, WAIT, RECHARGE = range(3)
ERRAND = process(
    {
        ("home", "walk"): [(1, "shop", -2)],
        ("home", "stay"): [(1, "home", -1)],
        ("shop", "buy"): [(1, "done", 5)],
    }
)


def test_the_recycling_robot_is_solved():
    best = tui_rl.solve(ROBOT)
    high = 2 / (1 - 0.9 * (0.8 + 0.2 * 0.9))
    assert best.values == pytest.approx([high, 0.9 * high])
    assert best.policy.tolist() == [SEARCH, RECHARGE]
    assert (best.q[0, RECHARGE], best.best_actions.sum()) == (-np.inf, 2)
    assert best.findings == []


@pytest.mark.parametrize("seed", range(25))
def test_only_the_best_of_all_allowed_policies_is_exact(seed):
    draws = np.random.default_rng(seed)
    rows = {}
    for state in "abc":
        for action in draws.permutation([*"xyz"])[: draws.integers(1, 4)]:
            # Each state can lead to each, so that every choice counts.
            outcomes = zip(draws.dirichlet([3] * 3), "abc", draws.normal(size=3), strict=True)
            rows[state, str(action)] = list(outcomes)
    map = process(rows)
    best, values = tui_rl.solve(map), {}
    allowed, names = np.isfinite(best.q), map.table.actions
    for policy in product(*(np.flatnonzero(row).tolist() for row in allowed)):
        taken = [rows[state, names[action]] for state, action in zip("abc", policy, strict=True)]
        chance, reward = (np.array([[each[n] for each in row] for row in taken]) for n in (0, 2))
        values[policy] = np.linalg.solve(np.eye(3) - 0.9 * chance, (chance * reward).sum(axis=1))
    winner = max(values, key=lambda policy: values[policy].sum())
    assert best.values == pytest.approx(values[winner])
    assert tuple(best.policy) == winner
    for policy, value in values.items():
        q = np.where(allowed, np.eye(len(names))[list(policy)], 9)
        verdict = judge_table(best.problem, q)
        assert (tuple(verdict.policy), verdict.assessment.exact) == (policy, policy == winner)
        assert verdict.assessment.regret == pytest.approx(values[winner][0] - value[0])


@pytest.mark.parametrize("explore", ["epsilon-greedy", "softmax"])
@pytest.mark.parametrize("algorithm", CONTROLLERS)
def test_no_learner_takes_or_values_what_is_not_allowed(algorithm, explore):
    with interpreting():
        result = tui_rl.train(ROBOT, algorithm=algorithm, explore=explore, steps=500, max_steps=20)
    assert (result.visits[0, RECHARGE], result.q[0, RECHARGE]) == (0, -np.inf)
    assert np.abs(result.q[result.run.problem.world.allowed]).max() <= 30
    assert result.visits.sum() == 500


@pytest.mark.parametrize("algorithm", ["expected-sarsa", "double-q"])
def test_exploring_is_even_among_the_allowed_actions(algorithm):
    settings = {"algorithm": algorithm, "epsilon": 1}
    visits = tui_rl.train(ROBOT, steps=100_000, **settings).visits
    shares = visits / visits.sum(axis=1, keepdims=True)
    assert shares == pytest.approx(np.array([[1 / 2, 1 / 2, 0], [1 / 3] * 3]), abs=0.02)
    with interpreting():
        interpreted = tui_rl.train(ROBOT, steps=500, **settings)
    assert fingerprint(interpreted.run) == fingerprint(
        tui_rl.train(ROBOT, steps=500, **settings).run
    )


def test_expected_sarsa_takes_the_mean_of_the_allowed_actions():
    with interpreting():
        run = Run(tui_rl.solve(ROBOT, algorithm="expected-sarsa", epsilon=1).problem)
        for _ in range(50):
            before = run.q.copy()
            run.advance(1)
            row = before[run.last_update.next_state]
            assert run.last_update.ahead == pytest.approx(row[np.isfinite(row)].mean())


def test_what_is_not_allowed_cannot_be_driven():
    run = Run(tui_rl.solve(ROBOT).problem)
    with pytest.raises(tui_rl.InputError, match="no action"):
        run.apply(Drive(RECHARGE))
    run.apply(Drive(WAIT))
    moved = narration.describe_step(run.problem, run.last_update, 1)
    assert moved == "Step 1, driven: high wait → high, reward 1"


@pytest.mark.parametrize("map", [ROBOT, ERRAND], ids=["continuing", "episodic"])
def test_it_is_learnt_saved_and_described_with_no_word_of_a_goal(map, tmp_path):
    short = tui_rl.train(map, steps=2)
    short.save(tmp_path / "a.run")
    result = tui_rl.open_run(tmp_path / "a.run").resume(episodes="auto")
    assert result.optimal
    assert np.array_equal(result.q, short.resume(episodes="auto").q)
    problem, report = result.run.problem, json.loads(json.dumps(result.report(), allow_nan=False))
    assert report["route"]["names"][0] == map.table.states[0]
    words = [repr(short), repr(result), narration.describe_shortest(problem)]
    words += [*describe_optimum(problem), *(found.message for found in short.findings)]
    assert not [text for text in words if "goal" in text or "hole" in text]


@pytest.mark.parametrize("algorithm", ["q-learning", "expected-sarsa"])
def test_many_actions_are_learnt_alike_with_and_without_compiling(algorithm):
    draws = np.random.default_rng(0)
    rows = [
        (state, f"a{action}", following, 1 / 2, draws.normal(), 1)
        for state in range(3)
        for action in range(state, 40, 1 + state)
        for following in draws.permutation(4)[:2]
    ]
    settings = {"algorithm": algorithm, "steps": 400, "epsilon": 0.3, "ties": "random"}
    with interpreting():
        interpreted = tui_rl.train(tui_rl.from_transitions(rows), **settings)
    compiled = tui_rl.train(tui_rl.from_transitions(rows), **settings)
    assert fingerprint(interpreted.run) == fingerprint(compiled.run)
    assert not compiled.visits[np.isinf(compiled.q)].any()


def test_an_ending_is_only_an_end():
    best = tui_rl.solve(ERRAND, gamma=1)
    assert (best.value, best.route.outcome) == (3, "end")
    assert narration.describe_route(best.route) == "the end at done after 2 steps, return 3"


@pytest.mark.parametrize("reward", [1, -1])
def test_a_return_with_no_bound_is_refused(reward):
    with pytest.raises(tui_rl.InputError, match="no bound"):
        tui_rl.solve(process({("here", "stay"): [(1, "here", reward)]}), gamma=1)


@pytest.mark.parametrize(
    ("rows", "settings"),
    [
        (
            {("a", "x"): [(1, "z", 1)], ("a", "y"): [(1, "b", 0)], ("b", "x"): [(1, "z", 1.05)]},
            {"gamma": 1},
        ),
        ({("a", "x"): [(1, "a", -2)], ("a", "y"): [(1, "a", -1)]}, {"algorithm": "sarsa"}),
    ],
    ids=["no dawdling", "no danger"],
)
def test_findings_about_the_way_to_a_goal_need_one(rows, settings):
    with interpreting():
        assert codes(tui_rl.train(process(rows), steps=0, **settings)) == ["needs-more-training"]
