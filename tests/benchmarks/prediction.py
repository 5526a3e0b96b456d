"""Million steps a second for each learner of the random policy's values, with its error measured;
and the time for Example 6.2 of Sutton and Barto with 100 seeds.
"""

from functools import partial

import tui_rl
from tests.benchmarks.tools import best, maze, took
from tui_rl.api.training import problem_to_train
from tui_rl.learning.registry import PREDICTORS
from tui_rl.runs.run import Run

STEPS = 10_000_000


def measure(folder):
    worlds = {name: name for name in ("random-walk-19", "gridworld", "blackjack")}
    worlds["101×101"] = maze(101)
    yield "", *worlds, "100 runs of 100 episodes"
    for name in PREDICTORS:
        rates = (f"{rate(world, name) / 1e6:.3g}" for world in worlds.values())
        example = partial(tui_rl.compare, "random-walk", algorithm=name, seeds=100)
        yield name, *rates, took(best(example))


def rate(world, algorithm):
    problem = problem_to_train(world, None, "random", algorithm=algorithm, steps=STEPS)
    return STEPS / best(lambda: Run(problem).advance())
