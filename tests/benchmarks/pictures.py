"""The animation of a run, and the picture that a notebook shows of it."""

import json
import time
from pathlib import Path

from PIL import Image

import tui_rl
from tests.benchmarks.tools import best, maze, took


def measure(folder):
    yield "", "Steps", "GIF", "Frames", "Pixels", "GIF's size", "Notebook", "Its size"
    results = {
        "8×8": tui_rl.train(maze(8)),
        "keys-and-doors": tui_rl.train("keys-and-doors"),
        "blackjack": tui_rl.train("blackjack", episodes=100_000),
        "101×101": tui_rl.train(maze(101)),
        "1001×1001": tui_rl.train(maze(1001), steps=200_000_000),
    }
    # This loads Matplotlib.
    results["8×8"]._repr_mimebundle_()
    path = Path(folder) / "run.gif"
    for name, result in results.items():
        began = time.perf_counter()
        result.export(animation=path, force=True)
        seconds = time.perf_counter() - began
        with Image.open(path) as gif:
            frames, pixels = str(gif.n_frames), f"{gif.width}×{gif.height}"
        sizes = path.stat().st_size, len(json.dumps(result._repr_mimebundle_()))
        file, shown = (f"{size / 1000:,.0f} kB" for size in sizes)
        steps, showing = f"{result.run.position.steps:,}", took(best(result._repr_mimebundle_, 1))
        yield name, steps, took(seconds), frames, pixels, file, showing, shown
