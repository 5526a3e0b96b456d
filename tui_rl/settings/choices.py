"""Settings as users give them: reading names and values, and writing them out again."""

import math
import re
from collections.abc import Mapping
from typing import Any

from tui_rl.settings.declarations import LENGTHS, SETTINGS
from tui_rl.settings.hints import setting_hint
from tui_rl.settings.schedules import Schedule
from tui_rl.support.errors import InputError, Place

Choices = Mapping[str, Any]
"""The settings that somebody chose: parsed values, by their Python names."""


def public_name(name: str) -> str:
    """`max_steps` as users write it outside Python: `max-steps`."""
    return name.rstrip("_").replace("_", "-")


_BY_PUBLIC_NAME = {public_name(name): name for name in SETTINGS}


def python_name(key: str, place: Place | None = None) -> str:
    """The setting that `key` names, in either spelling."""
    spelt = public_name(key.lower())
    if spelt not in _BY_PUBLIC_NAME:
        raise InputError(f"there is no setting {key}.{setting_hint(spelt, _BY_PUBLIC_NAME)}", place)
    return _BY_PUBLIC_NAME[spelt]


def parse_setting(key: str, value: Any, place: Place | None = None) -> tuple[str, Any]:
    """A setting's Python name and its checked value."""
    name = python_name(key, place)
    try:
        return name, SETTINGS[name].parse(value)
    except ValueError as error:
        raise InputError(
            f"{public_name(name)} is {str(value)[:60]!r}, but {error}", place
        ) from None


def parse_choices(given: Mapping[str, Any]) -> dict[str, Any]:
    return dict(parse_setting(key, value) for key, value in given.items())


def overlay(below: Choices, above: Choices) -> dict[str, Any]:
    """`above` beats `below`, and either length replaces both of those below."""
    replaced = LENGTHS if any(name in above for name in LENGTHS) else ()
    return {name: value for name, value in below.items() if name not in replaced} | dict(above)


def plain_value(name: str, value: Any) -> Any:
    """A value as JSON and TOML hold it, which its parser reads back exactly."""
    if isinstance(value, Schedule):
        return value.start if value.form == "constant" else str(value)
    if name == "legend":
        return ",".join(f"{role}={'space' if symbol == ' ' else symbol}" for role, symbol in value)
    if isinstance(value, tuple):
        return list(value)
    return "auto" if value is None else "max" if value == math.inf else value


def plain_choices(choices: Choices) -> dict[str, Any]:
    return {public_name(name): plain_value(name, value) for name, value in choices.items()}


def written_value(name: str, value: Any) -> str:
    """A value as one would type it."""
    plain = plain_value(name, value)
    if isinstance(plain, list):
        return " ".join(plain)
    return plain if isinstance(plain, str) else str(plain).lower().removesuffix(".0")


def in_words(given: Mapping[str, Any]) -> str:
    """Values that are not parsed yet, as in `gamma 0.9, episodes auto`."""
    return ", ".join(
        f"{public_name(name)} {str(value).removesuffix('.0')}" for name, value in given.items()
    )


def without_flags(message: str) -> str:
    """For the app, where a setting is a field: `--gamma 0.99` becomes `gamma 0.99`."""
    return re.sub(rf"(?<!\S)--({'|'.join(_BY_PUBLIC_NAME)})\b", r"\1", message)
