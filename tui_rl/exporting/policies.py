"""The policy that `--policy` names, as the chance of each action in each state."""

import numpy as np

from tui_rl.exporting.reading import TableSource
from tui_rl.support.errors import InputError
from tui_rl.worlds.dynamics import Floats
from tui_rl.worlds.world import World

RANDOM = "random"


def read_policy(source: TableSource, world: World) -> Floats:
    if not (isinstance(source, str) and source == RANDOM):
        raise InputError("policy must be random")
    allowed = np.ones(world.dynamics.shape) if world.allowed is None else world.allowed
    chances: Floats = allowed / allowed.sum(axis=1, keepdims=True)
    return chances
