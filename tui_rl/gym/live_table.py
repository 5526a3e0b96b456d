"""Copies the Q-table of a loop that is running, and never touches it."""

from collections.abc import Mapping
from operator import index
from typing import Any

import numpy as np

from tui_rl.support.arrays import LARGEST_VALUE
from tui_rl.worlds.dynamics import Floats
from tui_rl.worlds.world import World


def copy_table(table: Any, world: World, missing: float) -> Floats:
    """Raises ValueError. An entry that a dict lacks is `missing`."""
    shape = (world.dynamics.states, world.dynamics.actions)
    try:
        if isinstance(table, Mapping):
            return _from_dict(table, np.full(shape, missing))
        q = np.array(table, float)
    except (LookupError, TypeError, ValueError) as error:
        raise ValueError(f"it is not a table of numbers by state and action ({error})") from None
    if q.shape not in (shape, (*world.map.grid.shape, shape[1])) or q.size != np.prod(shape):
        raise ValueError(f"its shape is {q.shape}, but the states and actions make {shape}")
    return q.reshape(shape)


def as_numbers(q: Floats, world: World) -> Floats:
    """With the same greedy policy, and only the numbers that a run can hold. Raises ValueError."""
    q = np.where(np.isneginf(world.masked(q)), -LARGEST_VALUE, q)
    is_number = np.abs(q) <= LARGEST_VALUE
    if len(broken := np.argwhere(~is_number & world.playable[:, None])):
        state, action = broken[0]
        raise ValueError(f"its entry for state {state} and action {action} is {q[state, action]:g}")
    return np.where(is_number, q, 0.0)


def _from_dict(table: Mapping[Any, Any], q: Floats) -> Floats:
    # Looking a key up would add it to a defaultdict, and the loop may add one while this reads.
    for key, value in dict(table).items():
        if isinstance(key, tuple):
            state, action = key
            q[_number(state), _number(action)] = value
        elif isinstance(value, Mapping):
            for action, each in dict(value).items():
                q[_number(key), _number(action)] = each
        elif len(value) == q.shape[1]:
            q[_number(key)] = value
        else:
            raise ValueError(f"state {key} has {len(value)} actions")
    return q


def _number(key: Any) -> int:
    if (number := index(key)) < 0:
        raise ValueError(f"{key} is negative")
    return number
