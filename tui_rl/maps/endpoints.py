"""How to supply a start or a goal that a map lacks."""

import numpy as np

from tui_rl.maps.advice import markings
from tui_rl.maps.doubts import rereadings
from tui_rl.maps.legends import legend_flag
from tui_rl.maps.model import Cell, Map, Role
from tui_rl.maps.reachability import regions
from tui_rl.support.text import cell_name

_SHOWN = 3


def endpoint_hint(map: Map) -> str:
    form = "a junction's name" if map.junctions else "ROW,COL, counting from 0,0 at the top left"
    example = _example(map)
    hint = f"A place is {form}. Add for example {example}" if example else "Draw one in."
    if not (map.starts or map.goals):
        return hint
    legends = markings(map.reading, "goal" if map.starts else "start")
    flags = [
        legend_flag(legend)
        for legend, other in rereadings(map, legends)
        if len(other.starts) == len(other.goals) == 1
    ]
    if flags:
        return f"Use {' or '.join(flags[:_SHOWN])} if a symbol marks it, or give a place. {hint}"
    return hint


def _example(map: Map) -> str:
    """Flags for what is missing, with a way from the start to the goal."""
    if not (ends := _ends_of_a_road(map) if map.junctions else _ends_of_a_region(map)):
        return ""
    start, goal = (map.junctions.get(cell, cell_name(cell)) for cell in ends)
    flags = {f"--start {start}": map.starts, f"--goal {goal}": map.goals}
    return " ".join(flag for flag, marked in flags.items() if not marked)


def _ends_of_a_road(map: Map) -> tuple[Cell, Cell] | None:
    for origin, destination, *_ in map.roads:
        fits_start = origin in map.starts if map.starts else origin not in map.goals
        fits_goal = destination in map.goals if map.goals else destination not in map.starts
        if fits_start and fits_goal:
            return origin, destination
    return None


def _ends_of_a_region(map: Map) -> tuple[Cell, Cell] | None:
    """The first and last free cells in the region of what is marked, or else in the largest."""
    region, marked = regions(map), map.starts or map.goals
    largest = np.bincount(region[region > 0], minlength=1).argmax()
    is_free = (region == (region[marked[0]] if marked else largest)) & (map.grid == Role.FLOOR)
    for cell in (*map.starts, *([map.second_agent.start] if map.second_agent else [])):
        is_free[cell] = False
    free = np.argwhere(is_free)
    if len(free) < (1 if marked else 2):
        return None
    first, last = ((int(row), int(col)) for row, col in free[[0, -1]])
    return first, last
