"""Where the user wants a run saved."""

from dataclasses import dataclass
from pathlib import Path

from tui_rl.support.errors import InputError
from tui_rl.support.files import require_free
lazy from tui_rl.storage.saver import Saver


@dataclass(frozen=True)
class Saving:
    """With no `out`, a new run goes to the runs folder, and a saved one stays where it is."""

    out: Path | None = None
    never: bool = False
    force: bool = False

    def check(self, resumed: Path | None = None) -> None:
        if self.out and self.never:
            raise InputError("--out and --no-save contradict each other")
        if self.out and not self._stays_at(resumed):
            require_free(self.out, self.force)

    def saver(self, map_name: str, resumed: Path | None = None) -> Saver | None:
        if self.never:
            return None
        if resumed and self._stays_at(resumed):
            return Saver.continuing(resumed)
        return Saver.new(map_name, self.out, self.force)

    def _stays_at(self, resumed: Path | None) -> bool:
        return resumed is not None and (self.out or resumed).resolve() == resumed.resolve()
