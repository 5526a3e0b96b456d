"""The ways to see the maze. A view is a function from states to glyphs, and a row of VIEWS."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.app.styles import HEAT_STEPS, Style
from tui_rl.maps.model import Role
from tui_rl.session.snapshot import Tables, Trail
from tui_rl.worlds.dynamics import Flags, Floats, Indices


class Layer(NamedTuple):
    """By state. `shown` says where the rest applies, and `numbers` go in cells with room."""

    shown: Flags
    glyphs: np.ndarray
    styles: np.ndarray
    numbers: Floats | None = None
    caption: str = ""


class View(NamedTuple):
    """A `basic` view is on the key v, and the others on V.

    One with `every_action` makes its cells large enough for their Q-values. One that `is_policy`
    shows those where there is room, and a finished run's route.
    """

    draw: Callable[[Tables, np.ndarray], Layer]
    help: str
    basic: bool = False
    every_action: bool = False
    is_policy: bool = False
    is_heat: bool = False
    is_logarithmic: bool = False
    short_name: str = ""


def arrows_of(tables: Tables, actions: np.ndarray) -> np.ndarray:
    arrows: np.ndarray = np.array([action.arrow for action in tables.problem.world.actions])[
        actions
    ]
    return arrows


def greedy_at(tables: Tables, states: np.ndarray) -> tuple[Indices, Floats]:
    """The actions that the verdict judges in these states, and their values."""
    problem, q = tables.problem, tables.q[states]
    if (allowed := problem.world.allowed) is not None:
        problem = replace(problem, world=replace(problem.world, allowed=allowed[states]))
    actions = problem.greedy_policy(q)
    return actions, q[np.arange(len(q)), actions]


def _visited(tables: Tables, states: np.ndarray) -> Flags:
    if tables.visits is None:
        return np.ones(len(states), bool)
    return np.asarray(tables.visits[states].any(axis=1))


def _heat(shown: Flags, glyphs: np.ndarray, numbers: Floats, scaled: Floats | None = None) -> Layer:
    scaled = numbers if scaled is None else scaled
    shown = shown & np.isfinite(scaled)
    if not shown.any():
        return Layer(shown, glyphs, np.zeros(len(shown), np.uint8))
    low, high = scaled[shown].min(), scaled[shown].max()
    share = (np.where(shown, scaled, low) - low) / ((high - low) or 1.0)
    styles = Style.HEAT + np.minimum(share * HEAT_STEPS, HEAT_STEPS - 1).astype(np.uint8)
    return Layer(shown, glyphs, styles, numbers)


def plain(tables: Tables, states: np.ndarray) -> Layer:
    return policy(tables, states)._replace(shown=np.zeros(len(states), bool))


def policy(tables: Tables, states: np.ndarray) -> Layer:
    arrows = arrows_of(tables, greedy_at(tables, states)[0])
    return Layer(_visited(tables, states), arrows, np.full(len(states), Style.ARROW))


def values(tables: Tables, states: np.ndarray) -> Layer:
    actions, best = greedy_at(tables, states)
    return _heat(_visited(tables, states), arrows_of(tables, actions), best)


def visits(tables: Tables, states: np.ndarray) -> Layer:
    counts = (
        np.zeros(len(states))
        if tables.visits is None
        else tables.visits[states].sum(axis=1, dtype=float)
    )
    return _heat(counts > 0, np.full(len(states), " "), counts, np.log1p(counts))


def optimal_policy(tables: Tables, states: np.ndarray) -> Layer:
    arrows = arrows_of(tables, tables.problem.optimum.policy[states])
    return Layer(np.ones(len(states), bool), arrows, np.full(len(states), Style.GOOD))


def wrong_actions(tables: Tables, states: np.ndarray) -> Layer:
    gaps, chosen = tables.problem.optimum.gaps(states), greedy_at(tables, states)[0]
    wrong = gaps[np.arange(len(states)), chosen] > 0
    caption = f"{int(wrong.sum()):,} wrong of {len(states):,}"
    return Layer(wrong, arrows_of(tables, chosen), np.full(len(states), Style.BAD), caption=caption)


def error(tables: Tables, states: np.ndarray) -> Layer:
    gap = np.abs(greedy_at(tables, states)[1] - tables.problem.optimum.values[states])
    return _heat(np.ones(len(states), bool), np.full(len(states), " "), gap.round(9))


VIEWS = {
    "plain": View(plain, "The map alone", basic=True),
    "policy": View(policy, "The greedy action in each visited cell", basic=True, is_policy=True),
    "values": View(values, "A heat map of each cell's best Q", basic=True, is_heat=True),
    "visits": View(
        visits,
        "How often the agent has left each cell",
        basic=True,
        is_heat=True,
        is_logarithmic=True,
    ),
    "optimal policy": View(
        optimal_policy, "The exact solver's action in each cell", short_name="optimal"
    ),
    "wrong actions": View(
        wrong_actions, "The cells whose greedy action is not a best one", short_name="wrong"
    ),
    "error against V*": View(
        error, "How far each cell's best Q is from the truth", is_heat=True, short_name="error"
    ),
    "all Q": View(policy, "Every Q-value of a cell, in the cell", every_action=True),
}
BASIC_VIEWS = [name for name, view in VIEWS.items() if view.basic]
TRUTH_VIEWS = [name for name, view in VIEWS.items() if not view.basic]


def layer_at(
    scene: Scene, tables: Tables, options: ViewOptions, cells: np.ndarray
) -> tuple[Layer, np.ndarray]:
    """The view of those `cells` that can be stood on, and where in `cells` the shown ones are."""
    world = tables.problem.world
    states = world.space.with_place(scene.state, cells)
    standable = states < len(world.playable)
    # In a table such as Taxi's, the agent may stand on a goal and go on.
    if not scene.map.table:
        standable &= scene.map.roles.ravel()[cells] == Role.FLOOR
    standable[standable] = world.playable[states[standable]]
    layer = VIEWS[options.view].draw(tables, states[standable])
    return layer, np.flatnonzero(standable)[layer.shown]


def shown_trail(scene: Scene, options: ViewOptions, is_overview: bool) -> Trail | None:
    """Playback's trail; or a finished run's route, where it hides nothing and misleads nobody.

    It follows the arrows only where a state is a cell and no move slips.
    """
    view, world = VIEWS[options.view], scene.tables.problem.world if scene.tables else None
    follows_arrows = world and len(world.space.axes) == 1 and not world.dynamics.is_stochastic
    shows_route = view.basic if is_overview else view.is_policy and follows_arrows
    return scene.trail or (scene.route if shows_route else None)
