"""Which runs are predictions, their true values, their defaults and what they report."""

import json

import numpy as np
import pytest

from tests.helpers import RIGHT, codes, corridor, drawn
from tui_rl import InputError, api
from tui_rl.analysis.verdict_text import describe_context, describe_verdict
from tui_rl.api.training import problem_to_train
from tui_rl.jit.kernels import interpreting
from tui_rl.learning.registry import PREDICTORS

# Staying pays for ever, so at gamma 1 the optimum has no bound.
STAY_OR_GO = "gamma = 1\nstart = 'a'\n[transitions]\na stay a 1 1\na go end 1 5\nb go a 1 100\n"


def truth(world, policy="random", **settings):
    return problem_to_train(world, None, policy, **settings).prediction


def test_the_true_values_are_the_books():
    assert truth("gridworld").values[:5] == pytest.approx(
        [3.3090, 8.7893, 4.4276, 5.3224, 1.4922], abs=1e-4
    )
    assert truth("small-gridworld").values[1:4] == pytest.approx([-14, -20, -22])
    walk = truth("random-walk", None)
    assert walk.values[walk.in_order()] == pytest.approx(np.arange(1, 6) / 6)


def test_the_value_of_the_optimal_policy_is_the_optimum_in_the_same_world():
    # Here the default reward of a hole comes from solving.
    ledge = drawn("S...........G/HHHHHHHHHHHHH", "slip = 0.5")
    best = api.solve(ledge)
    problem = problem_to_train(ledge, None, best.policy)
    assert problem.settings.hole_reward == best.problem.settings.hole_reward == -500
    assert problem.prediction.values[0] == pytest.approx(best.value)


def test_the_error_is_over_the_states_that_the_policy_reaches():
    result = api.train(STAY_OR_GO, policy="random", episodes=0, initial_q=2)
    assert result.report()["true_values"] == {"a": pytest.approx(6)}
    assert (result.rms_error, result.max_error) == pytest.approx((4, 4))


def test_only_the_policys_own_value_needs_a_bound():
    with pytest.raises(InputError, match="no bound"):
        api.solve(STAY_OR_GO)
    assert truth(STAY_OR_GO, "go").values[0] == pytest.approx(5)
    with pytest.raises(InputError, match=r"never ends an episode.*Set gamma below 1"):
        truth(STAY_OR_GO, {"a": "stay", "b": "go"})


@pytest.mark.parametrize(("rewards", "is_refused"), [((1, -1), True), ((0, 0), False)])
def test_a_cycle_has_a_value_at_gamma_1_only_if_it_pays_nothing(rewards, is_refused):
    world = "gamma = 1\n[transitions]\ns go a 1 3\na go b 1 {}\nb go a 1 {}\n".format(*rewards)
    if is_refused:
        with pytest.raises(InputError, match="never settles"):
            truth(world)
    else:
        assert truth(world).values.tolist() == pytest.approx([3, 0, 0])


@pytest.mark.parametrize(
    ("world", "settings", "message"),
    [
        ("gridworld", {"algorithm": "td"}, "needs one. Give --policy random"),
        ("gridworld", {"algorithm": "sarsa", "policy": "random"}, "cannot be given one"),
        ("gridworld", {"agent": object, "policy": "random"}, "agent|built-in learners"),
        (drawn("SG", 'policy = "random"'), {}, "policy"),
    ],
)
def test_a_learner_and_a_policy_must_go_together(world, settings, message):
    with pytest.raises(InputError, match=message):
        api.train(world, **settings)


@pytest.mark.parametrize(
    ("world", "policy", "settings", "algorithm", "predicts"),
    [
        ("random-walk", None, {}, "td", True),
        ("random-walk", None, {"algorithm": "monte-carlo"}, "monte-carlo", True),
        ("random-walk", None, {"algorithm": "sarsa"}, "sarsa", False),
        ("gridworld", None, {"algorithm": "monte-carlo"}, "monte-carlo", False),
        (drawn("S.G", 'algorithm = "dyna-q"'), "random", {}, "td", True),
    ],
)
def test_which_task_a_run_has(world, policy, settings, algorithm, predicts):
    problem = problem_to_train(world, None, policy, **settings)
    assert (problem.settings.algorithm, problem.prediction is not None) == (algorithm, predicts)
    assert api.solve(world).problem.prediction is None


@pytest.mark.parametrize("algorithm", PREDICTORS)
@pytest.mark.parametrize("world", ["gridworld", "small-gridworld", "racecar", "frozen-lake-4x4"])
def test_the_defaults_come_within_one_percent(world, algorithm):
    result = api.train(world, policy="random", algorithm=algorithm, episodes="auto")
    assert (result.run.ending, result.findings) == ("accurate", [])
    assert result.rms_error <= 0.01 * np.abs(result.true_values).max()
    episodes, errors = result.error_curve
    assert (episodes[-1], errors[-1]) == (result.run.position.episodes, result.rms_error)
    assert episodes[:129].tolist() == list(range(129))


def test_monte_carlo_by_default_takes_the_plain_average_of_whole_returns():
    result = api.train("tutorial-5x5", policy="random", algorithm="monte-carlo", episodes=0)
    assert result.settings.max_steps >= 19 * result.prediction.truth.length
    assert (
        str(problem_to_train(corridor(9), None, "random", algorithm="monte-carlo").settings.alpha)
        == "inverse:1:1/visit"
    )


def test_without_chance_alpha_is_one():
    with interpreting():
        result = api.train(corridor(3), policy=[RIGHT] * 4, episodes=3)
    assert (result.values.tolist(), result.rms_error) == ([8, 9, 10, 0], pytest.approx(0))


def test_nothing_claims_optimality():
    result = api.train("random-walk")
    report = result.report()
    words = [describe_verdict(result.verdict), describe_context(result.verdict), repr(result)]
    assert result.optimal is None
    assert "optimal" not in json.dumps([report, words]).lower()
    gaps = [report["estimates"][name] - (n + 1) / 6 for n, name in enumerate("ABCDE")]
    assert report["rms_error"] == pytest.approx(np.sqrt(np.mean(np.square(gaps))))


def test_diverging_traces_stay_finite_and_the_advice_cures_them(tmp_path):
    settings = {"algorithm": "td-lambda", "lambda_": 1, "episodes": 300}
    result = api.train("random-walk-19", alpha=1, **settings)
    assert codes(result) == ["estimates-diverge"]
    result.save(tmp_path / "a.run")
    assert api.open_run(tmp_path / "a.run").rms_error == result.rms_error < np.inf
    assert api.train("random-walk-19", **settings, **result.findings[0].advice).rms_error < 0.2


def test_cut_episodes_are_a_finding_for_monte_carlo_alone():
    settings = {"policy": "random", "max_steps": 5, "episodes": 200}
    cut = api.train("small-gridworld", algorithm="monte-carlo", **settings)
    assert (codes(cut), cut.findings[0].advice) == (["episodes-cut-short"], {"max_steps": 1000})
    assert codes(api.train("small-gridworld", **settings)) == []


def test_a_state_that_was_never_visited_is_named():
    world = (
        "start = 'a'\n[transitions]\na go end 0.999999999 0\na go rare 1e-9 0\nrare go end 1 9\n"
    )
    (found,) = api.train(world, episodes=50).findings
    assert found.code == "states-seldom-visited"
    assert "never visited, such as rare" in found.message


@pytest.mark.parametrize("world", ["four-by-three", "recycling-robot", "chase"])
def test_each_outcome_is_traced_back_to_the_action_that_was_taken(world):
    prediction = truth(world)
    whole, left = prediction.world.dynamics, prediction.truth.world.dynamics
    for state in prediction.scored[:8].tolist():
        induced = left.outcomes_of(state, 0)
        choices = [prediction.choice(state, outcome) for outcome in range(len(induced.next))]
        assert len(set(choices)) == len(choices)
        for (action, outcome), to, chance in zip(
            choices, induced.next, induced.chance, strict=True
        ):
            own = whole.outcomes_of(state, action)
            assert own.next[outcome] == to
            assert own.chance[outcome] * prediction.chances[state, action] == pytest.approx(chance)
