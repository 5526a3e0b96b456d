"""Runs the app as a process: however that ends, the run is saved and nothing is left spinning."""

import gc
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from types import FrameType
from typing import NoReturn

from tui_rl.session.launch import Launch
from tui_rl.storage.store import folder_entries
from tui_rl.support.errors import InputError
from tui_rl.support.glyphs import needs_ascii
from tui_rl.support.signals import STOP_SIGNALS
lazy from tui_rl.app.trainer import TrainerApp

__all__ = ["Launch", "launch"]

SAVING_SECONDS = 20.0
RESTORING_SECONDS = 0.7
# The worker needs the GIL for an instant between batches, and should not wait 5 ms for it.
SWITCH_SECONDS = 0.0005


def launch(what: Launch) -> NoReturn:
    """Ends the process, unless the first run is refused."""
    what.saving.check(what.run)
    if what.check and not what.agent:
        raise InputError("check is for your own agent, so name one with --agent")
    sys.setswitchinterval(SWITCH_SECONDS)
    # Collecting among Textual's new objects finds nothing, and would delay the first frame.
    gc.disable()
    gc.freeze()
    gc.enable()
    app = TrainerApp(what, needs_ascii(), is_first_start=not folder_entries())
    caught: list[int] = []

    def stop(number: int, frame: FrameType | None) -> None:
        # After a stall the event loop may never run again, so a thread of its own does this.
        if not caught:
            caught.append(number)
            app.link.is_closing = True
            threading.Thread(target=_stop, args=(app, 128 + number), daemon=True).start()

    # Even under nohup: an app whose terminal has gone would only spin.
    for number in STOP_SIGNALS:
        signal.signal(number, stop)
    try:
        app.run()
    finally:
        app.worker.close(interrupted=True)
    if app.refusal and not caught:
        raise app.refusal
    failure = _report_saving(app)
    # A thread may still be in SciPy's sparse solver, which crashes if Python shuts down under it.
    os._exit(128 + caught[0] if caught else app.return_code or int(failure))


def _stop(app: TrainerApp, status: int) -> None:
    app.worker.close(interrupted=True, timeout=SAVING_SECONDS)
    if not app.link.is_suspended:
        app.call_later(app.exit)
        time.sleep(RESTORING_SECONDS)
    os._exit(status)


def _report_saving(app: TrainerApp) -> bool:
    """Returns whether saving failed."""
    saver = app.worker.session.autosave.saver if app.worker.session else None
    with suppress(OSError):
        if saver and saver.failure:
            print(f"tui-rl: {saver.failure}", file=sys.stderr)
        elif saver and saver.has_saved:
            print(f"Saved. `tui-rl resume {saver.id}` opens this run again.", file=sys.stderr)
    return bool(saver and saver.failure)
