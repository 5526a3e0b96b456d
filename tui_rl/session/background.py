"""The worker's slow work: what is under way, and giving it up for a cancel or for quitting."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from tui_rl.session.events import Activity
from tui_rl.session.jobs import Job, signal
from tui_rl.support.progress import abandonable, monitored


class Background:
    """`on_change` is called when an activity begins and ends, and `remark` passes on a message.

    `asked_at` is when the request in hand was made, from which all its activities are timed.
    """

    def __init__(
        self,
        on_change: Callable[[], object] = lambda: None,
        remark: Callable[[str], object] = lambda text: None,
    ) -> None:
        self.remark, self._on_change = remark, on_change
        self.asked_at: float | None = None
        self._job: Job | None = None
        self._stopped: Future[Any] = Future()

    @property
    def activity(self) -> Activity | None:
        """From any thread."""
        job = self._job
        return job.activity if job and job.is_shown else None

    @contextmanager
    def doing(
        self,
        text: str,
        if_cancelled: str = "",
        *,
        can_cancel: bool = True,
        is_routine: bool = False,
        outlasts_stop: bool = False,
    ) -> Iterator[None]:
        """An activity for the work within. One that `is_routine` is shown only if it lasts."""
        began = self.asked_at or time.monotonic()
        stopped = Future() if outlasts_stop else self._stopped
        job = Job(text, began, can_cancel, if_cancelled, stopped, self._on_change)
        outer, self._job = self._job, job
        try:
            if not is_routine:
                job.reveal()
            with monitored(job):
                yield
        finally:
            self._job = outer
            if job.is_shown:
                self._on_change()

    def run[Result](self, text: str, work: Callable[[], Result], if_cancelled: str = "") -> Result:
        """Waits for `work`, which goes on after a cancel or a stop and so must change nothing."""
        with self.doing(text, if_cancelled):
            return abandonable(work)

    def cancel(self) -> None:
        """From any thread."""
        if (job := self._job) and job.is_shown:
            job.cancel()

    def stop(self) -> None:
        """From any thread, any number of times."""
        signal(self._stopped)
