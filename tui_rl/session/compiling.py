"""Has another process do any first compilation, which would hold the GIL and freeze the keys."""

import gc
import json
import math
import subprocess
import sys
import time
from collections.abc import Callable

from tui_rl.jit.kernels import Kernel, work_left
from tui_rl.learning.loop import Variant
from tui_rl.maps.model import Map
from tui_rl.problems.defaults import rules_of
from tui_rl.problems.problem import Problem
from tui_rl.runs.precompile import Job, Recording, compile_job, is_compiled, likely_jobs
from tui_rl.support.errors import InputError
from tui_rl.support.progress import report
from tui_rl.worlds.building import world_shape

ANNOUNCEMENT = "Compiling the learner. This happens once, and takes a few seconds."
POLL_SECONDS = 0.02
# In the interpreter's units: solving a world without chance, and one batch with its check.
WORK_PER_OUTCOME, SPARE_WORK = 100, 30_000


class Compiler:
    """A small world starts at once, in the interpreter. Its compiling is put off until `is_due`."""

    def __init__(self, announce: Callable[[str], None] = lambda text: None) -> None:
        self._announce = announce
        self._processes: list[subprocess.Popen[bytes]] = []
        self._stopped = self._is_put_off = False

    @property
    def is_due(self) -> bool:
        return self._is_put_off and work_left() < SPARE_WORK

    def prepare_solver(self, map: Map) -> None:
        solver, loop = likely_jobs(map)
        outcomes = math.prod(world_shape(map, rules_of(map, map.settings)))
        if solver == 1 and WORK_PER_OUTCOME * outcomes < work_left():
            self._is_put_off = True
        elif not _is_compiled(solver):
            self._compile(solver, loop)

    def prepare_loop(self, loop: Variant | Recording) -> None:
        if isinstance(loop, Variant) and work_left() >= SPARE_WORK:
            self._is_put_off = True
        elif not _is_compiled(loop):
            self._compile(loop)

    def catch_up(self, problem: Problem) -> None:
        """Compiles what was put off."""
        self._is_put_off = False
        jobs: list[Job] = [problem.variant.outcomes]
        jobs += [] if problem.author else [problem.variant]
        if missing := [job for job in jobs if not _is_compiled(job)]:
            self._compile(*missing)
        if not problem.author:
            compile_job(problem.variant)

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


def _is_compiled(job: Job) -> bool:
    is_loading = not Kernel.has_numba
    found = is_compiled(job)
    if is_loading:
        # Collecting among Numba's countless objects would be felt as a late key.
        gc.freeze()
    return found
