"""Building and solving each kind of world in Python, and whole commands on large mazes."""

import math
from dataclasses import replace
from functools import partial

import tui_rl
from tests.benchmarks.tools import best, command, file_of, maze, peak_megabytes, took, trained
from tests.helpers import lake, room
from tui_rl.maps.model import Patrol, SecondAgent, Wind

STATES = (10_000, 100_000, 1_000_000)


def side(cells):
    return int(math.sqrt(cells)) | 1


def open_room(cells, **settings):
    return tui_rl.load(room(side(cells)), **settings)


def patrolled(states):
    route = tuple((2, col) for col in (0, 1, 2, 3, 4, 5, 4, 3, 2, 1))
    return replace(open_room(states / len(route)), patrols=(Patrol(route),))


def two_agents(game, states):
    map = open_room(math.sqrt(states / 2), goal=["0,1", "0,3"])
    return replace(map, second_agent=SecondAgent((2, 2), game))


def roads(states):
    """Junctions are limited to a thousand."""
    size = min(31, side(states // 100))
    names = [[f"J{row}x{col}" for col in range(size)] for row in range(size)]
    lengths = [
        f"{line[at]}-{line[at + 1]} = {1 + (7 * at + 3 * index) % 9}"
        for lines in (names, list(zip(*names, strict=True)))
        for index, line in enumerate(lines)
        for at in range(size - 1)
    ]
    header = f'start = "J0x0"\ngoal = "{names[-1][-1]}"\nroads = {{ {", ".join(lengths)} }}'
    return tui_rl.load(f"{header}\n[map]\n" + "\n".join(map(" ".join, names)))


WORLDS = {
    "maze": lambda states: maze(side(states)),
    "maze, γ 0.99": lambda states: tui_rl.load(maze(side(states)), gamma=0.99),
    "maze, slip 0.2": lambda states: tui_rl.load(maze(side(states)), slip=0.2),
    "lake with holes": lambda states: tui_rl.load(lake(side(states), 0)),
    "room, diagonal moves": partial(open_room, diagonal=True),
    "room, slip 0.2": partial(open_room, slip=0.2),
    "room, wind": lambda states: replace(
        open_room(states), wind=Wind(0, tuple(col % 3 for col in range(side(states))))
    ),
    "patrol": patrolled,
    "team": partial(two_agents, "team"),
    "chase": partial(two_agents, "chase"),
    "roads, a hundredth of the states, at most 961": roads,
}


def measure(folder):
    yield "", *(f"{states:,} states" for states in STATES)
    for name, build in WORLDS.items():
        tui_rl.solve(build(STATES[0]))
        yield name, *(took(best(partial(tui_rl.solve, build(states)), 1)) for states in STATES)
    paths = [file_of(maze(side(states)), folder) for states in STATES]
    yield (
        "`solve`, the whole command",
        *(took(best(partial(command, "solve", path))) for path in paths),
    )
    yield (
        "`solve --json`",
        *(took(best(partial(command, "solve", path, "--json"))) for path in paths),
    )
    yield (
        "`generate`",
        *(took(best(partial(command, "generate", f"--size={side(n)}x{side(n)}"))) for n in STATES),
    )
    yield (
        "`train`, peak memory",
        *(f"{peak_megabytes('train', path, '--steps=3e8'):.0f} MB" for path in paths),
    )
    result = trained(file_of(maze(501), folder), seed=0)
    seconds, steps = took(result["train_seconds"]), f"{result['steps'] / 1e6:.0f}M steps"
    outcome = f"{seconds}, {steps}, {result['stopped_by']}"
    yield "`train` with defaults on 501×501", "", outcome, ""
