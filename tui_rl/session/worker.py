"""The thread that owns the run. It takes requests, trains, and publishes the newest snapshot."""

from __future__ import annotations

import gc
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from tui_rl.session.background import StoppedError
from tui_rl.session.events import Answered, Failed, Published, Remarked, WorkerEvent
from tui_rl.session.snapshot import Snapshot
from tui_rl.storage.saving import Saving
from tui_rl.support.errors import InputError

if TYPE_CHECKING:
    from tui_rl.session.session import Session

Result = TypeVar("Result")
PUBLISH_SECONDS = 0.09
IDLE_SECONDS = 0.25
# Failures that are the user's or the machine's, and not a fault of ours.
EXPECTED = (InputError, OSError, MemoryError)


class Worker:
    """`post` must not wait, so that a stalled link stops neither training nor saving."""

    def __init__(self, saving: Saving, post: Callable[[WorkerEvent], object]) -> None:
        self.snapshot: Snapshot | None = None
        self.activity = "Starting…"
        self.session: Session | None = None
        self._saving, self._post = saving, post
        self._requests: queue.Queue[Callable[[Session], object]] = queue.Queue()
        self._closing: bool | None = None
        self._unread = False
        self._published_at = 0.0
        self._thread = threading.Thread(target=self._serve, name="training", daemon=True)

    @property
    def is_busy(self) -> bool:
        return bool(self._requests.unfinished_tasks)

    def start(self) -> None:
        self._thread.start()

    def ask(
        self,
        request: Callable[[Session], Result],
        then: Callable[[Result], object] | None = None,
        otherwise: Callable[[], object] | None = None,
        is_fatal: bool = False,
    ) -> None:
        """Runs `request` on the worker, which then posts Answered, to call `then` with the result.

        If it fails, the worker posts Failed, and Answered to call `otherwise`.
        """

        def carry_out(session: Session) -> None:
            try:
                result = request(session)
            except EXPECTED as error:
                self._post(Failed(error, is_fatal))
                callback = otherwise
            else:
                callback = partial(then, result) if then else None
            self.activity = session.activity
            self._publish(session, asked_for=True)
            if callback:
                self._post(Answered(callback))

        self._requests.put(carry_out)

    def mark_read(self) -> None:
        self._unread = False

    def close(self, interrupted: bool, timeout: float | None = None) -> None:
        """Waits until the run is saved. While Numba loads there is none to wait for."""
        if self._closing is None:
            self._closing = interrupted
            self._requests.put(lambda session: None)
        if self.session:
            self.session.stop()
            self._thread.join(timeout)

    def _serve(self) -> None:
        try:
            # The solver, the learners and Numba load here, after the first frame.
            from tui_rl.session.compiling import load_numba
            from tui_rl.session.session import Session

            load_numba()
            # Collecting among Numba's countless objects would be felt as a late key.
            gc.freeze()
            self.session = session = Session(
                self._saving, self._announce, lambda text: self._post(Remarked(text))
            )
            if not self.is_busy:
                self._announce("")
            try:
                with suppress(StoppedError):
                    self._loop(session)
            finally:
                session.close(interrupted=self._closing is not False)
        except Exception as error:
            self._post(Failed(error, is_fatal=True))

    def _loop(self, session: Session) -> None:
        rest: float | None = None
        stale = False
        while self._closing is None:
            try:
                self._take_requests(
                    session, IDLE_SECONDS if rest is None else min(rest, IDLE_SECONDS)
                )
                if self._closing is not None:
                    return
                rest = session.work()
                stale |= rest is not None
                if stale and (rest != 0 or time.monotonic() - self._published_at > PUBLISH_SECONDS):
                    self.activity, stale = session.activity, False
                    self._publish(session, asked_for=rest is None)
            except EXPECTED as error:
                self._announce("")
                self._post(Failed(error))
                rest = 0.0

    def _take_requests(self, session: Session, wait: float) -> None:
        while self._closing is None:
            try:
                request = self._requests.get(wait > 0, wait)
            except queue.Empty:
                return
            try:
                request(session)
            finally:
                self._requests.task_done()
            wait = 0

    def _announce(self, activity: str) -> None:
        self.activity = activity
        self._post(Published(asked_for=True))

    def _publish(self, session: Session, asked_for: bool) -> None:
        self.snapshot, self._published_at = session.snapshot(), time.monotonic()
        if asked_for or not self._unread:
            self._unread = True
            self._post(Published(asked_for))
