"""Comparing, exporting and judging. The second column is the first at ten times the size."""

from functools import partial
from pathlib import Path

import tui_rl
from tests.benchmarks.apps import answer, app
from tests.benchmarks.tools import best, command, maze, peak_megabytes, took

LISTS = {"alpha": "0.01,0.1,0.5,0.9", "gamma": "0.9,0.95"}
COMPARE = (
    "compare",
    "tutorial-5x5",
    *(f"--{name}={values}" for name, values in LISTS.items()),
    "--episodes=500",
)


def measure(folder):
    yield "", "Usual", "Ten times"

    def row(name, work, sizes, times=2):
        return name, *(took(best(partial(work, size), times)) for size in sizes)

    yield row(
        "`tui_rl.compare`: 8 settings × 100 seeds × 500 episodes",
        lambda seeds: tui_rl.compare("tutorial-5x5", seeds=seeds, episodes=500, **LISTS),
        (100, 1000),
    )
    yield row(
        "`compare`, the whole command",
        lambda seeds: command(*COMPARE, f"--seeds={seeds}"),
        (100, 1000),
    )
    yield (
        "`compare`, peak memory",
        *(f"{peak_megabytes(*COMPARE, f'--seeds={seeds}'):.0f} MB" for seeds in (100, 1000)),
    )
    yield (
        "The app's α preset, to its last run",
        *(took(in_the_app(episodes)) for episodes in (1000, 10_000)),
    )
    yield (
        "Long jobs, one core ÷ two",
        *(f"{on_cores(1, steps) / on_cores(2, steps):.2f}" for steps in (10**7, 10**8)),
    )

    runs = []
    for size in (321, 1001):
        runs.append(Path(folder, f"{size}.run"))
        tui_rl.train(maze(size), steps=20_000_000, max_steps=2000).save(runs[-1])
    for flag, file in (
        ("q-table", "npy"),
        ("q-table", "csv"),
        ("q-table", "json"),
        ("episodes", "csv"),
        ("chart", "png"),
        ("chart", "pdf"),
    ):

        def export(run, flag=flag, file=file):
            command("export", run, "--force", f"--{flag}={run}.{flag}.{file}")

        yield row(f"`export --{flag}` .{file}, 321×321 and 1001×1001", export, runs, 1)
    for file in ("npy", "csv"):
        yield row(
            f"`tui_rl.judge` .{file}",
            lambda size, file=file: tui_rl.judge(maze(size), f"{folder}/{size}.run.q-table.{file}"),
            (321, 1001),
            1,
        )


def on_cores(jobs, steps):
    return best(
        lambda: tui_rl.compare(maze(101), seeds=4, jobs=jobs, steps=steps, alpha="0.5,1"),
        2 if steps < 10**8 else 1,
    )


def in_the_app(episodes):
    with app("tutorial-5x5", pace=1, episodes=episodes) as terminal:
        answer(terminal, "C", "Choose a comparison")
        return answer(terminal, "1", "runs, done")
