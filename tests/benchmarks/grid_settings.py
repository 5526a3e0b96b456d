"""Solving a maze and judging its policy, under each of the settings that change a grid's task."""

from functools import partial

import tui_rl
from tests.benchmarks.tools import best, maze, took

SIZES = (101, 1001)
SETTINGS = {
    "The usual task": {},
    "`start anywhere`": {"start": "anywhere"},
    "`rewards-on leaving`": {"rewards_on": "leaving"},
    "`continuing`": {"continuing": True},
}


def solve_and_judge(map, settings):
    solution = tui_rl.solve(map, **settings)
    assert solution.problem.assess(solution.policy).optimal


def measure(folder):
    yield "", *(f"{size}×{size}" for size in SIZES)
    maps = [maze(size) for size in SIZES]
    for name, settings in SETTINGS.items():
        yield name, *(took(best(partial(solve_and_judge, map, settings))) for map in maps)
