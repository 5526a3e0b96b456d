"""Lets long work finish its batch when it is told to stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


@contextmanager
def noting_signals() -> Iterator[list[int]]:
    """Yields a list that gets each stop signal. One that is ignored, as under nohup, stays so."""
    caught: list[int] = []
    heeded = [number for number in STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    before = [
        signal.signal(number, lambda number, frame: caught.append(number)) for number in heeded
    ]
    try:
        yield caught
    finally:
        for number, handler in zip(heeded, before, strict=True):
            signal.signal(number, handler)
