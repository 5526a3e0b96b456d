"""The Q-table pane. It formats only the rows in view."""

import numpy as np
from textual import events

from tui_rl.app.canvas import Canvas
from tui_rl.app.panes.maze import CellChosen
from tui_rl.app.panes.table_layouts import layout_for
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.drawing.picture import clipped
from tui_rl.drawing.styles import Style
from tui_rl.maps.model import Cell

WHEEL_ROWS = 3
LINKS = [("Enter", "inspect", "panes.inspect"), ("*", "show Q*", "panes.toggle_optimum")]


class QTablePane(Canvas, can_focus=True):
    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._cells = np.zeros(0, np.intp)
        self._key: object = None
        self._cols = 1
        self._top = self._row = 0
        self._lines_per_row = 1

    @property
    def page(self) -> int:
        return max(1, (self.size.height - 1) // self._lines_per_row)

    def cell_after(self, rows: int) -> Cell | None:
        """The cell that many rows on from the cursor."""
        if not len(self._cells):
            return None
        index = self._cells[max(0, min(self._row + rows, len(self._cells) - 1))]
        return divmod(int(index), self._cols)

    def draw(self, scene: Scene, options: ViewOptions) -> None:
        picture = self.blank()
        if scene.tables is None:
            self.show(picture)
            self.label("Q-table")
            return
        world = scene.tables.problem.world
        space, self._cols = world.space, scene.shape[1]
        if (key := (world, space.with_place(scene.state, 0))) != self._key:
            states = world.playable[key[1] :: space.strides[space.places]][: space.places.size]
            self._key, self._cells = key, np.flatnonzero(states)
        layout = layout_for(scene, scene.tables, picture.width, options.with_optimum)
        self._lines_per_row, cursor = layout.lines, scene.place_at(options.cursor)
        self._row = min(int(np.searchsorted(self._cells, cursor)), len(self._cells) - 1)
        self._bring_into_view(self._row)
        for (state, _), style in scene.marks.items():
            if style == Style.UPDATED and options.following:
                self._bring_into_view(int(np.searchsorted(self._cells, space.place(state))))

        layout.draw_heading(picture)
        cells = self._cells[self._top : self._top + self.page]
        states = space.with_place(scene.state, cells)
        for line, (cell, state) in enumerate(zip(cells.tolist(), states.tolist(), strict=True)):
            y = 1 + line * self._lines_per_row
            name = clipped(space.places.name(cell), layout.name)
            picture.text(
                0,
                y,
                f"{'▸' if cell == cursor else ' '} {name}",
                Style.KEY if cell == cursor else Style.DIM,
            )
            layout.draw_row(picture, y, state)
        if not len(cells):
            picture.centred(picture.height // 2, "No move is made from here", Style.DIM)
        self.show(picture)
        title = " · ".join(
            filter(
                None, (layout.title, "with Q*" * layout.with_optimum, space.situation(scene.state))
            )
        )
        rows = f"{len(self._cells):,} rows" if len(self._cells) > self.page else ""
        self.label(title, rows, LINKS[: 1 + scene.tables.has_choice])

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) and at.y:
            self._choose(self._top + (at.y - 1) // self._lines_per_row - self._row)

    def on_mouse_scroll_down(self) -> None:
        self._choose(WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self._choose(-WHEEL_ROWS)

    def _choose(self, rows: int) -> None:
        if cell := self.cell_after(rows):
            self.post_message(CellChosen(cell))

    def _bring_into_view(self, row: int) -> None:
        if not self._top <= row < self._top + self.page:
            self._top = row - self.page // 2
        self._top = max(0, min(self._top, len(self._cells) - self.page))
