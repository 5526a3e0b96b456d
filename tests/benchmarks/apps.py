"""The real app in a pty at 120×40, and stopwatches for it."""

import itertools
import statistics
import time
from contextlib import contextmanager

from tests.benchmarks.tools import flags
from tests.terminals import INSTALLED, Terminal, eventually


@contextmanager
def app(source, *, link=(), saves=False, **settings):
    arguments = [INSTALLED, source, *([] if saves else ["--no-save"]), *flags(**settings)]
    with Terminal(arguments, **dict(link)) as terminal:
        terminal.see("episode ")
        yield terminal
        terminal.type("\x03")
        terminal.finish()


def answer(terminal, keys, shows):
    """Seconds from typing until the screen shows a text, or passes a test."""
    test = shows if callable(shows) else lambda text: shows in text
    assert not test(terminal.text), terminal.text
    first, began = len(terminal.arrivals), time.perf_counter()
    terminal.type(keys)
    # Reading the screen is slow, and would get in the way of what is being timed.
    time.sleep(0.2)
    for index in itertools.count(first):
        eventually(lambda index=index: index < len(terminal.arrivals), lambda: terminal.text)
        moment, count = terminal.arrivals[index]
        if test(terminal.text_after(count)):
            break
    return moment - began


def view_latencies(terminal, rounds):
    seconds = []
    for view in ["values", "visits", "plain", "policy"] * rounds:
        seconds.append(answer(terminal, "v", f"Maze · {view}"))
        time.sleep(0.07)
    return seconds


def percentile_95(seconds):
    return statistics.quantiles(seconds, n=20, method="inclusive")[-1]
