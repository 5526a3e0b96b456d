"""The ways to set out a state's values in a row of the Q-table."""

from abc import ABC, abstractmethod
from itertools import accumulate

import numpy as np
from rich.cells import cell_len

from tui_rl.app.panes.names import name_width
from tui_rl.app.scene import Scene
from tui_rl.drawing.picture import Picture, clipped
from tui_rl.drawing.styles import Style
from tui_rl.session.snapshot import Tables
from tui_rl.support.text import brief, number_within

WIDEST_VALUE = 12
# Of a column whose title is cut short.
NARROWEST_CLIPPED = 8
# So many states stand for the rest.
SAMPLE = 1000
WIDEST_NAME = 14
VISITS_WIDTH = 7
# Of a state's value, and of a value after its action's name.
V_WIDTH = RANKED_WIDTH = 8


class Layout(ABC):
    """The values lie from column `left` up to `right`, and the visits after them."""

    title = "Q-table"
    lines = 1

    def __init__(self, scene: Scene, tables: Tables, width: int, with_optimum: bool) -> None:
        self.scene, self.tables, self.with_optimum = scene, tables, with_optimum
        self.actions, map = tables.problem.world.actions, scene.map
        if map.has_picture:
            names = map.junctions.values() or [f"{map.rows - 1},{map.cols - 1}"]
            self.name = max(4, min(WIDEST_NAME, max(cell_len(each) for each in names)))
        else:
            self.name = name_width(tables.problem.world, max(width // 4, min(10, width // 3)))
        self.has_v = tables.values is not None and len(self.actions) > 1
        self.left = 2 + self.name + V_WIDTH * self.has_v
        room = width - self.left - VISITS_WIDTH
        self.has_visits = tables.visits is not None and room >= self.room_before_visits
        self.right = width - VISITS_WIDTH * self.has_visits
        self.decimals = _decimals(tables)

    @property
    @abstractmethod
    def room_before_visits(self) -> int: ...

    @abstractmethod
    def _draw_titles(self, picture: Picture) -> None: ...

    @abstractmethod
    def _draw_values(self, picture: Picture, y: int, state: int, plain: int) -> None: ...

    def draw_heading(self, picture: Picture) -> None:
        picture.text(2, 0, "cell" if self.scene.map.has_picture else "state", Style.BOLD)
        if self.has_v:
            picture.text(self.left - 2, 0, "V", Style.BOLD)
        self._draw_titles(picture)
        if self.has_visits:
            picture.text(self.right, 0, "visits".rjust(VISITS_WIDTH), Style.BOLD)

    def draw_row(self, picture: Picture, y: int, state: int) -> None:
        tables = self.tables
        visits = 1 if tables.visits is None else int(tables.visits[state].sum())
        if self.has_v and tables.values is not None:
            self._write(picture, self.left, y, V_WIDTH, tables.values[state], False, Style.BOLD)
        self._draw_values(picture, y, state, Style.PLAIN if visits else Style.FAINT)
        if self.has_visits:
            count = str(visits) if visits < 100_000 else brief(visits)
            picture.text(self.right, y, count.rjust(VISITS_WIDTH), Style.DIM)

    def _write(
        self, picture: Picture, end: int, y: int, width: int, value: float, star: bool, style: int
    ) -> None:
        """With a space before the value, unless it then cannot be shown."""
        text = number_within(value, min(width - 2, 8), self.decimals)
        text = number_within(value, width - 1, self.decimals) if "#" in text else text
        picture.text(end - 1 - len(text), y, text + "*" * star, style)

    def _style(self, state: int, action: int, has_star: bool, plain: int) -> int:
        return self.scene.marks.get((state, action), Style.GOOD if has_star else plain)


class ByAction(Layout):
    """A column for each action. Q* goes beside Q where it fits, and else on a line below."""

    def __init__(self, scene: Scene, tables: Tables, width: int, with_optimum: bool) -> None:
        super().__init__(scene, tables, width, with_optimum)
        value = max(4, (self.right - self.left) // len(self.actions))
        self._beside = with_optimum and value >= 14
        self._value = min(value, WIDEST_VALUE * (1 + self._beside)) // (1 + self._beside)
        self._pitch = self._value * (1 + self._beside)
        self.right = self.left + len(self.actions) * self._pitch
        self.lines = 1 + (with_optimum and not self._beside)

    @property
    def room_before_visits(self) -> int:
        if self.scene.map.has_picture:
            return 6 * len(self.actions)
        return max(8, *(cell_len(action.name) + 1 for action in self.actions)) * len(self.actions)

    @property
    def is_legible(self) -> bool:
        """Whether each name can be read, and each value has three figures."""
        values = self.tables.problem.optimum.values[:SAMPLE]
        sizes = np.abs(values[np.isfinite(values)])
        # With a point or a fourth figure, and with a star and a space.
        needed = 6 + bool((values < 0).any()) + bool(sizes.max(initial=0) >= 10_000)
        are_whole = self._titles == [action.name for action in self.actions]
        are_distinct = len(set(self._titles)) == len(self.actions)
        return self._value >= (needed if are_whole else NARROWEST_CLIPPED) and are_distinct

    @property
    def _titles(self) -> list[str]:
        if not self.scene.map.has_picture:
            # The first must not touch the heading of the states.
            widths = [self._value - 2, *[self._value - 1] * (len(self.actions) - 1)]
            return list(map(clipped, (action.name for action in self.actions), widths, strict=True))
        spelt_out = all(len(action.name) + 1 < self._value for action in self.actions)
        return [action.name if spelt_out else action.arrow for action in self.actions]

    def _end(self, action: int) -> int:
        return self.left + action * self._pitch + self._value

    def _draw_titles(self, picture: Picture) -> None:
        for action, title in enumerate(self._titles):
            picture.text(self._end(action) - 1 - cell_len(title), 0, title, Style.BOLD)
            if self._beside:
                picture.text(self._end(action), 0, "Q* ".rjust(self._value), Style.ARROW)

    def _draw_values(self, picture: Picture, y: int, state: int, plain: int) -> None:
        q, stars = self.tables.q[state].tolist(), self.tables.stars_at(state)
        for action in (allowed := self.tables.allowed_at(state)):
            style = self._style(state, action, stars[action], plain)
            self._write(picture, self._end(action), y, self._value, q[action], stars[action], style)
        if self.with_optimum:
            q, stars = self.tables.optimum_at(state)
            if not self._beside:
                picture.text(self.left - 2, y := y + 1, "Q*", Style.ARROW)
            for action in allowed:
                end = self._end(action) + self._value * self._beside
                self._write(picture, end, y, self._value, q[action], stars[action], Style.ARROW)


class BestFirst(Layout):
    """Where the actions are too many for columns: each state's best few, by name."""

    def __init__(self, scene: Scene, tables: Tables, width: int, with_optimum: bool) -> None:
        super().__init__(scene, tables, width, with_optimum)
        room = self.right - self.left
        widest = max(cell_len(action.name) for action in self.actions)
        self._label = max(1, min(widest, WIDEST_NAME, room - RANKED_WIDTH - 3))
        least = self._label + 2 + RANKED_WIDTH
        self._count = max(1, room // least)
        self._pitch = min(room // self._count, least + 1)
        self.lines = 1 + with_optimum

    @property
    def room_before_visits(self) -> int:
        return 40

    def _draw_titles(self, picture: Picture) -> None:
        picture.text(self.left + 2, 0, "action: Q, best first", Style.BOLD)

    def _places(self, labels: list[str]) -> tuple[int, list[int]]:
        """The width of a value, and where each ends. If it lets a second in, they are packed."""
        packed = [*accumulate(cell_len(label) + RANKED_WIDTH for label in labels)]
        if self._count == 1 and len(labels) > 1 and self.left + packed[-1] <= self.right:
            return RANKED_WIDTH - 1, [self.left + end for end in packed]
        return RANKED_WIDTH, [self.left + (place + 1) * self._pitch for place in range(self._count)]

    def _draw_values(self, picture: Picture, y: int, state: int, plain: int) -> None:
        q, stars = self.tables.q[state], self.tables.stars_at(state)
        shown = self.tables.ranked_at(state)[: max(self._count, 2)]
        for (marked, action), style in self.scene.marks.items():
            if (marked, style) == (state, Style.UPDATED) and action not in shown:
                shown[-1] = action
        labels = [f"{clipped(self.actions[action].name, self._label)}:" for action in shown]
        width, ends = self._places(labels)
        if len(ends) < len(shown) and self.scene.marks.get((state, shown[-1])) == Style.UPDATED:
            shown, labels = shown[::-1], labels[::-1]
            width, ends = self._places(labels)
        optimal, is_best = self.tables.optimum_at(state) if self.with_optimum else ([], [])
        if optimal:
            picture.text(self.left - 2, y + 1, "Q*", Style.ARROW)
        for action, label, end in zip(shown, labels, ends, strict=False):
            picture.text(end - width - cell_len(label), y, label, Style.DIM)
            style = self._style(state, action, stars[action], plain)
            self._write(picture, end, y, width, q[action], stars[action], style)
            if optimal:
                star = is_best[action]
                self._write(picture, end, y + 1, width, optimal[action], star, Style.ARROW)


class Estimates(Layout):
    """With one action there is nothing to choose, and its Q is the state's value."""

    title = "Values"
    TITLES = ("V", "true", "error")

    def __init__(self, scene: Scene, tables: Tables, width: int, with_optimum: bool) -> None:
        super().__init__(scene, tables, width, False)
        self._value = max(4, min(WIDEST_VALUE, (self.right - self.left) // len(self.TITLES)))
        self.right = self.left + len(self.TITLES) * self._value

    @property
    def room_before_visits(self) -> int:
        return 8 * len(self.TITLES)

    def _draw_titles(self, picture: Picture) -> None:
        titles = "".join(f"{title} ".rjust(self._value) for title in self.TITLES)
        picture.text(self.left, 0, titles, Style.BOLD)

    def _draw_values(self, picture: Picture, y: int, state: int, plain: int) -> None:
        value = float(self.tables.greedy_at(np.array([state]))[1][0])
        truth = self.tables.truth_at(np.array([state])).item()
        styles = (self._style(state, 0, False, plain), Style.ARROW, Style.DIM)
        values = (value, truth, round(value - truth, 9))
        for place, (each, style) in enumerate(zip(values, styles, strict=True), 1):
            end = self.left + place * self._value
            self._write(picture, end, y, self._value, each, False, style)


def layout_for(scene: Scene, tables: Tables, width: int, with_optimum: bool) -> Layout:
    if not tables.has_choice:
        return Estimates(scene, tables, width, with_optimum)
    columns = ByAction(scene, tables, width, with_optimum)
    if scene.map.has_picture or columns.is_legible:
        return columns
    return BestFirst(scene, tables, width, with_optimum)


def _decimals(tables: Tables) -> int:
    problem = tables.problem
    if not problem.map.has_picture:
        return 3 if np.abs(problem.optimum.values[:SAMPLE]).max() < 10 else 2
    goal, step = abs(problem.settings.goal_reward), abs(problem.settings.step_reward)
    return 3 if max(goal, step * 10) <= 1 or 0 < step < 0.1 else 2
