"""Follows the file behind the app's run: its map's, or that of a run which is only watched."""

from collections.abc import Callable
from pathlib import Path

from tui_rl.session.background import Background
from tui_rl.session.files import FileWatch
from tui_rl.session.training import Training
from tui_rl.storage.archive import read_run
from tui_rl.storage.locks import is_in_use
from tui_rl.support.progress import abandonable


class Following:
    """`reopen` starts a new run on a map's file, and returns its training."""

    def __init__(self, background: Background, reopen: Callable[[Path], Training]) -> None:
        self.file: FileWatch | None = None
        self._background, self._reopen = background, reopen
        self._unread: FileWatch | None = None

    def catch_up(self, training: Training) -> bool:
        """Returns whether there is anything new to show."""
        if self.file is None:
            return False
        path, is_new = self.file.path, self._is_to_be_read(self.file, training)
        if training.watching:
            if is_new:
                self._read_run(path, training)
            # Here `paused` says that no process is training the run any more.
            was_left, training.paused = training.paused, not is_in_use(path)
            return is_new or was_left != training.paused
        if is_new:
            self._reopen(path).hold(training.is_held, training.follows_file)
            self._background.remark(f"{path.name} was saved, so a new run has started.")
        return is_new

    def _is_to_be_read(self, file: FileWatch, training: Training) -> bool:
        """A save that comes while the run is held waits until it is let go."""
        is_new = file.has_changed()
        if training.is_held and (training.watching or not training.follows_file):
            if is_new and not training.watching:
                name = file.path.name
                self._background.remark(f"{name} was saved. Escape starts a new run on it.")
            self._unread = file if is_new else self._unread
            return False
        is_new, self._unread = is_new or self._unread is file, None
        return is_new

    def _read_run(self, path: Path, training: Training) -> None:
        like = training.run
        # Were the last save skipped, the run would never be seen to end.
        with self._background.doing(f"Reading {path.name}", can_cancel=False, is_routine=True):
            training.follow(abandonable(lambda: read_run(path, like=like)))
