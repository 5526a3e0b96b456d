"""Frames to step through, and playback of the greedy policy."""

from typing import ClassVar

from textual.binding import Binding
from textual.timer import Timer

from tui_rl.app.controls.footer import Hint
from tui_rl.app.modes.mode import Host, Mode
from tui_rl.app.scene import Scene
from tui_rl.drawing.picture import Span
from tui_rl.drawing.styles import Style
from tui_rl.session.playback import END, Player, RoutePlayer
from tui_rl.session.snapshot import Tables
from tui_rl.support.errors import InputError
from tui_rl.support.text import number
lazy from tui_rl.analysis.narration import describe_ending, describe_frame

TICK_SECONDS = 0.2
PAGE = 100
MOST_ACTIONS = 6


class Playing(Mode):
    BINDINGS: ClassVar[list[Binding]] = [
        Binding("right,l", "mode.turn(1)", "One frame on"),
        Binding("left,h", "mode.turn(-1)", "One frame back"),
        Binding("pagedown", f"mode.turn({PAGE})", f"{PAGE} frames on, or back"),
        Binding("pageup", f"mode.turn({-PAGE})", f"{PAGE} frames on, or back"),
        Binding("home", f"mode.turn({-END})", "The first frame, or the last"),
        Binding("end", f"mode.turn({END})", "The first frame, or the last"),
        Binding("space", "mode.toggle_play", "Play, or stop"),
        Binding("+,=", "mode.change_stride(True)", "Play faster"),
        Binding("-", "mode.change_stride(False)", "Play slower"),
        Binding("escape,g", "mode.leave_playback", "Back to training"),
    ]
    FRAME: ClassVar[str] = "frame"
    player: Player
    _timer: Timer | None = None

    def hints(self) -> list[Hint]:
        moving = [("left right", self.FRAME), ("space", "stop" if self._timer else "play")]
        return [
            *moving,
            ("escape", "back"),
            *self.own_hints(),
            ("home end", "jump"),
            ("+ -", "pace"),
        ]

    def own_hints(self) -> list[Hint]:
        return []

    def leave(self) -> None:
        self._stop()
        self.player.close()

    def action_turn(self, frames: int) -> None:
        self._stop()
        self.player.go_to(self.player.frame + frames)

    def action_toggle_play(self) -> None:
        if self._timer:
            self._stop()
            return
        if self.player.frame >= self.player.last:
            self.player.go_to(0)
        self._timer = self.host.panes.set_interval(TICK_SECONDS, self._tick)

    def action_change_stride(self, faster: bool) -> None:
        self.player.change_stride(faster)
        self.host.say(f"{self.player.stride / TICK_SECONDS:,.0f} {self.FRAME}s a second.")

    def action_leave_playback(self) -> None:
        self.host.go_live()

    def _tick(self) -> None:
        self.player.go_to(self.player.frame + self.player.stride)
        if self.player.frame >= self.player.last:
            self._stop()
        self.host.redraw(promptly=False)

    def _stop(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None


class Playback(Playing):
    """From the state `start`, or with None from where episodes begin."""

    TAB = BADGE = "playback"
    BINDINGS: ClassVar[list[Binding]] = [
        Binding("n", "mode.new_sample", "Under chance, play another sample")
    ]
    player: RoutePlayer

    def __init__(self, host: Host, start: int | None = None) -> None:
        super().__init__(host)
        self._start = start

    @property
    def is_sample(self) -> bool:
        recording = self.player.recording
        return recording is not None and recording.route.world.dynamics.is_stochastic

    def begin(self) -> None:
        self.player = RoutePlayer(self.worker, self.host.panes.action_follow, self.host.go_live)
        self.player.start(self._start)

    def own_hints(self) -> list[Hint]:
        return [("n", "new sample")] * self.is_sample + [("G", "from cursor")]

    def action_new_sample(self) -> None:
        if not self.is_sample:
            raise InputError("No move here depends on chance, so every sample is the same.")
        self._stop()
        self.player.start(self._start)

    def scene(self) -> Scene:
        if self.player.recording is None:
            return super().scene()
        (tables, route, trail), frame = self.player.recording, self.player.frame
        state, trail = route.states[frame], trail._replace(frame=frame)
        marks = {(state, route.actions[frame]): int(Style.UPDATED)} if frame < route.steps else {}
        return Scene(tables.problem.map, tables, state, trail=trail, marks=marks)

    def status(self) -> list[Span]:
        if self.player.recording is None:
            return [("Following the policy…", Style.DIM)]
        (tables, route, _), frame = self.player.recording, self.player.frame
        lines: list[Span] = [
            (f"frame {frame}/{route.steps}: {describe_frame(route, frame)}", Style.BOLD)
        ]
        if frame < route.steps or route.outcome in ("loop", "cut-short"):
            lines.append((_values_at(tables, route.states[frame]), Style.PLAIN))
        if frame == route.steps:
            style = Style.GOOD if route.outcome == "goal" else Style.BAD
            is_judged = route.world.has_goal and tables.has_choice
            return [
                *lines,
                (f"End: {describe_ending(route)}.", style if is_judged else Style.PLAIN),
            ]
        notes = [f"Next: {route.world.actions[route.actions[frame]].name}."] * tables.has_choice
        notes += [f"Under chance this is one sample, number {self.player.sample}."] * self.is_sample
        return [*lines, (" ".join(notes), Style.DIM)]


def _values_at(tables: Tables, state: int) -> str:
    world, q = tables.problem.world, tables.q[state].tolist()
    place = world.space.place_name(state)
    if not tables.has_choice:
        return f"V at {place}: {number(q[0], 3)}"
    if world.map.has_picture:
        names = [each.name if len(q) < MOST_ACTIONS else each.arrow for each in world.actions]
        shown = [*zip(names, q, strict=True)]
    else:
        best = tables.ranked_at(state)[:MOST_ACTIONS]
        shown = [(f"{world.actions[action].name}:", q[action]) for action in best]
    return f"Q at {place}: {'  '.join(f'{name} {number(value, 3)}' for name, value in shown)}"
