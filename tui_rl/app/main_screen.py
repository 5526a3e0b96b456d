"""The main screen: three panes, the current mode, and the one schedule for redrawing them."""

import time
from pathlib import Path

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Static

from tui_rl.app.canvas import Canvas
from tui_rl.app.link import Link
from tui_rl.app.modes.driving import Driving
from tui_rl.app.modes.film import Film
from tui_rl.app.modes.live import Live, Viewing
from tui_rl.app.modes.mode import Mode
from tui_rl.app.panes.bars import draw_footer, draw_header, draw_status
from tui_rl.app.panes.maze import CellChosen, MazePane
from tui_rl.app.panes.qtable import QTablePane
from tui_rl.app.panes.reward import EpisodeChosen, RewardPane
from tui_rl.app.picture import Span
from tui_rl.app.scene import ViewOptions
from tui_rl.app.styles import Style
from tui_rl.app.worker import Worker
from tui_rl.maps.model import Cell, Map
from tui_rl.support.errors import InputError

SMALLEST = (60, 16)
FRAME_SECONDS = 0.08
BLURRED_FRAME_SECONDS = 0.25
CHART_SECONDS = 0.5
REMARK_SECONDS = 4.0


class MainScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = "#maze"

    def __init__(self, worker: Worker, link: Link, options: ViewOptions, waiting_map: Map) -> None:
        """`waiting_map` is shown until there is a run."""
        super().__init__()
        self.worker, self.options, self.waiting_map, self.link = worker, options, waiting_map, link
        self.maze, self.chart, self.table = (
            MazePane("maze"),
            RewardPane("reward"),
            QTablePane("table"),
        )
        self._header, self._status, self._footer = (
            Canvas("header"),
            Canvas("status"),
            Canvas("footer"),
        )
        self.mode: Mode = Live(self)
        self._remark = ""
        self._remark_timer: Timer | None = None
        self._timer: Timer | None = None
        self._drawn_at = self._charted_at = 0.0
        self._charted: object = None
        self._run_number = 0

    def compose(self) -> ComposeResult:
        yield self._header
        with Horizontal(id="panes"):
            yield self.maze
            with Vertical(id="numbers"):
                yield self.chart
                yield self.table
        yield self._status
        yield self._footer
        yield Static(
            f"tui-rl needs {SMALLEST[0]}×{SMALLEST[1]} or more. Training goes on; q quits.",
            id="too-small",
        )

    def enter(self, mode: Mode) -> None:
        self.mode.leave()
        self.mode = mode
        self.redraw()

    def go_live(self) -> None:
        snapshot = self.worker.snapshot
        self.enter(Viewing(self) if snapshot and snapshot.watching else Live(self))

    def open_map(self, map: Map) -> None:
        if not map.is_complete:
            from tui_rl.app.modes.editing import Placing

            self.enter(Placing(self, map))
        else:
            self.worker.ask(lambda session: session.open_map(map))

    def open_run(self, path: Path) -> None:
        self.worker.ask(lambda session: session.open_run(path, {}, watches_if_busy=True))

    def put_cursor(self, cell: Cell | None) -> None:
        if cell is not None:
            map = self.mode.scene().map
            self.options.cursor = (
                max(0, min(cell[0], map.rows - 1)),
                max(0, min(cell[1], map.cols - 1)),
            )
            self.options.following = False

    def focus_pane(self, onwards: int) -> None:
        panes = [self.maze, self.chart, self.table]
        now = next((index for index, pane in enumerate(panes) if pane is self.focused), 0)
        self.set_focus(panes[(now + onwards) % len(panes)])

    def switch_theme(self) -> None:
        theme = self.app.current_theme
        self.app.theme = (
            f"{'ansi' if theme.ansi else 'textual'}-{'light' if theme.dark else 'dark'}"
        )

    def say(self, remark: str) -> None:
        """A passing remark, above the status."""
        if self._remark_timer:
            self._remark_timer.stop()
        self._remark = remark
        self._remark_timer = (
            self.set_timer(REMARK_SECONDS, lambda: self.say("")) if remark else None
        )
        self.redraw()

    def redraw(self, promptly: bool = True) -> None:
        """At once for the user's own doing; otherwise when the clock and the link allow."""
        snapshot, backlog = self.worker.snapshot, self.link.backlog
        gap = BLURRED_FRAME_SECONDS if snapshot and not snapshot.is_slow else FRAME_SECONDS
        wait = max(backlog, self._drawn_at + gap - time.monotonic())
        if wait <= 0 or (promptly and not self.link.is_stalled):
            self._draw(promptly)
        elif self._timer is None:
            self._timer = self.set_timer(max(wait, 0.005), self._when_due)

    def press(self, press: str) -> None:
        self._remark = ""
        try:
            self.mode.press(press)
        except InputError as error:
            self.say(str(error))
        if self.is_mounted:
            self.redraw()

    def take_key(self, event: events.Key) -> None:
        self.press(
            event.character
            if event.is_printable and event.character and event.key != "space"
            else event.key
        )

    def on_cell_chosen(self, message: CellChosen) -> None:
        self.put_cursor(message.cell)
        self.redraw()

    def on_episode_chosen(self, message: EpisodeChosen) -> None:
        if isinstance(self.mode, Live):
            self.worker.ask(lambda session: session.training.seek(episodes=message.episode))

    def on_resize(self) -> None:
        self.set_class(self.size.width < SMALLEST[0] or self.size.height < SMALLEST[1], "too-small")

    def on_canvas_resized(self) -> None:
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        for pane in (self.maze, self.chart, self.table):
            self.set_class(pane is event.widget, f"on-{pane.id}")

    def _when_due(self) -> None:
        self._timer = None
        self.redraw(promptly=False)

    def _draw(self, promptly: bool) -> None:
        self.worker.mark_read()
        if not self.is_active:
            return
        snapshot, options = self.worker.snapshot, self.options
        if snapshot and snapshot.run_number != self._run_number:
            self._run_number = snapshot.run_number
            self._meet_new_run(snapshot.watching)
        scene, self._drawn_at = self.mode.scene(), time.monotonic()
        self.set_class(
            (2 if scene.map.thin_walls is None else 4) * scene.map.cols
            > self.size.width * 3 // 7 - 2
            or bool(scene.map.junctions),
            "wide-map",
        )
        if options.following and scene.focus and scene.is_slow:
            options.cursor = scene.focus
        more_to_come = not scene.is_slow and snapshot is not None and not snapshot.watching
        self.maze.draw(scene, options, in_part=more_to_come and not promptly)
        self.table.draw(scene, options)
        self._draw_chart(shown=scene.tables is not None)

        header, status, footer = (bar.blank() for bar in (self._header, self._status, self._footer))
        draw_header(header, scene.map.name, snapshot if scene.tables else None, self.mode.BADGE)
        notes: list[Span] = [
            (note, Style.KEY) for note in (self.worker.activity, self._remark) if note
        ]
        draw_status(status, [*notes, *self.mode.status()])
        draw_footer(footer, self.mode.hints())
        for bar, picture in (
            (self._header, header),
            (self._status, status),
            (self._footer, footer),
        ):
            bar.show(picture)

    def _draw_chart(self, shown: bool) -> None:
        """The chart is the dearest pane to draw, so it keeps a slower clock."""
        snapshot = self.worker.snapshot if shown else None
        manner = (
            self.options.chart,
            self.chart.size,
            self._run_number,
            snapshot and (snapshot.is_still, snapshot.rewound, snapshot.marks, snapshot.problem),
        )
        content = (manner, snapshot and (snapshot.position.episodes, len(snapshot.checks)))
        if content == self._charted:
            return
        changed_manner = not isinstance(self._charted, tuple) or self._charted[0] != manner
        if (
            changed_manner
            or (snapshot and snapshot.is_still)
            or self._drawn_at - self._charted_at >= CHART_SECONDS
        ):
            self._charted, self._charted_at = content, self._drawn_at
            self.chart.draw(snapshot, self.options)

    def _meet_new_run(self, watching: bool) -> None:
        # A mode that was entered while the first run loaded is meant for that run.
        if self._run_number > 1 or not isinstance(self.mode, Film | Driving):
            self.mode.leave()
            self.mode = Viewing(self) if watching else Live(self)
        self.options.following, self.options.overview = True, None
        self.options.cursor = self.mode.scene().focus or (0, 0)
