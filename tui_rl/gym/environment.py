"""A map as a Gymnasium environment, stepping through the same arrays as our own learners."""

from functools import cached_property, partial
from typing import Any, SupportsInt

import gymnasium
import numpy as np
from gymnasium.utils import RecordConstructorArgs

from tui_rl.gym import rendering
from tui_rl.learning.defaults import usual_cap
from tui_rl.maps.catalogue import bundled_names, is_program, load_bundled
from tui_rl.maps.changes import later_maps
from tui_rl.maps.model import Map, Role
from tui_rl.problems.building import build_problem
from tui_rl.problems.defaults import rules_of
from tui_rl.problems.sources import MapSource, open_map
from tui_rl.settings.choices import parse_choices
from tui_rl.settings.declarations import Rules
from tui_rl.support.errors import InputError
from tui_rl.worlds.building import build_world
from tui_rl.worlds.dynamics import ENDS, Event, Floats, Indices
from tui_rl.worlds.world import World

NAMESPACE = "tui_rl"

Transition = tuple[float, int, float, bool]


class MapEnv(gymnasium.Env[Any, Any]):
    """An observation is the state's row in a Q-table. Keywords are settings, such as `slip`.

    An action that is not allowed does what the state's first allowed one does, so that a learner
    which ignores `action_mask` still finds the optimal values.

    `map` is the map as it begins, and `world` follows its changes. They fall on `total_steps`,
    which no reset takes back.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, map: MapSource, render_mode: str | None = None, **settings: Any) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InputError(f"render_mode is {render_mode!r}, but it must be ansi or rgb_array")
        self.render_mode = render_mode
        self.map = open_map(map, parse_choices(settings))
        if self.map.second_agent:
            raise InputError(f"{self.map.name} has two agents, and a Gymnasium environment has one")
        (self.world, *self._later), self._rules, cap = _worlds_rules_and_cap(self.map)
        self.max_steps: int = self.map.settings.get("max_steps", cap)
        dynamics = self._dynamics = self.world.dynamics
        self.observation_space = gymnasium.spaces.Discrete(dynamics.states)
        self.action_space = gymnasium.spaces.Discrete(dynamics.actions)
        self._state: int | None = None
        self._steps = self.total_steps = 0
        self._background: tuple[Any, rendering.Image] | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._make_due_change()
        state = self._state = self._dynamics.starts.item(self._draw(self._dynamics.start_chance))
        self._steps = 0
        return state, self._info(state)

    def step(self, action: SupportsInt) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self._state is None:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        self._make_due_change()
        dynamics, chosen = self._dynamics, int(action)
        if not 0 <= chosen < dynamics.actions:
            raise InputError(f"there is no action {chosen}; they are 0 to {dynamics.actions - 1}")
        origin, outcomes = self._state, dynamics.outcomes_of(self._state, chosen)
        outcome = self._draw(outcomes.chance)
        state, event = outcomes.next.item(outcome), Event(outcomes.event.item(outcome))
        reward = outcomes.reward.item(outcome)
        if deviation := outcomes.deviation.item(outcome):
            reward = float(self.np_random.normal(reward, deviation))
        self._state, self._steps = state, self._steps + 1
        self.total_steps += 1
        terminated = event >= ENDS
        loses_cell = self._is_change_due() and not self._later[0].playable[state]
        truncated = not terminated and (self._steps >= self.max_steps or loses_cell)
        info = self._info(state) | {"event": event.name.lower()}
        if not self.map.has_picture:
            info["allowed"] = self.world.allows(origin, chosen)
        return state, reward, terminated, truncated, info

    def _is_change_due(self) -> bool:
        return bool(self._later) and self.total_steps >= self._later[0].map.changed_at

    def _make_due_change(self) -> None:
        if self._is_change_due():
            self.world, *self._later = self._later
            self._dynamics = self.world.dynamics
            vars(self).pop("P", None)

    def _info(self, state: int) -> dict[str, Any]:
        world = self.world
        if self.map.has_picture:
            info: dict[str, Any] = {"cell": world.layout.cell(state)}
            if world.holdings:
                info["holding"] = world.holdings.words(world.space.value(world.holdings, state))
            return info
        mask = np.ones(len(world.actions), bool) if world.allowed is None else world.allowed[state]
        return {"name": world.space.name(state), "action_mask": mask.astype(np.int8)}

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        if self._state is None:
            raise gymnasium.error.ResetNeeded("call reset() before render()")
        if self.render_mode == "ansi":
            return rendering.as_text(self.world, self._state)
        world, state = self.world, self._state
        scene = world, world.space.value(world.holdings, state) if world.holdings else 0
        if self._background is None or self._background[0] != scene:
            self._background = scene, rendering.background_of(world, state)
        return rendering.with_actors(self._background[1], world, state)

    @property
    def exact_map(self) -> Map:
        """With the defaults fixed that would otherwise move with γ, so that it is this world."""
        names = () if self.map.transitions else ("goal_reward", "hole_reward", "bump_reward")
        fixed = {name: getattr(self._rules, name) for name in names}
        return self.map.with_settings(fixed | {"max_steps": self.max_steps})

    @cached_property
    def P(self) -> dict[int, dict[int, list[Transition]]]:  # noqa: N802
        """(chance, next state, reward, terminated) by state and action, as FrozenLake has it.

        Endings absorb and pay nothing, so a solver may ignore `terminated`. A normal reward is
        given as its mean.
        """
        dynamics = self._dynamics._replace(next=self._absorbing_next())

        def listed(state: int, action: int) -> list[Transition]:
            following, reward, event, chance, _ = dynamics.outcomes_of(state, action)
            parts = (chance, following, reward, event >= ENDS)
            return list(zip(*(part.tolist() for part in parts), strict=True))

        return {
            state: {action: listed(state, action) for action in range(dynamics.actions)}
            for state in range(dynamics.states)
        }

    @property
    def initial_state_distrib(self) -> Floats:
        chances = np.zeros(self._dynamics.states)
        chances[self._dynamics.starts] = self._dynamics.start_chance
        return chances

    def _absorbing_next(self) -> Indices:
        dynamics, playable = self._dynamics, self.world.playable
        if self.map.transitions:
            return dynamics.next
        following = dynamics.next.copy()
        unused = np.flatnonzero(~playable)
        following[unused] = unused[:, None, None]
        # A crash or a catch ends on ordinary floor. A state of its own would change the shape of
        # a Q-table, so it borrows an unused one, which is a goal only if there is no other.
        is_goal = self.world.map.roles.ravel()[self.world.space.place(unused)] == Role.GOAL
        if len(unused):
            following[(dynamics.event >= ENDS) & playable[following]] = unused[is_goal.argmin()]
        return following

    def _draw(self, chances: Floats) -> int:
        if len(chances) == 1:
            return 0
        return int(chances[:-1].cumsum().searchsorted(self.np_random.random(), "right"))


def _worlds_rules_and_cap(map: Map) -> tuple[list[World], Rules, int]:
    """With the defaults that `judge` will use, some of which take solving."""
    try:
        problem = build_problem(map)
    except InputError:
        # A world with no optimum under our γ can still be stepped through.
        rules = rules_of(map, map.settings)
        worlds = [build_world(each, rules) for each in (map, *later_maps(map))]
        return worlds, rules, max(usual_cap(world) for world in worlds)
    worlds = [each.world for each in problem.phases()]
    return worlds, problem.settings, problem.resolved_with({}).max_steps


class AdoptTimeLimit(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """`gymnasium.make` tells only its wrappers of `max_episode_steps`, so this one passes it on."""

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        RecordConstructorArgs.__init__(self)
        super().__init__(env)
        if env.spec and env.spec.max_episode_steps:
            self.set_wrapper_attr("max_steps", env.spec.max_episode_steps)


def register_maps() -> None:
    register = partial(
        gymnasium.register,
        entry_point=f"{__name__}:{MapEnv.__name__}",
        additional_wrappers=(AdoptTimeLimit.wrapper_spec(),),
    )
    register(f"{NAMESPACE}/Map-v0")
    for name in bundled_names():
        if is_program(name) or not load_bundled(name).second_agent:
            register(f"{NAMESPACE}/{name}-v0", kwargs={"map": name})
