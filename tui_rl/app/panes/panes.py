"""The panes together, and the keys for looking around in them."""

from collections.abc import Callable, Mapping

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from tui_rl.app.controls.footer import Hint
from tui_rl.app.holdings import holding_after, needs_long_search, possible_holdings, with_holding
from tui_rl.app.panes.charts import Chart
from tui_rl.app.panes.inspector import InspectorPane
from tui_rl.app.panes.maze import CellChosen, CellPressed, MazePane
from tui_rl.app.panes.qtable import QTablePane
from tui_rl.app.panes.reward import RewardPane
from tui_rl.app.panes.views import View, views_of
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.maps.model import Cell
from tui_rl.session.snapshot import Snapshot
from tui_rl.session.worker import Worker
from tui_rl.support.errors import InputError

ARROWS = {"left": (0, -1), "up": (-1, 0), "down": (1, 0), "right": (0, 1)}
MOVES = ARROWS | dict(zip("hkjl", ARROWS.values(), strict=True))
FAR, PAGE = 2**40, 10
OPTIONS = ("view", "chart")
# On a narrower screen the Q-table cannot spare any of its width.
WIDE_SCREEN = 72
FEW_ACTIONS = 2


def _after(current: str, names: list[str]) -> str:
    return names[(names.index(current) + 1) % len(names) if current in names else 0]


# They are the screen's, so that they work whatever has the focus.
PANE_BINDINGS = [
    *(Binding(key, f"panes.move_cursor{move}", "Move the cursor") for key, move in MOVES.items()),
    *(
        Binding(key, f"panes.turn_pages({pages})", "Move the cursor through the Q-table")
        for key, pages in {"pageup": -1, "pagedown": 1, "home": -FAR, "end": FAR}.items()
    ),
    Binding("enter", "panes.inspect", "Inspect the cursor's cell; a double click does too"),
    Binding("a", "panes.follow", "Follow the agent again"),
    Binding("right_square_bracket", "panes.next_holding(1)", "Look at the next holding"),
    Binding("left_square_bracket", "panes.next_holding(-1)", "Look at the holding before"),
    Binding("v", "panes.next_view", "Next view: plain, policy, values, visits"),
    Binding("V", "panes.next_truth", "Next view of the truth: optimal, wrong, error, all Q"),
    Binding("c", "panes.next_chart", "Next chart: return, steps, error and the other metrics"),
    Binding("A", "panes.next_axis", "Draw the chart by step, or by episode"),
    Binding("*", "panes.toggle_optimum", "Show Q* beside Q in the table"),
    Binding("z", "panes.zoom", "Zoom out to the whole of a large map, and back"),
    Binding("tab", "panes.next_pane(1)", "Focus the next pane"),
    Binding("shift+tab", "panes.next_pane(-1)", "Focus the pane before"),
    Binding("f", "panes.fill_screen", "Fill the screen with the focused pane, and back"),
]


class Panes(Horizontal):
    """`on_change` asks for a redraw, from any thread."""

    def __init__(
        self,
        options: ViewOptions,
        worker: Worker,
        scene: Callable[[], Scene],
        on_change: Callable[[], object],
    ) -> None:
        super().__init__(id="panes")
        self.options, self._scene, self._worker = options, scene, worker
        self.maze = MazePane("maze")
        self.chart = RewardPane("reward", worker, on_change)
        self.table = QTablePane("table")
        self.inspector = InspectorPane("inspector", worker, on_change)

    @property
    def is_inspecting(self) -> bool:
        return self.has_class("inspecting")

    def compose(self) -> ComposeResult:
        yield self.maze
        yield Vertical(self.chart, self.table, self.inspector, id="numbers")

    def scene(self) -> Scene:
        """The mode's, with the holding that is on show."""
        return with_holding(self._scene(), self.options.holding)

    def draw(self, scene: Scene, snapshot: Snapshot | None, promptly: bool) -> None:
        options = self.options
        self.keep_cursor_on(scene)
        self._share_width(scene)
        if options.view not in views_of(scene.tables):
            options.view = "policy" if "policy" in views_of(scene.tables) else "values"
        if options.following and scene.focus and scene.is_slow:
            options.cursor = scene.focus
        more_to_come = not scene.is_slow and snapshot is not None and not snapshot.watching
        self.maze.draw(scene, options, in_part=more_to_come and not promptly)
        if self.is_inspecting or scene.sweep:
            self.chart.close()
        if self.is_inspecting:
            self.inspector.draw(scene, options)
            return
        self.table.draw(scene, options)
        if scene.sweep:
            self.chart.draw_sweeps(scene.sweep, options)
        else:
            self.chart.draw_if_due(scene, snapshot if scene.tables else None, options)

    def hints(self) -> list[Hint]:
        is_large = self.maze.is_overview is not None
        return [*[("z", "zoom")] * is_large, ("tab", "next pane"), ("f", "full screen")]

    def choices(self, option: str) -> Mapping[str, View | Chart]:
        """The views or the charts that this run has."""
        return views_of(self.scene().tables) if option == "view" else self.chart.charts

    def keep_cursor_on(self, scene: Scene) -> None:
        (row, col), (rows, cols) = self.options.cursor, scene.shape
        self.options.cursor = max(0, min(row, rows - 1)), max(0, min(col, cols - 1))

    def cursor_state(self) -> int:
        state = (scene := self.scene()).state_at(self.options.cursor)
        if state is None and not scene.map.has_picture:
            raise InputError("That state ends the episode. Move the cursor to another.")
        if state is None:
            raise InputError("The agent never acts in that cell. Move the cursor to a floor cell.")
        return state

    def focus_pane(self, id: str) -> None:
        if id != "maze":
            self._show_inspector(False)
        if self.is_mounted:
            self.screen.set_focus(self.get_widget_by_id(id))

    def go_back(self) -> None:
        self.remove_class("filled")
        self._show_inspector(False)
        self.action_follow()

    def on_cell_chosen(self, message: CellChosen) -> None:
        self._put_cursor(message.cell)

    def on_cell_pressed(self, message: CellPressed) -> None:
        self._put_cursor(message.cell)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        for pane in (self.maze, self.chart, self.table, self.inspector):
            self.set_class(pane is event.widget, f"on-{pane.id}")

    def action_move_cursor(self, down: int, right: int) -> None:
        if down and self.inspector.has_focus and self.inspector.scroll_actions(down):
            return
        if down and self.table.has_focus:
            self._put_cursor(self.table.cell_after(down))
        else:
            self._put_cursor(self.maze.cell_towards(self.options.cursor, down, right))

    def action_turn_pages(self, pages: int) -> None:
        if not (self.inspector.has_focus and self.inspector.scroll_actions(pages * PAGE)):
            self._put_cursor(self.table.cell_after(pages * self.table.page))

    def action_inspect(self) -> None:
        self._show_inspector(not self.is_inspecting)

    def action_follow(self) -> None:
        self.options.following, self.options.holding = True, None

    def action_next_holding(self, onwards: int) -> None:
        scene = self.scene()
        if not (scene.tables and needs_long_search(world := scene.tables.problem.world)):
            self.options.holding = holding_after(scene, onwards)
            return

        def go_on(_: object) -> None:
            if (tables := self.scene().tables) and tables.problem.world is world:
                self.action_next_holding(onwards)

        self._worker.ask(lambda _: possible_holdings(world), go_on)

    def action_next_view(self) -> None:
        self._next_view(basic=True)

    def action_next_truth(self) -> None:
        self._next_view(basic=False)

    def action_next_chart(self) -> None:
        self._show_inspector(False)
        self.options.chart = _after(self.options.chart, list(self.choices("chart")))

    def action_next_axis(self) -> None:
        chart = self.chart.charts.get(self.options.chart)
        if chart and chart.by:
            raise InputError(f"This chart is always by {chart.by}.")
        self._show_inspector(False)
        self.options.by = _after(self.options.by, ["episode", "step"])

    def action_choose(self, option: str, name: str) -> None:
        setattr(self.options, option, name)

    def action_toggle_optimum(self) -> None:
        if (tables := self.scene().tables) and not tables.has_choice:
            raise InputError("The table has the true values already.")
        self.options.with_optimum = not self.options.with_optimum

    def action_zoom(self) -> None:
        if self.maze.is_overview is None and self.maze.drawing:
            raise InputError("This drawing does not zoom. f gives it the whole screen.")
        if self.maze.is_overview is None:
            raise InputError("The whole map is in view already.")
        self.options.overview = not self.maze.is_overview

    def action_next_pane(self, onwards: int) -> None:
        """Textual's own way would pass over those that a filled screen hides."""
        panes = [self.maze, *([self.inspector] if self.is_inspecting else [self.chart, self.table])]
        now = next((index for index, pane in enumerate(panes) if pane is self.screen.focused), 0)
        self.screen.set_focus(panes[(now + onwards) % len(panes)])

    def action_fill_screen(self) -> None:
        self.toggle_class("filled")

    def _next_view(self, basic: bool) -> None:
        views = views_of(self.scene().tables).items()
        names = [name for name, view in views if view.basic == basic]
        self.options.view = _after(self.options.view, names)

    def _share_width(self, scene: Scene) -> None:
        """The maze takes more of the screen where it then fits, or has more room in each cell."""
        map, width = scene.map, self.screen.size.width
        narrow, wide = (width * share // 14 - 5 for share in (6, 7))
        is_wide = (2 if map.thin_walls is None else 4) * map.cols > narrow or not map.has_picture
        is_wide |= any(narrow < needed <= wide for needed in (3 * map.cols, 12 * map.cols - 1))
        # Exits such as -100 would otherwise run into each other.
        symbol = max((len(tile.symbol) for tile in map.tiles), default=0)
        is_wide |= symbol > 3 and narrow < (symbol + 1) * map.cols <= wide
        self.set_class((is_wide and width >= WIDE_SCREEN) or bool(map.junctions), "wide-map")
        # A prediction's table has more columns than its one action.
        actions = scene.tables.q.shape[1] if scene.tables else 0
        has_few_actions = map.transitions is not None and actions == FEW_ACTIONS
        self.set_class(has_few_actions and width >= 80, "narrow-table")

    def _show_inspector(self, shown: bool) -> None:
        if shown == self.is_inspecting:
            return
        # Or else the cell would change with each of the agent's steps.
        self.options.following &= not shown
        self.set_class(shown, "inspecting").remove_class("filled")
        self.screen.set_focus(self.maze)
        if not shown:
            self.inspector.close()

    def _put_cursor(self, cell: Cell | None) -> None:
        if cell is not None:
            self.options.cursor, self.options.following = cell, False
            self.keep_cursor_on(self.scene())
