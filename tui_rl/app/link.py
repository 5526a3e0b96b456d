"""The way to the user's terminal: thrifty, metered, and never blocking on a stalled link."""

import re
import sys
import time
from contextlib import suppress
from typing import Any, cast

from textual.driver import Driver

from tui_rl.app.terminal import Terminal

BYTES_PER_SECOND = 18_000
# Keys are always answered, and a run of them must not freeze the panes for long afterwards.
LONGEST_BACKLOG = 1.5
STALLED_WRITES = 4
_FRAME = re.compile(r"\x1b\[\d+;\d+H")
_NEW_SCREEN = "\x1b[?1049h"
# Reporting every move of the mouse would only use up the link. Drags are enough.
_MOUSE_MODES = {"\x1b[?1003h": "\x1b[?1002h", "\x1b[?1003l": "\x1b[?1002l"}
_SYNCHRONIZE = "\x1b[?2026"


class Link:
    def __init__(self, ascii_only: bool) -> None:
        self.terminal = Terminal(ascii_only)
        self.is_closing = False
        self._paid_off_at = 0.0
        self._driver: Any = None

    @property
    def is_stalled(self) -> bool:
        """Textual's writer has a short queue, and a write to a full one blocks the event loop."""
        return self._writer is not None and self._writer._queue.qsize() > STALLED_WRITES

    @property
    def is_suspended(self) -> bool:
        """Whether the shell has been given the terminal back."""
        return self._writer is not None and not self._writer.is_alive()

    @property
    def _writer(self) -> Any:
        return getattr(self._driver, "_writer_thread", None)

    @property
    def backlog(self) -> float:
        """Seconds until the budget has paid for what was sent."""
        return max(self._paid_off_at - time.monotonic(), float(self.is_stalled) / 2)

    def filtered(self, data: str) -> str:
        if _FRAME.match(data):
            data = self.terminal.difference(data)
        elif data == _NEW_SCREEN:
            self.terminal.forget()
        elif data in _MOUSE_MODES:
            data = _MOUSE_MODES[data]
        elif data.startswith(_SYNCHRONIZE):
            return ""
        now, cost = time.monotonic(), len(data.encode()) / BYTES_PER_SECOND
        self._paid_off_at = min(max(self._paid_off_at, now) + cost, now + LONGEST_BACKLOG)
        return data

    def driver_class(self, platform_driver: type[Driver]) -> type[Driver]:
        link = self

        class LinkedDriver(platform_driver):  # type: ignore[misc, valid-type]
            def start_application_mode(self) -> None:
                # `kill` wakes a suspended job, which would only stop again at the terminal.
                if link.is_closing and link.is_suspended:
                    return
                # Textual starts again at each SIGCONT, and would take raw mode for the user's own.
                if link._writer and not link.is_suspended:
                    self.suspend_application_mode()
                # Textual draws on standard error, which may have been sent to a file.
                self._file = sys.__stdout__
                super().start_application_mode()

            def write(self, data: str) -> None:
                link._driver = self
                if data := link.filtered(data):
                    super().write(data)

            def run_input_thread(self) -> None:
                while True:
                    # One byte that is not UTF-8 is line noise, not a reason to end the app.
                    with suppress(UnicodeDecodeError):
                        super().run_input_thread()
                        return

        return cast(type[Driver], LinkedDriver)
