"""What the app costs: bytes, CPU, memory and training speed, on a fast link and on a slow one."""

import time

import psutil

from tests.benchmarks.apps import answer, app, percentile_95, view_latencies
from tests.benchmarks.tools import PEER_SETTINGS, file_of, maze, peak_of, took, trained
from tests.terminals import eventually

SIZES = (8, 101, 1001)
STEPS = 400_000_000
SLOW = {"bytes_per_second": 32_000, "delay": 0.2}
WINDOW_SECONDS = 2


def measure(folder):
    yield "", *(f"{size}×{size}" for size in SIZES)
    columns = [figures(file_of(maze(size), folder)) for size in SIZES]
    for name in columns[0]:
        yield name, *(column[name] for column in columns)


def figures(path):
    settings = {"steps": STEPS, **PEER_SETTINGS}
    headless = trained(path, **settings)["train_seconds"]
    found = {}
    for name, link in (("", {}), (", on the slow link", SLOW)):
        with app(path, link=link, saves=True, pace="max", **settings) as terminal:
            began = time.perf_counter()
            while " done" not in terminal.text[:120]:
                time.sleep(0.03)
            found[f"Speed at `max` ÷ `train`{name}"] = (
                f"{headless / (time.perf_counter() - began):.2f}"
            )
            found["Peak memory"] = f"{peak_of(terminal.process.pid):.0f} MB"
            time.sleep(2)
            found["Sent while idle"] = f"{traffic(terminal):.0f} B/s"

    with app(path, pace="max", steps=10**15) as terminal:
        found["A key at `max`, 95th percentile"] = took(percentile_95(view_latencies(terminal, 10)))
    with app(path, link=SLOW, pace="max", steps=10**15) as terminal:
        seconds = [
            *view_latencies(terminal, 3),
            answer(terminal, "?", "Esc back"),
            answer(terminal, "?", lambda text: "Esc back" not in text),
            answer(terminal, "s", "Enter apply"),
            answer(terminal, "\x1b[27u", lambda text: "Enter apply" not in text),
            answer(terminal, "\r", "Cell "),
        ]
        found["Slowest key on the slow link"] = took(max(seconds))

    rates = []
    for pace in (30, 3000, "max"):
        with app(path, pace=pace, steps=10**15) as terminal:
            for keys in ("", "v", "v", "VVV", "V*", "\r"):
                terminal.type(keys)
                time.sleep(0.3)
                rates.append(traffic(terminal))
    found["Most sent, of 5 views and the inspector at 3 paces"] = f"{max(rates) / 1000:.1f} kB/s"

    with app(path) as terminal:
        process, began = psutil.Process(terminal.process.pid), time.perf_counter()
        before = sum(process.cpu_times()[:2])
        eventually(
            lambda: (
                time.sleep(0.5)
                or " done" in terminal.text[:120]
                or time.perf_counter() > began + 12
            )
        )
        share = (sum(process.cpu_times()[:2]) - before) / (time.perf_counter() - began)
        found["CPU at the default pace, first 12 s"] = f"{share:.0%}"
    return found


def traffic(terminal):
    before = len(terminal.received)
    time.sleep(WINDOW_SECONDS)
    return (len(terminal.received) - before) / WINDOW_SECONDS
