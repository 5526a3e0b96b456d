"""From a key to its effect on the screen, for each feature of the app."""

import time
from pathlib import Path

from tests.benchmarks.apps import answer, app
from tests.benchmarks.tools import file_of, maze, took
from tests.helpers import drawn
from tests.terminals import INSTALLED, Terminal

SIZES = (101, 321, 1001)
ESCAPE, RIGHT, END, HOME, ENTER = "\x1b[27u", "\x1b[C", "\x1b[F", "\x1b[H", "\r"
PAGE_DOWN = "\x1b[6~"


def gone(text):
    return lambda screen: text not in screen


# In the order in which they are typed. A row shows the slowest of its keys.
SCRIPT = {
    "Views": [("v", f"Maze · {view}") for view in ("values", "visits", "plain", "policy")],
    "Views of the truth, Q*": [
        *(("V", f"Maze · {view}") for view in ("optimal", "wrong", "error", "all Q")),
        ("v", "Maze · plain"),
        ("*", "with Q*"),
    ],
    "Charts": [("c", f"Reward · {chart}") for chart in ("steps", "epsilon", "greedy")],
    "Cursor, zoom": [
        (HOME, "▸ 0,0"),
        ("z", "overview"),
        ("z", gone("overview")),
        (END, gone("▸ 0,0")),
    ],
    "Pause, step": [(" ", "paused"), ("n", None)],
    "Step back": [("b", "rewound")],
    "Inspector": [(HOME, "▸ 0,0"), (ENTER, "Cell 0,0"), (ENTER, "Q-table")],
    "Playback": [
        ("g", "frame 0/"),
        (RIGHT, "frame 1/"),
        ("G", "frame 0/"),
        (ESCAPE, gone("playback")),
    ],
    "Value iteration": [
        ("i", "sweep 0"),
        (RIGHT, "sweep 1"),
        (RIGHT, "sweep 2"),
        (ESCAPE, gone("sweep")),
    ],
    "Help, settings, picker": [
        ("?", "Take one step"),
        (ESCAPE, gone("Take one")),
        ("s", "Enter apply"),
        (PAGE_DOWN, "random action"),
        (ESCAPE, gone("Enter apply")),
        ("o", "Enter open"),
        (ESCAPE, gone("Enter open")),
    ],
    "Tour": [("T", "Tour, 1"), (ESCAPE, gone("Tour, 1"))],
    "Palette, theme": [(":", "Search for"), (ESCAPE, gone("Search for")), ("t", None)],
    "Compare screen": [("C", "Choose a comparison"), (ESCAPE, "Q-table")],
    "Edit mode": [("w", "editing"), (HOME, "▸ 0,0")],
    "An edit, until solved again": [("o", gone("▸ 0,0"))],
    "Its undoing, until solved again": [("u", "▸ 0,0"), (ESCAPE, gone("editing"))],
    "Restart": [("r", "steps: 0 ")],
}


def measure(folder):
    yield "", *(f"{size}×{size}" for size in SIZES)
    columns = [play_script(file_of(maze(size), folder)) for size in SIZES]
    for name in SCRIPT:
        yield name, *(took(column[name]) for column in columns)
    yield (
        "Cancelling a solve under slip",
        "",
        "",
        took(cancelling(file_of(maze(SIZES[-1]), folder))),
    )
    yield (
        "Playback of a route of 5,000 and 50,000 steps",
        *(took(long_route(steps, folder)) for steps in (5_000, 50_000)),
        "",
    )


def play_script(path):
    with app(path, saves=True, pace=10**6, steps=10**15) as terminal:
        time.sleep(3)
        terminal.type("z" * ("overview" in terminal.text))
        slowest = {}
        for name, presses in SCRIPT.items():
            for keys, shows in presses:
                time.sleep(0.7)
                before = terminal.text
                if keys == "t":
                    seconds = repaint(terminal, keys)
                else:
                    seconds = answer(
                        terminal, keys, shows or (lambda text, before=before: text != before)
                    )
                slowest[name] = max(slowest.get(name, 0), seconds)
    return slowest


def cancelling(path):
    with Terminal([INSTALLED, path, "--no-save", "--slip", "0.2"]) as terminal:
        terminal.see(", round ")
        return answer(terminal, "X", "Enter open")


def repaint(terminal, keys):
    began = time.perf_counter()
    terminal.type(keys)
    time.sleep(0.7)
    return terminal.arrivals[-1][0] - began


def long_route(steps, folder):
    """A table of ties goes up for ever, so a tall corridor needs no training."""
    path = Path(folder, "tall.txt")
    path.write_text(drawn("/".join(["GX", *[".X"] * (steps - 2), "SX"])))
    with app(path, steps=0) as terminal:
        time.sleep(1)
        presses = [
            ("g", "frame 0/"),
            (END, "End: goal"),
            ("\x1b[D", gone("End:")),
            ("z", "overview"),
        ]
        return max(time.sleep(0.5) or answer(terminal, *press) for press in presses)
