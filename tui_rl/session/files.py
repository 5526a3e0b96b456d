"""The files behind the app's run: the one it is saved in, and the one it follows."""

import time
from pathlib import Path

from tui_rl.runs.run import Run
from tui_rl.storage.saver import Saver
from tui_rl.storage.summary import FINISHED, INTERRUPTED, OPEN, STOPPED

POLL_SECONDS = 0.25


class Autosave:
    """Saves one run. A run that is `untouched` is only being looked at, until it changes."""

    def __init__(self, saver: Saver | None = None, untouched: Run | None = None) -> None:
        self.saver = saver
        self._nothing_new = _extent(untouched) if untouched else (0, 0)

    @property
    def failure(self) -> str:
        return self.saver.failure if self.saver else ""

    @property
    def is_due(self) -> bool:
        return self.saver is not None and self.saver.is_due

    def save(self, run: Run, status: str = OPEN) -> None:
        if self.saver and _extent(run) != self._nothing_new:
            self.saver.save(run, status)

    def save_last(self, run: Run, interrupted: bool = False) -> None:
        self.save(run, INTERRUPTED if interrupted else FINISHED if run.ending else STOPPED)

    def close(self) -> None:
        if self.saver:
            self.saver.close()


def _extent(run: Run) -> tuple[int, int]:
    return run.position.steps, len(run.events)


class FileWatch:
    """Notices a save, once the file has stopped changing: editors write in several goes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._known = self._seen = self._stamp()
        self._next_poll = 0.0

    def has_changed(self) -> bool:
        if time.monotonic() < self._next_poll:
            return False
        self._next_poll = time.monotonic() + POLL_SECONDS
        before, self._seen = self._seen, self._stamp()
        if self._seen != before or self._seen in (self._known, None):
            return False
        self._known = self._seen
        return True

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            stat = self.path.stat()
        except OSError, ValueError:
            # A run from another locale may name a map that this one cannot spell.
            return None
        return stat.st_mtime_ns, stat.st_size, stat.st_ino
