"""The Q-table pane. It formats only the rows in view."""

from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from textual import events

from tui_rl.app.canvas import Canvas
from tui_rl.app.panes.maze import CellChosen
from tui_rl.app.picture import Picture
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.app.styles import Style
from tui_rl.maps.model import Cell
from tui_rl.session.snapshot import Tables
from tui_rl.support.text import brief, number_within

WIDEST_VALUE = 12
VISITS_WIDTH = 7
WHEEL_ROWS = 3
LINKS = [("Enter", "inspect", "panes.inspect"), ("*", "show Q*", "panes.toggle_optimum")]


class Columns(NamedTuple):
    """Widths. Q* goes `beside` Q where it fits, and else on a line below."""

    name: int
    value: int
    visits: int
    beside: bool
    decimals: int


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
        space, self._cols = world.space, scene.map.cols
        if (key := (world, space.with_place(scene.state, 0))) != self._key:
            states = world.playable[key[1] :: space.strides[space.places]][: scene.map.grid.size]
            self._key, self._cells = key, np.flatnonzero(states)
        columns = _columns(scene, scene.tables, picture.width, options.with_optimum)
        self._lines_per_row = 2 if options.with_optimum and not columns.beside else 1
        cursor = scene.map.index(options.cursor)
        self._row = min(int(np.searchsorted(self._cells, cursor)), len(self._cells) - 1)
        self._bring_into_view(self._row)
        for (state, _), style in scene.marks.items():
            if style == Style.UPDATED and options.following:
                self._bring_into_view(int(np.searchsorted(self._cells, space.place(state))))

        _draw_heading(picture, scene.tables, columns)
        cells = self._cells[self._top : self._top + self.page]
        states = space.with_place(scene.state, cells)
        for line, (cell, state) in enumerate(zip(cells.tolist(), states.tolist(), strict=True)):
            y = 1 + line * self._lines_per_row
            name = space.places.name(cell)
            picture.text(
                0,
                y,
                f"{'▸' if cell == cursor else ' '} {name}",
                Style.KEY if cell == cursor else Style.DIM,
            )
            _draw_values(picture, y, scene, scene.tables, state, columns)
            if options.with_optimum:
                _draw_optimum(picture, y, scene.tables, state, columns)
        self.show(picture)
        title = " · ".join(
            filter(
                None, ("Q-table", "with Q*" * options.with_optimum, space.situation(scene.state))
            )
        )
        rows = f"{len(self._cells):,} rows" if len(self._cells) > self.page else ""
        self.label(title, rows, LINKS)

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


def _columns(scene: Scene, tables: Tables, width: int, with_optimum: bool) -> Columns:
    map, actions = scene.map, tables.q.shape[1]
    names = map.junctions.values() or [f"{map.rows - 1},{map.cols - 1}"]
    name = 2 + max(4, min(14, max(cell_len(each) for each in names)))
    visits = (
        VISITS_WIDTH
        if tables.visits is not None and width - name - VISITS_WIDTH >= 6 * actions
        else 0
    )
    value = max(4, (width - name - visits) // actions)
    rewards = tables.problem.settings
    decimals = (
        3
        if max(abs(rewards.goal_reward), abs(rewards.step_reward) * 10) <= 1
        or 0 < abs(rewards.step_reward) < 0.1
        else 2
    )
    beside = with_optimum and value >= 14
    return Columns(
        name, min(value, WIDEST_VALUE * (1 + beside)) // (1 + beside), visits, beside, decimals
    )


def _left(columns: Columns, action: int) -> int:
    return columns.name + action * columns.value * (1 + columns.beside)


def _draw_heading(picture: Picture, tables: Tables, columns: Columns) -> None:
    actions = tables.problem.world.actions
    spelt_out = all(len(action.name) + 1 < columns.value for action in actions)
    picture.text(2, 0, "cell", Style.BOLD)
    for index, action in enumerate(actions):
        x = picture.text(
            _left(columns, index),
            0,
            f"{action.name if spelt_out else action.arrow} ".rjust(columns.value),
            Style.BOLD,
        )
        if columns.beside:
            picture.text(x, 0, "Q* ".rjust(columns.value), Style.ARROW)
    if columns.visits:
        picture.text(_left(columns, len(actions)), 0, "visits".rjust(columns.visits), Style.BOLD)


def _cell_texts(values: list[float], starred: list[bool], columns: Columns) -> list[str]:
    """Each value at its column's width, with a space before it unless it then cannot be shown."""
    width = columns.value

    def fitted(value: float) -> str:
        spaced = number_within(value, min(width - 2, 8), columns.decimals)
        return number_within(value, width - 1, columns.decimals) if "#" in spaced else spaced

    pairs = zip(values, starred, strict=True)
    return [f"{fitted(value)}{' *'[has_star]}".rjust(width) for value, has_star in pairs]


def greedy_stars(values: list[float]) -> list[bool]:
    """The first of the best, which is the verdict's choice; none while all are alike."""
    best = values.index(max(values)) if max(values) > min(values) else -1
    return [action == best for action in range(len(values))]


def _draw_values(
    picture: Picture, y: int, scene: Scene, tables: Tables, state: int, columns: Columns
) -> None:
    visits = 1 if tables.visits is None else int(tables.visits[state].sum())
    stars = greedy_stars(values := tables.q[state].tolist())
    texts = _cell_texts(values, stars, columns)
    for action, (text, is_best) in enumerate(zip(texts, stars, strict=True)):
        style = scene.marks.get(
            (state, action), Style.GOOD if is_best else Style.PLAIN if visits else Style.FAINT
        )
        picture.text(
            _left(columns, action) + len(text) - len(text.lstrip()), y, text.strip(), style
        )
    if columns.visits:
        count = str(visits) if visits < 100_000 else brief(visits)
        picture.text(_left(columns, len(texts)), y, count.rjust(columns.visits), Style.DIM)


def _draw_optimum(picture: Picture, y: int, tables: Tables, state: int, columns: Columns) -> None:
    if not columns.beside:
        picture.text(columns.name - 2, y := y + 1, "Q*", Style.ARROW)
    for action, text in enumerate(_cell_texts(*tables.optimum_at(state), columns)):
        picture.text(_left(columns, action) + columns.value * columns.beside, y, text, Style.ARROW)
