"""Builds and solves the worlds of a map."""

import math
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter

import numpy as np

from tui_rl.maps.changes import after_change, later_maps
from tui_rl.maps.doubts import unreachable_hint
from tui_rl.maps.model import Map
from tui_rl.problems.defaults import gamma_of, resolve, rules_of
from tui_rl.problems.hole_reward import lower_hole_reward
from tui_rl.problems.obstacles import why_unreachable
from tui_rl.problems.prediction import Prediction
from tui_rl.problems.prediction_defaults import resolve_prediction
from tui_rl.problems.problem import Problem
from tui_rl.problems.traps import trap_on_the_way
from tui_rl.settings.declarations import SETTINGS, Rules, Scope, Settings
from tui_rl.solving.approach import starts_that_count, towards_goal
from tui_rl.solving.endless import UnboundedError
from tui_rl.solving.iteration import find_optimum
from tui_rl.solving.route import MAX_ROUTE_STEPS, follow
from tui_rl.solving.search import Graph
from tui_rl.support.errors import InputError
from tui_rl.worlds.building import build_world
from tui_rl.worlds.changes import require_room_for_changes
from tui_rl.worlds.dynamics import GOAL
from tui_rl.worlds.world import World

# In a prediction the distance is an episode's mean length, up to this. It sizes the budget.
LONGEST_DISTANCE = 1000


def build_problem(map: Map, keeping: Settings | None = None) -> Problem:
    """Builds and solves the world of `map`.

    A run that is under way is `keeping` its settings, so that neither an edit nor a new release
    moves a default. Only then, or until a change, may the goal be out of reach.
    """
    if not map.changes:
        return _build_alone(map, keeping)
    rules = rules_of(map, vars(keeping) if keeping else map.settings)
    require_room_for_changes(map, rules)
    maps = [map, *later_maps(map)]
    settings, problem = keeping or _shared_rules(maps, rules), None
    for each in reversed(maps):
        problem = replace(_build_phase(each, settings), later=problem)
    assert problem
    return problem if keeping else problem.with_resolved(problem.resolved_with(map.settings))


def _shared_rules(maps: list[Map], rules: Rules) -> Settings:
    """The lowest γ and hole's reward of any of the worlds. The last of them must be sound."""
    gamma = min(gamma_of(map.settings, build_world(map, rules)) for map in maps)
    maps = [map.with_settings({"gamma": gamma}) for map in maps]
    found = [_build_phase(maps[-1]).settings]
    for map in maps[:-1]:
        with suppress(InputError):
            found.append(_build_alone(map).settings)
    return min(found, key=attrgetter("hole_reward"))


def _build_phase(map: Map, keeping: Settings | None = None) -> Problem:
    try:
        problem = _build_alone(map, keeping)
    except InputError as error:
        if not map.changed_at:
            raise
        cause = after_change(map, error.cause.removeprefix(f"{map.name}: "))
        raise type(error)(f"{map.name}: {cause}") from None
    if problem.cut_off and map.changes:
        until = f"The map changes at step {map.changes[0].step:,}."
        return replace(problem, cut_off=problem.cut_off.replace("Open a way.", until))
    return problem


def _build_alone(map: Map, keeping: Settings | None = None) -> Problem:
    chosen = map.settings
    if keeping:
        chosen = {
            name: value
            for name, value in vars(keeping).items()
            if SETTINGS[name].scope != Scope.READING
        }
    rules = rules_of(map, chosen)
    world = build_world(map, rules)
    if map.policy:
        if not keeping:
            rules, world = _as_for_control(map, rules, world)
        prediction = Prediction.of(map.policy, world, gamma_of(chosen, world))
        return _predicting(map, resolve_prediction(map, chosen, rules, prediction), prediction)
    dynamics, graph = world.dynamics, Graph(world.dynamics)
    search = towards_goal(world, graph)
    starts = starts_that_count(world, graph, search)
    costs = search.cost[starts]
    nearest, farthest = int(starts[costs.argmin()]), int(starts[costs.argmax()])
    cut_off = ""
    if world.has_goal and math.isinf(costs.max()):
        start, why = world.space.name(farthest), why_unreachable(world, farthest)
        if not keeping:
            cause = f"{map.name}: the goal cannot be reached from the start at {start}."
            raise InputError(f"{cause} {why or unreachable_hint(map)}".strip())
        cut_off = f"The goal cannot be reached from {start}. {why}".strip() + " Open a way."

    optimum = find_optimum(world, graph, search.policy, gamma_of(chosen, world))
    if not keeping:
        rules, optimum = lower_hole_reward(chosen, optimum, graph)
        world = optimum.world
    if not world.has_goal and np.isinf(optimum.values[dynamics.starts]).any():
        raise UnboundedError(
            f"{map.name}: the return has no bound, because with gamma 1 an episode that never ends "
            "costs for ever. Set gamma below 1."
        )
    if not cut_off and (trap := trap_on_the_way(optimum, graph, chosen)):
        if not keeping:
            raise InputError(f"{map.name}: {trap} Open a way out of it, or try --gamma 0.99.")
        cut_off = f"Now {trap} Open a way out of it."

    shown = farthest if map.starts_anywhere else nearest
    shortest = follow(world, world.permitted(search.policy), shown, MAX_ROUTE_STEPS, seed=None)
    by_steps = world.lengths is None and math.isfinite(costs.max())
    distance = int(costs.max()) if by_steps else shortest.steps
    settings = resolve(map, chosen, rules, optimum, distance)
    optimum = replace(optimum, max_steps=settings.max_steps)
    return Problem(map, settings, world, optimum, shortest, distance, cut_off)


def _predicting(map: Map, settings: Settings, prediction: Prediction) -> Problem:
    truth = replace(prediction.truth, max_steps=settings.max_steps)
    world = truth.world
    start = int(world.dynamics.starts[0])
    unmoved = follow(world, truth.policy, start, 0, seed=None)
    distance = math.ceil(min(truth.length, settings.max_steps, LONGEST_DISTANCE))
    return Problem(map, settings, world, truth, unmoved, distance, prediction=prediction)


def _as_for_control(map: Map, rules: Rules, world: World) -> tuple[Rules, World]:
    """A hole's default reward follows from the optimum, and must not differ between commands."""
    falls = (world.dynamics.event > GOAL) & world.dynamics.by_outcome(world.playable)
    if world.has_goal and not map.table and falls.any():
        with suppress(InputError):
            control = _build_alone(replace(map, policy=None))
            return control.settings, replace(control.world, map=map)
    return rules, world
