"""Maps, routes and tables as lines of plain text."""

from collections import ChainMap
from collections.abc import Iterator

import numpy as np

from tui_rl.analysis import narration
from tui_rl.analysis.accuracy import has_one_policy
from tui_rl.analysis.changes import in_which_world
from tui_rl.analysis.findings import Finding
from tui_rl.analysis.verdict import Verdict
from tui_rl.analysis.verdict_text import (
    describe_check,
    describe_optimum,
    describe_spread,
    describe_value_errors,
    describe_verdict,
)
from tui_rl.api import Solution
from tui_rl.cli.route_pictures import cleared, picture, route_pictures
from tui_rl.cli.value_tables import value_lines
from tui_rl.maps.doubts import guessed_legend
from tui_rl.maps.model import Cell
from tui_rl.problems.problem import Problem
from tui_rl.runs.run import Run
from tui_rl.settings.choices import public_name, written_value
from tui_rl.solving.route import Route
from tui_rl.support.text import brief, counted, number, sentence
from tui_rl.worlds.dynamics import Indices
from tui_rl.worlds.states import AGENTS
from tui_rl.worlds.world import World

# Longer routes and rows would only scroll past. `--json` and `export` have everything.
LONGEST_ROUTE = 60
EXCERPT = 20
LONGEST_ROW = 12


def heading(problem: Problem) -> list[str]:
    map = problem.map
    title = f"{map.name}: {map.title}" if map.title else map.name
    lines = [title, narration.describe_reading(map), narration.describe_shortest(problem)]
    return [line for line in lines if line]


def learning_line(problem: Problem) -> str:
    settings = problem.settings
    exploring = "temperature" if settings.explore == "softmax" else "epsilon"
    length = "episodes" if settings.steps is None else "steps"
    rule = ["alpha", "gamma", exploring, *problem.learner.settings]
    values = ", ".join(
        f"{public_name(name)} {written_value(name, getattr(settings, name))}"
        for name in [
            *rule,
            "initial_q",
            *["ties"] * (not problem.author),
            "max_steps",
            "seed",
            length,
        ]
    )
    if getattr(settings, length) is None:
        values += f" (at most {brief(problem.budget)} steps)"
    return f"{problem.learner.title} with {values}."


def effort_lines(run: Run, seconds: float) -> list[str]:
    at = run.position
    amount = f"{counted(at.episodes, 'episode')}, {counted(at.steps, 'step')}"
    lines = [f"Trained {amount}, in {seconds:.2f} s."]
    if (mean := run.history.mean_of_last(at.episodes)) is not None:
        lines[0] += f" Mean return of the last {min(100, at.episodes)}: {number(mean)}"
        is_random = (
            run.settings.explore != "softmax" and not run.problem.author and run.exploration >= 0.05
        )
        is_random &= not has_one_policy(run.problem.world)
        lines[0] += f", with {run.exploration:.0%} of moves random." if is_random else "."
    if run.ending == "budget":
        lines.append(f"Gave up at the budget of {run.problem.budget:,} steps.")
    return lines


def route_lines(route: Route, policy: Indices) -> list[str]:
    world = route.world
    label = "One sample" if world.dynamics.is_stochastic else "Route"
    if not world.map.has_picture:
        return [f"{label}: {_named_route(route)}"]
    cells = route.cells
    start, *landings = map(world.space.places.name, route.places[:LONGEST_ROUTE].tolist())
    if route.steps and narration.is_exit(world, route.move(route.steps - 1)):
        landings[route.steps - 1 :] = ["exit"] * (len(cells) <= LONGEST_ROUTE)
    if world.space.agents > 1:
        landings = [AGENTS[turn % 2].value + name for turn, name in enumerate(landings)]
    if len(cells) > LONGEST_ROUTE:
        landings += ["…", world.space.landing_name(route.states[-1])]
    way = " ".join([start, *landings, *_going_on(route)])
    return [*route_pictures(route, policy), f"{label}: {way}"]


def _named_route(route: Route) -> str:
    """Each action stands in brackets before the state that it led to."""
    world, name = route.world, route.world.space.name
    moves = [
        f"[{world.actions[action].name}] {name(state)}" if len(world.actions) > 1 else name(state)
        for action, state in zip(route.actions[:EXCERPT], route.states[1:], strict=False)
    ]
    rest = ["…", name(route.states[-1])] * (route.steps > EXCERPT)
    return " ".join([name(route.states[0]), *moves, *rest, *_going_on(route)])


def _going_on(route: Route) -> list[str]:
    """With no goal to miss, no other line says that the route has not ended."""
    return ["and so on"] * (route.outcome == "loop" and not route.world.has_goal)


def _greedy_lines(verdict: Verdict, with_values: bool) -> list[str]:
    """A world with no picture has no arrows to show its policy."""
    world, policy = verdict.problem.world, verdict.policy
    if world.map.has_picture or (len(world.actions) == 1 and not with_values):
        return []
    values = verdict.q[np.arange(len(policy)), policy] if with_values else None
    chosen = policy[:, None] == np.arange(len(world.actions))
    route = verdict.route.states[:-1]
    title = "max Q" if len(world.actions) > 1 else "V"
    return [*value_lines(world, values, chosen, title=title, choice="greedy", route=route), ""]


def verdict_lines(verdict: Verdict, has_q: bool = True) -> list[str]:
    return [
        *_greedy_lines(verdict, has_q),
        *route_lines(verdict.route, verdict.policy),
        *judgement_lines(verdict),
    ]


def judgement_lines(verdict: Verdict) -> list[str]:
    return [
        describe_verdict(verdict),
        *describe_spread(verdict),
        *describe_value_errors(verdict),
        *describe_check(verdict),
        *remarks(verdict.problem, verdict.findings),
    ]


def solution_lines(solution: Solution) -> list[str]:
    problem, dynamics = solution.problem, solution.problem.world.dynamics
    *optimum, value = describe_optimum(problem)
    size = f"{counted(dynamics.states, 'state')}, {counted(dynamics.actions, 'action')}"
    return [
        *heading(problem),
        f"{'Gamma' if problem.map.transitions else f'{size}, gamma'} {problem.settings.gamma:g}.",
        "",
        *value_lines(
            problem.world,
            solution.values,
            solution.best_actions,
            title="V" if has_one_policy(problem.world) else "V*",
            q=problem.optimum.q,
            route=solution.route.states[:-1],
        ),
        "",
        *route_lines(solution.route, solution.policy),
        *optimum,
        in_which_world(value, problem.map),
        *remarks(problem, solution.findings),
    ]


def frames(route: Route, q: np.ndarray) -> Iterator[list[str]]:
    world = route.world
    trail: dict[Cell, str] = {}
    for frame, state in enumerate(route.states):
        lines = [f"frame {frame}/{route.steps}: {narration.describe_frame(route, frame)}"]
        if frame < route.steps or route.outcome in ("loop", "cut-short"):
            lines.append(_values_at(world, state, q[state]))
        if not world.map.has_picture:
            yield lines
            continue
        here = world.layout.cell(state)
        if world.holdings:
            lines.append(sentence(world.holding(state).words))
        actors = {cell: actor.value for cell, actor in world.layout.actors(state)}
        yield lines + picture(world.map, ChainMap(actors, trail, cleared(world, state)), here)
        if frame < route.steps and len(world.actions) > 1:
            trail[here] = world.actions[route.actions[frame]].arrow
            if world.holdings and world.holdings.taking(state, route.states[frame + 1]):
                # The route may now go back over it.
                trail.clear()
    yield [f"End: {narration.describe_ending(route)}."]


def _values_at(world: World, state: int, row: np.ndarray) -> str:
    """Of many actions, only the best. With no choice of action, Q is V."""
    if len(row) == 1:
        return f"V at {world.space.name(state)}: {number(row[0])}"
    allowed = [action for action in range(len(row)) if world.allows(state, action)]
    shown = sorted(sorted(allowed, key=lambda action: -row[action])[:LONGEST_ROW])
    mark = ":" * bool(world.map.transitions)
    values = "  ".join(f"{world.actions[at].name}{mark} {number(row[at])}" for at in shown)
    more = f"  and {len(allowed) - len(shown)} more" * (len(allowed) > len(shown))
    return f"Q at {world.space.name(state)}: {values}{more}"


def remarks(problem: Problem, findings: list[Finding]) -> list[str]:
    """A verdict holds only for the map as it was read, so any guess stands beside it."""
    guess = guessed_legend(problem.map)
    return [guess] * bool(guess) + [f"{found.code}: {found.message}" for found in findings]
