"""From starting a process to its first result, beside the least that such a process can do."""

import statistics
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import numpy as np

import tui_rl
from tests.benchmarks.tools import best, command, took
from tests.terminals import INSTALLED, Terminal, eventually

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Q-table")
Empty().run()
"""
NUMPY = [sys.executable, "-c", "import numpy"]
TIMES = 9


def measure(folder):
    yield "", "Warm", "Cold", "Baseline", "Warm ÷ baseline", "Cold ÷ baseline"
    empty, table = Path(folder, "empty.py"), Path(folder, "q.npy")
    empty.write_text(EMPTY_APP)
    np.save(table, tui_rl.solve("tutorial-5x5").q)
    caches = ({"NUMBA_CACHE_DIR": f"{folder}/{number}"} for number in count())

    def row(name, ours, baseline, times=TIMES):
        """They take turns, since the machine's speed drifts."""
        ours({})
        rounds = [(ours({}), ours(next(caches)), baseline()) for _ in range(times)]
        warm, cold, base = map(statistics.median, zip(*rounds, strict=True))
        return name, *map(took, (warm, cold, base)), f"{warm / base:.1f}", f"{cold / base:.1f}"

    def whole(*arguments):
        return lambda env: best(lambda: command(*arguments, env=env), 1)

    def numpy():
        return best(lambda: subprocess.run(NUMPY, check=True), 1)

    def empty_app():
        return until([sys.executable, empty], b"Q-table")

    yield row("`--help`", whole("--help"), numpy)
    yield row("`train tutorial-5x5`", whole("train", "tutorial-5x5"), numpy)
    yield row("`solve tutorial-5x5`", whole("solve", "tutorial-5x5"), numpy)
    yield row("`judge tutorial-5x5`", whole("judge", "tutorial-5x5", table), numpy)
    yield row("`train tutorial-8x8`", whole("train", "tutorial-8x8"), numpy, 3)
    yield row("`train frozen-lake-4x4`", whole("train", "frozen-lake-4x4"), numpy, 1)
    app = [INSTALLED, "--no-save"]
    yield row("The app's first frame", lambda env: until(app, b"Q-table", env), empty_app)
    yield row("Its first step", lambda env: until(app, b"steps/s", env), empty_app)


def until(arguments, wanted, env=None):
    with Terminal(arguments, env=env or {}) as terminal:
        eventually(lambda: wanted in terminal.received)
        return time.perf_counter() - terminal.began
