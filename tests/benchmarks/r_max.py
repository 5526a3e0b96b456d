"""R-max on a maze of a million cells against `solve`, and on slippery lakes, in CPU time."""

import statistics
import time

import tui_rl
from tests.benchmarks.tools import SEED, maze, took
from tests.helpers import lake

LAKES = 20
# No lake is begun after this, so a slow processor tries fewer.
LAKE_SECONDS = 40


def measure(folder):
    yield "", "Result", "Time"
    tui_rl.train(maze(101), algorithm="r-max")
    large = maze(1001)
    solving = min(timed(tui_rl.solve, large)[1] for _ in range(2))
    result, training = timed(tui_rl.train, large, algorithm="r-max")
    verdict = "optimal" if result.optimal else "not optimal"
    yield (
        "1001×1001 maze",
        f"{verdict} after {result.run.position.steps:,} steps",
        f"{took(training)}, {training / solving:.1f}× `solve`",
    )

    tui_rl.train(lake(50, SEED), slip=0.2, algorithm="r-max", steps=100_000)
    optimal, seconds = 0, []
    while len(seconds) < LAKES and sum(seconds) < LAKE_SECONDS:
        seed = SEED + len(seconds)
        result, spent = timed(tui_rl.train, lake(50, seed), slip=0.2, algorithm="r-max", seed=seed)
        optimal += result.optimal
        seconds.append(spent)
    yield (
        "50×50 lakes, slip 0.2",
        f"{optimal} of {len(seconds)} optimal",
        f"median {took(statistics.median(seconds))}, longest {took(max(seconds))}",
    )


def timed(work, map, **settings):
    began = time.process_time()
    return work(map, **settings), time.process_time() - began
