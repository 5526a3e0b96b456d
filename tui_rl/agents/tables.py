"""Reads an agent's table, and refuses one that cannot be a Q-table."""

from typing import Any

import numpy as np

from tui_rl.agents.faults import fault
from tui_rl.analysis.narration import entry_name
from tui_rl.support.arrays import LARGEST_VALUE
from tui_rl.worlds.dynamics import Floats
from tui_rl.worlds.world import World


def checked_table(agent: Any, world: World, step: int, is_exact: bool = True) -> Floats:
    """A copy. The fault came at `step` if that `is_exact`, and otherwise at some step up to it."""
    shape, q = world.dynamics.shape, getattr(agent, "q", None)
    wanted = f"It must be a NumPy array of floats with the shape {shape}: states by actions."
    if not isinstance(q, np.ndarray):
        found = "no q" if q is None else f"a {type(q).__name__} for q"
        raise fault(step, f"the agent has {found}. {wanted}")
    if q.shape != shape:
        raise fault(step, f"q has the shape {q.shape}. {wanted}")
    if q.dtype.kind != "f":
        raise fault(step, f"q holds {q.dtype}, which cannot keep a fraction. {wanted}")
    table = np.array(q, np.float64, order="C")
    if (is_odd := ~(np.abs(table) < LARGEST_VALUE)).any():
        # Walls, endings and actions that are not allowed may hold anything.
        counts = is_odd & world.playable[:, None]
        counts &= True if world.allowed is None else world.allowed
        for state, action in np.argwhere(counts)[:1].tolist():
            entry = entry_name(world, world.space.name(state), action)
            became = "became" if is_exact else "had become"
            raise fault(
                step, f"{entry}, which is q[{state}, {action}], {became} {q[state, action]}."
            )
        table[is_odd] = 0.0
    return world.masked(table)
