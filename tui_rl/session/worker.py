"""The thread that owns the run. It takes requests, trains, and publishes the newest snapshot."""

import gc
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING

from tui_rl.session.background import Background
from tui_rl.session.events import Activity, Answered, Failed, Published, Remarked, WorkerEvent
from tui_rl.session.jobs import StoppedError
from tui_rl.session.snapshot import Snapshot
from tui_rl.storage.saving import Saving
from tui_rl.support.errors import InputError
from tui_rl.support.progress import CancelledError

if TYPE_CHECKING:
    from tui_rl.session.session import Session

PUBLISH_SECONDS = 0.09
IDLE_SECONDS = 0.25
# Failures that are the user's or the machine's, and not a fault of ours.
EXPECTED = (InputError, OSError, MemoryError)


class Worker:
    """`post` must not wait, so that a stalled link stops neither training nor saving.

    With `paused`, the first run opens paused, whichever request opens it.
    """

    def __init__(
        self, saving: Saving, post: Callable[[WorkerEvent], object], paused: bool = False
    ) -> None:
        self.snapshot: Snapshot | None = None
        self.session: Session | None = None
        self._saving, self._post, self._paused = saving, post, paused
        self._starting = Activity("Starting", None, time.monotonic(), can_cancel=False)
        self._background = Background(self._announce, lambda text: post(Remarked(text)))
        self._requests: queue.Queue[Callable[[Session], object]] = queue.Queue()
        self._closing: bool | None = None
        self._unread = False
        self._published_at = 0.0
        self._not_drawing = threading.Event()
        self._not_drawing.set()
        self._thread = threading.Thread(target=self._serve, name="training", daemon=True)

    @property
    def activity(self) -> Activity | None:
        return self._background.activity if self.session else self._starting

    @property
    def is_busy(self) -> bool:
        return bool(self._requests.unfinished_tasks)

    def start(self) -> None:
        self._thread.start()

    def ask[Result](
        self,
        request: Callable[[Session], Result],
        then: Callable[[Result], object] | None = None,
        otherwise: Callable[[], object] | None = None,
        is_fatal: bool = False,
    ) -> None:
        """Runs `request` on the worker, which then posts Answered, to call `then` with the result.

        If it fails, the worker posts Failed, and Answered to call `otherwise`. If it is cancelled,
        Remarked takes the place of Failed.
        """
        asked_at = time.monotonic()

        def carry_out(session: Session) -> None:
            self._background.asked_at, callback = asked_at, otherwise
            try:
                result = request(session)
            except CancelledError as cancel:
                self._remark_on(cancel)
            except EXPECTED as error:
                self._post(Failed(error, is_fatal))
            else:
                callback = partial(then, result) if then else None
            self._publish(session, asked_for=True)
            if callback:
                self._post(Answered(callback))

        self._requests.put(carry_out)

    def cancel(self) -> None:
        """Cancels the present activity, if it allows that. It never waits."""
        self._background.cancel()

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """A user's agent holds the GIL, beside which a chart takes seconds. So it waits."""
        self._not_drawing.clear()
        try:
            yield
        finally:
            self._not_drawing.set()

    def mark_read(self) -> None:
        self._unread = False

    def close(self, interrupted: bool, timeout: float | None = None) -> bool:
        """Waits until the run is saved, and says if it is. While it starts there is none."""
        if self._closing is None:
            self._closing = interrupted
            self._requests.put(lambda session: None)
        if self.session:
            self._background.stop()
            self._thread.join(timeout)
        return not (self.session and self._thread.is_alive())

    def _serve(self) -> None:
        try:
            # The solver and the learners load here, after the first frame.
            from tui_rl.session.session import Session

            # Collecting among their countless objects would be felt as a late key.
            gc.freeze()
            self.session = session = Session(self._saving, self._background, self._paused)
            self._announce()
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
                if self.snapshot and self.snapshot.problem.author:
                    self._not_drawing.wait(IDLE_SECONDS)
                rest = session.work()
                stale |= rest is not None
                if stale and (rest != 0 or time.monotonic() - self._published_at > PUBLISH_SECONDS):
                    stale = False
                    self._publish(session, asked_for=rest is None)
            except CancelledError as cancel:
                self._remark_on(cancel)
                rest, stale = 0.0, True
            except EXPECTED as error:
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
                self._background.asked_at = None
                self._requests.task_done()
            wait = 0

    def _announce(self) -> None:
        self._post(Published(asked_for=False))

    def _remark_on(self, cancel: CancelledError) -> None:
        usual = "The run is as it was." if self.snapshot else "No run is open."
        self._post(Remarked(f"Cancelled. {str(cancel) or usual}"))

    def _publish(self, session: Session, asked_for: bool) -> None:
        self.snapshot, self._published_at = session.snapshot(), time.monotonic()
        if asked_for or not self._unread:
            self._unread = True
            self._post(Published(asked_for))
