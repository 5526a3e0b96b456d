"""`gym:ID`: an environment with a `P` table as a map, in Gymnasium's own numbering."""

import warnings
from contextlib import closing
from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np

from tui_rl.errors import InputError
from tui_rl.gym.environment import MapEnv
from tui_rl.gym.pictures import draw_environment
from tui_rl.gym.transitions import SAMPLED_STARTS, declares_starts, read_table
from tui_rl.maps.model import Map, Reading
from tui_rl.sources import GYM_PREFIX
from tui_rl.text import printable


def import_environment(id: str) -> Map:
    name = printable(GYM_PREFIX + id)
    with closing(_make(id, name)) as made:
        env = made.unwrapped
        try:
            table = read_table(env)
        except ValueError as error:
            raise InputError(f"{name} cannot be used: {error}") from None
        limit = made.spec and made.spec.max_episode_steps
        limit = limit or (env.max_steps if isinstance(env, MapEnv) else None)
        notes = []
        if (starts := np.count_nonzero(table.start_chance)) > 1:
            notes.append(f"episodes begin in any of {starts:,} states")
            if not declares_starts(env):
                notes.append(f"their chances are estimated from {SAMPLED_STARTS:,} resets")
        return replace(
            draw_environment(name, env, table),
            settings={"max_steps": int(limit)} if limit else {},
            reading=Reading("gymnasium", notes=tuple(notes)),
        )


def _make(id: str, name: str) -> gymnasium.Env[Any, Any]:
    try:
        # Its warnings repeat its errors, or concern stepping and drawing, which we never ask for.
        with warnings.catch_warnings(record=True):
            return gymnasium.make(id, disable_env_checker=True)
    except (gymnasium.error.Error, ImportError, TypeError, ValueError) as error:
        raise InputError(f"{name} cannot be made: {error}") from None
