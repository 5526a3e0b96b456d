"""Calls the user's code so that it can be given up, and so that its printing goes to a log."""

import ctypes
import io
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path

from tui_rl.agents.faults import place_in
from tui_rl.support.files import state_folder

CarryOn = Callable[[], bool]
POLL_SECONDS = 0.1
# Work that is no longer wanted has this long to end by itself.
GRACE_SECONDS = 1.0
LONGEST_LOG = 10 * 2**20


class StuckError(Exception):
    """Its text is the user's line that was running."""


class Abandoned(BaseException):
    """Raised inside the user's code, where `except Exception` lets it pass."""


class Log(io.TextIOBase):
    """It is begun afresh by a process's first print. `path` is None until then."""

    def __init__(self) -> None:
        self.path: Path | None = None
        self._pending: list[str] = []
        self._room = LONGEST_LOG

    def write(self, text: str) -> int:
        if self._room > 0:
            self._room -= len(text)
            self._pending += [text, "\nThe log is full.\n" * (self._room <= 0)]
        return len(text)

    def flush(self) -> None:
        pending, self._pending = self._pending, []
        if not pending:
            return
        # Training does not depend on the log.
        with suppress(OSError):
            (path := state_folder() / "agent.log").parent.mkdir(parents=True, exist_ok=True)
            with path.open("a" if self.path else "w", -1, "utf-8", "replace") as file:
                file.writelines(pending)
            self.path = path

    def __del__(self) -> None:
        """A file would flush here, when the modules that it needs may be gone."""


class NoKeyboard(io.TextIOBase):
    """A prompt would be in the log, and the app's keys would go to the agent."""

    def read(self, size: int | None = -1) -> str:
        raise OSError("an agent gets no keyboard here. For input() or a debugger, use tui_rl.train")

    readline = read  # type: ignore[assignment]


LOG = Log()
# Standard output is the whole process's, and Python code gains nothing from threads anyway.
_turn = threading.Lock()


@contextmanager
def printing_to_log() -> Iterator[None]:
    with _turn, redirect_stdout(LOG):
        keyboard, sys.stdin = sys.stdin, NoKeyboard()
        try:
            yield
        finally:
            sys.stdin = keyboard
            LOG.flush()


def supervised[Result](work: Callable[[], Result], carry_on: CarryOn | None) -> Result:
    """With no `carry_on` it is a plain call, as suits a script or a debugger."""
    if carry_on is None:
        return work()
    outcome: Future[Result] = Future()

    def carry_out() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=carry_out, name="agent", daemon=True)
    with printing_to_log():
        thread.start()
        give_up_at = None
        while not wait([outcome], POLL_SECONDS).done:
            LOG.flush()
            if give_up_at is None and not carry_on():
                give_up_at = time.monotonic() + GRACE_SECONDS
            if give_up_at and time.monotonic() > give_up_at:
                raise StuckError(_abandon(thread))
    return outcome.result()


def _abandon(thread: threading.Thread) -> str:
    """Ends a loop in Python. A call that waits in C is left behind. Returns where it was."""
    frame = sys._current_frames().get(thread.ident or 0)
    place = place_in(traceback.extract_stack(frame)) if frame else ""
    ident, error = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Abandoned)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, error)
    thread.join(POLL_SECONDS)
    return place or "the agent"
