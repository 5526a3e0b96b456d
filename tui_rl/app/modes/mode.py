"""What every mode has: its keys, and the ways to look around."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from tui_rl.app.panes.reward import CHARTS
from tui_rl.app.panes.views import VIEWS
from tui_rl.app.picture import Span
from tui_rl.app.scene import Scene, live_scene

if TYPE_CHECKING:
    from tui_rl.app.main_screen import MainScreen

Handler = TypeVar("Handler", bound=Callable[..., None])
Hint = tuple[str, str]

ARROWS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
MOVES = ARROWS | dict(zip("kljh", ARROWS.values(), strict=True))
LAST_HINTS = [("?", "help"), ("q", "quit")]


class Key(NamedTuple):
    """A handler with a parameter is told which of `presses` it was."""

    presses: tuple[str, ...]
    shown: str
    help: str
    handler: Callable[..., None]

    @property
    def wants_press(self) -> bool:
        return self.handler.__code__.co_argcount > 1


def key(presses: str, help: str, shown: str = "") -> Callable[[Handler], Handler]:
    """Binds a method. The help screen and the command palette are made from these."""

    def bind(handler: Handler) -> Handler:
        names = tuple(presses.split())
        handler.__dict__["key"] = Key(names, shown or names[0], help, handler)
        return handler

    return bind


def keys_of(mode: type[Any]) -> list[Key]:
    """Its own first, so that they win over those that it inherits."""
    return [
        each.key for kind in mode.__mro__ for each in vars(kind).values() if hasattr(each, "key")
    ]


def following(options: list[str], current: str) -> str:
    return options[(options.index(current) + 1) % len(options) if current in options else 0]


class Mode:
    TITLE: ClassVar[str] = "Anywhere"
    BADGE: ClassVar[str] = ""

    def __init__(self, desk: MainScreen) -> None:
        self.desk, self.options, self.worker = desk, desk.options, desk.worker

    def scene(self) -> Scene:
        snapshot = self.worker.snapshot
        return live_scene(snapshot) if snapshot else Scene(self.desk.waiting_map)

    def status(self) -> list[Span]:
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        raise NotImplementedError

    def leave(self) -> None:
        """Called as another mode takes over."""

    def press(self, press: str) -> None:
        for each in keys_of(type(self)):
            if press in each.presses:
                each.handler(self, *[press] * each.wants_press)
                return

    @key(" ".join(MOVES), "Move the cursor", "arrows hjkl")
    def move_cursor(self, press: str) -> None:
        down, right = MOVES[press]
        if down and self.desk.table.has_focus:
            self.desk.put_cursor(self.desk.table.cell_after(down))
        else:
            self.desk.put_cursor((self.options.cursor[0] + down, self.options.cursor[1] + right))

    @key("pageup pagedown home end", "Move the cursor through the Q-table", "PgUp PgDn Home End")
    def move_far(self, press: str) -> None:
        rows = self.desk.table.page if press.startswith("page") else 2**40
        self.desk.put_cursor(
            self.desk.table.cell_after(rows if press in ("pagedown", "end") else -rows)
        )

    @key("a", "Follow the agent again")
    def follow(self) -> None:
        self.options.following = True

    @key("v", "Next view: plain, policy, values, visits")
    def next_view(self) -> None:
        self.options.view = following(
            [name for name, view in VIEWS.items() if view.basic], self.options.view
        )

    @key("V", "Next view of the truth: optimal policy, wrong actions, error, all Q")
    def next_truth(self) -> None:
        self.options.view = following(
            [name for name, view in VIEWS.items() if not view.basic], self.options.view
        )

    @key("c", "Next chart: return, steps, epsilon, greedy policy")
    def next_chart(self) -> None:
        self.options.chart = following(list(CHARTS), self.options.chart)

    @key("*", "Show Q* beside Q in the table")
    def toggle_optimum(self) -> None:
        self.options.with_optimum = not self.options.with_optimum

    @key("z", "Zoom out to the whole of a large map, and back")
    def zoom(self) -> None:
        geometry = self.desk.maze.geometry
        if geometry and geometry.is_whole and not geometry.is_overview:
            self.desk.say("The whole map is in view already.")
        else:
            self.options.overview = not (geometry and geometry.is_overview)

    @key("tab shift+tab", "Focus the next pane", "Tab")
    def next_pane(self, press: str) -> None:
        self.desk.focus_pane(1 if press == "tab" else -1)

    @key("f", "Fill the screen with the focused pane, and back")
    def fill_screen(self) -> None:
        self.desk.toggle_class("filled")

    @key("t", "Switch between the dark and the light theme")
    def switch_theme(self) -> None:
        self.desk.switch_theme()

    @key(": ctrl+p", "Open the command palette, which has every theme", ": or Ctrl+P")
    def open_palette(self) -> None:
        self.desk.app.action_command_palette()

    @key("?", "Show the keys")
    def show_help(self) -> None:
        from tui_rl.app.dialogs.help import help_dialog

        self.desk.app.push_screen(help_dialog(type(self)))

    @key("ctrl+l", "Draw the whole screen again", "Ctrl+L")
    def repaint(self) -> None:
        self.desk.app.call_later(self.desk.app.run_action, "repaint")

    @key("q", "Save the run and quit", "q or Ctrl+C")
    def quit(self) -> None:
        self.desk.app.exit()
