"""What was chosen on top of a map's file, and must be chosen again when that is read again."""

from collections.abc import Iterable
from typing import NamedTuple

from tui_rl.runs.events import Logged
from tui_rl.runs.run import Run
from tui_rl.settings.choices import Choices


class _Revision(NamedTuple):
    event: Logged | None
    dropped: set[str]
    chosen: set[str]


class Flags:
    """Of a map's flags, some are `void`: they were dropped, or written into its file."""

    def __init__(self, void: Iterable[str] = ()) -> None:
        self._revisions = [_Revision(None, set(void), set())]

    def revise(self, event: Logged, dropped: set[str], chosen: set[str]) -> None:
        """This holds only for a run that has `event` in its past."""
        self._revisions.append(_Revision(event, dropped, chosen))

    def void_in(self, run: Run) -> set[str]:
        past = {id(logged) for logged in run.events[: run.applied]}
        void: set[str] = set()
        for event, dropped, chosen in self._revisions:
            if event is None or id(event) in past:
                void = (void | dropped) - chosen
        return void

    def of(self, run: Run) -> Choices:
        void = self.void_in(run)
        return {name: value for name, value in run.problem.map.flags.items() if name not in void}
