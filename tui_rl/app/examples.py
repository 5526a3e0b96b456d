"""Opens an example in the tab that suits it, with its lesson below the panes."""

from collections.abc import Callable
from functools import partial

from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from tui_rl.app.controls.footer import HintedScreen
from tui_rl.app.controls.text import styled
from tui_rl.app.dialogs.menu import Choice, Menu
from tui_rl.app.main_screen import MainScreen
from tui_rl.app.modes.planning import Planning
from tui_rl.drawing.styles import Style
from tui_rl.examples.catalogue import Example, Part
from tui_rl.problems.sources import open_map
from tui_rl.session.examples import comparison_flags, first_shown, open_part, plan_choice

TABS = {"plan": "Plan", "train": "Train", "compare": "Compare"}
CHECK_SECONDS, READING_SECONDS = 0.3, 20
# On a lower screen the charts need its lines back.
LOWEST_TO_STAY = 32


class Lesson(Static):
    """It leaves at a click, or once it no longer `applies`."""

    DEFAULT_CSS = "Lesson { height: auto; padding: 0 1; background: $primary 15%; }"

    def __init__(self, example: Example, applies: Callable[[], bool]) -> None:
        name, lesson = styled(f"{example.name}:", Style.BOLD), styled(example.lesson)
        super().__init__(Content(" ").join([name, lesson]))
        self._applies = applies
        self._crowded: Widget | None = None

    def on_mount(self) -> None:
        self.set_interval(CHECK_SECONDS, lambda: None if self._applies() else self.on_click())
        if self.app.size.height < LOWEST_TO_STAY:
            self.set_timer(READING_SECONDS, self.on_click)
            self._crowded = self.screen.add_class("with-lesson")

    def on_unmount(self) -> None:
        if self._crowded:
            self._crowded.remove_class("with-lesson")

    def on_click(self) -> None:
        self.remove()


def open_example(main: MainScreen, example: Example) -> None:
    """Of several commands, the user chooses one."""
    choices = [
        Choice(str(key), f"{TABS[part.verb]}: {part.caption}", partial(_open, main, example, part))
        for key, part in enumerate(example.parts, 1)
    ]
    if len(choices) == 1:
        choices[0].act()
    else:
        text = f"{example.lesson} {example.differences}".strip()
        main.app.push_screen(Menu(example.heading, text, choices))


def _open(main: MainScreen, example: Example, part: Part) -> None:
    main.query(Lesson).remove()
    main.tour.close()
    main.action_open_tab("train")
    if part.verb == "compare":
        main.open_comparison(open_map(part.map, {}), comparison_flags(part))
    else:
        main.worker.ask(partial(open_part, part=part), lambda _: _enter(main, part))
    # Requests are answered in order, so this comes once the example's screen is there.
    main.worker.ask(lambda _: None, lambda _: _add_lesson(main, example, part))


def _enter(main: MainScreen, part: Part) -> None:
    # The screen must have met the new run, or it would leave the mode that is entered here.
    main.redraw()
    main.action_open_tab(part.verb)
    if isinstance(main.mode, Planning):
        sweep, shows_policy = first_shown(part)
        main.mode.player.choose(plan_choice(part))
        main.mode.player.go_to(sweep)
        if shows_policy:
            main.panes.options.view = "policy"


def _add_lesson(main: MainScreen, example: Example, part: Part) -> None:
    screen, tab = main.app.screen, main.mode.TAB

    def applies() -> bool:
        return tab == main.mode.TAB and main.shown_map.name == part.map

    if isinstance(screen, HintedScreen):
        screen.call_after_refresh(screen.mount, Lesson(example, applies))
