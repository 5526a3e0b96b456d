"""An environment with a `P` table as a map, in Gymnasium's own numbering."""

import copy
import inspect
import sys
import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from tui_rl.maps.model import Map, Reading
from tui_rl.problems.environments.pictures import draw_environment
from tui_rl.problems.environments.transitions import as_process, declares_starts, read_table
from tui_rl.problems.environments.wrappers import require_faithful, step_limit
from tui_rl.support.errors import InputError
from tui_rl.support.text import printable, shortened


def import_environment(source: str, arguments: Mapping[str, Any]) -> Map:
    name, id = printable(source), source.partition(":")[2]
    if not isinstance(arguments, Mapping):
        raise InputError('env_args must be a dict, such as {"is_slippery": False}')
    with (
        _current_folder_on_path() if ":" in id else nullcontext(),
        closing(_make(id, name, arguments)) as made,
        _unusable(name),
    ):
        _require_switches(type(made.unwrapped), arguments)
        own = _own_map(made.unwrapped, step_limit(made))
        if own and not _fits_table(own):
            return own
        return _as_map(name, made.unwrapped, step_limit(made), arguments)


def adopt_environment(env: Any) -> Map:
    """The user's own object, which is neither reset, stepped nor closed."""
    if not isinstance(env, gymnasium.Env):
        raise InputError(f"{type(env).__name__} cannot be used: it is not a gymnasium.Env")
    inner, limit = env.unwrapped, step_limit(env)
    name = printable(f"gym:{inner.spec.id}" if inner.spec else type(inner).__name__)
    with _unusable(name):
        require_faithful(env)
        if own := _own_map(inner, limit):
            return own
        arguments = inner.spec.kwargs if inner.spec else {}
        return _as_map(name, inner if declares_starts(inner) else _copy(inner), limit, arguments)


def _own_map(env: Any, limit: int | None) -> Map | None:
    """Of one of our environments."""
    if not isinstance(own := getattr(env, "exact_map", None), Map):
        return None
    return own.with_settings({"max_steps": min(own.settings["max_steps"], limit or inf)})


def _fits_table(map: Map) -> bool:
    """`P` has no names, masks or normal rewards, and its goals are the endings that are entered."""
    is_leaving = map.settings.get("rewards_on") == "leaving"
    return not (map.transitions or map.settings.get("continuing") or is_leaving)


def _as_map(name: str, env: Any, limit: int | None, arguments: Mapping[str, Any]) -> Map:
    table, notes = read_table(env)
    if shown := [f"{key}={value!r}" for key, value in arguments.items() if key != "render_mode"]:
        notes.insert(0, printable(f"made with {', '.join(shortened(each, 60) for each in shown)}"))
    if getattr(env, "fickle_passenger", False):
        notes.append("its fickle passenger is not in `P`, and is left out")
    if not limit and isinstance(getattr(env, "map", None), Map):
        # Our own environments count their steps themselves.
        limit = env.max_steps
    map = draw_environment(name, env, table) if table.ends.any() else as_process(name, table)
    if map.transitions and np.ptp(table.start_chance[table.start_chance > 0]):
        notes.append("its starts are taken as equally likely")
    return replace(
        map,
        settings={**map.settings, **({"max_steps": limit} if limit else {})},
        reading=Reading("gymnasium", notes=tuple(notes)),
    )


def _copy(env: Any) -> Any:
    """Finding its starts takes resets, which would move it and seed it anew."""
    if not hasattr(env, "P"):
        return env
    try:
        twin = copy.deepcopy(env)
    except Exception as error:
        raise ValueError(
            f"it has no `initial_state_distrib`, and cannot be copied to try its starts ({error})"
        ) from None
    twin.P, twin.render_mode = env.P, None
    return twin


def _require_switches(kind: type, arguments: Mapping[str, Any]) -> None:
    """Python takes any text for true, so `is_slippery=no` would give the opposite in silence."""
    for key, parameter in inspect.signature(kind).parameters.items():
        if isinstance(parameter.default, bool) and isinstance(arguments.get(key), str):
            raise ValueError(f"{key} is the text {arguments[key]!r}, but it must be True or False")


@contextmanager
def _unusable(name: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"{name} cannot be used: {error}") from None


@contextmanager
def _current_folder_on_path() -> Iterator[None]:
    """Only for a while, so that a file there never stands in for a library that we load later."""
    folder = str(Path.cwd())
    sys.path.insert(0, folder)
    try:
        yield
    finally:
        sys.path.remove(folder)


def _make(id: str, name: str, arguments: Mapping[str, Any]) -> gymnasium.Env[Any, Any]:
    if "/" in id and ":" not in id:
        # The namespace may be ours, which Gymnasium registers by importing this module.
        id = f"tui_rl.gym:{id}"
    try:
        # Its warnings repeat its errors, or concern stepping and drawing, which we never ask for.
        with warnings.catch_warnings(record=True):
            return gymnasium.make(id, **{"disable_env_checker": True, **arguments})
    except (gymnasium.error.Error, ImportError, SyntaxError, TypeError, ValueError) as error:
        raise InputError(f"{name} cannot be made: {error}{_quoting_hint(arguments)}") from None
    except Exception as error:
        # The user's own module may raise anything.
        place = traceback.extract_tb(error.__traceback__)[-1]
        raise InputError(
            f"{name} cannot be made: {type(error).__name__}: {error} "
            f"({Path(place.filename).name}, line {place.lineno})"
        ) from error


def _quoting_hint(arguments: Mapping[str, Any]) -> str:
    """A shell takes the quotes out of `desc=["SF","HG"]`, and what is left is text."""
    if any(isinstance(value, str) and value.startswith("[") for value in arguments.values()):
        return """. Put a list in single quotes: --env-arg 'desc=["SF","HG"]'"""
    return ""
