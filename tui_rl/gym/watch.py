"""The wrapper with which `tui-rl watch` follows a loop that the user wrote."""

import weakref
from dataclasses import replace
from pathlib import Path
from typing import Any

import gymnasium

from tui_rl.gym.environment import MapEnv
from tui_rl.gym.recorder import Recorder
from tui_rl.gym.tally import RESET, WatchedRun
from tui_rl.maps.model import Map
from tui_rl.problems.author import LOOP, Author
from tui_rl.problems.building import build_problem
from tui_rl.problems.problem import Problem
from tui_rl.problems.sources import open_map
from tui_rl.settings.choices import Choices, parse_choices
from tui_rl.settings.schedules import Schedule
from tui_rl.support.errors import InputError


class Watch(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Saves the episodes and the table `q` as a run, and changes nothing in either.

    `q` is an array or a dict that the loop updates in place, or a function that returns one.
    Keywords are settings that describe the loop, above all `gamma`. `path` is the run's file.
    """

    def __init__(
        self, env: gymnasium.Env[Any, Any], q: Any, *, name: str = "your loop", **settings: Any
    ) -> None:
        if not isinstance(env, gymnasium.Env):
            raise InputError("Watch wraps an environment, such as gymnasium.make() returns")
        super().__init__(env)
        choices = parse_choices(settings)
        map = open_map(env, choices)
        if map.changes and isinstance(env.unwrapped, MapEnv) and env.unwrapped.total_steps:
            raise InputError(
                f"{map.name} changes at given steps, so Watch must count them from the first. "
                "Wrap an environment that has taken none."
            )
        problem = replace(_problem(map, choices), author=Author(LOOP, str(name)))
        self._recorder = recorder = Recorder(WatchedRun(problem), q)
        self.path: Path = recorder.saver.path
        if "gamma" not in problem.map.flags:
            recorder.remark(
                f"your loop's γ was not given, so its table is judged with γ "
                f"{problem.settings.gamma:g}",
                "Give yours with Watch(env, q=q, gamma=...).",
            )
        recorder.start()
        # This also runs when the wrapper is dropped, or Python exits.
        self._close = weakref.finalize(self, recorder.close)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        result = self.env.reset(seed=seed, options=options)
        self._recorder.log((RESET, result[0], 0.0, False, False))
        return result

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        state, reward, terminated, truncated, _ = result = self.env.step(action)
        self._recorder.log((action, state, reward, terminated, truncated))
        return result

    def close(self) -> None:
        self._close()
        super().close()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, as a planner makes to look ahead, is not watched."""
        return gymnasium.Wrapper, (self.env,)


def _problem(map: Map, choices: Choices) -> Problem:
    """A map's own length and ε are for our learners. The map's `flags` hold what was given."""
    problem = build_problem(map)
    unknown = {
        "episodes": None,
        "steps": None,
        "explore": "softmax" if "temperature" in choices else "epsilon-greedy",
        "epsilon": Schedule.constant(0.0),
        "initial_q": 0.0,
    }
    assumed: dict[str, Any] = {key: each for key, each in unknown.items() if key not in choices}
    return replace(problem, settings=replace(problem.settings, **assumed))
