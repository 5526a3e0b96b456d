"""The same source gives the same results, bit for bit, compiled and in the interpreter."""

import numpy as np
import pytest

import tui_rl
from tests.helpers import fingerprint, run_python
from tests.recorded.cases import WORLDS
from tests.runs.stories import told
from tui_rl.analysis.judging import judge_table
from tui_rl.analysis.reports import verdict_report
from tui_rl.jit.kernels import compiling, interpreting
from tui_rl.learning.registry import CONTROLLERS
from tui_rl.maps.catalogue import bundled_names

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
    with compiling():
        assert interpreted == trained(world, algorithm)


SMALL = [name for name in bundled_names() if name not in ("car-rental", "labyrinth", "pacman")]


@pytest.mark.parametrize("name", SMALL)
def test_solving_planning_and_judging_each_bundled_map(name):
    def results():
        solution = tui_rl.solve(name)
        q = solution.problem.world.masked(np.random.default_rng(0).random(solution.q.shape))
        verdict = judge_table(solution.problem, q)
        return solution.report(), verdict_report(verdict), tui_rl.plan(name, sweeps=3).report()

    with interpreting():
        interpreted = results()
    with compiling():
        assert interpreted == results()


@pytest.mark.parametrize("algorithm", CONTROLLERS)
def test_a_run_can_change_over_in_the_middle(algorithm):
    with interpreting():
        run = told(algorithm, steps=1600)
    with compiling():
        run.advance(500)
        assert fingerprint(run) == fingerprint(told(algorithm, steps=2100))


@pytest.mark.parametrize(
    ("work", "loads"),
    [
        ("tui_rl.train('tutorial-5x5', episodes=100).report()", False),
        ("tui_rl.judge('tutorial-5x5', tui_rl.solve('tutorial-5x5').q).report()", False),
        ("tui_rl.train('tutorial-5x5', steps=10**6)", True),
        ("tui_rl.solve('labyrinth')", True),
        ("while 'numba' not in sys.modules: tui_rl.solve('tutorial-8x8')", True),
    ],
)
def test_numba_is_loaded_only_for_a_long_job_or_after_many_short_ones(work, loads):
    script = f"import sys, tui_rl, tui_rl.cli.headless\n{work}\nprint('numba' in sys.modules)"
    assert run_python(script).strip() == str(loads)
