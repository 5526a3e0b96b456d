"""The Textual app: it joins the worker to the screens."""

import os
import signal
import sys
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.driver import Driver
from textual.message import Message
from textual.screen import Screen
from textual.theme import ThemeProvider

from tui_rl.app.controls.footer import HintedScreen
from tui_rl.app.controls.keys import by_description, shown_keys
from tui_rl.app.link import Link
from tui_rl.app.main_screen import NOTICEABLE_SECONDS, MainScreen
from tui_rl.app.modes.mode import Mode
from tui_rl.app.panes.panes import OPTIONS, Panes
from tui_rl.app.scene import ViewOptions
from tui_rl.app.typeahead import TypeaheadApp
from tui_rl.session.events import Answered, Failed, Published, Remarked, WorkerEvent
from tui_rl.session.launch import Launch
from tui_rl.session.worker import EXPECTED, Worker
from tui_rl.settings.choices import without_flags
from tui_rl.support.errors import InputError
from tui_rl.support.text import counted, printable
lazy from tui_rl.app.dialogs.help import Help
lazy from tui_rl.app.dialogs.menu import Choice, Menu
lazy from tui_rl.app.dialogs.palette import Palette
lazy from tui_rl.app.examples import open_example
lazy from tui_rl.app.key_sections import BY_TAB, key_sections, keys_without_grid
lazy from tui_rl.examples.catalogue import list_examples, load_example
lazy from tui_rl.storage.summary import Summary

ERROR_SECONDS = 10


def _preload() -> None:
    """These are too slow for the first frame, and should not be paid for by a key either."""
    import plotext  # noqa: F401

    from tui_rl.app import key_sections  # noqa: F401
    from tui_rl.app.dialogs import help, picker, saving, settings, why  # noqa: F401


@dataclass
class WorkerReported(Message):
    event: WorkerEvent


class TrainerApp(TypeaheadApp):
    """`refusal` is why the very first run could not begin, if that ended the app."""

    TITLE = "tui-rl"
    CSS_PATH = "trainer.tcss"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("?", "help", "Show the keys"),
        Binding(":", "command_palette", "Search all commands and themes"),
        Binding("ctrl+p", "command_palette", "Search all commands and themes", priority=True),
        Binding("t", "switch_theme", "Switch between the dark and the light theme"),
        Binding("ctrl+l", "repaint", "Draw the whole screen again", priority=True),
        Binding("ctrl+z", "suspend_process", "Suspend the app and its training", priority=True),
        Binding("q", "quit", "Save the run and quit"),
        Binding("ctrl+c,ctrl+q", "quit", "Save the run and quit", priority=True),
    ]

    def __init__(
        self, launch: Launch, ascii_only: bool = False, is_first_start: bool = False
    ) -> None:
        self.link = Link(ascii_only)
        # Textual turns NO_COLOR into shades of grey, unless it is told to keep to ANSI's colours.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        # So that an action can be `mode.step`, as it can be `screen.focus_next`.
        self._action_targets |= {"mode", "panes"}
        self.animation_level = "none"
        self.launch, self._is_first_start = launch, is_first_start
        self.refusal: Exception | None = None
        self.worker = Worker(
            launch.saving, lambda event: self.post_message(WorkerReported(event)), launch.paused
        )
        self._preloader = threading.Thread(target=_preload, daemon=True)
        few_colours = self.no_color or self.console.color_system in ("standard", "windows")
        if few_colours:
            self.theme = "ansi-dark"
        options = ViewOptions(
            few_colours=few_colours, ascii_only=ascii_only, with_optimum=bool(launch.table)
        )
        metric, options.by = launch.chart
        if metric:
            options.chart, options.share = metric.name, metric.argument
        self.main = MainScreen(self.worker, self.link, options, launch.map)

    @property
    def mode(self) -> Mode:
        return self.main.mode

    @property
    def panes(self) -> Panes:
        return self.main.panes

    def get_driver_class(self) -> type[Driver]:
        return self.link.driver_class(super().get_driver_class())

    def get_default_screen(self) -> Screen[Any]:
        return self.main

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        usable = screen.usable_bindings if isinstance(screen, HintedScreen) else {}
        for description, bindings in by_description(b.binding for b in usable.values()).items():
            action = bindings[0].action
            if action != "command_palette" and all(each.action == action for each in bindings):
                run = partial(self.run_action, action, usable[bindings[0].key].node)
                yield SystemCommand(description, f"key {shown_keys(bindings)}", run)
        if screen is self.main:
            for option in OPTIONS:
                for name, choice in self.panes.choices(option).items():
                    run = partial(self.run_action, f"panes.choose({option!r}, {name!r})")
                    yield SystemCommand(f"{option.title()}: {name}", choice.help, run)
            for example in list_examples():
                run = partial(self.run_action, f"open_example({example.name!r})")
                yield SystemCommand(f"Example: {example.name}", example.title, run)
        yield SystemCommand("Theme", "Choose among all the themes", self.action_change_theme)

    async def run_action(
        self,
        action: str | tuple[str, str, tuple[object, ...]],
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """Whether it comes from a key, a click or the palette, its effect or refusal shows."""
        if self.screen is not self.main:
            return await super().run_action(action, default_namespace, namespaces)
        self.main.remark = ""
        try:
            handled = await super().run_action(action, default_namespace, namespaces)
        except InputError as error:
            self.main.say(str(error))
            return True
        if handled:
            self.main.redraw()
        return handled

    def action_help(self) -> None:
        tab = self.mode.TAB if self.screen is self.main else "compare"
        has_grid = tab == "edit" or self.main.shown_map.has_picture
        sections = key_sections if has_grid else keys_without_grid
        self.push_screen(Help(sections(TrainerApp), BY_TAB[tab]))

    def action_open_example(self, name: str) -> None:
        open_example(self.main, load_example(name))

    def action_switch_theme(self) -> None:
        theme = self.current_theme
        self.theme = f"{'ansi' if theme.ansi else 'textual'}-{'light' if theme.dark else 'dark'}"

    def action_command_palette(self) -> None:
        if isinstance(self.screen, HintedScreen):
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

    def on_mount(self) -> None:
        agent, check = self.launch.agent, self.launch.check or ""
        if agent:
            ask = partial(self.worker.ask, is_fatal=True)
            ask(lambda session: session.name_agent(agent, check), lambda _: self._begin())
        else:
            self._begin()

    def _begin(self) -> None:
        launch, main = self.launch, self.main
        if launch.run or launch.map.is_complete:
            self.worker.ask(
                lambda session: session.begin(launch), self._offer, main.pick_if_empty, True
            )
        else:
            main.open_map(launch.map)
        if launch.plays:
            main.action_open_tab("playback")
        if self._is_first_start:
            main.tour.offer()

    def on_ready(self) -> None:
        # After the first frame, which loading Numba would hold up.
        self.main.redraw()
        self.main.call_after_refresh(self.worker.start)

    def on_unmount(self) -> None:
        is_interrupted, terminal = self.return_code not in (0, None), sys.__stderr__
        if not self.worker.close(is_interrupted, NOTICEABLE_SECONDS):
            with suppress(OSError):
                if terminal and terminal.isatty():
                    print("Saving the run...", file=terminal)
            self.worker.close(is_interrupted)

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
                lines = without_flags(str(error) or "Out of memory.").split("\n")
                self.clear_notifications()
                text = "\n".join(map(printable, lines))
                self.notify(text, severity="error", timeout=ERROR_SECONDS, markup=False)

    def _offer(self, run: Summary | None) -> None:
        if run:
            map, episodes = self.launch.map, counted(run.episodes, "episode")
            text = f"The app was interrupted with a run on {run.name} open, at {episodes}."
            resume = partial(self.worker.ask, lambda session: session.open_run(run.path))
            afresh = Choice(
                "n", f"Keep it saved, and start on {map.name}", lambda: self.main.open_map(map)
            )
            choices = [Choice("y", "Open it again, with its own settings", resume), afresh]
            self.push_screen(Menu("Resume?", text, choices, on_escape=afresh.act))
