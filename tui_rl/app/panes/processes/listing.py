"""A line for each state, with a bar for its value. Only the lines in view cost anything."""

import numpy as np

from tui_rl.app.panes.geometry import Axis, scrolled
from tui_rl.app.panes.names import name_width
from tui_rl.app.panes.processes.drawing import (
    NO_ACTION,
    Drawing,
    Drawn,
    Looks,
    agent_in,
    cursor_in,
    no_spots,
    note,
    on_trail,
    view_entries,
)
from tui_rl.app.panes.views import VIEWS
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.drawing.picture import Picture, clipped
from tui_rl.drawing.styles import REVERSED, Style
from tui_rl.support.text import number_within

VALUE_WIDTH, WIDEST_ACTION, NARROWEST_BAR = 8, 12, 4


class Listing(Drawing):
    _rows: Axis | None = None

    def draw(self, picture: Picture, scene: Scene, options: ViewOptions, focus: int) -> Drawn:
        count, spots = len(self.names), no_spots(picture)
        self._rows = rows = scrolled(count, picture.height - 1, 1, 0, focus, self._rows)
        states = np.arange(rows.first, rows.first + rows.shown)
        spots[1 : 1 + len(states)] = states[: picture.height - 1, None]
        looks, passed = self.looks(scene, options, states), on_trail(scene, states)
        width = name_width(self.world, picture.width // 3, with_endings=True)
        picture.text(2, 0, "state", Style.BOLD)
        for y, state in enumerate(states.tolist(), 1):
            style: int = Style.TRAIL if passed[y - 1] else Style.PLAIN
            if state == agent_in(scene):
                picture.text(0, y, "@ ", style := Style.AGENT)
            if state == cursor_in(options):
                picture.text(1, y, "▸", style := Style.BOLD + REVERSED)
            picture.text(2, y, clipped(self.names[state], width), style)
            if not self.world.playable[state]:
                picture.text(width + 2, y, "end".rjust(VALUE_WIDTH), Style.FAINT)
        if scene.tables and looks.layer and looks.layer.values is not None:
            self._draw_columns(picture, scene, options, states, looks, width + 2)
        where = f"{rows.first + 1:,}–{states[-1] + 1:,} of {count:,}"
        is_part = rows.shown < count
        entries = view_entries(looks, options, "in view" * is_part) + [note(where)] * is_part
        return Drawn(spots, entries, 1 + len(states))

    def state_towards(self, state: int, down: int, right: int) -> int:
        page = self._rows.shown if self._rows else 1
        return max(0, min(state + down + right * page, len(self.names) - 1))

    def _draw_columns(
        self,
        picture: Picture,
        scene: Scene,
        options: ViewOptions,
        states: np.ndarray,
        looks: Looks,
        x: int,
    ) -> None:
        assert scene.tables
        assert looks.layer
        quantity = VIEWS[options.view].quantity
        known = ~np.isnan(looks.values)

        def column(title: str, values: np.ndarray, styles: np.ndarray) -> int:
            picture.text(x, 0, title.rjust(VALUE_WIDTH), Style.BOLD)
            for row in np.flatnonzero(known).tolist():
                text = number_within(values[row], VALUE_WIDTH - 1, None if is_count else 3)
                picture.text(x + VALUE_WIDTH - len(text), row + 1, text, styles[row])
            return x + VALUE_WIDTH

        is_count = quantity == "visits"
        plain = np.where(looks.styles == Style.FAINT, Style.FAINT, Style.PLAIN)
        x = column(quantity, looks.values, looks.styles if looks.is_heat else plain)
        names = [each.name for each in self.actions] * (looks.layer.actions is not None)
        width = 1 + min(WIDEST_ACTION, max([6, *map(len, names)])) if names else -1
        if quantity == "V" and x + VALUE_WIDTH + width < picture.width:
            truth = scene.tables.truth_at(states)
            x = column(scene.tables.truth_name, truth, np.full(len(states), Style.DIM))
        if names:
            picture.text(x + 2, 0, "action", Style.BOLD)
            for row in np.flatnonzero(looks.actions != NO_ACTION).tolist():
                style = Style.ARROW if looks.is_heat else looks.styles[row]
                picture.text(x + 2, row + 1, clipped(names[looks.actions[row]], width - 1), style)
        _draw_bars(picture, x + width + 2, looks.values)


def _draw_bars(picture: Picture, left: int, values: np.ndarray) -> None:
    """From zero, to the left or the right."""
    finite, room = np.isfinite(values), picture.width - left
    low, high = (pick(values[finite], initial=0.0) for pick in (np.min, np.max))
    if room < NARROWEST_BAR or low == high:
        return
    ends = np.round((np.append(np.where(finite, values, 0), 0) - low) / (high - low) * room)
    for y, end in enumerate(ends[:-1].astype(int).tolist(), 1):
        first, last = sorted((end, int(ends[-1])))
        picture.text(left + first, y, "━" * (last - first), Style.SERIES + (end < ends[-1]))
