"""What each metric costs beside the return, and the time for three of the book's figures."""

import time
from functools import partial

import tui_rl
from tests.benchmarks import numpy_peer
from tests.benchmarks.tools import best, command, flags, peak_megabytes, took
from tui_rl.runs.metrics import METRICS

# The map, its settings, and a state and an action for action-share.
WORLDS = (
    ("maximization-bias", {"seeds": 1000}, "A:left"),
    ("cliff-walking", {"seeds": 500, "episodes": 500}, "3,0:up"),
    ("small-gridworld", {"seeds": 500, "episodes": 500}, "1,1:up"),
    ("frozen-lake-4x4", {"seeds": 20, "episodes": 5000}, "0,0:left"),
)
EXAMPLE_6_6 = {"algorithm": "sarsa,q-learning", "alpha": 0.5, "epsilon": 0.1, "gamma": 1}
FIGURES = {
    "Figure 6.5, 2 learners × 10,000 seeds": (
        "maximization-bias",
        *flags(algorithm="q-learning,double-q", metric="action-share:A:left", seeds=10_000),
    ),
    "Figure 7.2, 100 combinations × 100 seeds": (
        "random-walk-19",
        *flags(algorithm="n-step-td", episodes=10, seeds=100, study="alpha"),
        *flags(n_steps=",".join(str(2**n) for n in range(10))),
        *flags(alpha=",".join(str(n / 10) for n in range(1, 11))),
    ),
}


def measure(folder):
    yield "", *(map for map, *_ in WORLDS)
    seconds = [processor_seconds(*world) for world in WORLDS]
    runs = [settings["seeds"] for _, settings, _ in WORLDS]
    each_run = (each["return"] / count for each, count in zip(seconds, runs, strict=True))
    yield "One run, with `return`", *(f"{1e6 * each:,.0f} µs" for each in each_run)
    for name in list(METRICS)[1:]:
        yield f"`{name}`", *(f"{each[name] / each['return'] - 1:+.0%}" for each in seconds)

    ours = partial(tui_rl.compare, "cliff-walking", episodes=500, seeds=100, **EXAMPLE_6_6)
    quick, began = best(ours, 5), time.perf_counter()
    curves = numpy_peer.mean_returns(100)
    slow = time.perf_counter() - began
    for row, curve in zip(ours().rows(), curves, strict=True):
        assert abs(row.score - curve.mean()) < 1.5, "the two do not do the same work"
    yield (
        "Example 6.6: ours, plain NumPy, ratio",
        took(quick),
        took(slow),
        f"{slow / quick:.0f}×",
        "",
    )

    for name, arguments in FIGURES.items():
        whole = best(partial(command, "compare", *arguments), 2)
        yield f"{name}, the whole command", took(whole), "", "", ""
    peaks = (peak_megabytes("compare", "maximization-bias", f"--seeds={n}") for n in (2000, 50_000))
    yield "Peak memory, 2,000 and 50,000 seeds", *(f"{peak:.0f} MB" for peak in peaks), "", ""


def processor_seconds(map, settings, choice):
    """The metrics take turns, so that a slow spell of the machine falls on all of them."""
    least = {}
    for _ in range(6):
        for name, metric in METRICS.items():
            began = time.process_time()
            written = f"{name}:{choice}" if metric.argument else name
            tui_rl.compare(map, metric=written, jobs=1, **settings)
            spent = time.process_time() - began
            least[name] = min(spent, least.get(name, spent))
    return least
