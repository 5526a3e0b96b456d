"""How slow work tells whoever waits for it how far it has got, and learns that it is cancelled.

With no monitor, as on the command line, none of this does anything.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Protocol


class CancelledError(Exception):
    """The work is no longer wanted. Any text says what state things are in."""


class Monitor(Protocol):
    def report(self, share: float | None, is_round: bool) -> None: ...

    def abandonable[Result](self, work: Callable[[], Result]) -> Result: ...

    def reveal(self) -> None: ...


_monitor: ContextVar[Monitor | None] = ContextVar("monitor", default=None)
# Where the present part begins within the whole, and how much of the whole it is.
_span = ContextVar("span", default=(0.0, 1.0))


@contextmanager
def monitored(monitor: Monitor | None) -> Iterator[None]:
    outer_monitor, outer_span = _monitor.set(monitor), _span.set((0.0, 1.0))
    try:
        yield
    finally:
        _span.reset(outer_span)
        _monitor.reset(outer_monitor)


def report(share: float | None = None, is_round: bool = False) -> None:
    """Marks a point at which it is safe to raise CancelledError. A solver counts its rounds."""
    if monitor := _monitor.get():
        first, width = _span.get()
        monitor.report(None if share is None else first + width * share, is_round)


@contextmanager
def part(first: float, width: float) -> Iterator[None]:
    """Shares that are reported within this fill `width` of the whole, from `first` on."""
    outer_first, outer_width = _span.get()
    outer = _span.set((outer_first + outer_width * first, outer_width * width))
    try:
        yield
    finally:
        _span.reset(outer)


def pieces(count: int, size: int) -> Iterator[slice]:
    """Cuts `count` items into slices, and reports before each."""
    for first in range(0, count, size):
        report(first / count)
        yield slice(first, min(first + size, count))


def abandonable[Result](work: Callable[[], Result]) -> Result:
    """For `work` with no side effects: a cancel raises at once, and leaves it to wind down."""
    monitor = _monitor.get()
    return monitor.abandonable(work) if monitor else work()


def uninterrupted(is_slow: bool) -> AbstractContextManager[None]:
    """For work that must not be left half done. It cannot report, so it says if it `is_slow`."""
    if (monitor := _monitor.get()) is None:
        return nullcontext()
    if is_slow:
        monitor.reveal()
    return monitored(None)
