"""Keeps one run's file up to date, at a small share of the training time."""

import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tui_rl.runs.run import Run
from tui_rl.runs.training import train_to_end
from tui_rl.storage import locks
from tui_rl.storage.archive import write_run
from tui_rl.storage.store import LINK_SUFFIX, RUN_SUFFIX, runs_folder
from tui_rl.storage.summary import FINISHED, INTERRUPTED, TRAINING, read_summary
from tui_rl.support.errors import InputError
from tui_rl.support.files import remove_partials, require_free, user_path, write_files
from tui_rl.support.progress import uninterrupted
from tui_rl.support.text import printable

if TYPE_CHECKING:
    from filelock import BaseFileLock

SHORTEST_INTERVAL = 2.0
LARGEST_SHARE = 0.03
FIRST_SAVE_AFTER = 1.0


class Saver:
    """Holds the file's lock until `close`. A failed save sets `failure`, and never raises."""

    def __init__(self, path: Path, run_id: str) -> None:
        self.path, self.id = path, run_id
        self.failure = ""
        self.has_saved = False
        self._lock: BaseFileLock | None = None
        self._saved: tuple[object, ...] = ()
        self._due = time.monotonic() + FIRST_SAVE_AFTER
        try:
            self._hold()
        except TimeoutError:
            raise locks.in_use_error(path) from None
        except OSError as error:
            self._report(error)

    @classmethod
    def new(cls, map_name: str, out: Path | None = None, force: bool = False) -> Saver:
        run_id = os.urandom(4).hex()
        if out:
            out = user_path(out)
            require_free(out, force)
            saver = cls(out.absolute(), run_id)
            try:
                # The lock's last holder may have saved there while we waited for it.
                require_free(out, force)
            except InputError:
                saver.close()
                raise
            return saver
        stem = re.sub(r"[^A-Za-z0-9_-]+", "_", map_name)[:40]
        path = runs_folder() / f"{stem}-{run_id}{RUN_SUFFIX}"
        return cls.new(map_name) if os.path.lexists(path) else cls(path, run_id)

    @classmethod
    def continuing(cls, path: Path) -> Saver:
        return cls(path.absolute(), read_summary(path).id)

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def save_if_due(self, run: Run, status: str) -> None:
        if self.is_due:
            self.save(run, status)

    def save(self, run: Run, status: str) -> None:
        began = time.monotonic()
        version = (run.position.steps, run.applied, status)
        try:
            if version != self._saved:
                self._hold()
                write_files({self.path: lambda file: write_run(file, run, self.id, status)})
                self._saved, self.failure = version, ""
                if not self.has_saved:
                    with uninterrupted(is_slow=False):
                        self._link()
                self.has_saved = True
        except OSError as error:
            self._report(error)
        finally:
            # A cancelled save waits its turn too.
            now = time.monotonic()
            self._due = now + max(SHORTEST_INTERVAL, (now - began) / LARGEST_SHARE)

    def close(self) -> None:
        if self._lock:
            locks.release(self._lock)
            self._lock = None

    def _hold(self) -> None:
        if not self._lock:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # Listing the runs holds each lock for an instant.
            self._lock = locks.acquire(self.path, timeout=0.3)
            remove_partials(self.path)

    def _link(self) -> None:
        """Lets `runs`, `watch` and `resume` find a run that is kept outside their folder."""
        with suppress(OSError):
            folder, target = runs_folder(), os.fsencode(self.path)
            if self.path.parent != folder and re.fullmatch(r"\w+", self.id, re.ASCII):
                folder.mkdir(parents=True, exist_ok=True)
                write_files({folder / f"{self.id}{LINK_SUFFIX}": lambda file: file.write(target)})

    def _report(self, error: OSError) -> None:
        self.failure = printable(f"Cannot save to {self.path}: {error.strerror or error}.")


def train_and_save(run: Run, saver: Saver, carry_on: Callable[[], bool] = lambda: True) -> float:
    """As `train_to_end`. It saves on the way and however it ends, and then closes `saver`."""
    in_batch = False

    def between_batches() -> bool:
        nonlocal in_batch
        in_batch = False
        saver.save_if_due(run, TRAINING)
        in_batch = carry_on()
        return in_batch

    try:
        seconds = train_to_end(run, between_batches)
        in_batch = False
        return seconds
    finally:
        # An exception from inside a batch may have left the run half changed.
        if not in_batch:
            saver.save(run, FINISHED if run.ending else INTERRUPTED)
        saver.close()
