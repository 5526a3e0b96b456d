"""`gym:ID`: an environment with a `P` table as a map, in Gymnasium's own numbering."""

import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import gymnasium

from tui_rl.maps.model import Map, Reading
from tui_rl.problems.environments.pictures import draw_environment
from tui_rl.problems.environments.transitions import read_table
from tui_rl.support.errors import InputError
from tui_rl.support.text import printable


def import_environment(source: str) -> Map:
    name, id = printable(source), source.partition(":")[2]
    with (
        _current_folder_on_path() if ":" in id else nullcontext(),
        closing(_make(id, name)) as made,
    ):
        env = made.unwrapped
        try:
            table, notes = read_table(env)
        except ValueError as error:
            raise InputError(f"{name} cannot be used: {error}") from None
        limit = made.spec and made.spec.max_episode_steps
        if not limit and isinstance(getattr(env, "map", None), Map):
            # Our own environments count their steps themselves.
            limit = made.get_wrapper_attr("max_steps")
        return replace(
            draw_environment(name, env, table),
            settings={"max_steps": int(limit)} if limit else {},
            reading=Reading("gymnasium", notes=tuple(notes)),
        )


@contextmanager
def _current_folder_on_path() -> Iterator[None]:
    """Only for a while, so that a file there never stands in for a library that we load later."""
    folder = str(Path.cwd())
    sys.path.insert(0, folder)
    try:
        yield
    finally:
        sys.path.remove(folder)


def _make(id: str, name: str) -> gymnasium.Env[Any, Any]:
    if "/" in id and ":" not in id:
        # The namespace may be ours, which Gymnasium registers by importing this module.
        id = f"tui_rl.gym:{id}"
    try:
        # Its warnings repeat its errors, or concern stepping and drawing, which we never ask for.
        with warnings.catch_warnings(record=True):
            return gymnasium.make(id, disable_env_checker=True)
    except (gymnasium.error.Error, ImportError, SyntaxError, TypeError, ValueError) as error:
        raise InputError(f"{name} cannot be made: {error}") from None
    except Exception as error:
        # The user's own module may raise anything.
        place = traceback.extract_tb(error.__traceback__)[-1]
        raise InputError(
            f"{name} cannot be made: {type(error).__name__}: {error} "
            f"({Path(place.filename).name}, line {place.lineno})"
        ) from error
