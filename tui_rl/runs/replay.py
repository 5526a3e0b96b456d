"""What it takes to make a run again from its beginning."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from tui_rl.learning.position import Position
from tui_rl.maps.model import Map
from tui_rl.problems.building import build_problem
from tui_rl.problems.problem import Problem
from tui_rl.runs.events import Edit, Logged, Scripted
from tui_rl.runs.run import NEVER, Run
from tui_rl.settings.declarations import Settings
from tui_rl.support.progress import abandonable


class Script(NamedTuple):
    """A run up to one moment: `events` have led to `problem`. It never changes."""

    first_map: Map
    first_settings: Settings
    events: Sequence[Logged]
    problem: Problem
    steps: int

    @classmethod
    def of(cls, run: Run) -> Script:
        past = run.events[: run.applied]
        return cls(run.first_map, run.first_settings, past, run.problem, run.position.steps)

    def first_moment[Kind: Run](self, kind: type[Kind]) -> Kind:
        """With the events still to come. Only a changed world has to be solved again."""
        problem = self.problem
        if any(isinstance(logged.event, Edit | Scripted) for logged in self.events):
            problem = abandonable(partial(build_problem, self.first_map, self.first_settings))
        elif self.events:
            problem = replace(problem, map=self.first_map, settings=self.first_settings)
        run = kind(problem)
        run.events = list(self.events)
        return run

    def agrees_until(self, other: Script) -> int:
        """The last step at whose first moment both are the same run, or -1."""
        if self.first_map is not other.first_map or self.first_settings != other.first_settings:
            return -1
        for pair in zip_longest(self.events, other.events):
            if pair[0] != pair[1]:
                return min(logged.steps for logged in pair if logged)
        return NEVER

    def leads_to(self, other: Script) -> bool:
        """Whether `other` is this moment, or a later one of the same run."""
        is_prefix = self.events == other.events[: len(self.events)]
        return is_prefix and self.steps <= min(other.steps, self.agrees_until(other))


class UncheckedRun(Run):
    """Learns as a Run does. The solver's checks only decide when to stop, so it makes none."""

    def _check(self, at: Position) -> None:
        self.stage = self.stage._replace(next_check=NEVER)
