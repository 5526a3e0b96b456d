"""A grid of states, coloured by value or by action, with the axes that their names give."""

from functools import cached_property

import numpy as np
from rich.cells import cell_len

from tui_rl.app.panes.geometry import Axis, scrolled
from tui_rl.app.panes.legend import Entry
from tui_rl.app.panes.names import action_labels, action_numbers, spaced_labels
from tui_rl.app.panes.overview import as_characters
from tui_rl.app.panes.processes.drawing import (
    NO_ACTION,
    NO_STATE,
    Drawing,
    Drawn,
    Looks,
    agent_in,
    cursor_in,
    key,
    no_spots,
    note,
    on_trail,
    view_entries,
)
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.drawing.picture import Picture, clipped
from tui_rl.drawing.styles import ACTION_COLOURS, REVERSED, Pixel, Style
from tui_rl.support.text import number, number_within

WIDEST_LABEL, WIDEST_CELL, TALLEST_CELL, NARROWEST_NUMBER = 8, 9, 3, 4
# Of a cell while the grid scrolls.
SCROLLED_WIDTH = 3
# Named actions take the colours that differ most first.
BY_CONTRAST = np.array([3, 7, 1, 9, 5, 4, 6, 0, 10, 2, 8])


class HeatMap(Drawing):
    _axes: tuple[Axis, Axis] | None = None

    def draw(self, picture: Picture, scene: Scene, options: ViewOptions, focus: int) -> Drawn:
        left = 1 + max(map(cell_len, self._row_labels))
        # The space after the labels goes first, if the cells can then be wider.
        left -= (picture.width - left + 1) % self.placement.places.shape[1] == 0
        top = heading = 1 + any(panel.title for panel in self.placement.panels)
        size = max(picture.width - left, 1), max(picture.height - top - 1, 1)
        rows, cols, is_overview = self._fit(size, options, focus)
        left += max(0, size[0] - cols.end) // 2
        top += max(0, size[1] - rows.end - 2) // 2
        self._axes = rows, cols = rows._replace(offset=top), cols._replace(offset=left)

        # In an overview each character is two pixels.
        down = rows.stride // 2 if is_overview else 1
        places = self.placement.places[rows.first :: down, cols.first :: cols.stride]
        places = places[: rows.shown * (2 if is_overview else 1), : cols.shown]
        states = places[places >= 0]
        looks, spots = self.looks(scene, options, states), no_spots(picture)
        labels = action_labels(self.actions, max(cols.size - (cols.size > 2), 1))
        if is_overview:
            self._draw_pixels(picture, spots, places, looks, options)
        else:
            self._draw_cells(picture, spots, places, looks, labels, scene, options)
        self._mark(picture, agent_in(scene), "@", Style.AGENT)
        self._mark(picture, cursor_in(options), "+", Style.BOLD + REVERSED)
        self._draw_axes(picture)
        self.draw_readout(picture, top - heading, scene, options, focus)

        is_sampled = is_overview and max(down, cols.stride) > 1
        among = "sampled" if is_sampled else "in view" * (is_overview is False)
        entries = view_entries(looks, options, among)
        if not looks.is_heat and (looks.actions != NO_ACTION).any():
            entries += self._colour_keys(looks, None if is_overview else labels, options)
        entries += [key("@", Style.AGENT, "agent")] * (agent_in(scene) >= 0)
        entries += [note("z zooms in" if is_overview else "z zooms out")] * (
            is_overview is not None
        )
        return Drawn(spots, entries, rows.end + 1, is_overview)

    @cached_property
    def _row_labels(self) -> list[str]:
        """Those on which the panels agree."""
        by_row = zip(*(panel.row_labels for panel in self.placement.panels), strict=True)
        known = ({*labels} - {""} for labels in by_row)
        return [clipped(min(each), WIDEST_LABEL) if len(each) == 1 else "" for each in known]

    @cached_property
    def _colours(self) -> np.ndarray:
        """By action. Numbers, such as the cars to move, run along the whole scale."""
        if (amounts := action_numbers(self.actions)) is None:
            return np.resize(BY_CONTRAST, len(self.actions))
        steps = np.interp(amounts, (amounts.min(), amounts.max()), (0, len(ACTION_COLOURS) - 1))
        return np.asarray(steps.round(), int)

    def _fit(
        self, size: tuple[int, int], options: ViewOptions, focus: int
    ) -> tuple[Axis, Axis, bool | None]:
        (width, height), (rows, cols) = size, self.placement.places.shape
        tall, wide = min(height // rows, TALLEST_CELL), min(width // cols, WIDEST_CELL)
        if tall and wide:
            tall = min(tall, (wide + 1) // 2)
            return Axis(0, rows, tall, 0, 0), Axis(0, cols, min(wide, 4 * tall + 2), 0, 0), None
        # Without colours, a pixel could not say which action it has.
        has_colours = not (options.few_colours or options.ascii_only)
        if has_colours if options.overview is None else options.overview:
            down, across = 2 * -(-rows // (2 * height)), -(-cols // width)
            pixel = min(width // cols, 2) or 1
            by_rows = Axis(0, -(-rows // down), 1, 0, 0, down)
            return by_rows, Axis(0, -(-cols // across), pixel, 0, 0, across), True
        row, col = self.placement.cell(focus) or (0, 0)
        before = self._axes or (None, None)
        by_rows = scrolled(rows, height, 1, 0, row, before[0])
        return by_rows, scrolled(cols, width, SCROLLED_WIDTH, 0, col, before[1]), False

    def _draw_pixels(
        self,
        picture: Picture,
        spots: np.ndarray,
        places: np.ndarray,
        looks: Looks,
        options: ViewOptions,
    ) -> None:
        if looks.is_heat:
            own = looks.styles - Style.HEAT + Pixel.HEAT
        else:
            own = Pixel.ACTION + self._colours[looks.actions]
            own[looks.styles == Style.BAD] = Pixel.BAD
        pixels = np.full(places.shape, Pixel.FLOOR)
        pixels[places >= 0] = np.where(looks.styles == Style.FAINT, Pixel.FLOOR, own)
        pixels = np.pad(pixels, ((0, len(pixels) % 2), (0, 0)))
        self._paste(picture, spots, places[::2], *as_characters(pixels[::2], pixels[1::2], options))

    def _draw_cells(
        self,
        picture: Picture,
        spots: np.ndarray,
        places: np.ndarray,
        looks: Looks,
        labels: list[str],
        scene: Scene,
        options: ViewOptions,
    ) -> None:
        assert self._axes
        rows, cols = self._axes
        own = looks.styles.copy()
        if not looks.is_heat:
            chosen = looks.actions != NO_ACTION
            own[chosen] = Style.ACTION + self._colours[looks.actions[chosen]]
            own[looks.styles == Style.BAD] = Style.HOLE
        own[on_trail(scene, places[places >= 0])] = Style.TRAIL
        styles = np.zeros(places.shape, int)
        styles[places >= 0] = own
        self._paste(picture, spots, places, np.full(places.shape, " "), styles)
        has_numbers, has_digits = (
            cols.size > NARROWEST_NUMBER,
            options.few_colours or options.ascii_only,
        )
        cells = np.argwhere(places >= 0).tolist()
        parts = (looks.actions.tolist(), looks.values.tolist(), looks.styles.tolist(), own.tolist())
        for (row, col), action, value, step, style in zip(cells, *parts, strict=True):
            name = "" if action == NO_ACTION else labels[action]
            if step == Style.FAINT:
                texts = ["·"]
            elif has_numbers and rows.size > 1:
                texts = [name, number_within(value, cols.size - 1)]
            elif looks.is_heat:
                digit = str(step - Style.HEAT + 1) * has_digits
                texts = [number_within(value, cols.size - 1) if has_numbers else digit]
            else:
                texts = [name]
            x, y = cols.offset + col * cols.pitch, rows.offset + row * rows.pitch
            for line, text in enumerate(filter(None, texts), y + (rows.size - 1) // 2):
                picture.text(
                    x + (cols.size - cell_len(text) + (cols.size > 2)) // 2, line, text, style
                )

    def _paste(
        self, picture: Picture, spots: np.ndarray, places: np.ndarray, *parts: np.ndarray
    ) -> None:
        """The states, glyphs and styles of the blocks in view."""
        assert self._axes
        rows, cols = self._axes
        (ys, down), (xs, across) = rows.spread(picture.height), cols.spread(picture.width)
        wholes = (spots, picture.chars, picture.styles)
        for whole, part in zip(wholes, (places, *parts), strict=True):
            whole[np.ix_(ys, xs)] = part[np.ix_(down, across)]

    def _mark(self, picture: Picture, state: int, glyph: str, style: int) -> None:
        """What is written in the cell stays, and the glyph goes where it hides nothing."""
        assert self._axes
        (rows, cols), cell = self._axes, state != NO_STATE and self.placement.cell(state)
        if cell and rows.holds(cell[0]) and cols.holds(cell[1]):
            area = picture.area(
                cols.position(cell[1]), rows.position(cell[0]), cols.size, rows.size
            )
            chars = picture.chars[area]
            chars[np.isin(chars, [*"·▀▄█"])], picture.styles[area] = " ", style
            corner = chars[:1, :1] if cols.size > 2 else chars[:1, -1:]
            corner[corner == " "] = glyph

    def _draw_axes(self, picture: Picture) -> None:
        assert self._axes
        rows, cols = self._axes
        for block in range(rows.shown):
            label = self._row_labels[row := rows.first + block * rows.stride]
            picture.text(
                max(0, cols.offset - 1 - cell_len(label)), rows.middle(row), label, Style.DIM
            )
        middle = cols.size // 2 * (cols.size > 2)
        for panel in self.placement.panels:
            shown = [col for col in panel.cols if cols.holds(col) and col % cols.stride == 0]
            if not shown:
                continue
            first, end = cols.position(shown[0]), cols.position(shown[-1]) + cols.size
            title = clipped(panel.title, end - first)
            picture.text((first + end - cell_len(title)) // 2, rows.offset - 1, title, Style.BOLD)
            names = [panel.col_labels[col - panel.cols.start] for col in shown]
            middles = np.array([cols.position(col) + middle for col in shown])
            for _, x, text in spaced_labels(names, middles, min(end + 1, picture.width)):
                picture.text(x, rows.end, text, Style.DIM)

    def _colour_keys(
        self, looks: Looks, labels: list[str] | None, options: ViewOptions
    ) -> list[Entry]:
        """With no `labels`, the actions are pixels."""
        if (looks.styles == Style.BAD).any():
            return self.action_keys(labels, looks) if labels else []
        pixels = Pixel.ACTION + np.arange(len(ACTION_COLOURS))
        glyphs, styles = (part.tolist() for part in as_characters(pixels, pixels, options))
        if (amounts := action_numbers(self.actions)) is not None:
            low, high = (number(pick(amounts)) for pick in (np.min, np.max))
            if labels is not None:
                glyphs, styles = " " * len(pixels), range(Style.ACTION, Style.ACTION + len(pixels))
            bar = zip(glyphs, styles, strict=True)
            scale: Entry = [(f"action {low} ", Style.DIM), *bar, (f" {high}", Style.DIM)]
            return [scale, *(self.action_keys(labels, looks) if labels else [])]
        keys = []
        for action in np.setdiff1d(looks.actions, NO_ACTION).tolist():
            colour, name = self._colours[action], self.actions[action].name
            if labels is None:
                keys.append(key(glyphs[colour], styles[colour], name))
            else:
                label = labels[action] if labels[action] != name else " "
                keys.append(key(label, Style.ACTION + colour, name))
        return keys
