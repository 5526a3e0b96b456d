"""The drawing for each kind of placement."""

from collections.abc import Callable

from tui_rl.app.panes.processes.chain import Chain
from tui_rl.app.panes.processes.drawing import Drawing
from tui_rl.app.panes.processes.graph import Graph
from tui_rl.app.panes.processes.heat_map import HeatMap
from tui_rl.app.panes.processes.listing import Listing
from tui_rl.maps.model import Direction
from tui_rl.worlds.placement import Shape
from tui_rl.worlds.world import World

DRAWINGS: dict[Shape, Callable[[World, tuple[Direction, ...]], Drawing]] = {
    Shape.GRAPH: Graph,
    Shape.CHAIN: Chain,
    Shape.GRID: HeatMap,
    Shape.LIST: Listing,
}


def drawing_of(world: World, actions: tuple[Direction, ...]) -> Drawing:
    return DRAWINGS[world.placement.kind](world, actions)
