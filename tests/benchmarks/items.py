"""Building, solving and learning a maze with many things to take, up to the limit on states."""

import random
from dataclasses import replace

import numpy as np

import tui_rl
from tests.benchmarks.tools import SEED, best, maze, took
from tui_rl.maps.model import Role, Tile
from tui_rl.problems.defaults import rules_of
from tui_rl.support.text import brief
from tui_rl.worlds.building import build_world

SIZE = 11
KINDS = {
    "6 prizes": (6, {}),
    "6 goals, `all-goals`": (6, {"all_goals": True}),
    "6 prizes, `slip 0.1`": (6, {"slip": 0.1}),
    "10 goals, `all-goals`": (10, {"all_goals": True}),
    "15 prizes": (15, {}),
    "15 goals, `all-goals`": (15, {"all_goals": True}),
}


def scattered(count, settings):
    """With that many prizes, or with `all_goals` that many goals."""
    map = maze(SIZE, loops=0.3)
    free = [cell for cell in map_cells(map) if cell not in map.starts]
    grid, tiles = map.grid.copy(), (*map.tiles, Tile("$", Role.FLOOR, 5.0, once=True))
    are_goals = "all_goals" in settings
    for cell in random.Random(SEED).sample(free, count - are_goals):
        grid[cell] = Role.GOAL if are_goals else len(map.tiles)
    return replace(map, grid=grid, tiles=tiles, settings=settings)


def map_cells(map):
    return [tuple(cell) for cell in np.argwhere(map.grid == Role.FLOOR).tolist()]


def row(count, settings):
    map, times, results = scattered(count, settings), 3 if count < 10 else 1, []
    building = best(lambda: build_world(map, rules_of(map, settings)), times)
    solving = best(lambda: tui_rl.solve(map), times)
    training = best(lambda: results.append(tui_rl.train(map)), times)
    run, verdict = results[-1].run, "Optimal" if results[-1].optimal else "gave up"
    steps = f"{verdict}, {brief(run.position.steps)} steps"
    return f"{run.problem.world.space.size:,}", took(building), took(solving), took(training), steps


def measure(folder):
    yield f"{SIZE}×{SIZE} maze with", "States", "Build", "Build and solve", "Train", "Q-learning"
    for name, (count, settings) in KINDS.items():
        yield name, *row(count, settings)
