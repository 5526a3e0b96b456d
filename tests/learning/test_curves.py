"""Learning curves from the tutorials and from Sutton and Barto, as means over many seeds.

Each tolerance is about four standard errors.
"""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from tui_rl import api
from tui_rl.runs.run import Run
from tui_rl.solving.evaluation import greedy


def runs(map, seeds=200, **settings):
    problem = api.solve(map, **settings).problem
    for seed in range(seeds):
        run = Run(replace(problem, settings=replace(problem.settings, seed=seed)))
        run.advance()
        yield run


def mean_curve(runs, column="return"):
    return np.mean([run.history.episodes[column][: run.position.episodes] for run in runs], axis=0)


@pytest.mark.parametrize(
    ("map", "first", "last"), [("tutorial-5x5", -5.7, 2.92), ("tutorial-8x8", -48.6, 6.85)]
)
def test_the_tutorials(map, first, last):
    curve = mean_curve(runs(map))
    assert curve[:100].mean() == pytest.approx(first, abs=0.25)
    assert curve[-100:].mean() == pytest.approx(last, abs=0.025)


def test_q_learning_falls_off_the_cliff_more_than_sarsa():
    assert mean_curve(runs("cliff-walking"))[-100:].mean() == pytest.approx(-50.0, abs=2.5)
    sarsa = list(runs("cliff-walking", algorithm="sarsa"))
    assert mean_curve(sarsa)[-100:].mean() == pytest.approx(-26.3, abs=2.0)

    routes = [run.problem.route(greedy(run.q)) for run in sarsa]
    counts = Counter("loop" if route.outcome == "loop" else route.steps for route in routes)
    assert counts[17] / len(routes) == pytest.approx(0.84, abs=0.1)
    assert counts["loop"] / len(routes) == pytest.approx(0.12, abs=0.09)


@pytest.mark.parametrize(("planning_steps", "episode", "give"), [(0, 26, 2), (5, 5, 1), (50, 3, 0)])
def test_planning_shortens_the_dyna_maze(planning_steps, episode, give):
    lengths = mean_curve(runs("dyna-maze", planning_steps=planning_steps, episodes=30), "steps")
    assert np.argmax(lengths <= 25) + 1 == pytest.approx(episode, abs=give)
