"""Reading a file in each dialect, at three sizes that are each ten times the cells."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import tui_rl
from tests.benchmarks.tools import best, maze, took
from tests.maps.dialect_writers import WRITERS
from tui_rl.maps.model import Role

SIZES = (101, 321, 1001)


def measure(folder):
    yield "", *(f"{size}×{size}" for size in SIZES)
    maps, path = [framed(maze(size - 2)) for size in SIZES], Path(folder, "map.txt")
    for name, write in WRITERS.items():
        seconds = []
        for map in maps:
            path.write_text(write(map))
            seconds.append(best(lambda: tui_rl.load(path)))
        yield name, *(took(each) for each in seconds)


def framed(map):
    grid = np.pad(map.grid, 1, constant_values=Role.WALL)
    return replace(map, grid=grid, starts=tuple((row + 1, col + 1) for row, col in map.starts))
