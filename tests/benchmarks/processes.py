"""Solving and learning on decision processes, against mdpsolver and against slippery grids.

MDPSOLVER_PYTHON names a Python that has mdpsolver and NumPy. Without it that peer is left out.
"""

import json
import os
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

import tui_rl
from tests.benchmarks.tools import PEER_SETTINGS, SEED, best, command, maze, median, took, trained
from tests.benchmarks.tools import file_of as maze_file
from tui_rl.maps.writing import write_map

PEER = Path(__file__).with_name("mdpsolver_peer.py")
TOLERANCE = 1e-8
# States, actions, outcomes of each action, and γ.
SOLVED = [
    (10_000, 4, 5, 0.95),
    (10_000, 10, 10, 0.99),
    (100_000, 4, 5, 0.95),
    (100_000, 10, 10, 0.99),
]
# A maze's side, and the outcomes of an action in a process with as many states as it has cells.
LEARNT = [(8, 3), (8, 40), (31, 3), (31, 30), (31, 400), (101, 3), (101, 30)]
STEPS = 30_000_000


def random_arrays(states, actions, outcomes):
    """Each action's distinct next states, their chances, and its reward."""
    draws, shape = np.random.default_rng(SEED), (states, actions, outcomes)
    strides = draws.integers(1, max(2, states // outcomes), size=shape).cumsum(axis=2)
    following = (draws.integers(states, size=(states, actions, 1)) + strides) % states
    return following, draws.dirichlet([1] * outcomes, shape[:2]), draws.normal(size=shape[:2])


def process_of(following, chance, reward, **settings):
    states, actions, outcomes = chance.shape
    first = np.arange(states + 1) * outcomes
    matrices = [
        sparse.csr_array((chance[:, a].ravel(), following[:, a].ravel(), first), (states, states))
        for a in range(actions)
    ]
    return tui_rl.from_arrays(matrices, reward, **settings)


def against_mdpsolver(states, actions, outcomes, gamma, folder):
    following, chance, reward = arrays = random_arrays(states, actions, outcomes)
    map = process_of(*arrays, gamma=gamma)
    ours = best(partial(tui_rl.solve, map), 5)
    if not (python := os.environ.get("MDPSOLVER_PYTHON")):
        return took(ours), "", ""
    np.savez(
        path := f"{folder}/peer.npz", rewards=reward, tranMatProbs=chance, tranMatColumns=following
    )
    peer = json.loads(subprocess.check_output([python, PEER, path, str(gamma), str(TOLERANCE)]))
    assert np.abs(tui_rl.solve(map).values - peer["values"]).max() < 100 * TOLERANCE
    return took(ours), f"mdpsolver, {took(peer['solving'])}", f"{peer['solving'] / ours:.2f}"


def against_a_grid(side, outcomes, folder):
    grid = maze(side)
    states = int(tui_rl.solve(grid).problem.world.playable.sum())
    path = Path(folder, "process.txt")
    path.write_text(write_map(process_of(*random_arrays(states, 4, outcomes))))
    both = [(str(path), {}), (maze_file(grid, folder), {"slip": 0.2})]
    rounds = [
        [
            trained(file, steps=STEPS, **PEER_SETTINGS, **more)["train_seconds"]
            for file, more in both
        ]
        for _ in range(3)
    ]
    ours, slippery = (STEPS / min(seconds) / 1e6 for seconds in zip(*rounds, strict=True))
    name = f"`train`, {states:,} states, {outcomes} outcomes"
    return name, f"{ours:.3g}M steps/s", f"Slippery maze, {slippery:.3g}M", f"{ours / slippery:.2f}"


def measure(folder):
    yield "", "tui-rl", "Against", "Times as fast"
    cars, tutorial = (
        median(partial(command, "solve", name)) for name in ("car-rental", "tutorial-5x5")
    )
    yield (
        "`solve car-rental`",
        took(cars),
        f"`solve tutorial-5x5`, {took(tutorial)}",
        f"{tutorial / cars:.2f}",
    )
    for size in SOLVED:
        name = "`tui_rl.solve`, {:,} states, {} actions, {} outcomes, γ {}".format(*size)
        yield name, *against_mdpsolver(*size, folder)
    for size in LEARNT:
        yield against_a_grid(*size, folder)
