"""One piece of slow work, which another thread may look at and cancel."""

import ctypes
import platform
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, wait
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from tui_rl.session.events import Activity
from tui_rl.support.progress import CancelledError, monitored

ROUTINE_SECONDS = 0.1
LARGE_JOB_SECONDS = 0.2


class StoppedError(Exception):
    """The app is closing, so the work's result is no longer wanted."""


@dataclass(eq=False)
class Job:
    """The monitor of one activity. `on_reveal` is called when it is first shown."""

    text: str
    began: float
    can_cancel: bool = True
    if_cancelled: str = ""
    stopped: Future[Any] = field(default_factory=Future)
    on_reveal: Callable[[], object] = lambda: None

    def __post_init__(self) -> None:
        self.is_shown = False
        self._share: float | None = None
        self._rounds = 0
        self._cancelled: Future[Any] = Future()
        self._thread = threading.current_thread()

    @property
    def activity(self) -> Activity:
        text = f"{self.text}, round {self._rounds}" if self._rounds else self.text
        return Activity(text, self._share, self.began, self.can_cancel)

    def cancel(self) -> None:
        if self.can_cancel:
            signal(self._cancelled)

    def reveal(self) -> None:
        if not self.is_shown:
            self.is_shown = True
            self.on_reveal()

    def report(self, share: float | None, is_round: bool) -> None:
        self._raise_if_unwanted()
        if share is not None:
            self._share, self._rounds = share, 0
        self._rounds += is_round
        if time.monotonic() - self.began > ROUTINE_SECONDS:
            self.reveal()

    def abandonable[Result](self, work: Callable[[], Result]) -> Result:
        if threading.current_thread() is not self._thread:
            return work()
        outcome: Future[Result] = Future()

        def carry_out() -> None:
            began = time.monotonic()
            try:
                with monitored(self):
                    outcome.set_result(work())
            except CancelledError, StoppedError:
                # Nobody waits, and a traceback would keep the work's arrays alive.
                pass
            except Exception as error:
                outcome.set_exception(error)
            if time.monotonic() - began > LARGE_JOB_SECONDS:
                _return_freed_memory()

        self._raise_if_unwanted()
        # An executor's threads would keep the process alive.
        threading.Thread(target=carry_out, name="background", daemon=True).start()
        ends = [outcome, self._cancelled, self.stopped]
        if not wait(ends, ROUTINE_SECONDS, FIRST_COMPLETED).done:
            self.reveal()
            wait(ends, None, FIRST_COMPLETED)
        self._raise_if_unwanted()
        return outcome.result()

    def _raise_if_unwanted(self) -> None:
        if self.stopped.done():
            raise StoppedError
        if self._cancelled.done():
            raise CancelledError(self.if_cancelled)


def signal(flag: Future[Any]) -> None:
    """From any thread, any number of times. Unlike events, futures can be awaited together."""
    with suppress(InvalidStateError):
        flag.set_result(None)


def _return_freed_memory() -> None:
    """glibc keeps what a thread has freed for that thread, and the worker cannot use it."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
