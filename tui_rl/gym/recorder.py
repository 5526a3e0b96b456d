"""Keeps a saved run up to date with a user's loop, from a thread of its own."""

import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from tui_rl.gym.live_table import as_numbers, copy_table
from tui_rl.gym.tally import Calls, Tally
from tui_rl.problems.author import LOOP_NOTE
from tui_rl.runs.checks import Check
from tui_rl.runs.curves import with_estimates
from tui_rl.runs.run import Run
from tui_rl.storage.saver import LARGEST_SHARE, Saver
from tui_rl.storage.summary import FINISHED, TRAINING
from tui_rl.support.errors import InputError
from tui_rl.support.text import printable
from tui_rl.worlds.dynamics import Floats

SHORTEST_INTERVAL = 1.0


class Recorder:
    """The loop only calls `log`, with the fields of `Calls`. No failure here ever reaches it."""

    def __init__(self, run: Run, table: Any) -> None:
        self._run, self._table, self._tally = run, table, Tally(run)
        self._log: list[Any] = []
        self.log: Callable[[tuple[Any, ...]], None] = self._log.extend
        self._said: set[str] = set()
        self._is_closing = threading.Event()
        try:
            # A function may name a table that the loop has yet to make.
            self._first = None if callable(table) else self._copy()
        except ValueError as error:
            raise InputError(f"q cannot be watched: {error}") from None
        # This loads what a check needs, which may be too late to load when Python exits.
        run.assess()
        with_estimates(Check(0, 0, 0.0, False), run)
        self.saver = Saver.new(run.problem.map.name)
        self._thread = threading.Thread(target=self._follow, name="tui-rl Watch", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._is_closing.set()
        # The garbage collector may call this on any thread.
        if threading.current_thread() is not self._thread:
            self._thread.join()

    def remark(self, note: str, advice: str = "") -> None:
        """Tells the user now, and whoever opens the run later."""
        map = self._run.first_map
        if LOOP_NOTE + note not in map.reading.notes:
            reading = map.reading._replace(notes=(*map.reading.notes, LOOP_NOTE + note))
            self._run.first_map = replace(map, reading=reading)
            self._say(f"{note}. {advice}")

    def _follow(self) -> None:
        try:
            interval = SHORTEST_INTERVAL if self._first is None else 0.0
            while not self._is_closing.wait(interval):
                interval = max(SHORTEST_INTERVAL, self._update() / LARGEST_SHARE)
            self._finish()
        except Exception as error:
            self._say(f"Watch has stopped, and your loop goes on. {type(error).__name__}: {error}")
        finally:
            self.log = lambda call: None
            self._log.clear()
            self.saver.close()

    def _update(self) -> float:
        """Returns the processor time of the work that does not grow with the wait."""
        began = time.thread_time()
        q, _ = self._read()
        spent = time.thread_time() - began
        self._count()
        began = time.thread_time()
        if q is not None:
            self._adopt(q)
            self._save(TRAINING)
        return spent + time.thread_time() - began

    def _finish(self) -> None:
        q, fault = self._read()
        self._count()
        self._tally.close()
        run = self._run
        if q is None:
            self._give_up(fault)
            return
        if self._is_left_behind():
            self.remark(
                "the table given to Watch never changed",
                "If your loop makes a new one, as in `q = ...`, pass q=lambda: q.",
            )
        self._adopt(q)
        run.stage = run.stage._replace(ending="closed")
        self._save(FINISHED)

    def _give_up(self, fault: str) -> None:
        """The verdict on an earlier table would pass for the verdict on this one."""
        self._say(f"No run is saved, because your table cannot be judged: {fault}.")
        self.saver.path.unlink(missing_ok=True)

    def _copy(self) -> Floats:
        table = self._table() if callable(self._table) else self._table
        return copy_table(table, self._run.problem.world, self._run.settings.initial_q)

    def _read(self) -> tuple[Floats | None, str]:
        """The table, or else what is wrong with it."""
        try:
            return as_numbers(self._copy(), self._run.problem.world), ""
        except Exception as error:
            # The user's function may raise anything.
            fault = printable(str(error) if isinstance(error, ValueError) else repr(error))
            if not self._is_closing.is_set():
                self._say(f"Watch shows nothing new while it cannot use your table: {fault}.", "q")
            return None, fault

    def _is_left_behind(self) -> bool:
        """A table of zeros rightly stays as it is until the first reward."""
        run, first = self._run, self._first
        if first is None or not run.position.steps:
            return False
        could_change = self._tally.has_seen_reward or first.any()
        return bool(could_change) and np.array_equal(first, self._copy(), equal_nan=True)

    def _count(self) -> None:
        # The loop appends meanwhile, and each of these operations on a list is atomic.
        if log := self._log[:]:
            del self._log[: len(log)]
            self._tally.add(Calls.of(log))
        if step := self._tally.strange_step:
            self.remark(f"the verdict rests on the table `P`, which lacks this step: {step}")

    def _adopt(self, q: Floats) -> None:
        run, at = self._run, self._run.position
        run.q[:] = run.problem.world.masked(q)
        if run.checks and run.checks[-1].steps == at.steps:
            run.checks.pop()
        performance, optimal = run.assess()
        check = Check(at.steps, at.episodes, performance.expected_return, optimal)
        run.checks.append(with_estimates(check, run))

    def _save(self, status: str) -> None:
        self.saver.save(self._run, status)
        if self.saver.failure:
            self._say(self.saver.failure)

    def _say(self, text: str, topic: str = "") -> None:
        """Once for each topic. A warning would be an exception under `-W error`."""
        if (topic := topic or text) not in self._said:
            self._said.add(topic)
            with suppress(OSError, ValueError):
                print(f"tui-rl: {text.strip()}", file=sys.stderr)
