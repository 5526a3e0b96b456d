"""From starting a process to its first result, beside the least that such a process can do."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

from tests.benchmarks.tools import best, command, median, took
from tests.terminals import INSTALLED, Terminal, eventually

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Q-table")
Empty().run()
"""
BARE_NUMBA = """
import numba
@numba.njit(cache=True)
def double(x):
    return 2 * x
double(1)
"""


def measure(folder):
    yield "", "tui-rl", "Baseline", "Ratio"
    empty, bare = Path(folder, "empty.py"), Path(folder, "bare.py")
    empty.write_text(EMPTY_APP)
    bare.write_text(BARE_NUMBA)

    def pair(name, ours, theirs):
        return name, took(ours), took(theirs), f"{ours / theirs:.2f}"

    def train(**env):
        command("train", "tutorial-5x5", env=env)

    train()
    yield "`--help`", took(median(lambda: command("--help"))), "", ""
    app = [INSTALLED, "--no-save"]
    yield pair(
        "First frame; an empty Textual app",
        until(app, b"Q-table"),
        until([sys.executable, empty], b"Q-table"),
    )
    yield "App, to its first step", took(until(app, b"steps/s")), "", ""
    yield pair(
        "Warm `train tutorial-5x5`; one cached Numba function",
        median(train),
        median(lambda: subprocess.run([sys.executable, bare], check=True)),
    )
    yield (
        "Cold `train tutorial-5x5`",
        took(best(lambda: train(NUMBA_CACHE_DIR=f"{folder}/a"), 1)),
        "",
        "",
    )
    yield (
        "Cold app, to its first step",
        took(until(app, b"steps/s", 1, NUMBA_CACHE_DIR=f"{folder}/b")),
        "",
        "",
    )


def until(arguments, wanted, times=9, **env):
    seconds = []
    for _ in range(times):
        with Terminal(arguments, env=env) as terminal:
            eventually(lambda: wanted in terminal.received)
            seconds.append(time.perf_counter() - terminal.began)
    return statistics.median(seconds)
