"""The Textual app: it joins the worker to the screens."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable
from functools import partial
from importlib import import_module
from typing import Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.screen import Screen
from textual.theme import ThemeProvider

from tui_rl.app.dialogs.palette import Palette
from tui_rl.app.link import Link
from tui_rl.app.main_screen import MainScreen
from tui_rl.app.modes.mode import keys_of
from tui_rl.app.opening import Launch, begin
from tui_rl.app.panes.reward import CHARTS
from tui_rl.app.panes.views import VIEWS
from tui_rl.app.scene import ViewOptions
from tui_rl.app.worker import EXPECTED, Answered, Failed, Published, Told, Worker
from tui_rl.support.text import printable

ERROR_SECONDS = 10
# These work on every screen, and never wait.
OWN_KEYS = ("ctrl+c", "ctrl+q", "ctrl+l", "ctrl+z", "ctrl+p")


def _load_dialogs() -> None:
    """They are left out of the first frame, and should not be paid for by a key either."""
    for name in ("help", "settings", "picker", "compare"):
        import_module(f"tui_rl.app.dialogs.{name}")
    import_module("plotext")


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
        self.worker = Worker(launch.saving, self.post_message)
        self._preloader = threading.Thread(target=_load_dialogs, daemon=True)
        few_colours = self.no_color or self.console.color_system in ("standard", "windows")
        if few_colours:
            self.theme = "ansi-dark"
        self.desk = MainScreen(
            self.worker,
            self.link,
            ViewOptions(few_colours=few_colours, ascii_only=ascii_only),
            launch.map,
        )

    def get_driver_class(self) -> type[Driver]:
        return self.link.driver_class(super().get_driver_class())

    def get_default_screen(self) -> Screen[Any]:
        return self.desk

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        desk = self.desk
        for key in keys_of(type(desk.mode)):
            if not key.wants_press:
                yield SystemCommand(
                    key.help, f"key {key.shown}", partial(desk.press, key.presses[0])
                )
        for name, view in VIEWS.items():
            yield SystemCommand(f"View: {name}", view.help, partial(self._look, "view", name))
        for name, help in CHARTS.items():
            yield SystemCommand(f"Chart: {name}", help, partial(self._look, "chart", name))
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
            if self.screen is not self.desk:
                await super().on_event(key)
                continue
            self.desk.take_key(key)
            if self.screen is not self.desk:
                self._opening = self.screen
                self.screen.call_after_refresh(self.call_later, self._opened)

    async def _opened(self) -> None:
        self._opening = None
        await self._hand_out_keys()

    def on_mount(self) -> None:
        begin(self.desk, self.launch)

    def on_ready(self) -> None:
        # After the first frame, which loading Numba would hold up.
        self.desk.redraw()
        self.desk.call_after_refresh(self.worker.start)

    def on_unmount(self) -> None:
        self.worker.close(interrupted=self.return_code not in (0, None))

    def on_resize(self, event: events.Resize) -> None:
        self.link.terminal.resize(*event.size)
        self.screen.refresh()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        # A blinking cursor would keep an idle link busy.
        if hasattr(event.widget, "cursor_blink"):
            event.widget.cursor_blink = False

    def on_published(self, message: Published) -> None:
        self.desk.redraw(promptly=message.asked_for)
        if self.worker.snapshot and not self._preloader.ident:
            self._preloader.start()

    def on_answered(self, message: Answered) -> None:
        message.deliver()
        self.desk.redraw()

    def on_told(self, message: Told) -> None:
        self.desk.say(message.text)

    def on_failed(self, message: Failed) -> None:
        error = message.error
        if not isinstance(error, EXPECTED):
            raise error
        if message.is_fatal:
            self.refusal = error
            self.exit()
        else:
            text = "\n".join(map(printable, (str(error) or "Out of memory.").split("\n")))
            self.clear_notifications()
            self.notify(text, severity="error", timeout=ERROR_SECONDS, markup=False)

    def _look(self, what: str, name: str) -> None:
        setattr(self.desk.options, what, name)
        self.desk.redraw()
