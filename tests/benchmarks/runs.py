"""Saving, resuming, rewinding, and the memory of a long run."""

import random
import time
from functools import partial
from pathlib import Path

import tui_rl
from tests.benchmarks.tools import (
    PEER_SETTINGS,
    best,
    command,
    file_of,
    maze,
    peak_megabytes,
    took,
    trained,
)
from tui_rl.runs.batches import Batches
from tui_rl.runs.run import NEVER, Run
from tui_rl.runs.timeline import Timeline

SIZES = (101, 321, 1001)
STEPS = 100_000_000


def measure(folder):
    yield "", *(f"{size}×{size}" for size in SIZES)
    columns = [figures(maze(size), folder) for size in SIZES]
    for name in columns[0]:
        yield name, *(column[name] for column in columns)
    peaks = [
        peak_megabytes("train", "tutorial-5x5", f"--episodes={count}") for count in (10**7, 10**8)
    ]
    yield (
        "Peak memory over 10 and 100 million episodes of 5×5",
        *(f"{peak:.0f} MB" for peak in peaks),
        "",
    )


def figures(map, folder):
    result, path = tui_rl.train(map, steps=STEPS, **PEER_SETTINGS), Path(folder, "a.run")
    source = file_of(map, folder)
    seconds = [
        trained(source, *flag, steps=8 * STEPS, **PEER_SETTINGS)["train_seconds"]
        for flag in ([], ["--no-save"])
    ]
    found = {
        "Save": took(best(partial(result.save, path, force=True))),
        "File": f"{path.stat().st_size / 1e6:.1f} MB",
        "Time with saving ÷ without": f"{seconds[0] / seconds[1]:.3f}",
        "`tui_rl.open_run`": took(best(partial(tui_rl.open_run, path))),
        "`resume`, the whole command": took(best(partial(command, "resume", path))),
    }
    plain = best(lambda: drive(Run(result.run.problem)))
    kept = best(lambda: drive(Timeline(Run(result.run.problem))))
    found["Speed with checkpoints ÷ without"] = f"{plain / kept:.2f}"
    timeline, jumps = drive(Timeline(Run(result.run.problem))), []
    for _ in range(20):
        began = time.perf_counter()
        list(timeline.seek(steps=random.randrange(STEPS)))
        jumps.append(time.perf_counter() - began)
    found["Slowest of 20 jumps in 100M steps"] = took(max(jumps))
    return found


def drive(subject):
    batches, run = Batches(0.015), getattr(subject, "run", subject)
    while not run.ending:
        batches.run(subject.advance, NEVER)
    return subject
