"""How much room the names of a world's states and actions need."""

from functools import lru_cache

from rich.cells import cell_len

from tui_rl.worlds.world import World
lazy from tui_rl.problems.problem import Problem

# The names of this many states, spread over them all, stand for the rest.
SAMPLE = 2000


def name_width(world: World, most: int) -> int:
    return max(len("state"), min(most, _widest_name(world)))


def acting_names(problem: Problem) -> list[str]:
    return [action.name for action in problem.world.actions]


@lru_cache(maxsize=2)
def _widest_name(world: World) -> int:
    places = world.space.places
    sample = range(places.size - 1, -1, -(places.size // SAMPLE + 1))
    return max(cell_len(places.name(place)) for place in sample)
