"""The ways in which a run is changed. Each is logged with its step, so a run can be replayed."""

from collections.abc import Iterable
from typing import NamedTuple

from tui_rl.maps.changes import changed
from tui_rl.maps.editing import edit_cell
from tui_rl.maps.model import Cell, Map
from tui_rl.settings.choices import Choices


class Edit(NamedTuple):
    """`paint` is any of those of `tui_rl.maps.editing.edit_cell`."""

    cell: Cell
    paint: str


class Change(NamedTuple):
    """New values for settings that may change while training goes on."""

    choices: Choices


class Drive(NamedTuple):
    """One step with an action that the user chose."""

    action: int


class Scripted(NamedTuple):
    """The one of the map's own `[[changes]]` that has this `step`."""

    step: int


Event = Edit | Change | Drive | Scripted


class Logged(NamedTuple):
    steps: int
    episodes: int
    event: Event


def map_after(map: Map, events: Iterable[Logged]) -> Map:
    for *_, event in events:
        match event:
            case Edit():
                map = edit_cell(map, *event)
            case Change(choices):
                map = map.with_settings(choices)
            case Scripted():
                map = changed(map)
    return map
