"""The inspector: all about the cursor's cell, in place of the chart and the Q-table."""

import time
from collections.abc import Callable

import numpy as np
from rich.cells import cell_len, set_cell_size

from tui_rl.app.canvas import Canvas
from tui_rl.app.panes.reward import REDRAW_SECONDS
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.drawing.picture import Picture, Span, clipped, width_of, wrapped
from tui_rl.drawing.plot import Kind, Line, Plot, draw_plot, plot_notes
from tui_rl.drawing.scale import round_up
from tui_rl.drawing.styles import Style
from tui_rl.maps.model import Cell, Role
from tui_rl.session.snapshot import Tables
from tui_rl.session.worker import Worker
from tui_rl.support.text import brief, number_within
lazy from tui_rl.analysis.narration import describe_outcomes
lazy from tui_rl.session.q_history import QCurves, QHistory

LINKS = [("Enter", "close", "panes.inspect"), ("G", "play from here", "screen.play_from_cursor")]
VALUE_WIDTH, VISITS_WIDTH = 8, 7
LOWEST_PLOT = 5
# In a pane of this height, actions that scroll leave half of it to the plot.
LOWEST_SHARED = 20


class InspectorPane(Canvas, can_focus=True):
    def __init__(self, id: str, worker: Worker, on_change: Callable[[], object]) -> None:
        super().__init__(id)
        self._worker, self._on_change = worker, on_change
        self._history: QHistory | None = None
        self._plot, self._notes = Picture(0, 0), list[list[Span]]()
        self._subject: object = None
        self._drawn_at = 0.0
        self._first, self._scrolled_state, self._is_cut = 0, 0, False

    def close(self) -> None:
        if self._history:
            self._history.close()
        self._history = self._subject = None

    def on_unmount(self) -> None:
        self.close()

    def scroll_actions(self, lines: int) -> bool:
        """Returns whether there are more actions than the pane shows."""
        self._first += lines
        return self._is_cut

    def on_mouse_scroll_down(self) -> None:
        self.scroll_actions(1)
        self._on_change()

    def on_mouse_scroll_up(self) -> None:
        self.scroll_actions(-1)
        self._on_change()

    def draw(self, scene: Scene, options: ViewOptions) -> None:
        picture, tables, state = self.blank(), scene.tables, scene.state_at(options.cursor)
        map, notes = scene.map, list[list[Span]]()
        name = map.place_name(options.cursor) if map.has_picture else ""
        self._is_cut = False
        if tables and state is not None:
            name = tables.problem.world.space.name(state)
            notes = self._draw_state(picture, scene, tables, state, options)
        elif tables and map.has_picture:
            for y, line in enumerate(_why_no_values(scene, tables, options.cursor)):
                picture.centred(picture.height // 2 + y, line, Style.DIM)
        elif tables:
            name = tables.problem.world.space.name(options.cursor[0])
            picture.centred(picture.height // 2, "An ending, which is worth 0.", Style.DIM)
        self.show(picture)
        title = f"Cell {name}" if map.has_picture else f"State {clipped(name, picture.width // 2)}"
        self.label(title, wrapped(notes, picture.width - 4)[0], LINKS)

    def _draw_state(
        self, picture: Picture, scene: Scene, tables: Tables, state: int, options: ViewOptions
    ) -> list[list[Span]]:
        """Returns the notes for the border."""
        actions, author = tables.allowed_at(state), tables.problem.author
        notes: list[list[Span]] = [[("Q over time needs a built-in learner", Style.DIM)]] * bool(
            author
        )
        # Each action of the best few has a colour and a line.
        plotted = [] if scene.sweep or author else sorted(tables.best_few_at(state))
        among: list[list[Span]] = []
        if len(actions) >= picture.height:
            # They scroll, in an order that stays the same while the agent learns.
            count = max(
                1, picture.height - 1 if picture.height < LOWEST_SHARED else picture.height // 2
            )
            first = self._first * (self._scrolled_state == state)
            self._first = first = max(0, min(first, len(actions) - count))
            among = [
                [(f"{first + 1}–{first + count} of {len(actions)}, Tab ↓ for more", Style.DIM)]
            ]
            actions = tables.truly_ranked_at(state)[first:][:count]
            self._is_cut, self._scrolled_state = True, state
        size = picture.width, len(actions) + 1 if among else picture.height
        lines = _table(scene, tables, state, actions, plotted, size)
        for y, line in enumerate(lines):
            picture.spans(0, y, line)
        size = picture.width, picture.height - len(lines)
        if plotted and size[1] >= LOWEST_PLOT:
            self._draw_plot_if_due(scene, tables, state, plotted, size, options)
            picture.paste(0, len(lines), self._plot)
            notes = self._notes
        elif plotted:
            notes = [[("Tab and f make room for more", Style.DIM)]]
        return among + notes

    def _draw_plot_if_due(
        self,
        scene: Scene,
        tables: Tables,
        state: int,
        actions: list[int],
        size: tuple[int, int],
        options: ViewOptions,
    ) -> None:
        self._history = self._history or QHistory(self._worker, self._on_change)
        curves, snapshot = self._history.of(state), self._worker.snapshot
        is_still = snapshot is not None and snapshot.is_still
        subject, now = (tables.problem, state, size, curves is None), time.monotonic()
        if subject == self._subject and not is_still and now < self._drawn_at + REDRAW_SECONDS:
            return
        self._plot, self._subject, self._drawn_at = Picture(*size), subject, now
        self._notes = []
        if curves is None or not curves.steps[-1]:
            note = "No step has been taken" if curves and curves.share == 1 else "Replaying…"
            self._plot.centred(size[1] // 2, note, Style.DIM)
            return
        last = float(max(curves.steps[-1], snapshot.position.steps if snapshot else 0))
        last = last if is_still else round_up(last)
        plot = _plot_of(tables, state, actions, curves, last)
        self._notes = plot_notes(plot, draw_plot(self._plot, plot, last, options))
        if curves.share < 0.95 or (is_still and curves.share < 1):
            self._notes.insert(0, [(f"replayed {int(100 * curves.share)}%", Style.KEY)])


def _why_no_values(scene: Scene, tables: Tables, cell: Cell) -> list[str]:
    tile = scene.map.tiles[scene.tiles_at(np.array([scene.place_at(cell)])).item()]
    lacks, others = "Q-values" if tables.has_choice else "value", "] shows another holding."
    if tile.needs and cell not in scene.holding.open:
        return [f"A closed door, so no {lacks}.", others]
    if tile.item or tile.once or (tile.role == Role.GOAL and tables.problem.world.needs_all_goals):
        return ["Entering here changes the holding.", others]
    what = "Never acted in" if tile.role == Role.FLOOR else f"A {tile.role.name.lower()}"
    return [f"{what}, so no {lacks}."]


def _plot_of(tables: Tables, state: int, actions: list[int], curves: QCurves, last: float) -> Plot:
    world, best = tables.problem.world, float(tables.problem.optimum.values[state])
    labels = [each.arrow if world.map.has_picture else each.name for each in world.actions]
    title, labels = ("Q", labels) if tables.has_choice else ("V", ["learnt"])
    lines = [
        Line(curves.steps, curves.q[:, action], Style.SERIES + series, labels[action])
        for series, action in enumerate(actions)
    ]
    # The highest is drawn last, over the others.
    lines.sort(key=lambda line: line.y[-1])
    truth = Line(np.array([0, last]), np.full(2, best), Style.GOOD, tables.truth_name, Kind.DOTTED)
    lines.insert(0, truth)
    values = np.concatenate([line.y for line in lines])
    finite = values[np.isfinite(values)]
    return Plot(title, lines, float(finite.min()), float(finite.max()), x_title="step")


def _table(
    scene: Scene,
    tables: Tables,
    state: int,
    actions: list[int],
    plotted: list[int],
    size: tuple[int, int],
) -> list[list[Span]]:
    """A line for each action. Its outcomes follow it, or go below it, if there is room."""
    world, (width, height) = tables.problem.world, size
    names = {action: world.actions[action].name for action in actions}
    if scene.map.has_picture and tables.has_choice:
        names = {action: f"{world.actions[action].arrow} {name}" for action, name in names.items()}
    room = max(width - 2 * (VALUE_WIDTH + 1), len("action"))
    name_width = min(room, max(map(cell_len, [*names.values(), "action"])))
    has_visits = tables.visits is not None and name_width + VISITS_WIDTH <= room
    q, (optimal, is_best) = tables.q[state].tolist(), tables.optimum_at(state)
    is_greedy, titles = tables.stars_at(state), ("Q", "Q*") if tables.has_choice else ("V", "true")
    heading = "action".ljust(name_width) + "".join(f"{each:>{VALUE_WIDTH}} " for each in titles)
    lines: list[list[Span]] = []
    for action, name in names.items():
        colour = Style.SERIES + plotted.index(action) if action in plotted else Style.PLAIN
        plain = Style.GOOD if is_greedy[action] else Style.PLAIN
        line: list[Span] = [
            (set_cell_size(clipped(name, name_width), name_width), colour),
            (_value(q[action], is_greedy[action]), scene.marks.get((state, action), plain)),
            (_value(optimal[action], is_best[action] and tables.has_choice), Style.ARROW),
        ]
        if has_visits and tables.visits is not None:
            line.append((brief(int(tables.visits[state, action])).rjust(VISITS_WIDTH), Style.DIM))
        lines.append(line)
    heading += "visits".rjust(VISITS_WIDTH) * has_visits
    outcomes = [describe_outcomes(world, state, action) for action in actions]
    if width_of(lines[0]) + 2 + max(len("  ".join(each)) for each in outcomes) <= width:
        beside = zip(lines, outcomes, strict=True)
        lines = [[*line, (f"  {'  '.join(each)}", Style.PLAIN)] for line, each in beside]
        return [[(f"{heading}  leads to"[:width], Style.BOLD)], *lines]
    table: list[list[Span]] = [[(heading, Style.BOLD)]]
    for line, each in zip(lines, outcomes, strict=True):
        below = wrapped(([(text, Style.DIM)] for text in each), width - 2)
        table += [line, *([("  ", Style.PLAIN), *spans] for spans in below)]
    return table if len(table) <= height else [table[0], *lines]


def _value(value: float, has_star: bool) -> str:
    return f"{number_within(value, VALUE_WIDTH - 1, 3):>{VALUE_WIDTH}}{' *'[has_star]}"
