"""Has another process do any first compilation, which would hold the GIL and freeze the keys."""

import json
import subprocess
import sys
from collections.abc import Callable

from tui_rl.errors import InputError
from tui_rl.learning.loop import Variant
from tui_rl.maps.model import Map
from tui_rl.runs.defaults import rules_of
from tui_rl.runs.rehearsal import is_compiled, is_solver_compiled
from tui_rl.worlds.world import world_shape

ANNOUNCEMENT = "Compiling the learner. This happens once, and takes a few seconds."


class Compiler:
    def __init__(self, announce: Callable[[str], None]) -> None:
        self._announce = announce
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False

    def prepare_solver(self, map: Map) -> None:
        *_, outcomes = world_shape(map, rules_of(map, map.settings))
        if not is_solver_compiled(outcomes):
            self._rehearse(outcomes)

    def prepare_loop(self, variant: Variant) -> None:
        if not is_compiled(variant):
            self._rehearse(variant)

    def stop(self) -> None:
        """From any thread."""
        self._stopped = True
        if self._process:
            self._process.kill()

    def _rehearse(self, what: int | Variant) -> None:
        self._announce(ANNOUNCEMENT)
        command = [sys.executable, "-P", "-m", "tui_rl.runs.rehearsal", json.dumps(what)]
        silent = subprocess.DEVNULL
        if not self._stopped:
            self._process = subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent)
            self._process.wait()
        if self._stopped:
            raise InputError("Compiling was stopped.")
        self._announce("")
