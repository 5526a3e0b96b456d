"""What the wrappers around an environment do to it. Its table `P` knows nothing of them."""

from collections.abc import Iterator
from typing import Any

import gymnasium
from gymnasium.wrappers import (
    OrderEnforcing,
    PassiveEnvChecker,
    RecordEpisodeStatistics,
    RenderCollection,
    TimeLimit,
)

Wrapper = gymnasium.Wrapper[Any, Any, Any, Any]

# These leave states, actions and rewards alone. So do our own, and those that only draw.
FAITHFUL = (
    gymnasium.Wrapper,
    OrderEnforcing,
    PassiveEnvChecker,
    RecordEpisodeStatistics,
    TimeLimit,
)
FAITHFUL_MODULES = ("tui_rl.", RenderCollection.__module__)


def step_limit(env: gymnasium.Env[Any, Any]) -> int | None:
    limits = [each._max_episode_steps for each in _wrappers(env) if isinstance(each, TimeLimit)]
    return int(min(limits)) if limits else None


def require_faithful(env: gymnasium.Env[Any, Any]) -> None:
    """Raises ValueError, since a verdict from `P` might be about another problem."""
    for wrapper in _wrappers(env):
        if not all(_is_faithful(type(wrapper), method) for method in ("step", "reset")):
            name = type(wrapper).__name__
            raise ValueError(
                f"its wrapper {name} may change states, actions or rewards, which the table `P` "
                f"would not show. To go by the rules without it, pass what {name} wraps."
            )


def _is_faithful(kind: type, method: str) -> bool:
    owner = next(each for each in kind.__mro__ if method in vars(each))
    return owner in FAITHFUL or owner.__module__.startswith(FAITHFUL_MODULES)


def _wrappers(env: gymnasium.Env[Any, Any]) -> Iterator[Wrapper]:
    while isinstance(env, gymnasium.Wrapper):
        yield env
        env = env.env
