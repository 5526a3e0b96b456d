"""The main screen: the panes, the bars, the current mode, and the one schedule for redrawing."""

import time
from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.timer import Timer
from textual.widgets import Static

from tui_rl.app.canvas import Canvas
from tui_rl.app.controls.buttons import ButtonBar
from tui_rl.app.controls.footer import HintedScreen, footer
from tui_rl.app.controls.keys import bindings_of
from tui_rl.app.controls.tabs import TAB_BINDINGS, TABS, ModeTabs
from tui_rl.app.controls.tour import Tour
from tui_rl.app.link import Link
from tui_rl.app.modes.driving import ByHand, Choosing, Driving, driving_mode
from tui_rl.app.modes.editing import Editing, Placing
from tui_rl.app.modes.live import Live, Viewing
from tui_rl.app.modes.mode import Mode
from tui_rl.app.modes.planning import Planning
from tui_rl.app.modes.playing import Playback, Playing
from tui_rl.app.panes.bars import LOWEST_WITH_FIGURES, activity_line, draw_header, draw_status
from tui_rl.app.panes.changes import change_passed
from tui_rl.app.panes.figures import figures
from tui_rl.app.panes.maze import CellPressed
from tui_rl.app.panes.panes import PANE_BINDINGS, Panes
from tui_rl.app.panes.reward import MomentChosen
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.drawing.picture import wrapped
from tui_rl.drawing.styles import Style
from tui_rl.maps.model import Map
from tui_rl.session.events import Activity
from tui_rl.session.snapshot import Snapshot
from tui_rl.session.worker import Worker
from tui_rl.support.errors import InputError
lazy from tui_rl.app.compare_screen import CompareScreen
lazy from tui_rl.app.dialogs.views import options_menu
lazy from tui_rl.app.dialogs.why import Why
lazy from tui_rl.session.comparing import open_for_comparison

SMALLEST = (60, 16)
LOWEST_WITH_MORE_STATUS = 36
FRAME_SECONDS = 0.08
FAST_RUN_FRAME_SECONDS = 0.25
REMARK_SECONDS = 4.0
# Work that is over sooner would only flicker.
NOTICEABLE_SECONDS = 0.3
NO_EDITOR = (
    "This world has no grid to paint on. Change its file in any editor, and a new run starts when "
    "you save it."
)
MODES = {"playback": Playback, "edit": Editing, "drive": Driving, "plan": Planning}
OWN_BINDINGS = [
    Binding("G", "play_from_cursor", "Play the greedy policy from the cursor's cell"),
    Binding("X", "cancel", "Cancel solving, saving, exporting or rewinding"),
    Binding("T", "tour", "Take a short tour"),
]


class MainScreen(HintedScreen):
    """It is the modes' Host. `first_map` is shown until there is a run.

    Textual takes the first binding of a key that is possible, so a mode's keys win over the rest.
    """

    AUTO_FOCUS = "#maze"
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings_of(Live, Placing, *MODES.values(), Choosing),
        *TAB_BINDINGS,
        *PANE_BINDINGS,
        *OWN_BINDINGS,
    ]

    def __init__(self, worker: Worker, link: Link, options: ViewOptions, first_map: Map) -> None:
        super().__init__()
        self.worker, self.first_map, self.link = worker, first_map, link
        self.panes = Panes(options, worker, lambda: self.mode.scene(), self._redraw_soon)
        self.mode: Mode = Live(self)
        self.tour = Tour()
        self.remark = ""
        self._tabs, self._buttons = ModeTabs("train"), ButtonBar(id="buttons")
        self._bars = [Canvas(id) for id in ("header", "figures", "status")]
        self._compare: CompareScreen | None = None
        self._tabs_show: object = None
        self._remark_timer: Timer | None = None
        self._timer: Timer | None = None
        self._drawn_at = 0.0
        self._run_number = self._changed_at = 0
        self._is_resized = False

    def compose(self) -> ComposeResult:
        header, *below = self._bars
        yield from (header, self._tabs, self.panes, *below, self._buttons, self.tour, footer())
        yield Static(
            f"tui-rl needs {SMALLEST[0]}×{SMALLEST[1]} or more. Training goes on; q quits.",
            id="too-small",
        )

    @property
    def activity(self) -> Activity | None:
        """What the worker has been at for long enough to notice."""
        activity = self.worker.activity
        is_brief = activity and time.monotonic() < activity.began + NOTICEABLE_SECONDS
        return None if is_brief and self.worker.snapshot else activity

    @property
    def shown_map(self) -> Map:
        return snapshot.problem.map if (snapshot := self.worker.snapshot) else self.first_map

    @property
    def possible_tabs(self) -> set[str]:
        if isinstance(self.mode, Placing):
            return {self.mode.TAB}
        if (snapshot := self.worker.snapshot) is None:
            return set(TABS) - {"edit", "compare"}
        if snapshot.watching:
            return set(TABS) - {"edit", "drive"}
        return set(TABS) - (set() if snapshot.problem.map.has_picture else {"edit"})

    def enter(self, mode: Mode) -> None:
        self.mode.leave()
        self.mode, self.panes.options.holding = mode, None
        mode.begin()
        self.panes.keep_cursor_on(mode.scene())
        self.redraw()

    def go_live(self) -> None:
        self.enter(self._live_mode())

    def open_map(self, map: Map) -> None:
        if map.is_complete:
            self.worker.ask(lambda session: session.open_map(map), otherwise=self.pick_if_empty)
        else:
            self.enter(Placing(self, map))

    def open_comparison(self, map: Map, typed: Mapping[str, str]) -> None:
        """Opens the map, and compares on it. `typed` has the flags of `compare`."""
        self.worker.ask(
            lambda session: open_for_comparison(session, map, typed),
            lambda _: self._show_comparison(typed),
            self.pick_if_empty,
        )

    def pick_if_empty(self) -> None:
        """With no run there is nothing else to do."""
        if self.worker.snapshot is None and self.is_active:
            self.mode.show_picker()

    def say(self, remark: str) -> None:
        """A passing remark, above the status."""
        if self._remark_timer:
            self._remark_timer.stop()
        self.remark = remark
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
            with self.worker.drawing():
                self._draw(promptly)
            # The worker does not report each bit of its progress.
            wait = NOTICEABLE_SECONDS if self.worker.activity else 0
        if wait and self._timer is None:
            self._timer = self.set_timer(max(wait, 0.005), self._when_due)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "cancel":
            return bool(self.worker.activity and self.worker.activity.can_cancel)
        if action == "play_from_cursor":
            return "playback" in self.possible_tabs
        if (action, parameters) == ("open_tab", ("edit",)) and not self.shown_map.has_picture:
            return True
        return action != "open_tab" or parameters[0] in self.possible_tabs

    def action_open_tab(self, tab: str) -> None:
        if tab == "why":
            self._ask_why()
        elif tab == "edit" and not self.shown_map.has_picture:
            raise InputError(NO_EDITOR)
        elif tab == "compare":
            self._show_comparison()
        elif tab == "drive" != self.mode.TAB:
            self.enter(driving_mode(self))
        elif tab != self.mode.TAB:
            self.enter(MODES[tab](self) if tab in MODES else self._live_mode())

    def action_play_from_cursor(self) -> None:
        self.enter(Playback(self, self.panes.cursor_state()))

    def action_list_options(self, option: str) -> None:
        self.app.push_screen(options_menu(option, self.panes))

    def action_tour(self) -> None:
        tables = self.mode.scene().tables
        has_goal = tables.problem.world.has_goal if tables else self.shown_map.has_picture
        self.panes.focus_pane(self.tour.go_on(has_goal, bool(tables and not tables.has_choice)))

    def action_close_tour(self) -> None:
        self.tour.close()

    def action_cancel(self) -> None:
        self.worker.cancel()

    def on_cell_chosen(self) -> None:
        self.redraw()

    def on_cell_opened(self) -> None:
        # Elsewhere a click has a meaning of its own.
        if self.mode.TAB not in ("edit", "drive") and not self.panes.is_inspecting:
            self.panes.action_inspect()

    def on_cell_pressed(self, message: CellPressed) -> None:
        try:
            self.mode.press_cell(message.cell, message.is_drag)
        except InputError as error:
            self.say(str(error))
        self.redraw()

    def on_moment_chosen(self, message: MomentChosen) -> None:
        if isinstance(self.mode, Live):
            moment = {f"{message.by}s": message.count}
            self.worker.ask(lambda session: session.training.seek(**moment))

    def on_resize(self) -> None:
        width, height = self.size
        self.set_class(width < SMALLEST[0] or height < SMALLEST[1], "too-small")
        self.set_class(height < LOWEST_WITH_FIGURES, "low")
        self.set_class(height >= LOWEST_WITH_MORE_STATUS, "tall")

    def on_canvas_resized(self) -> None:
        self._is_resized = True
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def _show_comparison(self, typed: Mapping[str, str] | None = None) -> None:
        if snapshot := self.worker.snapshot:
            self.action_open_tab("train")
            problem, map = snapshot.problem, snapshot.edited_map
            self._compare = CompareScreen(problem, self, self._compare, map, typed)
            self.app.push_screen(self._compare)

    def _ask_why(self) -> None:
        snapshot = self.worker.snapshot
        can_restart = snapshot is not None and not snapshot.watching
        self.worker.ask(
            lambda session: session.training.verdict(),
            lambda verdict: self.app.push_screen(Why(verdict, self.worker, can_restart)),
        )

    def _live_mode(self) -> Mode:
        snapshot = self.worker.snapshot
        return Viewing(self) if snapshot and snapshot.watching else Live(self)

    def _redraw_soon(self) -> None:
        """From any thread."""
        self.call_later(self.redraw, promptly=False)

    def _when_due(self) -> None:
        self._timer = None
        self.redraw(promptly=False)

    def _draw(self, promptly: bool) -> None:
        self.worker.mark_read()
        # Behind a dialog the panes stand still, or they would send it again at each frame.
        if not (self.is_active or self._is_resized) or not self.panes.is_attached:
            return
        self._is_resized = False
        snapshot = self.worker.snapshot
        if snapshot and snapshot.run_number != self._run_number:
            self._run_number = snapshot.run_number
            self._changed_at = snapshot.problem.map.changed_at
            self._reset_for_new_run(snapshot)
        self._notice_change(snapshot)
        scene, self._drawn_at = self.panes.scene(), time.monotonic()
        self.panes.draw(scene, snapshot, promptly)
        self._draw_bars(scene, snapshot if scene.tables else None)
        self._show_controls()

    def _notice_change(self, snapshot: Snapshot | None) -> None:
        if snapshot and (now := snapshot.problem.map.changed_at) != self._changed_at:
            before, self._changed_at = self._changed_at, now
            self.call_later(self.say, change_passed(before, snapshot))

    def _draw_bars(self, scene: Scene, snapshot: Snapshot | None) -> None:
        header, numbers, status = pictures = [bar.blank() for bar in self._bars]
        about = self.mode.heading() if isinstance(self.mode, Planning) else []
        draw_header(header, scene.map.name, None if about else snapshot, self.mode.BADGE, about)
        if snapshot:
            numbers.spans(1, 0, wrapped(figures(snapshot), numbers.width - 2)[0])
        busy = activity_line(activity) if (activity := self.activity) else ""
        notes = [(note, Style.KEY) for note in (busy, self.remark) if note]
        # A stand-in of one character would turn an assignment into an inequality.
        arrow = " <- " if self.panes.options.ascii_only else " ← "
        lines = [(text.replace(" ← ", arrow), style) for text, style in self.mode.status()]
        draw_status(status, [*notes, *lines])
        for bar, picture in zip(self._bars, pictures, strict=True):
            bar.show(picture)

    def _show_controls(self) -> None:
        mode, activity = self.mode, self.activity
        if (tabs := (type(mode), self.possible_tabs, self.size)) != self._tabs_show:
            self._tabs_show = tabs
            self._tabs.show_tabs(mode.TAB, self.possible_tabs, self.usable_bindings)
            self.refresh_bindings()
        self._buttons.offers = offers = tuple(mode.offers())
        self.set_class(bool(offers), "with-buttons").set_class(mode.TAB != "train", "in-a-mode")
        hints, snapshot = mode.hints(), self.worker.snapshot
        if snapshot and snapshot.problem.world.holdings:
            is_chosen = self.panes.options.holding is not None
            hints[3:3] = [("[ ]", "holding"), *[("a", "agent's")] * is_chosen]
        if activity and activity.can_cancel:
            hints = [("X", "cancel"), *hints]
        self.hint([*hints, *self.panes.hints(), (":", "commands")])

    def _reset_for_new_run(self, snapshot: Snapshot) -> None:
        # A mode that was entered while the first run loaded is meant for that run.
        if self._run_number > 1 and snapshot.is_held and isinstance(self.mode, Planning):
            self.mode.player.plan_again()
        elif self._run_number > 1 or not isinstance(self.mode, Playing | ByHand):
            self.mode.leave()
            self.mode = self._live_mode()
        options = self.panes.options
        options.following, options.overview, options.holding = True, None, None
        options.cursor = self.mode.scene().focus or (0, 0)
        if self._run_number > 1 and snapshot.problem.map.name != self.first_map.name:
            options.share = ""
