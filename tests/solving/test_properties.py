import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.worlds.strategies import KINDS, maps, rules, solved
from tui_rl.analysis.problem_findings import check_problem
from tui_rl.runs.run import Run
from tui_rl.solving.evaluation import policy_values
from tui_rl.worlds.dynamics import ENDS

pytestmark = pytest.mark.filterwarnings("error")


def backup(dynamics, values, discount):
    ahead = np.where(dynamics.event < ENDS, values[dynamics.next], 0.0)
    return (dynamics.chance * (dynamics.reward + discount * ahead)).sum(axis=2)


def value_iteration(dynamics, discount, sweeps=3000):
    """The values, and which of them have settled."""
    values = np.zeros(dynamics.states)
    for _ in range(sweeps):
        previous, values = values, backup(dynamics, values, discount).max(axis=1)
        if np.abs(values - previous).max() < 1e-12:
            break
    return values, np.abs(values - previous) < 1e-10


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=40)
@given(data=st.data())
def test_the_solver_agrees_with_bellman_and_plain_value_iteration(kind, data):
    problem = solved(data.draw(maps(kind)), data.draw(rules(kind)))
    world, optimum = problem.world, problem.optimum
    dynamics, values = world.dynamics, optimum.values

    np.testing.assert_allclose(dynamics.chance.sum(axis=2), 1)
    assert dynamics.start_chance.sum() == pytest.approx(1)
    assert world.playable[dynamics.starts].all()
    assert world.playable[dynamics.next[dynamics.event < ENDS]].all()

    close = {"rtol": 1e-6, "atol": 1e-6}
    best = backup(dynamics, values, optimum.discount).max(axis=1)
    np.testing.assert_allclose(best, values, **close)
    np.testing.assert_allclose(
        policy_values(dynamics, optimum.policy, optimum.discount), values, **close
    )
    plain, settled = value_iteration(dynamics, optimum.discount)
    # With no discount and free waiting, value iteration keeps putting off a cost that a prize
    # brings with it, so there it is only an upper bound.
    going = dynamics.reward[dynamics.event < ENDS]
    if optimum.discount == 1 and (going >= 0).any():
        assert (values <= plain + 1e-6)[settled].all()
    else:
        np.testing.assert_allclose(values[settled], plain[settled], **close)
    assert problem.assess(problem.optimal_policy).optimal
    assert all(found.message for found in check_problem(problem))


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=15)
@given(data=st.data())
def test_default_q_learning_reaches_the_solvers_answer(kind, data):
    # Each further set of actions would cost another compilation.
    usual = rules(
        kind,
        slip=[] if kind == "roads" else [0.2],
        gamma=[0.9],
        step_reward=[-2, 0],
        goal_reward=[1, 100],
        hole_reward=[],
        bump_reward=[-3],
        diagonal=[],
        wait=[],
    )
    run = Run(solved(data.draw(maps(kind)), data.draw(usual)))
    run.advance()
    assert run.ending == "optimal"
    assert run.assess()[0].value == pytest.approx(
        run.problem.optimum.performance.value, 0.021, 0.021
    )
