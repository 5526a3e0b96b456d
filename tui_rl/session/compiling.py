"""Has another process do any first compilation, which would hold the GIL and freeze the keys."""

import json
import subprocess
import sys
import time
from collections.abc import Callable

from tui_rl.learning.loop import Variant
from tui_rl.maps.model import Map
from tui_rl.runs.precompile import Job, Recording, is_compiled, likely_jobs
from tui_rl.solving import kernels
from tui_rl.support.errors import InputError
from tui_rl.support.progress import report

ANNOUNCEMENT = "Compiling the learner. This happens once, and takes a few seconds."
POLL_SECONDS = 0.02


def load_numba() -> None:
    """Compiles nothing."""
    kernels.improve.compiled()


class Compiler:
    def __init__(self, announce: Callable[[str], None] = lambda text: None) -> None:
        self._announce = announce
        self._processes: list[subprocess.Popen[bytes]] = []
        self._stopped = False

    def prepare_solver(self, map: Map) -> None:
        solver, loop = likely_jobs(map)
        if not is_compiled(solver):
            self._compile(solver, loop)

    def prepare_loop(self, loop: Variant | Recording) -> None:
        if not is_compiled(loop):
            self._compile(loop)

    def stop(self) -> None:
        """From any thread."""
        self._stopped = True
        for process in self._processes:
            process.kill()

    def _compile(self, *jobs: Job) -> None:
        self._announce(ANNOUNCEMENT)
        command, silent = [sys.executable, "-P", "-m", "tui_rl.runs.precompile"], subprocess.DEVNULL
        self._processes = [
            subprocess.Popen(
                [*command, json.dumps(job)], stdin=silent, stdout=silent, stderr=silent
            )
            for job in jobs
        ]
        try:
            while not self._stopped and any(each.poll() is None for each in self._processes):
                report()
                time.sleep(POLL_SECONDS)
        finally:
            for process in self._processes:
                process.kill()
                process.wait()
        if self._stopped:
            raise InputError("Compiling was stopped.")
        self._announce("")
