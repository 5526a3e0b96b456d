"""Maps, routes and tables as lines of plain text."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from tui_rl.api import Solution
from tui_rl.learning.learners import LEARNERS
from tui_rl.maps.model import Cell, Map
from tui_rl.runs import narration
from tui_rl.runs.problem import Problem
from tui_rl.runs.verdict import Verdict
from tui_rl.settings import ALGORITHMS, public_name, written_value
from tui_rl.solving.route import Route
from tui_rl.text import brief, columns, counted, number

# Larger pictures and tables would only scroll past. `--json` and `export` have everything.
WIDEST_PICTURE = 60
LONGEST_TABLE = 200
LONGEST_ROUTE = 60


def heading(problem: Problem) -> list[str]:
    map = problem.map
    title = f"{map.name}: {map.title}" if map.title else map.name
    return [title, narration.describe_reading(map), narration.describe_shortest(problem)]


def learning_line(problem: Problem) -> str:
    settings = problem.settings
    exploring = "temperature" if settings.explore == "softmax" else "epsilon"
    length = "episodes" if settings.steps is None else "steps"
    names = [
        "alpha",
        "gamma",
        exploring,
        *LEARNERS[settings.algorithm].reads,
        "initial_q",
        "ties",
        "max_steps",
        "seed",
        length,
    ]
    values = ", ".join(
        f"{public_name(name)} {written_value(name, getattr(settings, name))}" for name in names
    )
    budget = (
        f" (at most {brief(problem.budget)} steps)" if getattr(settings, length) is None else ""
    )
    return f"{ALGORITHMS[settings.algorithm]} with {values}{budget}."


def picture(map: Map, marks: Mapping[Cell, str], around: Cell | None = None) -> list[str]:
    """The map with `marks` on it. A large one is left out, or cut to the part `around` a cell."""
    if max(map.grid.shape) > WIDEST_PICTURE and around is None:
        return []
    rows, cols = (
        range(size)
        if size <= WIDEST_PICTURE
        else range(max(0, centre - 10), min(size, centre + 11))
        for size, centre in zip(map.grid.shape, around or (0, 0), strict=True)
    )
    starts = set(map.starts)

    def symbol(cell: Cell) -> str:
        if map.junctions:
            return map.junctions.get(cell, "") + marks.get(cell, "")
        return marks.get(cell) or ("S" if cell in starts else map.tiles[map.grid[cell]].symbol)

    cells = [[symbol((row, col)) for col in cols] for row in rows]
    width = max(len(text) for line in cells for text in line)
    walls = np.zeros(map.grid.shape, np.uint8) if map.thin_walls is None else map.thin_walls
    lines = []
    for row, line in zip(rows, cells, strict=True):
        gaps = (
            " | " if walls[row, col] & 2 else " " if map.thin_walls is None else "   "
            for col in cols
        )
        lines.append(
            "".join(text.rjust(width) + gap for text, gap in zip(line, gaps, strict=True)).rstrip()
        )
        if map.thin_walls is not None:
            lines.append(
                "".join(
                    ("-" if walls[row, col] & 4 else " ") * width + " + " for col in cols
                ).rstrip()
            )
    return ["  " + line for line in lines] + [""]


def route_lines(route: Route) -> list[str]:
    layout, cells = route.world.layout, route.cells
    marks = {
        layout.cell(state): layout.actions[action].arrow
        for state, action in zip(route.states[: WIDEST_PICTURE**2], route.actions, strict=False)
    }
    if not layout.map.junctions:
        marks.pop(cells[0], None)
    names = [layout.place_name(cell) for cell in cells[:LONGEST_ROUTE]]
    if layout.agents > 1:
        names = [
            name if index == 0 else f"{'&@'[index % 2]}{name}" for index, name in enumerate(names)
        ]
    rest = f" … {layout.place_name(cells[-1])}" if len(cells) > LONGEST_ROUTE else ""
    label = "One sample" if route.world.dynamics.has_chance else "Route"
    return [*picture(layout.map, marks), f"{label}: {' '.join(names)}{rest}"]


def verdict_lines(verdict: Verdict) -> list[str]:
    findings = [f"{found.code}: {found.message}" for found in verdict.findings]
    return [*route_lines(verdict.route), narration.describe_verdict(verdict), *findings]


def solution_lines(solution: Solution) -> list[str]:
    problem = solution.problem
    world, worth = problem.world, problem.optimum.worth
    chance = (
        f" It reaches the goal {worth.goal_chance:.1%} of the time."
        if world.dynamics.has_chance
        else ""
    )
    return [
        *heading(problem),
        f"{counted(world.dynamics.states, 'state')}, {counted(world.dynamics.actions, 'action')}, gamma {problem.settings.gamma:g}.",
        "",
        *_optimum_table(solution),
        "",
        *route_lines(solution.route),
        f"Optimal route: {narration.describe_route(solution.route)}.",
        f"Optimal value: {number(solution.value, 6)}.{chance}",
        *(f"{found.code}: {found.message}" for found in solution.findings),
    ]


def frames(route: Route, q: np.ndarray) -> Iterator[list[str]]:
    layout = route.world.layout
    trail: dict[Cell, str] = {}
    for frame, state in enumerate(route.states):
        actors = {cell: actor.value for cell, actor in layout.actors(state)}
        here = layout.cell(state)
        values = "  ".join(
            f"{action.name} {number(value)}"
            for action, value in zip(layout.actions, q[state], strict=True)
        )
        over = frame == route.steps and route.outcome in ("goal", "hole")
        yield [
            f"frame {frame}/{route.steps}: {narration.describe_frame(route, frame)}",
            *([] if over else [f"Q at {layout.state_name(state)}: {values}"]),
            *picture(layout.map, ChainMap(actors, trail), here),
        ]
        if frame < route.steps:
            trail[here] = layout.actions[route.actions[frame]].arrow
    yield [f"End: {narration.describe_ending(route)}."]


def _optimum_table(solution: Solution) -> list[str]:
    world = solution.problem.world
    layout, count = world.layout, int(world.playable.sum())
    whole = count <= LONGEST_TABLE
    states = (
        np.flatnonzero(world.playable).tolist()
        if whole
        else list(dict.fromkeys(solution.route.states[:-1][:20]))
    )
    rows: list[Sequence[str]] = [
        ["state", "V*", *(action.name for action in layout.actions), "best"]
    ]
    for state in states:
        best = (
            action.name
            for action, tied in zip(layout.actions, solution.best_actions[state], strict=True)
            if tied
        )
        values = (f"{value:.4f}" for value in (solution.values[state], *solution.q[state]))
        rows.append([layout.state_name(state), *values, " ".join(best)])
    note = (
        []
        if whole
        else [f"These begin the route, out of {count:,} states. `--json` has the values of all."]
    )
    return columns(rows, left=(0, len(rows[0]) - 1)) + note
