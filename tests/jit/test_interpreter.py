"""The same source gives the same results, bit for bit, compiled and in the interpreter."""

import pytest

import tui_rl
from tests.helpers import fingerprint, run_python
from tests.recorded.cases import WORLDS
from tests.runs.stories import told
from tui_rl.jit.kernels import interpreting
from tui_rl.learning.registry import CONTROLLERS

pytestmark = pytest.mark.filterwarnings("error")


def trained(world, algorithm):
    map, settings = WORLDS[world]
    result = tui_rl.train(map, algorithm=algorithm, steps=600, **{"max_steps": 60} | settings)
    optimum = result.run.problem.optimum
    return fingerprint(result.run), result.report(), optimum.values.tobytes()


@pytest.mark.parametrize(
    ("world", "algorithm"),
    [
        *((world, name) for world in ("softmax", "holes and slip") for name in CONTROLLERS),
        *((world, "q-learning") for world in WORLDS if world not in ("softmax", "holes and slip")),
    ],
)
def test_learning_solving_and_judging(world, algorithm):
    with interpreting():
        interpreted = trained(world, algorithm)
    assert interpreted == trained(world, algorithm)


@pytest.mark.parametrize("algorithm", CONTROLLERS)
def test_a_run_can_change_over_in_the_middle(algorithm):
    with interpreting():
        run = told(algorithm, steps=1600)
    run.advance(500)
    assert fingerprint(run) == fingerprint(told(algorithm, steps=2100))


def test_numba_is_imported_only_for_the_first_compiled_call():
    script = """
import sys, tui_rl, tui_rl.cli.headless, tui_rl.comparing.comparison, tui_rl.exporting.files
from tui_rl.jit.kernels import interpreting
with interpreting():
    print(tui_rl.train("tutorial-5x5", episodes=100).optimal, "numba" in sys.modules)
print(tui_rl.solve("tutorial-5x5").route.outcome, "numba" in sys.modules)
"""
    assert run_python(script).split() == ["True", "False", "goal", "True"]
