"""The main screen: the panes, the bars, the current mode, and the one schedule for redrawing."""

import time

from textual.app import ComposeResult
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Static

from tui_rl.app.canvas import Canvas
from tui_rl.app.dialogs.help import help_dialog
from tui_rl.app.keys import Key, key, keys_of
from tui_rl.app.link import Link
from tui_rl.app.modes.driving import Driving
from tui_rl.app.modes.editing import Editing, Placing
from tui_rl.app.modes.live import Live, Viewing
from tui_rl.app.modes.mode import Mode
from tui_rl.app.modes.playing import Playing
from tui_rl.app.panes.bars import LOWEST_WITH_FIGURES, draw_footer, draw_header, draw_status
from tui_rl.app.panes.figures import figures
from tui_rl.app.panes.panes import Panes
from tui_rl.app.panes.reward import EpisodeChosen
from tui_rl.app.picture import wrapped
from tui_rl.app.scene import ViewOptions
from tui_rl.app.styles import Style
from tui_rl.maps.model import Map
from tui_rl.session.worker import Worker
from tui_rl.support.errors import InputError

SMALLEST = (60, 16)
LOWEST_WITH_MORE_STATUS = 36
FRAME_SECONDS = 0.08
FAST_RUN_FRAME_SECONDS = 0.25
REMARK_SECONDS = 4.0


class MainScreen(Screen[None], inherit_bindings=False):
    """It is the modes' Host. `first_map` is shown until there is a run."""

    AUTO_FOCUS = "#maze"
    HELP_SECTION = "Anywhere"

    def __init__(self, worker: Worker, link: Link, options: ViewOptions, first_map: Map) -> None:
        super().__init__()
        self.worker, self.first_map, self.link = worker, first_map, link
        self.panes = Panes(options, lambda: self.mode.scene())
        self.mode: Mode = Live(self)
        self._bars = [Canvas(id) for id in ("header", "figures", "status", "footer")]
        self._remark = ""
        self._remark_timer: Timer | None = None
        self._timer: Timer | None = None
        self._drawn_at = 0.0
        self._run_number = 0

    @property
    def keys(self) -> list[Key]:
        return keys_of(type(self.mode), Panes, MainScreen)

    def compose(self) -> ComposeResult:
        header, *below = self._bars
        yield from (header, self.panes, *below)
        yield Static(
            f"tui-rl needs {SMALLEST[0]}×{SMALLEST[1]} or more. Training goes on; q quits.",
            id="too-small",
        )

    def enter(self, mode: Mode) -> None:
        self.mode.leave()
        self.mode = mode
        self.redraw()

    def go_live(self) -> None:
        self.enter(self._live_mode())

    def open_map(self, map: Map) -> None:
        if map.is_complete:
            self.worker.ask(lambda session: session.open_map(map))
        else:
            self.enter(Placing(self, map))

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
        gap = FAST_RUN_FRAME_SECONDS if snapshot and not snapshot.is_slow else FRAME_SECONDS
        wait = max(backlog, self._drawn_at + gap - time.monotonic())
        if wait <= 0 or (promptly and not self.link.is_stalled):
            self._draw(promptly)
        elif self._timer is None:
            self._timer = self.set_timer(max(wait, 0.005), self._when_due)

    def press(self, press: str) -> None:
        self._remark = ""
        for owner in (self.mode, self.panes, self):
            if found := [each for each in keys_of(type(owner)) if press in each.presses]:
                try:
                    found[0].handler(owner, *[press] * found[0].wants_press)
                except InputError as error:
                    self.say(str(error))
                break
        if self.is_mounted:
            self.redraw()

    @key("t", "Switch between the dark and the light theme")
    def switch_theme(self) -> None:
        theme = self.app.current_theme
        family, shade = "ansi" if theme.ansi else "textual", "light" if theme.dark else "dark"
        self.app.theme = f"{family}-{shade}"

    @key(": ctrl+p", "Open the command palette, which has every theme", ": or Ctrl+P")
    def open_palette(self) -> None:
        self.app.action_command_palette()

    @key("?", "Show the keys")
    def show_help(self) -> None:
        others = keys_of(Live, Playing, Editing, Driving)
        self.app.push_screen(help_dialog([*self.keys, *others]))

    @key("ctrl+l", "Draw the whole screen again", "Ctrl+L")
    def repaint(self) -> None:
        self.app.call_later(self.app.run_action, "repaint")

    @key("q", "Save the run and quit", "q or Ctrl+C")
    def quit(self) -> None:
        self.app.exit()

    def on_cell_chosen(self) -> None:
        self.redraw()

    def on_episode_chosen(self, message: EpisodeChosen) -> None:
        if isinstance(self.mode, Live):
            self.worker.ask(lambda session: session.training.seek(episodes=message.episode))

    def on_resize(self) -> None:
        self.set_class(self.size.width < SMALLEST[0] or self.size.height < SMALLEST[1], "too-small")
        self.set_class(self.size.height < LOWEST_WITH_FIGURES, "low")
        self.set_class(self.size.height >= LOWEST_WITH_MORE_STATUS, "tall")

    def on_canvas_resized(self) -> None:
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def _live_mode(self) -> Mode:
        snapshot = self.worker.snapshot
        return Viewing(self) if snapshot and snapshot.watching else Live(self)

    def _when_due(self) -> None:
        self._timer = None
        self.redraw(promptly=False)

    def _draw(self, promptly: bool) -> None:
        self.worker.mark_read()
        if not self.is_active or not self.panes.is_attached:
            return
        snapshot = self.worker.snapshot
        if snapshot and snapshot.run_number != self._run_number:
            self._run_number = snapshot.run_number
            self._reset_for_new_run()
        scene, self._drawn_at = self.mode.scene(), time.monotonic()
        self.panes.draw(scene, snapshot, promptly)
        header, numbers, status, footer = pictures = [bar.blank() for bar in self._bars]
        draw_header(header, scene.map.name, snapshot if scene.tables else None, self.mode.BADGE)
        if snapshot and scene.tables:
            numbers.spans(1, 0, wrapped(figures(snapshot), numbers.width - 2)[0])
        notes = [(note, Style.KEY) for note in (self.worker.activity, self._remark) if note]
        # A stand-in of one character would turn an assignment into an inequality.
        arrow = " <- " if self.panes.options.ascii_only else " ← "
        lines = [(text.replace(" ← ", arrow), style) for text, style in self.mode.status()]
        draw_status(status, [*notes, *lines])
        draw_footer(footer, [*self.mode.hints(), ("?", "help"), ("q", "quit")])
        for bar, picture in zip(self._bars, pictures, strict=True):
            bar.show(picture)

    def _reset_for_new_run(self) -> None:
        # A mode that was entered while the first run loaded is meant for that run.
        if self._run_number > 1 or not isinstance(self.mode, Playing | Driving):
            self.mode.leave()
            self.mode = self._live_mode()
        options = self.panes.options
        options.following, options.overview = True, None
        options.cursor = self.mode.scene().focus or (0, 0)
