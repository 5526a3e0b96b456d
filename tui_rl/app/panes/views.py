"""The ways to see the states. A view is a function from states to glyphs, and a row of VIEWS."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.drawing.styles import HEAT_STEPS, Style
from tui_rl.maps.model import Role
from tui_rl.session.snapshot import Tables, Trail
from tui_rl.worlds.dynamics import Flags, Floats, Indices
from tui_rl.worlds.moves import exit_cells


class Layer(NamedTuple):
    """By state. `shown` says where the rest applies, and a heat map has `numbers`.

    `actions` and `values` are for drawings that have room to write them out. Where ties are
    exact, `tied` flags all the actions of which `actions` has one, and a drawing that cannot show
    them all says so in `tie_note`.
    """

    shown: Flags
    glyphs: np.ndarray
    styles: np.ndarray
    numbers: Floats | None = None
    caption: str = ""
    actions: Indices | None = None
    values: Floats | None = None
    tied: Flags | None = None
    tie_note: str = ""

    @property
    def has_ties(self) -> bool:
        return self.tied is not None and bool((self.tied[self.shown].sum(axis=1) > 1).any())


class View(NamedTuple):
    """A `basic` view is on the key v, and the others on V.

    One with `every_action` makes its cells large enough for their Q-values. One that `is_policy`
    shows those where there is room, and a finished run's route. `quantity` names its values.
    """

    draw: Callable[[Tables, np.ndarray], Layer]
    help: str
    suits: Callable[[Tables], bool] = lambda tables: True
    basic: bool = False
    every_action: bool = False
    is_policy: bool = False
    is_heat: bool = False
    is_logarithmic: bool = False
    short_name: str = ""
    quantity: str = "V"


def arrows_of(tables: Tables, actions: np.ndarray) -> np.ndarray:
    arrows: np.ndarray = np.array([action.arrow for action in tables.actions])[actions]
    return arrows


def _visited(tables: Tables, states: np.ndarray) -> Flags:
    if tables.visits is None:
        return np.ones(len(states), bool)
    return np.asarray(tables.visits[states].any(axis=1))


def _heat(shown: Flags, glyphs: np.ndarray, numbers: Floats, scaled: Floats | None = None) -> Layer:
    scaled = numbers if scaled is None else scaled
    shown = shown & np.isfinite(scaled)
    if not shown.any():
        return Layer(shown, glyphs, np.zeros(len(shown), np.uint8), values=numbers)
    low, high = scaled[shown].min(), scaled[shown].max()
    share = (np.where(shown, scaled, low) - low) / ((high - low) or 1.0)
    styles = Style.HEAT + np.minimum(share * HEAT_STEPS, HEAT_STEPS - 1).astype(np.uint8)
    return Layer(shown, glyphs, styles, numbers, values=numbers)


def _choices(tables: Tables, shown: Flags, actions: Indices, values: Floats, style: int) -> Layer:
    styles = np.full(len(shown), style)
    if not tables.has_choice:
        return Layer(shown, np.full(len(shown), " "), styles, values=values)
    return Layer(shown, arrows_of(tables, actions), styles, actions=actions, values=values)


def plain(tables: Tables, states: np.ndarray) -> Layer:
    return Layer(np.zeros(len(states), bool), np.full(len(states), " "), np.zeros_like(states))


def policy(tables: Tables, states: np.ndarray) -> Layer:
    layer = _choices(tables, _visited(tables, states), *tables.greedy_at(states), Style.ARROW)
    return layer if tables.arrows is None else layer._replace(tied=tables.arrows[states])


def values(tables: Tables, states: np.ndarray) -> Layer:
    greedy = policy(tables, states)
    assert greedy.values is not None
    layer = _heat(greedy.shown, greedy.glyphs, greedy.values)
    return layer._replace(actions=greedy.actions, tied=greedy.tied)


def visits(tables: Tables, states: np.ndarray) -> Layer:
    counts = (
        np.zeros(len(states))
        if tables.visits is None
        else tables.visits[states].sum(axis=1, dtype=float)
    )
    return _heat(counts > 0, np.full(len(states), " "), counts, np.log1p(counts))


def optimal_policy(tables: Tables, states: np.ndarray) -> Layer:
    problem, optimum = tables.problem, tables.problem.optimum
    if problem.map.has_picture:
        best = optimum.policy[states]
    elif optimum.discount < 1:
        # The lowest of several best, as the textbook has it, and never one that is not allowed.
        best = optimum.best_actions[states].argmax(axis=1)
    else:
        best = problem.optimal_policy[states]
    layer = _choices(tables, np.ones(len(states), bool), best, tables.truth_at(states), Style.GOOD)
    return layer._replace(tied=_truly_best(tables, states))


def _truly_best(tables: Tables, states: np.ndarray) -> Flags:
    optimum = tables.problem.optimum
    # On a grid a few states have few outcomes. Elsewhere they may have millions.
    has_picture = tables.problem.map.has_picture
    return np.asarray(optimum.gaps(states) == 0 if has_picture else optimum.best_actions[states])


def given_policy(tables: Tables, states: np.ndarray) -> Layer:
    """A state in which no action is the usual one shows none."""
    given = tables.problem.prediction
    assert given
    chances = given.chances[states]
    actions, is_usual = chances.argmax(axis=1), chances.max(axis=1) > 0.5
    layer = policy(tables, states)
    return layer._replace(shown=is_usual, glyphs=arrows_of(tables, actions), actions=actions)


def wrong_actions(tables: Tables, states: np.ndarray) -> Layer:
    chosen, values = tables.greedy_at(states)
    wrong = ~_truly_best(tables, states)[np.arange(len(states)), chosen]
    caption = f"{int(wrong.sum()):,} wrong of {len(states):,}"
    return _choices(tables, wrong, chosen, values, Style.BAD)._replace(caption=caption)


def true_values(tables: Tables, states: np.ndarray) -> Layer:
    truth = tables.truth_at(states)
    return _heat(np.ones(len(states), bool), np.full(len(states), " "), truth)


def error(tables: Tables, states: np.ndarray) -> Layer:
    gap = np.abs(tables.greedy_at(states)[1] - tables.problem.optimum.values[states])
    return _heat(np.ones(len(states), bool), np.full(len(states), " "), gap.round(9))


def _with_choice(tables: Tables) -> bool:
    return tables.has_choice


def _with_given_policy(tables: Tables) -> bool:
    return (given := tables.problem.map.policy) is not None and given.chances is not None


VIEWS = {
    "plain": View(plain, "The map alone", basic=True),
    "policy": View(
        policy,
        "The greedy action in each visited state",
        _with_choice,
        basic=True,
        is_policy=True,
    ),
    "given policy": View(
        given_policy,
        "The usual action of the policy whose values are estimated",
        _with_given_policy,
        basic=True,
    ),
    "values": View(values, "A heat map of each state's value", basic=True, is_heat=True),
    "visits": View(
        visits,
        "How often the agent has left each state",
        lambda tables: tables.visits is not None,
        basic=True,
        is_heat=True,
        is_logarithmic=True,
        quantity="visits",
    ),
    "optimal policy": View(
        optimal_policy,
        "The exact solver's action in each state",
        _with_choice,
        short_name="optimal",
        quantity="V*",
    ),
    "optimal values": View(
        true_values,
        "The exact solver's value of each state",
        lambda tables: tables.has_choice and not tables.problem.map.has_picture,
        is_heat=True,
        short_name="V*",
        quantity="V*",
    ),
    "wrong actions": View(
        wrong_actions,
        "The states whose greedy action is not a best one",
        _with_choice,
        short_name="wrong",
    ),
    "error against V*": View(
        error,
        "How far each state's best Q is from the truth",
        _with_choice,
        is_heat=True,
        short_name="error",
        quantity="error",
    ),
    "all Q": View(
        policy,
        "Every Q-value of a cell, in the cell",
        lambda tables: tables.has_choice and tables.problem.map.has_picture,
        every_action=True,
    ),
    "true values": View(
        true_values,
        "The exact value of each state",
        lambda tables: not tables.has_choice,
        is_heat=True,
        short_name="true",
        quantity="true",
    ),
    "error": View(
        error,
        "How far each state's value is from the truth",
        lambda tables: not tables.has_choice,
        is_heat=True,
        quantity="error",
    ),
}


def views_of(tables: Tables | None) -> dict[str, View]:
    """Those that mean something for these tables."""
    return {name: view for name, view in VIEWS.items() if tables is None or view.suits(tables)}


def is_exact_policy(scene: Scene, options: ViewOptions) -> bool:
    """Whether the view has the arrows of the solver or of a sweep, which come with their values."""
    view = VIEWS[options.view]
    return view.draw is optimal_policy or (view.is_policy and scene.sweep is not None)


def exits_at(scene: Scene, tables: Tables, cells: np.ndarray) -> Flags:
    return np.asarray(_exits(scene.map, tables.problem.settings)[cells])


_exits = lru_cache(maxsize=2)(exit_cells)


def layer_at(
    scene: Scene, tables: Tables, options: ViewOptions, cells: np.ndarray
) -> tuple[Layer, np.ndarray]:
    """The view of those `cells` that can be stood on, and where in `cells` the shown ones are."""
    world, view = tables.problem.world, VIEWS[options.view]
    states = world.space.with_place(scene.state, cells)
    standable = states < len(world.playable)
    # In a table such as Taxi's, the agent may stand on a goal and go on.
    if not scene.map.table:
        exits = exits_at(scene, tables, cells)
        # Every action does the same at an exit, so it has a value and no arrow.
        is_floor = scene.roles_at(cells) == Role.FLOOR
        standable &= np.where(exits, view.is_heat, is_floor)
    standable[standable] = world.playable[states[standable]]
    layer = view.draw(tables, states[standable])
    return layer, np.flatnonzero(standable)[layer.shown]


def shown_trail(scene: Scene, options: ViewOptions, is_overview: bool) -> Trail | None:
    """Playback's trail; or a finished run's route, where it hides nothing and misleads nobody.

    It follows the arrows only where nothing else moves and no move slips, and then only in the
    part that is walked with the holding on show.
    """
    view, world = VIEWS[options.view], scene.tables.problem.world if scene.tables else None
    if scene.trail:
        return scene.trail.latest()
    if is_overview or not (scene.route and world):
        return scene.route if view.basic else None
    is_alone = len(world.space.axes) == 1 + bool(world.holdings)
    follows_arrows = is_alone and not world.dynamics.is_stochastic
    return scene.route.leg(scene.held) if view.is_policy and follows_arrows else None
