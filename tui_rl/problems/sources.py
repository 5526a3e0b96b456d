"""Turns what a user names as MAP into a Map."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from tui_rl.maps.editing import place
from tui_rl.maps.loading import load_map
from tui_rl.maps.model import Map
from tui_rl.maps.processes.placing import with_choices
from tui_rl.maps.reading import read_map
from tui_rl.settings.choices import Choices, overlay, public_name
from tui_rl.settings.declarations import SETTINGS, Scope
from tui_rl.settings.layouts import GUESS
from tui_rl.support.errors import InputError
lazy from tui_rl.problems.environments.importing import adopt_environment, import_environment

GYM_PREFIX = "gym:"


@runtime_checkable
class Environment(Protocol):
    """Gymnasium's, which need not be installed."""

    @property
    def unwrapped(self) -> Any: ...


MapSource = str | Path | Map | Environment
EnvArgs = Mapping[str, Any]


def open_map(source: MapSource, choices: Choices, env_args: EnvArgs | None = None) -> Map:
    """A path, a bundled map's name, `gym:ID`, `-` for standard input, a text, or an object."""
    if isinstance(source, str) and source.startswith(GYM_PREFIX) and "\n" not in source:
        return adjust_map(import_environment(source, env_args or {}), choices)
    if env_args:
        raise InputError("env-arg goes to gymnasium.make, so it is only for a map named gym:ID")
    if isinstance(source, Environment):
        return adjust_map(adopt_environment(source), choices)
    if isinstance(source, Map):
        return adjust_map(source, choices)
    if isinstance(source, str) and "\n" in source:
        return read_map(source, "map", choices)
    if not isinstance(source, str | PathLike):
        raise InputError(
            "a map is a path, a bundled map's name, a file's text, a Map or a Gymnasium "
            f"environment, but this is of type {type(source).__name__}. Make one from arrays with "
            "tui_rl.from_arrays(P, R), or from rows with tui_rl.from_transitions(rows)."
        )
    return replace(load_map(source, choices), flags=choices)


def adjust_map(map: Map, choices: Choices) -> Map:
    """A map that has been read already, with `choices` on top of its own settings."""
    if choices.get("layout", GUESS) not in (GUESS, map.flags.get("layout")):
        raise InputError("layout says how to read a file, and this map has been read already")
    if map.transitions:
        return with_choices(map, choices)
    if map.table:
        for name in choices:
            if SETTINGS[name].scope in (Scope.READING, Scope.WORLD) and name != "gamma":
                raise InputError(
                    f"{public_name(name)} cannot be set for {map.name}, "
                    "whose moves and rewards are the environment's own"
                )
    rest = {name: value for name, value in choices.items() if name != "layout"}
    if rest.pop("legend", None):
        raise InputError("legend says how to read a file, and this map has been read already")
    placed = place(map, rest.pop("start", ()), rest.pop("goal", ())).with_settings(rest)
    return replace(placed, flags=overlay(map.flags, choices))
