"""Inputs and stopwatches. Seeds are fresh at each run, so that nothing is tuned to one maze."""

import json
import os
import random
import statistics
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import tui_rl
from tests.terminals import INSTALLED
from tui_rl.maps.generating import generate_maze
from tui_rl.maps.writing import write_map

SEED = int(os.environ.get("BENCHMARK_SEED") or random.randrange(10**6))
# The work that the peers do.
PEER_SETTINGS = {"alpha": 0.1, "gamma": 0.95, "epsilon": 0.1, "initial_q": 0, "ties": "random"}


def maze(size, loops=0.1):
    if size == 8:
        return replace(tui_rl.load("tutorial-8x8"), settings={})
    return generate_maze(size, size, SEED, loops)


def file_of(map, folder):
    path = Path(folder) / f"{map.rows}x{map.cols}-{random.randrange(10**9)}.txt"
    path.write_text(write_map(map))
    return str(path)


def flags(**settings):
    return [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]


def command(*arguments, env=()):
    done = subprocess.run(
        [INSTALLED, *arguments], capture_output=True, check=True, env=os.environ | dict(env)
    )
    return done.stdout


def trained(path, *arguments, env=(), **settings):
    return json.loads(command("train", path, "--json", *arguments, *flags(**settings), env=env))


def peak_megabytes(*arguments):
    """From the kernel's record of the command's own peak, which a parent's size cannot inflate."""
    with subprocess.Popen(
        [INSTALLED, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        peak = 0.0
        while process.poll() is None:
            peak = max(peak, peak_of(process.pid))
            time.sleep(0.01)
    return peak


def peak_of(pid):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) / 1000 for line in lines if line.startswith("VmHWM")), 0.0)


def timings(work, times):
    seconds = []
    for _ in range(times):
        began = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - began)
    return seconds


def best(work, times=3):
    """This also leaves out a first call's compilation."""
    return min(timings(work, times))


def median(work, times=9):
    return statistics.median(timings(work, times))


def took(seconds):
    return (
        f"{seconds:.2f} s" if seconds >= 0.995 else f"{seconds * 1000:.{int(seconds < 0.01)}f} ms"
    )
