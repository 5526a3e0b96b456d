"""The cheapest way to a goal, from the starts that have one."""

import numpy as np

from tui_rl.solving.search import Graph, Search
from tui_rl.worlds.dynamics import Indices
from tui_rl.worlds.world import World


def towards_goal(world: World, graph: Graph) -> Search:
    if not world.has_goal:
        return graph.nearest_ending()
    search = graph.shortest(world.lengths)
    if np.isinf(search.cost[starts_that_count(world, graph, search)]).any():
        return graph.shortest(world.lengths, safe=False)
    return search


def starts_that_count(world: World, graph: Graph, search: Search) -> Indices:
    """Starting anywhere includes places with no safe way on, such as a hole or a cliff itself."""
    starts = world.dynamics.starts
    is_lost = np.isinf(search.cost[starts])
    if not (world.map.starts_anywhere and is_lost.any()) or is_lost.all():
        return starts
    counted: Indices = starts[~is_lost | graph.traps()[starts]]
    return counted
