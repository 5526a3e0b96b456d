"""The Textual app: it joins the worker to the screens."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.message import Message
from textual.screen import Screen
from textual.theme import ThemeProvider

from tui_rl.app.dialogs.menu import Choice, Menu
from tui_rl.app.dialogs.palette import Palette
from tui_rl.app.link import Link
from tui_rl.app.main_screen import MainScreen
from tui_rl.app.panes.charts import CHARTS
from tui_rl.app.panes.views import VIEWS
from tui_rl.app.scene import ViewOptions
from tui_rl.session.events import Answered, Failed, Published, Remarked, WorkerEvent
from tui_rl.session.launch import Launch
from tui_rl.session.worker import EXPECTED, Worker
from tui_rl.support.text import counted, printable

if TYPE_CHECKING:
    from tui_rl.storage.summary import Summary

ERROR_SECONDS = 10
# These work on every screen, and never wait.
OWN_KEYS = ("ctrl+c", "ctrl+q", "ctrl+l", "ctrl+z", "ctrl+p")


def _preload() -> None:
    """These are too slow for the first frame, and should not be paid for by a key either."""
    import plotext  # noqa: F401

    from tui_rl.app.dialogs import compare, picker, saving, why  # noqa: F401


@dataclass
class WorkerReported(Message):
    event: WorkerEvent


class TrainerApp(App[None], inherit_bindings=False):
    """`refusal` is why the very first run could not begin, if that ended the app."""

    TITLE = "tui-rl"
    CSS_PATH = "trainer.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", priority=True),
        Binding("ctrl+l", "repaint", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
    ]

    def __init__(self, launch: Launch, ascii_only: bool = False) -> None:
        self.link = Link(ascii_only)
        # Textual turns NO_COLOR into shades of grey, unless it is told to keep to ANSI's colours.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.animation_level = "none"
        self.launch = launch
        self.refusal: Exception | None = None
        self._opening: Screen[Any] | None = None
        self._typed_ahead: deque[events.Key] = deque()
        self.worker = Worker(launch.saving, lambda event: self.post_message(WorkerReported(event)))
        self._preloader = threading.Thread(target=_preload, daemon=True)
        few_colours = self.no_color or self.console.color_system in ("standard", "windows")
        if few_colours:
            self.theme = "ansi-dark"
        self._options = ViewOptions(few_colours=few_colours, ascii_only=ascii_only)
        self.main = MainScreen(self.worker, self.link, self._options, launch.map)

    def get_driver_class(self) -> type[Driver]:
        return self.link.driver_class(super().get_driver_class())

    def get_default_screen(self) -> Screen[Any]:
        return self.main

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for key in self.main.keys:
            if not key.wants_press:
                press = partial(self.main.press, key.presses[0])
                yield SystemCommand(key.help, f"key {key.shown}", press)
        for name, view in VIEWS.items():
            yield SystemCommand(f"View: {name}", view.help, partial(self._choose, "view", name))
        for name, chart in CHARTS.items():
            yield SystemCommand(f"Chart: {name}", chart.help, partial(self._choose, "chart", name))
        yield SystemCommand("Theme", "Choose among all the themes", self.action_change_theme)

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, Palette):
            self.push_screen(Palette())

    def search_themes(self) -> None:
        self.push_screen(Palette([ThemeProvider], placeholder="Search for themes…"))

    def action_repaint(self) -> None:
        self.link.terminal.forget()
        self.screen.refresh()

    def action_suspend_process(self) -> None:
        """As a terminal does it: the whole job stops, and only if a shell can wake it again.

        Textual's own way stops this process alone, which would hang `uv run` and `ssh -t`.
        """
        if sys.platform != "win32":
            with self.suspend():
                handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
                os.killpg(os.getpgrp(), signal.SIGTSTP)
                signal.signal(signal.SIGTSTP, handler)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded and event.key not in OWN_KEYS:
            self._typed_ahead.append(event)
            await self._hand_out_keys()
        else:
            await super().on_event(event)

    async def _hand_out_keys(self) -> None:
        """Over a slow link, keys for a dialog arrive with the one that opens it, and must wait."""
        while self._typed_ahead and self._opening is not self.screen:
            key = self._typed_ahead.popleft()
            if self.screen is not self.main:
                await super().on_event(key)
                continue
            is_typed = key.is_printable and key.key != "space"
            self.main.press(key.character if is_typed and key.character else key.key)
            if self.screen is not self.main:
                self._opening = self.screen
                self.screen.call_after_refresh(self.call_later, self._opened)

    async def _opened(self) -> None:
        self._opening = None
        await self._hand_out_keys()

    def on_mount(self) -> None:
        launch = self.launch
        if launch.run or launch.map.is_complete:
            self.worker.ask(lambda session: session.begin(launch), self._offer, is_fatal=True)
        else:
            self.main.open_map(launch.map)
        if launch.plays:
            self.main.press("g")

    def on_ready(self) -> None:
        # After the first frame, which loading Numba would hold up.
        self.main.redraw()
        self.main.call_after_refresh(self.worker.start)

    def on_unmount(self) -> None:
        self.worker.close(interrupted=self.return_code not in (0, None))

    def on_resize(self, event: events.Resize) -> None:
        self.link.terminal.resize(*event.size)
        self.screen.refresh()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        # A blinking cursor would keep an idle link busy.
        if hasattr(event.widget, "cursor_blink"):
            event.widget.cursor_blink = False

    def on_worker_reported(self, message: WorkerReported) -> None:
        match message.event:
            case Published(asked_for):
                self.main.redraw(promptly=asked_for)
                if self.worker.snapshot and not self._preloader.ident:
                    self._preloader.start()
            case Answered(callback):
                callback()
                self.main.redraw()
            case Remarked(text):
                self.main.say(text)
            case Failed(error) if not isinstance(error, EXPECTED):
                raise error
            case Failed(error, is_fatal=True):
                self.refusal = error
                self.exit()
            case Failed(error):
                text = "\n".join(map(printable, (str(error) or "Out of memory.").split("\n")))
                self.clear_notifications()
                self.notify(text, severity="error", timeout=ERROR_SECONDS, markup=False)

    def _offer(self, run: "Summary | None") -> None:
        if run:
            map, episodes = self.launch.map, counted(run.episodes, "episode")
            text = f"A run on {run.name} was interrupted after {episodes}. It stays saved."
            resume = partial(self.worker.ask, lambda session: session.open_run(run.path))
            afresh = Choice("n", f"Start a new run on {map.name}", lambda: self.main.open_map(map))
            choices = [Choice("y", "Go on with it", resume), afresh]
            self.push_screen(Menu("Resume?", text, choices, on_escape=afresh.act))

    def _choose(self, option: str, name: str) -> None:
        setattr(self._options, option, name)
        self.main.redraw()
