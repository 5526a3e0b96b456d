"""Small maps and runs for tests, and a way to call the command."""

import subprocess
import sys

import numpy as np

from tui_rl import api
from tui_rl.maps.generating import generate_maze
from tui_rl.runs.run import Run
from tui_rl.support.arrays import named_arrays

COMMAND = [sys.executable, "-m", "tui_rl"]
CPU_TARGETS = ("znver5", "znver4", "znver3", "skylake", "x86-64-v3")
UP, RIGHT, DOWN, LEFT, WAIT = range(5)


def drawn(picture, header=""):
    """The text of a map whose rows are split by `/`."""
    return f"{header}\n[map]\n" + picture.replace("/", "\n") + "\n"


def maze(size, seed=0):
    return generate_maze(size, size, seed, loops=0.1)


def room(size):
    return drawn(
        "/".join(["." * (size - 1) + "G", *["." * size] * (size - 2), "S".ljust(size, ".")])
    )


def corridor(steps):
    return drawn(f"S{'.' * (steps - 1)}G")


def ledge(length):
    """A path between two rows of holes."""
    return drawn(f"{'H' * length}/S{'.' * (length - 2)}G/{'H' * length}")


def lake(size, seed):
    """One cell in five is a hole, except along one random way to the goal."""
    random = np.random.default_rng(seed)
    grid = np.where(random.random((size, size)) < 0.2, "H", ".")
    way = np.cumsum(random.permutation([(0, 1), (1, 0)] * (size - 1)), axis=0)
    grid[tuple(way.T)] = "."
    grid[0, 0], grid[-1, -1] = "S", "G"
    return drawn("/".join(map("".join, grid)))


def new_run(map, **settings):
    return Run(api.solve(map, **settings).problem)


def finished_run(map, **settings):
    run = new_run(map, **settings)
    run.advance()
    return run


def fingerprint(run):
    """All that decides a run's future or shows its past, to compare bit for bit."""
    history = run.history._replace(episodes=run.history.episodes[: run.position.episodes])
    arrays = [*named_arrays("tables", run.tables), *named_arrays("history", history)]
    return {name: array.tobytes() for name, array in arrays} | {
        "settings": run.settings,
        "grid": run.problem.map.grid.tobytes(),
        "checks": repr(run.checks),
        "stage": run.stage,
        "events": run.events[: run.applied],
    }


def codes(result):
    return [found.code for found in result.findings]


def run_python(script, **options):
    """What `script` prints in a new process."""
    command = [sys.executable, "-c", script]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout
