"""The keys of every mode, from their own declarations."""

from tui_rl.app.dialogs.menu import Menu, Paragraph
from tui_rl.app.modes.driving import Driving
from tui_rl.app.modes.editing import Editing
from tui_rl.app.modes.film import Film
from tui_rl.app.modes.live import Live
from tui_rl.app.modes.mode import Mode
from tui_rl.app.styles import Style

SYMBOLS = (
    "@ agent, & second agent, ! patrol, S start, G goal, H hole, C cliff. "
    "In the Q-table * marks the greedy action; on the chart ▲ marks a change."
)


def help_dialog(current: type[Mode]) -> Menu:
    """The keys that work now come first."""
    kinds = dict.fromkeys(
        kind
        for mode in (current, Live, Film, Editing, Driving)
        for kind in mode.__mro__
        if issubclass(kind, Mode)
    )
    sections: dict[str, list[Paragraph]] = {}
    for kind in kinds:
        keys = [each.key for each in vars(kind).values() if hasattr(each, "key")]
        sections.setdefault(kind.TITLE, []).extend(
            (key.shown, key.help, Style.PLAIN) for key in keys
        )
    body: list[Paragraph] = [("", SYMBOLS, Style.DIM)]
    for title, keys in sections.items():
        body += [("", "", Style.PLAIN), ("", title, Style.BOLD), *keys]
    return Menu("Help", body)
