"""Playback of the greedy policy, and value iteration: frames to step through."""

from textual.timer import Timer

from tui_rl.app.keys import key
from tui_rl.app.modes.mode import Hint, Host, Mode
from tui_rl.app.picture import Span
from tui_rl.app.scene import Scene
from tui_rl.app.styles import Style
from tui_rl.session.playback import END, Player, RoutePlayer, SweepPlayer
from tui_rl.session.snapshot import Tables
from tui_rl.support.text import number

TICK_SECONDS = 0.2
PAGE = 100


class Playing(Mode):
    HELP_SECTION = "Playback and value iteration"

    def __init__(self, host: Host, kind: type[Player]) -> None:
        super().__init__(host)
        self.player = kind(self.worker, on_move=host.panes.follow, on_refusal=host.go_live)
        self.player.start()
        self._timer: Timer | None = None

    def hints(self) -> list[Hint]:
        moving = [("←/→", "frame"), ("space", "stop" if self._timer else "play")]
        return [*moving, ("Home/End", "jump"), ("Esc", "back"), ("v", "view"), ("+/-", "pace")]

    def leave(self) -> None:
        self._stop()
        self.player.close()

    @key("right left l h", "One frame on or back", "→ ←")
    def turn_frame(self, press: str) -> None:
        self._stop()
        self.player.go_to(self.player.frame + (1 if press in ("right", "l") else -1))

    @key(
        "home end pageup pagedown",
        f"The first or last frame, or {PAGE} back or on",
        "Home End PgUp PgDn",
    )
    def jump(self, press: str) -> None:
        self._stop()
        frames = {"home": -END, "end": END, "pageup": -PAGE, "pagedown": PAGE}
        self.player.go_to(self.player.frame + frames[press])

    @key("space", "Play, or stop")
    def toggle_play(self) -> None:
        if self._timer:
            self._stop()
            return
        if self.player.frame >= self.player.last:
            self.player.go_to(0)
        self._timer = self.host.panes.set_interval(TICK_SECONDS, self._tick)

    @key("+ = -", "Play faster or slower", "+ -")
    def change_pace(self, press: str) -> None:
        self.player.change_stride(faster=press != "-")
        self.host.say(f"{self.player.stride / TICK_SECONDS:,.0f} frames a second.")

    @key("escape g", "Back to training", "Esc")
    def go_back(self) -> None:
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
    BADGE = "playback"
    player: RoutePlayer

    def __init__(self, host: Host) -> None:
        super().__init__(host, RoutePlayer)

    def scene(self) -> Scene:
        if self.player.recording is None:
            return super().scene()
        (tables, route, trail), frame = self.player.recording, self.player.frame
        state, trail = route.states[frame], trail._replace(frame=frame)
        marks = {(state, route.actions[frame]): int(Style.UPDATED)} if frame < route.steps else {}
        return Scene(tables.problem.map, tables, state, trail=trail, marks=marks)

    def status(self) -> list[Span]:
        if self.player.recording is None:
            return [("Following the greedy policy…", Style.DIM)]
        from tui_rl.analysis.narration import describe_ending, describe_frame

        (tables, route, _), frame = self.player.recording, self.player.frame
        world, state = route.world, route.states[frame]
        lines: list[Span] = [
            (f"frame {frame}/{route.steps}: {describe_frame(route, frame)}", Style.BOLD)
        ]
        if frame < route.steps or route.outcome not in ("goal", "hole"):
            values = "  ".join(
                f"{action.name if len(world.actions) < 6 else action.arrow} {number(value, 3)}"
                for action, value in zip(world.actions, tables.q[state].tolist(), strict=True)
            )
            lines.append((f"Q at {world.space.place_name(state)}: {values}", Style.PLAIN))
        if frame == route.steps:
            style = Style.GOOD if route.outcome == "goal" else Style.BAD
            return [*lines, (f"End: {describe_ending(route)}.", style)]
        sample = " Under chance this is one sample." if world.dynamics.is_stochastic else ""
        return [*lines, (f"Next: {world.actions[route.actions[frame]].name}.{sample}", Style.DIM)]


class ValueIteration(Playing):
    BADGE = "value iteration"
    player: SweepPlayer

    def __init__(self, host: Host) -> None:
        super().__init__(host, SweepPlayer)
        self._view_before, self.options.view = self.options.view, "values"

    def scene(self) -> Scene:
        live = super().scene()
        if self.player.sweep is None or live.tables is None:
            return live
        tables = Tables(live.tables.problem, self.player.sweep.q, None)
        return Scene(live.map, tables, live.state, shows_agents=False)

    def status(self) -> list[Span]:
        if (sweep := self.player.sweep) is None:
            return [("Starting value iteration…", Style.DIM)]
        change = f"the largest change was {number(sweep.change, 3)}"
        rule = "In every state at once: V ← the best action's mean of reward + γ × V(next)"
        headline = f"sweep {sweep.number}: {change if sweep.number else 'every value starts at 0'}"
        ending = [("Converged: these are the optimal values.", Style.GOOD)] if sweep.settled else []
        return [(headline, Style.BOLD), (rule, Style.DIM), *ending]

    def leave(self) -> None:
        super().leave()
        self.options.view = self._view_before
