"""The three panes together, and the keys for looking around in them."""

from collections.abc import Callable

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from tui_rl.app.keys import MOVES, key
from tui_rl.app.panes.charts import CHARTS
from tui_rl.app.panes.maze import CellChosen, MazePane
from tui_rl.app.panes.qtable import QTablePane
from tui_rl.app.panes.reward import RewardPane
from tui_rl.app.panes.views import VIEWS
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.maps.model import Cell
from tui_rl.session.snapshot import Snapshot
from tui_rl.support.errors import InputError

BASIC_VIEWS = [name for name, view in VIEWS.items() if view.basic]
TRUTH_VIEWS = [name for name, view in VIEWS.items() if not view.basic]


def _listed(views: list[str]) -> str:
    return ", ".join(VIEWS[name].short_name or name for name in views)


def _after(current: str, names: list[str]) -> str:
    return names[(names.index(current) + 1) % len(names) if current in names else 0]


class Panes(Horizontal):
    HELP_SECTION = "Anywhere"

    def __init__(self, options: ViewOptions, scene: Callable[[], Scene]) -> None:
        super().__init__(id="panes")
        self.options, self._scene = options, scene
        self.maze = MazePane("maze")
        self.chart = RewardPane("reward")
        self.table = QTablePane("table")

    def compose(self) -> ComposeResult:
        yield self.maze
        yield Vertical(self.chart, self.table, id="numbers")

    def draw(self, scene: Scene, snapshot: Snapshot | None, promptly: bool) -> None:
        map, options = scene.map, self.options
        # The maze takes more of the screen where it then fits, or has room for more in each cell.
        narrow, wide = (self.screen.size.width * share // 14 - 5 for share in (6, 7))
        is_wide = (2 if map.thin_walls is None else 4) * map.cols > narrow or bool(map.junctions)
        is_wide |= any(narrow < needed <= wide for needed in (3 * map.cols, 12 * map.cols - 1))
        self.set_class(is_wide, "wide-map")
        if options.following and scene.focus and scene.is_slow:
            options.cursor = scene.focus
        more_to_come = not scene.is_slow and snapshot is not None and not snapshot.watching
        self.maze.draw(scene, options, in_part=more_to_come and not promptly)
        self.table.draw(scene, options)
        self.chart.draw_if_due(snapshot if scene.tables else None, options)

    def on_cell_chosen(self, message: CellChosen) -> None:
        self._put_cursor(message.cell)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        for pane in (self.maze, self.chart, self.table):
            self.set_class(pane is event.widget, f"on-{pane.id}")

    @key(" ".join(MOVES), "Move the cursor", "arrows hjkl")
    def move_cursor(self, press: str) -> None:
        (row, col), (down, right) = self.options.cursor, MOVES[press]
        in_table = down and self.table.has_focus
        self._put_cursor(self.table.cell_after(down) if in_table else (row + down, col + right))

    @key("pageup pagedown home end", "Move the cursor through the Q-table", "PgUp PgDn Home End")
    def move_far(self, press: str) -> None:
        rows = self.table.page if press.startswith("page") else 2**40
        self._put_cursor(self.table.cell_after(rows if press in ("pagedown", "end") else -rows))

    @key("a", "Follow the agent again")
    def follow(self) -> None:
        self.options.following = True

    @key("v", f"Next view: {_listed(BASIC_VIEWS)}")
    def next_view(self) -> None:
        self.options.view = _after(self.options.view, BASIC_VIEWS)

    @key("V", f"Next view of the truth: {_listed(TRUTH_VIEWS)}")
    def next_truth(self) -> None:
        self.options.view = _after(self.options.view, TRUTH_VIEWS)

    @key("c", f"Next chart: {', '.join(CHARTS)}")
    def next_chart(self) -> None:
        self.options.chart = _after(self.options.chart, list(CHARTS))

    @key("*", "Show Q* beside Q in the table")
    def toggle_optimum(self) -> None:
        self.options.with_optimum = not self.options.with_optimum

    @key("z", "Zoom out to the whole of a large map, and back")
    def zoom(self) -> None:
        geometry = self.maze.geometry
        if geometry and geometry.is_whole and not geometry.is_overview:
            raise InputError("The whole map is in view already.")
        self.options.overview = not (geometry and geometry.is_overview)

    @key("tab shift+tab", "Focus the next pane", "Tab")
    def next_pane(self, press: str) -> None:
        panes = [self.maze, self.chart, self.table]
        now = next((index for index, pane in enumerate(panes) if pane is self.screen.focused), 0)
        self.screen.set_focus(panes[(now + (1 if press == "tab" else -1)) % len(panes)])

    @key("f", "Fill the screen with the focused pane, and back")
    def fill_screen(self) -> None:
        self.toggle_class("filled")

    def _put_cursor(self, cell: Cell | None) -> None:
        if cell is not None:
            map, (row, col) = self._scene().map, cell
            self.options.cursor = max(0, min(row, map.rows - 1)), max(0, min(col, map.cols - 1))
            self.options.following = False
