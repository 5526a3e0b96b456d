"""The keys of every mode, from their own declarations."""

from collections.abc import Iterable

from tui_rl.app.dialogs.menu import Menu, Paragraph
from tui_rl.app.keys import Key
from tui_rl.app.styles import Style

SYMBOLS = (
    "@ agent, & second agent, ! patrol, S start, G goal, H hole, C cliff. "
    "In the Q-table * marks the greedy action; on the chart ▲ marks a change."
)


def help_dialog(keys: Iterable[Key]) -> Menu:
    sections: dict[str, list[Paragraph]] = {}
    for key in dict.fromkeys(keys):
        sections.setdefault(key.section, []).append((key.shown, key.help, Style.PLAIN))
    body: list[Paragraph] = [("", SYMBOLS, Style.DIM)]
    for title, lines in sections.items():
        body += [("", "", Style.PLAIN), ("", title, Style.BOLD), *lines]
    return Menu("Help", body)
