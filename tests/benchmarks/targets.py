"""`train` ÷ C, with the loop compiled for other processors. C is always built for this one."""

import subprocess

from tests.benchmarks.loop import SIZES, against_c
from tests.benchmarks.tools import PEER_SETTINGS, maze
from tests.helpers import CPU_TARGETS


def measure(folder):
    yield "", *(f"{size}×{size}{kind}" for kind in ("", ", defaults") for size in SIZES)
    for target in CPU_TARGETS:
        env = {"NUMBA_CPU_NAME": target, "NUMBA_CPU_FEATURES": ""}
        try:
            pairs = [
                against_c(maze(size), settings, folder, env)
                for settings in (PEER_SETTINGS, {})
                for size in SIZES
            ]
        except subprocess.CalledProcessError:
            yield target, "This processor cannot run its code."
        else:
            yield target, *(f"{ours / c:.2f}" for ours, c in pairs)
