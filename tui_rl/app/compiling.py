"""Has another process do any first compilation, which would hold the GIL and freeze the keys."""

import json
import subprocess
import sys
from collections.abc import Callable

from tui_rl.learning.loop import Variant
from tui_rl.maps.model import Map
from tui_rl.problems.defaults import rules_of
from tui_rl.runs.precompile import is_compiled, is_solver_compiled
from tui_rl.support.errors import InputError
from tui_rl.worlds.world import world_shape

ANNOUNCEMENT = "Compiling the learner. This happens once, and takes a few seconds."


class Compiler:
    def __init__(self, announce: Callable[[str], None]) -> None:
        self._announce = announce
        self._processes: list[subprocess.Popen[bytes]] = []
        self._stopped = False

    def prepare_solver(self, map: Map) -> None:
        """The loop depends on what the solver finds, but the likeliest can compile meanwhile."""
        chosen = map.settings
        _, actions, outcomes = world_shape(map, rules_of(map, chosen))
        if not is_solver_compiled(outcomes):
            per_visit = chosen["alpha"].clock == "visit" if "alpha" in chosen else outcomes > 1
            softmax = chosen.get("explore") == "softmax"
            self._rehearse(
                outcomes,
                Variant(
                    chosen.get("algorithm", "q-learning"), actions, outcomes, softmax, per_visit
                ),
            )

    def prepare_loop(self, variant: Variant) -> None:
        if not is_compiled(variant):
            self._rehearse(variant)

    def stop(self) -> None:
        """From any thread."""
        self._stopped = True
        for process in self._processes:
            process.kill()

    def _rehearse(self, *jobs: int | Variant) -> None:
        self._announce(ANNOUNCEMENT)
        command, silent = [sys.executable, "-P", "-m", "tui_rl.runs.precompile"], subprocess.DEVNULL
        self._processes = [
            subprocess.Popen(
                [*command, json.dumps(job)], stdin=silent, stdout=silent, stderr=silent
            )
            for job in jobs
        ]
        for process in self._processes:
            if self._stopped:
                process.kill()
            process.wait()
        if self._stopped:
            raise InputError("Compiling was stopped.")
        self._announce("")
