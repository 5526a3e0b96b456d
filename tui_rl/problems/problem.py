"""A map with all that follows from it: the settings in force, the world and its optimum."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter, itemgetter

import numpy as np

from tui_rl.learning.environment import Environment, environment_of
from tui_rl.learning.learner import Learner
from tui_rl.learning.loop import Variant
from tui_rl.learning.registry import LEARNERS
from tui_rl.learning.sampling import Sampler
from tui_rl.maps.changes import after_change, later_maps
from tui_rl.maps.doubts import unreachable_hint
from tui_rl.maps.model import Map
from tui_rl.problems.author import AGENT_BUDGET, Author
from tui_rl.problems.defaults import gamma_of, resolve, rules_of, step_budget
from tui_rl.problems.hole_reward import lower_hole_reward
from tui_rl.problems.obstacles import why_unreachable
from tui_rl.problems.prediction import Prediction
from tui_rl.problems.prediction_defaults import resolve_prediction
from tui_rl.problems.traps import trap_on_the_way
from tui_rl.settings.algorithms import DEFAULT_ALGORITHM
from tui_rl.settings.choices import Choices, overlay
from tui_rl.settings.declarations import SETTINGS, Rules, Scope, Settings
from tui_rl.solving.endless import UnboundedError
from tui_rl.solving.evaluation import FULL_EFFORT, Performance, greedy
from tui_rl.solving.iteration import find_optimum, surest_policy
from tui_rl.solving.optimality import Assessment, Judge
from tui_rl.solving.optimum import Optimum
from tui_rl.solving.route import MAX_ROUTE_STEPS, Route, follow
from tui_rl.solving.search import Graph, Search
from tui_rl.support.errors import InputError
from tui_rl.worlds.building import build_world
from tui_rl.worlds.changes import require_room_for_changes
from tui_rl.worlds.dynamics import GOAL, Floats, Indices
from tui_rl.worlds.world import World

# In a prediction the distance is an episode's mean length, up to this. It sizes the budget.
LONGEST_DISTANCE = 1000


@dataclass(frozen=True, eq=False)
class Problem:
    """`shortest` is the safe route from the nearest start to a goal, or with none to any ending.

    `distance` counts the moves from the farthest start, which `shortest` takes if it is anywhere.
    `cut_off` says why there is nothing to learn. Only an edit or a change leaves a world so.
    `later` is the problem after the map's next change.
    In a `prediction`, `world` is what the policy leaves, and `optimum` has the policy's values.
    """

    map: Map
    settings: Settings
    world: World
    optimum: Optimum
    shortest: Route
    distance: int
    cut_off: str = ""
    author: Author | None = None
    prediction: Prediction | None = None
    later: Problem | None = None

    def phases(self) -> Iterator[Problem]:
        """Itself, and the problem after each change that is to come."""
        problem: Problem | None = self
        while problem:
            yield problem
            problem = problem.later

    @property
    def stays_cut_off(self) -> bool:
        return bool(self.cut_off) and all(each.cut_off for each in self.phases())

    def changed(self) -> Problem:
        """`later`, with what has been chosen since it was built."""
        later = self.later
        assert later
        map = replace(later.map, settings=self.map.settings, flags=self.map.flags)
        settings = replace(self.settings, start=later.settings.start, goal=later.settings.goal)
        return replace(later, map=map, author=self.author).with_resolved(settings)

    def at_step(self, step: float) -> Problem:
        """Once the changes up to that step are made."""
        problem = self
        while problem.map.changes and problem.map.changes[0].step <= step:
            problem = problem.changed()
        return problem

    def with_resolved(self, settings: Settings) -> Problem:
        """With other settings of learning, in the same world."""
        optimum = self.optimum
        if optimum.max_steps != settings.max_steps:
            optimum = replace(optimum, max_steps=settings.max_steps)
        return replace(self, settings=settings, optimum=optimum)

    @property
    def learner(self) -> Learner:
        """With an `author` it only names them, and the algorithm only gives the defaults."""
        if self.author:
            return replace(LEARNERS[DEFAULT_ALGORITHM], title=self.author.name)
        return LEARNERS[self.settings.algorithm]

    @property
    def author_kind(self) -> str:
        """Empty for our own learners."""
        return self.author.kind if self.author else ""

    @cached_property
    def variant(self) -> Variant:
        settings, dynamics = self.settings, self.world.dynamics
        softmax, per_visit = settings.explore == "softmax", settings.alpha.clock == "visit"
        shape, disallows = (dynamics.actions, dynamics.outcomes), self.world.allowed is not None
        return Variant(settings.algorithm, *shape, softmax, per_visit, disallows).shared()

    @property
    def environment(self) -> Environment:
        """For use on the thread that asks."""
        shared = self._environment
        return shared.for_this_thread() if isinstance(shared, Sampler) else shared

    @cached_property
    def _environment(self) -> Environment:
        return environment_of(self.world.dynamics)

    @cached_property
    def budget(self) -> int:
        if self.author:
            return AGENT_BUDGET
        return step_budget(self.world, self.settings, self.distance)

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.optimum)

    @cached_property
    def optimal_policy(self) -> Indices:
        """The lowest of the best actions, unless that circles or falls where it need not."""
        optimum = self.optimum
        lowest = optimum.best_actions.argmax(axis=1).astype(np.uint32)
        if np.array_equal(lowest, optimum.policy):
            return lowest
        found, best = self.judge.assess(lowest, effort=0), optimum.uncapped
        as_sure = found.performance.uncapped_goal_chance >= best.uncapped_goal_chance - 1e-9
        is_plain = found.exact and as_sure and found.performance.loops <= best.loops
        return lowest if is_plain else optimum.policy

    @cached_property
    def optimal_performance(self) -> Performance:
        return self.optimum.performance_of(self.optimal_policy)

    @cached_property
    def optimal_route(self) -> Route:
        return self.route(self.optimal_policy)

    @cached_property
    def surest_policy(self) -> Indices:
        """One that reaches a goal as often as any can."""
        graph = Graph(self.world.dynamics)
        return surest_policy(self.world, graph, _towards_goal(self.world, graph).policy)

    @cached_property
    def surest_goal_chance(self) -> float:
        return self.optimum.performance_of(self.surest_policy, effort=0).uncapped_goal_chance

    def greedy_policy(self, q: Floats) -> Indices:
        """Of any table. What it holds for an action that is not allowed does not count."""
        return self.world.permitted(greedy(self.world.masked(q)))

    def assess(self, policy: Indices, effort: float = FULL_EFFORT) -> Assessment:
        found = self.judge.assess(policy, effort)
        return found._replace(optimal=False, exact=False) if self.cut_off else found

    @property
    def shortest_steps(self) -> int | None:
        return self.shortest.steps if self.shortest.outcome == "goal" else None

    @property
    def delays_ending(self) -> bool:
        return self.optimum.delays_ending(self.distance)

    def route(self, policy: Indices, start: int | None = None, sample: int = 0) -> Route:
        """From the nearest start, unless a state is given. Each `sample` has its own luck."""
        first = self.shortest.states[0] if start is None else start
        return follow(
            self.world, policy, first, self.settings.max_steps, self.settings.seed + sample
        )

    def resolved_with(self, chosen: Choices) -> Settings:
        """The settings that would be in force in this same world, had `chosen` been chosen.

        A map that changes gets those of its longest route, and episodes long enough for any.
        """
        if not self.later:
            return self._resolved_alone(chosen)
        phases = [each for each in self.phases() if not each.cut_off] or [self]
        resolved = [(each.distance, each._resolved_alone(chosen)) for each in phases]
        return replace(
            max(resolved, key=itemgetter(0))[1],
            max_steps=max(settings.max_steps for _, settings in resolved),
            start=self.settings.start,
            goal=self.settings.goal,
        )

    def _resolved_alone(self, chosen: Choices) -> Settings:
        if self.prediction:
            return resolve_prediction(self.map, chosen, self.settings, self.prediction)
        return resolve(self.map, chosen, self.settings, self.optimum, self.distance)

    def with_live(self, choices: Choices) -> Problem:
        """With settings that change neither the world nor its optimum."""
        settings = Settings(**overlay(vars(self.settings), choices))
        return replace(self, map=self.map.with_settings(choices), settings=settings)


def build_problem(map: Map, keeping: Settings | None = None) -> Problem:
    """Builds and solves the world of `map`.

    A run that is under way is `keeping` its settings, so that neither an edit nor a new release
    moves a default. Only then, or until a change, may the goal be out of reach.
    """
    if not map.changes:
        return _build_alone(map, keeping)
    require_room_for_changes(map, rules_of(map, vars(keeping) if keeping else map.settings))
    maps = [map, *later_maps(map)]
    settings, problem = keeping or _with_lowest_hole_reward(maps), None
    for each in reversed(maps):
        problem = replace(_build_phase(each, settings), later=problem)
    assert problem
    return problem if keeping else problem.with_resolved(problem.resolved_with(map.settings))


def _with_lowest_hole_reward(maps: list[Map]) -> Settings:
    """One set of rewards serves all of a map's worlds. The last of them must be sound."""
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
    search = _towards_goal(world, graph)
    starts = _starts_that_count(world, graph, search)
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


def _towards_goal(world: World, graph: Graph) -> Search:
    if not world.has_goal:
        return graph.nearest_ending()
    search = graph.shortest(world.lengths)
    if np.isinf(search.cost[_starts_that_count(world, graph, search)]).any():
        return graph.shortest(world.lengths, safe=False)
    return search


def _starts_that_count(world: World, graph: Graph, search: Search) -> Indices:
    """Starting anywhere includes places with no safe way on, such as a hole or a cliff itself."""
    starts = world.dynamics.starts
    is_lost = np.isinf(search.cost[starts])
    if not (world.map.starts_anywhere and is_lost.any()) or is_lost.all():
        return starts
    counted: Indices = starts[~is_lost | graph.traps()[starts]]
    return counted
