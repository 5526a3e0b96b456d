"""A map with all that follows from it: the settings in force, the world and its optimum."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tui_rl.errors import InputError
from tui_rl.learning.loop import Variant
from tui_rl.maps.model import Map
from tui_rl.runs.defaults import resolve, rules_of, step_budget
from tui_rl.settings import LENGTHS, SETTINGS, Choices, Scope, Settings, overlay
from tui_rl.solving.optimum import Optimum, find_optimum
from tui_rl.solving.route import MAX_ROUTE_STEPS, Route, follow
from tui_rl.solving.search import Graph
from tui_rl.worlds.dynamics import Indices
from tui_rl.worlds.moves import Rules
from tui_rl.worlds.world import World, build_world


@dataclass(frozen=True, eq=False)
class Problem:
    """`shortest` is the safe route from the nearest start.

    `distance` counts the moves from the farthest start.
    `cut_off` is a start that cannot reach a goal. Only an edit leaves one.
    """

    map: Map
    settings: Settings
    world: World
    optimum: Optimum
    shortest: Route
    distance: int
    cut_off: int | None = None

    @cached_property
    def variant(self) -> Variant:
        return Variant.of(self.settings, self.world.dynamics.actions, self.world.dynamics.outcomes)

    @cached_property
    def budget(self) -> int:
        return step_budget(self.world, self.settings, self.distance)

    @cached_property
    def optimal_route(self) -> Route:
        return self.route(self.optimum.plain_policy)

    @property
    def shortest_steps(self) -> int | None:
        return self.shortest.steps if self.shortest.outcome == "goal" else None

    def route(self, policy: Indices) -> Route:
        settings = self.settings
        return follow(
            self.world, policy, self.shortest.states[0], settings.max_steps, settings.seed
        )

    def resolved_with(self, chosen: Choices) -> Settings:
        """The settings that would be in force in this same world, had `chosen` been chosen."""
        rules = Rules(*(getattr(self.settings, name) for name in Rules._fields))
        return resolve(self.map, chosen, rules, self.world, self.distance)

    def with_live(self, choices: Choices) -> "Problem":
        """With settings that change neither the world nor its optimum."""
        values: dict[str, Any] = dict.fromkeys(LENGTHS) | overlay(vars(self.settings), choices)
        return replace(self, map=self.map.with_settings(choices), settings=Settings(**values))


def pose(map: Map, keeping: Settings | None = None) -> Problem:
    """Builds and solves the world of `map`.

    A run that is under way is `keeping` its settings, so that neither an edit nor a new release
    moves a default. Only then may the goal be out of reach.
    """
    chosen = map.settings
    if keeping:
        chosen = {
            name: value
            for name, value in vars(keeping).items()
            if SETTINGS[name].scope != Scope.READING
        }
    rules = rules_of(map, chosen)
    world = build_world(map, rules)
    dynamics, graph = world.dynamics, Graph(world.dynamics)
    search = graph.shortest(world.lengths)
    if np.isinf(search.cost[dynamics.starts]).any():
        search = graph.shortest(world.lengths, safe=False)
    costs = search.cost[dynamics.starts]
    nearest, farthest = int(dynamics.starts[costs.argmin()]), int(dynamics.starts[costs.argmax()])
    cut_off = farthest if math.isinf(costs.max()) else None
    if cut_off is not None and not keeping:
        start = world.layout.state_name(cut_off)
        raise InputError(f"{map.name}: the goal cannot be reached from the start at {start}")

    shortest = follow(world, search.policy, nearest, MAX_ROUTE_STEPS, seed=None)
    by_steps = world.lengths is None and cut_off is None
    distance = int(costs.max()) if by_steps else shortest.steps
    settings = resolve(map, chosen, rules, world, distance)
    optimum = find_optimum(world, graph, search.policy, settings.gamma, settings.max_steps)
    return Problem(map, settings, world, optimum, shortest, distance, cut_off)
