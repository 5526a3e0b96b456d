"""Reading a random decision process from each source, with 100,000 rows and with a million."""

import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

import tui_rl
from tests.benchmarks.tools import SEED, best, took

SIZES = (100_000, 1_000_000)
ACTIONS, OUTCOMES = 4, 5
TEXTS = {
    "[transitions]": ("[transitions]\n", "s{} a{} s{} {} {}\n"),
    "CSV": ("state,action,next,chance,reward\n", "s{},a{},s{},{},{}\n"),
    "CSV with quotes": ("state,action,next,chance,reward\n", '"s {}","a {}","s {}",{},{}\n'),
    "numStates": ("numStates {states}\nnumActions 4\n", "transition {0} {1} {2} {4} {3}\n"),
}


def measure(folder):
    yield "", *(f"{size:,} rows" for size in SIZES), "peak bytes a row"
    times, peaks = {}, {}
    for size in SIZES:
        for name, read in readers(size, Path(folder, "process.txt")):
            times.setdefault(name, []).append(took(best(read, 1)))
            # Tracing is several times slower than reading.
            if size == SIZES[0]:
                peaks[name] = f"{peak_bytes(read) / size:.0f}"
            else:
                yield name, *times[name], peaks[name]


def readers(size, path):
    rng, states = np.random.default_rng(SEED), size // (ACTIONS * OUTCOMES)
    state, action, _ = np.indices((states, ACTIONS, OUTCOMES)).reshape(3, -1)
    following = rng.integers(states, size=size)
    chance = rng.dirichlet(np.ones(OUTCOMES), states * ACTIONS).ravel()
    columns = state, action, following, chance, rng.normal(size=size)
    rows = list(zip(*(column.tolist() for column in columns), strict=True))
    for name, (heading, line) in TEXTS.items():
        path.write_text(heading.format(states=states) + "".join(line.format(*row) for row in rows))
        # Given the path, tracing would count a buffer of the largest size, which is never touched.
        yield name, lambda: tui_rl.load(path.read_text())
    yield "from_transitions", partial(tui_rl.from_transitions, rows)
    chances = [
        sparse.csr_array((chance[own], (state[own], following[own])), (states, states))
        for own in action == np.arange(ACTIONS)[:, None]
    ]
    rewards = rng.normal(size=(states, ACTIONS))
    yield "from_arrays, sparse", partial(tui_rl.from_arrays, chances, rewards)


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
