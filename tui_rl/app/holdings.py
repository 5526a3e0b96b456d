"""Which holding the panes show, in a world with items, prizes or all-goals."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from tui_rl.app.scene import Scene
from tui_rl.support.errors import InputError
from tui_rl.worlds.world import World
lazy from tui_rl.analysis.accuracy import reachable

QUICK_STATES = 100_000
_POSSIBLE: WeakKeyDictionary[World, list[int]] = WeakKeyDictionary()


def with_holding(scene: Scene, chosen: int | None) -> Scene:
    """With None, the agent's own; or the first, while the agent is too fast to follow.

    An agent that holds something else is not in the picture.
    """
    if scene.tables is None or not (axis := scene.tables.problem.world.holdings):
        return scene
    if chosen is None and scene.is_slow:
        return scene
    held, space = (chosen or 0) % axis.size, scene.tables.problem.world.space
    is_elsewhere = scene.is_elsewhere or held != scene.held or not scene.is_slow
    return replace(
        scene, state=space.with_value(axis, scene.state, held), is_elsewhere=is_elsewhere
    )


def holding_after(scene: Scene, onwards: int) -> int:
    """Among those that can be had: first those of the route, and then by how much is taken."""
    if scene.tables is None or not (world := scene.tables.problem.world).holdings:
        raise InputError("This map has nothing to pick up, so there is no other holding.")
    route = scene.trail or scene.route
    order = [*dict.fromkeys([*(route.holdings if route else ()), *possible_holdings(world)])]
    return order[(order.index(scene.held) + onwards) % len(order) if scene.held in order else 0]


def needs_long_search(world: World) -> bool:
    """Whether finding its `possible_holdings` would hold up the screen."""
    is_large = world.dynamics.states > QUICK_STATES
    return bool(world.holdings) and is_large and world not in _POSSIBLE


def possible_holdings(world: World) -> list[int]:
    assert world.holdings
    if world not in _POSSIBLE:
        held = np.unique(world.space.value(world.holdings, np.flatnonzero(reachable(world))))
        _POSSIBLE[world] = held[np.bitwise_count(held).argsort(kind="stable")].tolist()
    return _POSSIBLE[world]
