"""Slow work that cannot be interrupted, such as a linear solve, which quitting does not await."""

import ctypes
import platform
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, wait
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")
LARGE_JOB_SECONDS = 0.2


class StoppedError(Exception):
    """The app is closing, so the work's result is no longer wanted."""


class Background:
    def __init__(self) -> None:
        self._stopped: Future[Any] = Future()

    def run(self, work: Callable[[], Result]) -> Result:
        """Waits for `work`, which goes on after a stop and so must not change what is saved."""
        outcome: Future[Result] = Future()

        def carry_out() -> None:
            began = time.monotonic()
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)
            if time.monotonic() - began > LARGE_JOB_SECONDS:
                _return_freed_memory()

        if not self._stopped.done():
            # An executor's threads would keep the process alive.
            threading.Thread(target=carry_out, name="background", daemon=True).start()
            wait([outcome, self._stopped], return_when=FIRST_COMPLETED)
        if not outcome.done():
            raise StoppedError
        return outcome.result()

    def stop(self) -> None:
        """From any thread, any number of times."""
        with suppress(InvalidStateError):
            self._stopped.set_result(None)


def _return_freed_memory() -> None:
    """glibc keeps what a thread has freed for that thread, and the worker cannot use it."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
