"""Opens an example in the tab that suits it, with its lesson below the panes."""

from collections.abc import Callable
from functools import partial

from textual.content import Content
from textual.widgets import Static

from tui_rl.app.controls.text import styled
from tui_rl.app.dialogs.menu import Choice, Menu
from tui_rl.app.main_screen import MainScreen
from tui_rl.app.modes.planning import Planning
from tui_rl.drawing.styles import Style
from tui_rl.examples.catalogue import Example, Part
from tui_rl.session.examples import first_sweep, open_part, plan_choice

TABS = {"plan": "Plan", "train": "Train", "compare": "Compare"}
CHECK_SECONDS = 0.3


class Lesson(Static):
    """It leaves at a click, or once it no longer `applies`."""

    DEFAULT_CSS = "Lesson { height: auto; padding: 0 1; background: $primary 15%; }"

    def __init__(self, example: Example, applies: Callable[[], bool]) -> None:
        name, lesson = styled(f"{example.name}:", Style.BOLD), styled(example.lesson)
        super().__init__(Content(" ").join([name, lesson]))
        self._applies = applies

    def on_mount(self) -> None:
        self.set_interval(CHECK_SECONDS, lambda: None if self._applies() else self.on_click())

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
    main.action_open_tab("train")
    main.worker.ask(partial(open_part, part=part), lambda _: _show(main, example, part))


def _show(main: MainScreen, example: Example, part: Part) -> None:
    if not main.is_active:
        return
    # The screen must have met the new run, or it would leave the mode that is entered here.
    main.redraw()
    main.tour.close()
    main.action_open_tab(part.verb)
    screen, mode = main.app.screen, main.mode
    if isinstance(mode, Planning):
        mode.player.choose(plan_choice(part))
        mode.player.go_to(first_sweep(part))

    def applies() -> bool:
        return main.mode.TAB == mode.TAB and main.shown_map.name == part.map

    screen.call_after_refresh(screen.mount, Lesson(example, applies))
