"""Every key of the app, under the headings that the help has."""

from dataclasses import replace

from textual.binding import Binding

from tui_rl.app.compare_screen import COMPARE_BINDINGS
from tui_rl.app.controls.keys import bindings_of
from tui_rl.app.controls.tabs import TAB_BINDINGS
from tui_rl.app.main_screen import OWN_BINDINGS
from tui_rl.app.modes.driving import Choosing, Driving
from tui_rl.app.modes.editing import Editing
from tui_rl.app.modes.live import Live
from tui_rl.app.modes.planning import Planning
from tui_rl.app.modes.playing import Playback
from tui_rl.app.panes.panes import PANE_BINDINGS

BY_TAB = {
    "train": "Train",
    "playback": "Playback",
    "plan": "Plan",
    "edit": "Edit",
    "drive": "Drive",
    "compare": "Compare",
}


def keys_without_grid(app: type) -> dict[str, list[Binding]]:
    """Such a world has states for cells, and cannot be edited or steered."""
    sections = key_sections(app) | {"Drive": bindings_of(Choosing)}
    del sections["Edit"]
    return {
        title: [
            replace(each, description=each.description.replace("cell", "state"))
            for each in bindings
        ]
        for title, bindings in sections.items()
    }


def key_sections(app: type) -> dict[str, list[Binding]]:
    return {
        "Train": bindings_of(Live),
        "Look": list(Binding.make_bindings(PANE_BINDINGS)),
        "Playback": bindings_of(Playback),
        "Edit": bindings_of(Editing),
        "Drive": bindings_of(Driving, Choosing),
        "Plan": bindings_of(Planning),
        "Compare": list(Binding.make_bindings(COMPARE_BINDINGS)),
        "General": [*Binding.make_bindings([*TAB_BINDINGS, *OWN_BINDINGS]), *bindings_of(app)],
    }
