"""Each example's whole command once compiled. With its figure it should take under 10 seconds."""

import time
from pathlib import Path

import tui_rl
from tests.benchmarks.tools import command, took


def measure(folder):
    yield "", "With `--chart`", "Lines printed"
    for name, *_ in tui_rl.list_examples():
        # This compiles whatever the command needs.
        tui_rl.run_example(name)
        began = time.perf_counter()
        printed = command("examples", name, "--chart", Path(folder) / f"{name}.png")
        yield name, took(time.perf_counter() - began), str(len(printed.splitlines()))
