"""Turns what a user names as MAP into a Map."""

from pathlib import Path

from tui_rl.maps.loading import load_map
from tui_rl.maps.model import Map
from tui_rl.settings import Choices

GYM_PREFIX = "gym:"


def open_map(source: str | Path, choices: Choices) -> Map:
    """A path, a bundled map's name, `gym:ID`, or `-` for standard input."""
    if isinstance(source, str) and source.startswith(GYM_PREFIX):
        from tui_rl.gym.importing import import_environment

        return import_environment(source.removeprefix(GYM_PREFIX), choices)
    return load_map(source, choices)
