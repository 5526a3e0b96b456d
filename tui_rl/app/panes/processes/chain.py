"""States in a line: their values as a curve beside the true ones, and their actions below.

It draws its own dots, since plotext takes as long for one chart as this does for a whole frame.
"""

from functools import cached_property

import numpy as np
from rich.cells import cell_len

from tui_rl.app.panes.names import action_labels, action_numbers, spaced_labels
from tui_rl.app.panes.processes.drawing import (
    NO_ACTION,
    Drawing,
    Drawn,
    Looks,
    agent_in,
    cursor_in,
    key,
    no_spots,
    note,
    on_trail,
)
from tui_rl.app.panes.processes.graph import Graph
from tui_rl.app.panes.ties import ONE_SHOWN
from tui_rl.app.panes.views import VIEWS
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.drawing.picture import Picture
from tui_rl.drawing.scale import Scale, scale_for
from tui_rl.drawing.styles import REVERSED, Style
from tui_rl.support.text import number_within
from tui_rl.worlds.dynamics import Floats
from tui_rl.worlds.graph_layout import MOST_IN_GRAPH

MARGIN = 7
LOWEST_PLOT, TALLEST_PLOT = 3, 24
PLENTY = 16
NARROWEST_NUMBER = 4
BRAILLE = 0x2800
# Of a character's dots, by row and column.
BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])


class Chain(Drawing):
    @cached_property
    def _graph(self) -> Graph | None:
        """A short chain's plain view is the textbook's diagram."""
        is_whole = self.placement.places.size == len(self.names) <= MOST_IN_GRAPH
        return Graph(self.world, self.actions) if is_whole else None

    def draw(self, picture: Picture, scene: Scene, options: ViewOptions, focus: int) -> Drawn:
        is_bare = scene.tables is None or options.view == "plain"
        if is_bare and self._graph and self._graph.diagram(picture, is_bare):
            return self._graph.draw(picture, scene, options, focus)
        states, width = self.placement.places[0], max(picture.width - MARGIN, 1)
        pitch = width // len(states)
        width = pitch * len(states) if pitch > 2 else width
        x = (np.arange(len(states)) + 0.5) * width / len(states)
        # Where each state has columns of its own, its dots are in line with its name.
        x = np.floor(x) + 0.5 if len(states) <= width else x
        looks = self.looks(scene, options, states)
        curves = [] if is_bare else self._curves(scene, options, looks)
        room = min(picture.height - 3 - (picture.height > 12), 3 * TALLEST_PLOT // 2)
        acts = looks.layer is not None and looks.layer.actions is not None
        if looks.is_heat:
            # The curve has all of the room, unless there is plenty.
            acts &= room > PLENTY
            looks = looks._replace(styles=np.full(len(states), Style.ARROW))
        amounts = action_numbers(self.actions) if acts and pitch < 3 and room > 7 else None
        written = curves if pitch > NARROWEST_NUMBER and room > 8 else []
        bars = 0 if amounts is None else max(LOWEST_PLOT, room // 3) + 1
        height = min(room - bars - len(written) - (acts and not bars), TALLEST_PLOT) * bool(curves)

        top = max(0, picture.height - height - bars - len(written) - 5) // 2
        self.draw_readout(picture, top, scene, options, focus)
        axis = top + 1 + height + bars
        if height >= LOWEST_PLOT:
            _draw_curves(picture, top + 1, height, x, curves, options)
        if amounts is not None:
            _draw_amounts(picture, axis - bars, bars - 1, x, amounts, looks, options)
        columns = MARGIN + x.astype(int)
        self._draw_axis(picture, axis, columns, scene, options, range(top + 1, axis))
        y = axis + 2
        for title, values, style in written:
            texts = ["" if np.isnan(each) else number_within(each, pitch - 1, 3) for each in values]
            _draw_row(picture, y, title, columns, texts, np.full(len(texts), style))
            y += 1
        entries = [note(looks.layer.caption)] if looks.layer and looks.layer.caption else []
        if height >= LOWEST_PLOT:
            symbols = "*." if options.ascii_only else "─┄"
            entries += [
                key(mark, style, title)
                for mark, (title, _, style) in zip(symbols, curves, strict=False)
            ]
        if acts and not bars:
            labels = action_labels(self.actions, max(pitch - 1, 1))
            texts = ["" if action == NO_ACTION else labels[action] for action in looks.actions]
            _draw_row(picture, y, "action", columns, texts, looks.styles)
            entries += self.action_keys(labels, looks)
            entries += [note(ONE_SHOWN)] * bool(looks.layer and looks.layer.has_ties)
            y += 1
        entries += [key("@", Style.AGENT, "agent")] * (agent_in(scene) >= 0)
        spots = no_spots(picture)
        under = states[np.arange(width) * len(states) // width]
        spots[top + 1 : y, MARGIN : MARGIN + width] = under[: max(picture.width - MARGIN, 0)]
        return Drawn(spots, entries, y)

    def _curves(self, scene: Scene, options: ViewOptions, looks: Looks) -> list[Curve]:
        assert scene.tables
        states, quantity = self.placement.places[0], VIEWS[options.view].quantity
        is_true = quantity == scene.tables.truth_name
        curves: list[Curve] = [(quantity, looks.values, Style.GOOD if is_true else Style.SERIES)]
        if quantity == "V":
            truth = scene.tables.truth_at(states)
            truth = np.where(self.world.playable[states], truth, np.nan)
            curves.append((scene.tables.truth_name, truth, Style.GOOD))
        return curves

    def _draw_axis(
        self,
        picture: Picture,
        y: int,
        columns: np.ndarray,
        scene: Scene,
        options: ViewOptions,
        above: range,
    ) -> None:
        states, length = self.placement.places[0], int(columns[-1] + columns[0]) - 2 * MARGIN + 1
        picture.text(MARGIN - 1, y, ("└" if above else " ") + "─" * length, Style.FAINT)
        names = [self.names[state] for state in states]
        for index, left, text in spaced_labels(names, columns, picture.width):
            picture.text(int(columns[index]), y, "┬", Style.FAINT)
            style = Style.PLAIN if self.world.playable[states[index]] else Style.DIM
            picture.text(left, y + 1, text, style)
        for x in columns[on_trail(scene, states)].tolist():
            picture.text(x, y, "━", Style.TRAIL)
        for x in columns[states == cursor_in(options)].tolist():
            picture.text(x, y, "▲", Style.BOLD + REVERSED)
            area = picture.area(x, above.start, 1, len(above))
            is_free = picture.chars[area] == " "
            picture.chars[area][is_free], picture.styles[area][is_free] = "┆", Style.FAINT
        for x in columns[states == agent_in(scene)].tolist():
            picture.text(x, y, "@", Style.AGENT)


type Curve = tuple[str, Floats, int]
"""Its name, its value by place in the chain, and its style."""


def _draw_curves(
    picture: Picture, top: int, height: int, x: Floats, curves: list[Curve], options: ViewOptions
) -> None:
    """The first is solid, and covers the other, which is dotted."""
    finite = np.concatenate([values[np.isfinite(values)] for _, values, _ in curves])
    if not len(finite):
        return
    scale = scale_for(finite.min(), finite.max(), height)
    _draw_scale(picture, top, scale)
    for is_dotted, (_, values, style) in reversed([*enumerate(curves)]):
        if (known := np.isfinite(values)).any():
            across, up = x[known], scale.position(values[known])
            along = np.append(0, np.maximum(2 * np.diff(across), 4 * np.abs(np.diff(up))).cumsum())
            steps = np.append(np.arange(0, along[-1], 2 if is_dotted else 0.5), along[-1])
            points = np.interp(steps, along, across), np.interp(steps, along, up)
            _draw_dots(picture, top, height, *points, style, "*."[is_dotted] * options.ascii_only)


def _draw_amounts(
    picture: Picture,
    top: int,
    height: int,
    x: Floats,
    amounts: Floats,
    looks: Looks,
    options: ViewOptions,
) -> None:
    """A bar for each state's action, where the actions are numbers such as stakes.

    Where some tie for best, each of the best is a dot instead.
    """
    picture.text(0, top, "action", Style.BOLD)
    low, high = min(0, amounts.min()), max(0, amounts.max())
    scale = scale_for(low, high, height) if low else Scale(height, high, height - 1, height - 1)
    _draw_scale(picture, top + 1, scale)
    if (shown := looks.actions != NO_ACTION).any():
        up = scale.position(np.linspace(0, amounts[looks.actions[shown]], 4 * height + 1))
        across, style = np.broadcast_to(x[shown], up.shape), int(looks.styles[shown][0])
        if (layer := looks.layer) and layer.tied is not None and layer.has_ties:
            states, actions = layer.tied[layer.shown].nonzero()
            across, up = x[shown][states], scale.position(amounts[actions])
        _draw_dots(
            picture, top + 1, height, across.ravel(), up.ravel(), style, "|" * options.ascii_only
        )


def _draw_scale(picture: Picture, top: int, scale: Scale) -> None:
    ticks = scale.ticks()
    # Part of a number would read as another number.
    ticks = {row: label for row, label in ticks.items() if len(label) < MARGIN} or {
        row: number_within((scale.top - row) / scale.rows_per_step * scale.step, MARGIN - 1)
        for row in ticks
    }
    for row in range(scale.height):
        picture.text(0, top + row, ticks.get(row, "").rjust(MARGIN - 1), Style.DIM)
        picture.text(MARGIN - 1, top + row, "┤" if row in ticks else "│", Style.FAINT)


def _draw_dots(
    picture: Picture, top: int, height: int, x: Floats, y: Floats, style: int, marker: str
) -> None:
    """`x` and `y` are in characters from the lower left. With no `marker` they are Braille dots."""
    area = picture.area(MARGIN, top, picture.width, height)
    chars, styles = picture.chars[area], picture.styles[area]
    across = np.clip((2 * x).astype(int), 0, 2 * chars.shape[1] - 1)
    down = np.clip((4 * (height - y)).astype(int), 0, 4 * height - 1)
    bits = np.zeros(chars.shape, np.uint32)
    np.bitwise_or.at(bits, (down // 4, across // 2), BITS[down % 4, across % 2].astype(np.uint32))
    chars[bits > 0], styles[bits > 0] = marker or (bits + BRAILLE).view("U1")[bits > 0], style


def _draw_row(
    picture: Picture, y: int, title: str, columns: np.ndarray, texts: list[str], styles: np.ndarray
) -> None:
    picture.text(0, y, title.rjust(MARGIN - 1), Style.BOLD)
    for x, text, style in zip(columns.tolist(), texts, styles.tolist(), strict=True):
        if text:
            picture.text(x - cell_len(text) // 2, y, text, style)
