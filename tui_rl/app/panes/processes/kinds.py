"""The drawing for each kind of placement."""

from tui_rl.app.panes.processes.drawing import Drawing
from tui_rl.app.panes.processes.listing import Listing
from tui_rl.worlds.world import World


def drawing_of(world: World) -> Drawing:
    return Listing(world)
