"""A thread that replays the worker's run, to find what the run has not kept of its past."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress

from tui_rl.session.jobs import Job
from tui_rl.session.worker import EXPECTED, Worker
from tui_rl.support.progress import CancelledError, monitored

CHANGE_SECONDS = 0.25


class Replaying(ABC):
    """`on_change` is called from the replay's thread, when there is something new to give."""

    def __init__(self, worker: Worker, on_change: Callable[[], object]) -> None:
        self._worker, self._on_change = worker, on_change
        self._wanted, self._closed = threading.Event(), threading.Event()
        self._job = Job("Replaying", time.monotonic())
        self._thread = threading.Thread(target=self._serve, name="replay", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._job.cancel()
        self._wanted.set()

    @abstractmethod
    def _replay(self) -> bool:
        """Replays for a while, once that is `_wanted`. Returns whether there was anything to do."""

    @abstractmethod
    def _forget(self) -> None:
        """Lets go of the replay, and of all that it has found."""

    def _serve(self) -> None:
        # A replay that cannot be made leaves the curves as they are. The run is not harmed.
        with suppress(CancelledError, *EXPECTED), monitored(self._job):
            next_change = 0.0
            while self._wanted.wait() and not self._closed.is_set():
                self._wanted.clear()
                if self._replay() and not self._closed.wait(next_change - time.monotonic()):
                    next_change = time.monotonic() + CHANGE_SECONDS
                    self._on_change()
        self._closed.wait()
        self._forget()
