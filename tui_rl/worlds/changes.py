"""What the worlds of a changing map must have in common, since one Q-table serves them all."""

import math

from tui_rl.maps.changes import after_change, change_fault, later_maps
from tui_rl.maps.model import Map
from tui_rl.maps.pickups import other_pickups
from tui_rl.settings.declarations import Rules
from tui_rl.support.errors import InputError
from tui_rl.worlds.building import world_shape
from tui_rl.worlds.world import MAX_OUTCOMES


def require_room_for_changes(map: Map, rules: Rules) -> None:
    """All of the worlds are built and solved before training, so the limit is on their sum."""
    shape, worlds = world_shape(map, rules), len(map.changes) + 1
    if (size := worlds * math.prod(shape)) > MAX_OUTCOMES:
        raise InputError(
            f"{map.name} has {size:,} outcomes ({worlds} worlds, one more than its changes, × "
            f"{math.prod(shape):,}), and the limit is {MAX_OUTCOMES:,}"
        )
    if fault := change_fault(map):
        raise InputError(fault.cause)
    for later in later_maps(map):
        if cause := other_pickups(map, later, rules.all_goals):
            raise InputError(f"{map.name}: in the change at step {later.changed_at:,}, {cause}")
        if world_shape(later, rules) != shape:
            cause = "the world has other states, so the Q-table would not fit it"
            raise InputError(f"{map.name}: {after_change(later, cause)}")
