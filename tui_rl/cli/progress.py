"""A progress bar on a terminal, and a line now and then in a log."""

import os
import shutil
import sys
import threading
from collections.abc import Callable

from tui_rl.cli.output import say

BAR_WIDTH = 20
REDRAW_SECONDS = 0.25
LOG_SECONDS = 10.0


class Progress:
    """Shows what `status` returns, from a thread of its own, so a stalled link stops no work."""

    def __init__(self, status: Callable[[], tuple[float, str]]) -> None:
        self._status = status
        self._redraws = (
            bool(sys.stderr and sys.stderr.isatty()) and os.environ.get("TERM") != "dumb"
        )
        self._done = threading.Event()
        self._notes: list[str] = []
        self._thread = threading.Thread(target=self._show, daemon=True)

    def note(self, text: str) -> None:
        self._notes.append(text)

    def __enter__(self) -> Progress:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        self._thread.join(timeout=1)

    def _show(self) -> None:
        waited, drawn = 0.0, 0
        while True:
            done = self._done.wait(REDRAW_SECONDS)
            if drawn and (done or self._notes):
                say(" " * drawn, end="\r")
            while self._notes:
                say(self._notes.pop(0))
            if done:
                return
            share, text = self._status()
            waited += REDRAW_SECONDS
            if self._redraws:
                line = f"{'━' * round(share * BAR_WIDTH):─<{BAR_WIDTH}} {text}"
                line = line.ljust(drawn)[: shutil.get_terminal_size().columns - 1]
                say(line, end="\r")
                drawn = len(line)
            elif waited >= LOG_SECONDS:
                say(f"{share:4.0%} {text}")
                waited = 0.0
