"""`Result.curve` beside the training that it follows. The last four metrics replay the run."""

from functools import partial

import tui_rl
from tests.benchmarks.tools import best, maze, took

METRICS = ("total-reward", "start-value", "error", "greedy-return", "action-share")


def measure(folder):
    yield "", "Steps", "Training", *(f"`{metric}`" for metric in METRICS)
    for name, map, steps in (
        ("cliff-walking", "cliff-walking", 10_000),
        ("cliff-walking", "cliff-walking", 10_000_000),
        ("101×101", maze(101), 10_000_000),
    ):
        train = partial(tui_rl.train, map, steps=steps)
        result = train()
        world = result.run.problem.world
        share = f"action-share:{world.space.name(int(world.dynamics.starts[0]))}:up"
        curves = (partial(result.curve, metric, "step") for metric in (*METRICS[:-1], share))
        yield name, f"{steps:,}", *(took(best(each, 2)) for each in (train, *curves))
