"""The ways to change a run from outside. Each is logged with its step, so a run can be replayed."""

from typing import NamedTuple

from tui_rl.maps.model import Cell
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


Event = Edit | Change | Drive


class Logged(NamedTuple):
    steps: int
    episodes: int
    event: Event
