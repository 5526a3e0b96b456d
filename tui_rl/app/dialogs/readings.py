"""Settles what a file's symbols mean, by showing the map that each reading gives."""

from collections.abc import Callable
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import OptionList

from tui_rl.app.controls.text import styled
from tui_rl.app.dialogs.dialog import Choices, Dialog
from tui_rl.app.dialogs.preview import Preview, PreviewPane
from tui_rl.drawing.styles import Style
from tui_rl.maps.model import Map
from tui_rl.maps.readings import Candidate, possible_readings
from tui_rl.support.errors import InputError

NO_DOUBT = "No other reading of this map is likely. The settings can give a file any legend."


class Readings(Dialog):
    def __init__(self, source: Map | str | Path, on_map: Callable[[Map], object]) -> None:
        super().__init__("Which is your map?", [("enter", "use it"), ("escape", "back")])
        self._source, self._on_map = source, on_map
        self._list, self._preview = Choices(id="entries", compact=True), PreviewPane(4)
        self._candidates: list[Candidate] = []

    def contents(self) -> ComposeResult:
        yield Horizontal(self._list, self._preview, id="browse")

    def on_mount(self) -> None:
        self._preview.present(Preview([("Reading the file in other ways…", Style.DIM)]))
        app = self.app

        def read() -> None:
            try:
                app.call_later(self._arrive, possible_readings(self._source), NO_DOUBT)
            except (InputError, OSError) as error:
                app.call_later(self._arrive, [], str(error))

        self.run_worker(read, thread=True)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        legend, _, map = self._candidates[event.option_index]
        words = f"legend {legend}" if legend else "The map is read like this now."
        words = "Each row is a state, and each column a next state." if map.transitions else words
        other = "If none is right, go back, and type a legend of your own."
        self._preview.present(Preview.of([(words, Style.PLAIN), (other, Style.DIM)], map))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.is_active:
            self.dismiss()
            self._on_map(self._candidates[event.option_index].map)

    def _arrive(self, candidates: list[Candidate], otherwise: str) -> None:
        if not self.is_attached:
            return
        self._candidates = candidates
        self._list.set_options(styled(each.meaning) for each in candidates).action_first()
        if not candidates:
            self._preview.present(Preview([(otherwise, Style.PLAIN)]))
