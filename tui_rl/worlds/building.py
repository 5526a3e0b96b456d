"""Builds the World that a map and its rules describe."""

from tui_rl.maps.model import Map, Transitions
from tui_rl.settings.declarations import Rules
from tui_rl.worlds.grids import grid_shape, grid_world
from tui_rl.worlds.processes import process_shape, process_world
from tui_rl.worlds.tables import table_world
from tui_rl.worlds.world import World


def world_shape(map: Map, rules: Rules) -> tuple[int, ...]:
    """States, actions and outcomes, without building anything. Refuses a world past the limits."""
    if isinstance(map.table, Transitions):
        return process_shape(map.table)
    return map.table.next.shape if map.table else grid_shape(map, rules)


def build_world(map: Map, rules: Rules) -> World:
    if isinstance(map.table, Transitions):
        return process_world(map, map.table)
    return table_world(map, map.table) if map.table else grid_world(map, rules)
