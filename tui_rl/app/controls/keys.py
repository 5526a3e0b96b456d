"""Reads Textual's bindings, for the footer, the help and the command palette."""

from collections.abc import Iterable
from typing import Any

from textual.binding import Binding
from textual.keys import format_key

_NAMES = {
    "escape": "Esc",
    "enter": "Enter",
    "space": "space",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "delete": "Del",
    "backspace": "Backspace",
}


def bindings_of(*owners: Any) -> list[Binding]:
    """One for each key. A class's own come before those that it inherits from ours."""
    classes = dict.fromkeys(kind for owner in owners for kind in owner.__mro__)
    ours = [kind for kind in classes if kind.__module__.startswith("tui_rl.")]
    return list(
        Binding.make_bindings(each for kind in ours for each in vars(kind).get("BINDINGS", ()))
    )


def key_name(key: str) -> str:
    """Textual's name for a key: `question_mark` for `?`."""
    return next(iter(Binding.make_bindings([Binding(key, "")]))).key


def shown_key(key: str) -> str:
    if key in _NAMES:
        return _NAMES[key]
    shown = format_key(key)
    return shown.title() if len(shown) > 1 else shown


def by_description(bindings: Iterable[Binding]) -> dict[str, list[Binding]]:
    groups: dict[str, list[Binding]] = {}
    for binding in bindings:
        if binding.description:
            groups.setdefault(binding.description, []).append(binding)
    return groups


def shown_keys(bindings: Iterable[Binding]) -> str:
    return " ".join(dict.fromkeys(each.key_display or shown_key(each.key) for each in bindings))
