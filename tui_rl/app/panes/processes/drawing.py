"""What the drawings of a decision process have in common."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from tui_rl.app.panes.legend import Entry, colour_bar
from tui_rl.app.panes.ties import ONE_SHOWN
from tui_rl.app.panes.views import VIEWS, Layer
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.drawing.picture import Picture, clipped, wrapped
from tui_rl.drawing.styles import Style
from tui_rl.maps.model import Direction
from tui_rl.support.text import number
from tui_rl.worlds.dynamics import Flags, Floats
from tui_rl.worlds.world import World

NO_STATE = NO_ACTION = -1
WIDEST_READOUT = 14


class Looks(NamedTuple):
    """What a view says of some states. Where it says nothing: NO_ACTION, NaN and a faint style."""

    actions: np.ndarray
    values: Floats
    styles: np.ndarray
    layer: Layer | None

    @property
    def is_heat(self) -> bool:
        return self.layer is not None and self.layer.numbers is not None


class Drawn(NamedTuple):
    """`spots` has the state under each character. The legend's `entries` go from line `bottom`.

    `is_overview` is None where there is nothing to zoom.
    """

    spots: np.ndarray
    entries: list[Entry]
    bottom: int
    is_overview: bool | None = None


class Drawing(ABC):
    """It keeps what is slow to work out, and how far it has scrolled.

    `actions` are those that the views name. Under a given policy, `world` has mixed them into one.
    """

    def __init__(self, world: World, actions: tuple[Direction, ...]) -> None:
        self.world, self.actions, self.placement = world, actions, world.placement
        self.names = self.placement.names

    @abstractmethod
    def draw(self, picture: Picture, scene: Scene, options: ViewOptions, focus: int) -> Drawn:
        """`focus` is the state to keep in view."""

    def state_towards(self, state: int, down: int, right: int) -> int:
        """The nearest one that way in which the agent acts, or else `state`."""
        cells, cell = self.placement.cells, self.placement.cell(state)
        states = np.flatnonzero(self.world.playable & (cells[:, 0] >= 0))
        if cell is None:
            return int(states[0]) if len(states) else state
        if len(self.placement.places) == 1:
            down, right = 0, down + right
        offsets = cells[states] - cell
        along, across = offsets @ (down, right), np.abs(offsets @ (right, down))
        distances = np.where(along > 0, along + across * len(cells), np.inf)
        return int(states[distances.argmin()]) if np.isfinite(distances).any() else state

    def looks(self, scene: Scene, options: ViewOptions, states: np.ndarray) -> Looks:
        actions, values = np.full(len(states), NO_ACTION), np.full(len(states), np.nan)
        styles = np.full(len(states), Style.FAINT)
        if scene.tables is None:
            return Looks(actions, values, styles, None)
        acting = np.flatnonzero(self.world.playable[states])
        layer = VIEWS[options.view].draw(scene.tables, states[acting])
        shown = acting[layer.shown]
        styles[shown] = layer.styles[layer.shown]
        if layer.actions is not None:
            actions[shown] = layer.actions[layer.shown]
        if layer.values is not None:
            values[acting] = layer.values
        return Looks(actions, values, styles, layer)

    def draw_readout(
        self, picture: Picture, y: int, scene: Scene, options: ViewOptions, state: int
    ) -> None:
        """One state's numbers, which a curve or a colour gives only roughly."""
        if scene.tables is None:
            return
        (action,), (value,), _, layer = self.looks(scene, options, np.array([state]))
        quantity, parts = VIEWS[options.view].quantity, {}
        if not np.isnan(value):
            parts[quantity] = number(value)
        if action != NO_ACTION:
            parts["action"] = clipped(self.actions[action].name, WIDEST_READOUT)
            if layer and layer.tied is not None and layer.has_ties:
                parts["action"] += f" ({layer.tied.sum():,} tie)"
        if parts and quantity == "V":
            parts[scene.tables.truth_name] = number(scene.tables.truth_at(np.array([state])).item())
        name: Entry = [(clipped(self.names[state], WIDEST_READOUT), Style.BOLD)]
        if state == agent_in(scene):
            name[:0] = [("@", Style.AGENT), (" ", Style.PLAIN)]
        entries: list[Entry] = [
            [(f"{title} ", Style.DIM), (text, Style.PLAIN)] for title, text in parts.items()
        ]
        ending = [note("ends the episode")] * (not self.world.playable[state])
        picture.spans(0, y, wrapped([name, *entries, *ending], picture.width)[0])

    def action_keys(self, labels: list[str], looks: Looks) -> list[Entry]:
        """For the actions on show whose labels are not their names."""
        shown = np.setdiff1d(looks.actions, NO_ACTION).tolist()
        named = ((labels[action], self.actions[action].name) for action in shown)
        return [key(label, Style.ARROW, name) for label, name in named if label != name]


def no_spots(picture: Picture) -> np.ndarray:
    return np.full(picture.chars.shape, NO_STATE)


def agent_in(scene: Scene) -> int:
    return scene.state if scene.tables and scene.shows_agents else NO_STATE


def cursor_in(options: ViewOptions) -> int:
    return NO_STATE if options.following else options.cursor[0]


def on_trail(scene: Scene, states: np.ndarray) -> Flags:
    """Whether playback has left each."""
    trail = scene.trail
    return np.isin(states, trail.cells[trail.left_at < trail.frame] if trail else [])


def key(symbol: str, style: int, meaning: str) -> Entry:
    return [(symbol, style), (f" {clipped(meaning, WIDEST_READOUT)}", Style.DIM)]


def note(text: str) -> Entry:
    return [(text, Style.DIM)]


def view_entries(looks: Looks, options: ViewOptions, among: str = "") -> list[Entry]:
    """`among` says which states the looks are of, unless they are of all."""
    if (layer := looks.layer) is None:
        return []
    ties = [note(ONE_SHOWN)] * layer.has_ties
    if layer.numbers is not None:
        return [colour_bar(layer, options), *ties]
    return [note(f"{layer.caption} {among}".strip())] * bool(layer.caption) + ties
