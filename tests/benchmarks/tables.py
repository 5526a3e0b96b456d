"""Judging other people's tables: a class's worth against one, and a huge CSV against NumPy."""

from pathlib import Path

import numpy as np

import tui_rl
from tests.benchmarks.tools import SEED, best, command, file_of, maze, took

CLASS = 200
SIDE = 1001


def measure(folder):
    yield "", "Time", "Against", "Its time", "Ratio", "Target"
    tables = Path(folder, "class")
    tables.mkdir()
    for student in range(CLASS):
        q = tui_rl.train("tutorial-5x5", episodes=1 + student, seed=SEED + student).q
        np.savetxt(tables / f"{student}.csv", q, delimiter=",")
    every = best(lambda: command("judge", "tutorial-5x5", str(tables), "--json"))
    one = best(lambda: command("judge", "tutorial-5x5", str(tables / "0.csv"), "--json"))
    yield f"{CLASS} small tables", took(every), "One", took(one), f"{every / one:.2f}", "3"

    map, path = file_of(maze(SIDE), folder), Path(folder, "large.csv")
    q = tui_rl.solve(map).q
    np.savetxt(path, q + np.random.default_rng(SEED).normal(0, 0.01, q.shape), delimiter=",")
    numpy = best(lambda: np.loadtxt(path, delimiter=","))
    for name, work in {
        "in Python": lambda: tui_rl.judge(map, path).report(),
        "by the command": lambda: command("judge", map, str(path), "--json"),
    }.items():
        ours, title = best(work), f"A CSV of {len(q):,} rows, {name}"
        yield title, took(ours), "`numpy.loadtxt`", took(numpy), f"{ours / numpy:.2f}", "2"
