"""What playback and value iteration share: frames to step through while training waits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.timer import Timer

from tui_rl.app.modes.mode import LAST_HINTS, Hint, Mode, key

if TYPE_CHECKING:
    from tui_rl.app.main_screen import MainScreen

LAST = 2**62
TICK_SECONDS = 0.2
PAGE = 100


class Film(Mode):
    """`frame` is the one that was asked for, which may be past the end until that is known."""

    TITLE = "Playback and value iteration"

    def __init__(self, desk: MainScreen) -> None:
        super().__init__(desk)
        self.frame = 0
        self.last = LAST
        self._stride = 1
        self._timer: Timer | None = None
        self.options.following = True
        self.worker.ask(lambda session: session.training.hold(True), otherwise=desk.go_live)

    def show(self, frame: int) -> None:
        self.frame = max(0, min(frame, self.last))
        self.options.following = True

    def hints(self) -> list[Hint]:
        playing = "stop" if self._timer else "play"
        return [
            ("←/→", "frame"),
            ("space", playing),
            ("Home/End", "jump"),
            ("Esc", "back"),
            ("v", "view"),
            ("+/-", "pace"),
            *LAST_HINTS,
        ]

    def leave(self) -> None:
        self._stop()
        if self.worker.snapshot:
            self.worker.ask(lambda session: session.training.hold(False))

    @key("right left l h", "One frame on or back", "→ ←")
    def turn_frame(self, press: str) -> None:
        self._stop()
        self.show(self.frame + (1 if press in ("right", "l") else -1))

    @key(
        "home end pageup pagedown",
        f"The first or last frame, or {PAGE} back or on",
        "Home End PgUp PgDn",
    )
    def jump(self, press: str) -> None:
        self._stop()
        self.show(
            {"home": 0, "end": LAST, "pageup": self.frame - PAGE, "pagedown": self.frame + PAGE}[
                press
            ]
        )

    @key("space", "Play, or stop")
    def toggle_play(self) -> None:
        if self._timer:
            self._stop()
            return
        if self.frame >= self.last:
            self.show(0)
        self._timer = self.desk.set_interval(TICK_SECONDS, self._tick)

    @key("+ = -", "Play faster or slower", "+ -")
    def change_pace(self, press: str) -> None:
        self._stride = max(1, self._stride // 2) if press == "-" else min(self._stride * 2, 2**20)
        self.desk.say(f"{self._stride / TICK_SECONDS:,.0f} frames a second.")

    @key("escape g", "Back to training", "Esc")
    def go_back(self) -> None:
        self.desk.go_live()

    def _tick(self) -> None:
        self.show(self.frame + self._stride)
        if self.frame >= self.last:
            self._stop()
        self.desk.redraw(promptly=False)

    def _stop(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None
