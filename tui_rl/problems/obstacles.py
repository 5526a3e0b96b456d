"""Why the goal cannot be reached, where doors or all-goals are to blame."""

import numpy as np

from tui_rl.maps.pickups import cells_with, tiles_in_use
from tui_rl.maps.source import quoted
from tui_rl.worlds.dynamics import GOAL, Flags, Indices
from tui_rl.worlds.holdings import Holdings
from tui_rl.worlds.reach import leads_to_goal, reached_from
from tui_rl.worlds.world import World


def why_unreachable(world: World, start: int) -> str:
    """A sentence on what the agent can never take from `start`, or nothing."""
    if not (holdings := world.holdings):
        return ""
    with_keys = world.space.with_value(holdings, start, holdings.all_items)
    if holdings.all_items and (finishes := leads_to_goal(world.dynamics))[with_keys]:
        return _why_locked(world, holdings, start, finishes)
    if not world.needs_all_goals:
        return ""
    missed = np.setdiff1d(holdings.pickups.goals, _cells_entered(world, with_keys))
    way = f"no route leads to {_name(world, missed[0])}" if len(missed) else "no route passes all"
    return f"With all-goals every goal must be visited, but {way}."


def _why_locked(world: World, holdings: Holdings, start: int, finishes: Flags) -> str:
    map = world.map

    def is_found(item: str, held: int) -> bool:
        entered = _cells_entered(world, world.space.with_value(holdings, start, held))
        return bool((holdings.masks[entered] & holdings.bit(item)).any())

    def is_essential(item: str) -> bool:
        others = holdings.all_items & ~holdings.bit(item)
        return not finishes[world.space.with_value(holdings, start, others)]

    def named(item: str) -> str:
        return f"{quoted(item)} at {_name(world, cells_with(map, lambda t: t.item == item)[0])}"

    needed = sorted({door.needs for door in tiles_in_use(map, lambda tile: tile.needs)})
    missing = [item for item in needed if not is_found(item, 0)]
    missing = list(filter(is_essential, missing)) or missing
    for item in missing:
        if is_found(item, holdings.bit(item)):
            return f"The item {named(item)} lies behind its own door."
    for item in missing:
        if not is_found(item, holdings.all_items):
            return f"A door needs the item {named(item)}, and no route leads there."
    if missing:
        return f"The items {' and '.join(named(each) for each in missing)} lock each other in."
    return "A door is in the way, and no route fetches its item and comes back to it."


def _cells_entered(world: World, start: int) -> Indices:
    """Alive, or by the move that wins."""
    dynamics = world.dynamics
    reached = reached_from(dynamics, np.array([start], np.uint32))
    return np.unique(world.space.place(dynamics.next[reached][dynamics.event[reached] <= GOAL]))


def _name(world: World, cell: int) -> str:
    return world.space.places.name(int(cell))
