"""A map with all that follows from it: the settings in force, the world and its optimum."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter

import numpy as np

from tui_rl.learning.environment import Environment, environment_of
from tui_rl.learning.learner import Learner
from tui_rl.learning.loop import Variant
from tui_rl.learning.registry import LEARNERS
from tui_rl.learning.sampling import Sampler
from tui_rl.maps.model import Map
from tui_rl.problems.author import AGENT_BUDGET, Author
from tui_rl.problems.defaults import gamma_of, resolve, step_budget
from tui_rl.problems.prediction import Prediction
from tui_rl.problems.prediction_defaults import resolve_prediction
from tui_rl.settings.algorithms import DEFAULT_ALGORITHM
from tui_rl.settings.choices import Choices, overlay
from tui_rl.settings.declarations import Settings
from tui_rl.solving.approach import towards_goal
from tui_rl.solving.evaluation import FULL_EFFORT, Performance, greedy
from tui_rl.solving.iteration import surest_policy
from tui_rl.solving.optimality import Assessment, Judge
from tui_rl.solving.optimum import Optimum
from tui_rl.solving.route import Route, follow
from tui_rl.solving.search import Graph
from tui_rl.worlds.dynamics import Floats, Indices
from tui_rl.worlds.world import World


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
        return surest_policy(self.world, graph, towards_goal(self.world, graph).policy)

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

        A map that changes gets those of its longest route, with a γ, an optimism and a cap that
        suit all of its worlds.
        """
        if not self.later:
            return self._resolved_alone(chosen)
        chosen = {**chosen, "gamma": min(gamma_of(chosen, each.world) for each in self.phases())}
        phases = [each for each in self.phases() if not each.cut_off] or [self]
        resolved = [(each.distance, each._resolved_alone(chosen)) for each in phases]
        return replace(
            max(resolved, key=itemgetter(0))[1],
            initial_q=max(settings.initial_q for _, settings in resolved),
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
