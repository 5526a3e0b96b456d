"""The greedy policy, frame by frame."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tui_rl.app.modes.film import LAST, Film
from tui_rl.app.picture import Span
from tui_rl.app.scene import Scene, Tables, Trail
from tui_rl.app.styles import Style
from tui_rl.support.text import number

if TYPE_CHECKING:
    from tui_rl.app.main_screen import MainScreen
    from tui_rl.app.session import Session
    from tui_rl.solving.route import Route


class Reel(NamedTuple):
    tables: Tables
    route: Route
    trail: Trail


def _record(session: Session) -> Reel:
    from tui_rl.solving.evaluation import greedy

    run = session.training.run
    route, cells = run.problem.route(greedy(run.q)), run.problem.map.grid.size
    left, frames = np.unique(
        route.world.space.place(np.array(route.states[:-1])), return_index=True
    )
    left_at, actions = np.full(cells, LAST), np.zeros(cells, np.uint8)
    left_at[left], actions[left] = frames, np.array(route.actions)[frames]
    return Reel(Tables(run.problem, run.q, run.tables.visits), route, Trail(left_at, actions, 0))


class Playback(Film):
    BADGE = "playback"

    def __init__(self, desk: MainScreen) -> None:
        super().__init__(desk)
        self._reel: Reel | None = None
        self.worker.ask(_record, self._load)

    def scene(self) -> Scene:
        if self._reel is None:
            return super().scene()
        tables, route, trail = self._reel
        state = route.states[self.frame]
        marks = (
            {(state, route.actions[self.frame]): int(Style.UPDATED)}
            if self.frame < self.last
            else {}
        )
        return Scene(
            tables.problem.map, tables, state, trail=trail._replace(frame=self.frame), marks=marks
        )

    def status(self) -> list[Span]:
        if self._reel is None:
            return [("Following the greedy policy…", Style.DIM)]
        from tui_rl.analysis.narration import describe_ending, describe_frame

        tables, route, _ = self._reel
        world, state = route.world, route.states[self.frame]
        lines: list[Span] = [
            (f"frame {self.frame}/{self.last}: {describe_frame(route, self.frame)}", Style.BOLD)
        ]
        if self.frame < self.last or route.outcome not in ("goal", "hole"):
            row = zip(world.actions, tables.q[state].tolist(), strict=True)
            values = "  ".join(
                f"{action.name if len(world.actions) < 6 else action.arrow} {number(value, 3)}"
                for action, value in row
            )
            lines.append((f"Q at {world.space.place_name(state)}: {values}", Style.PLAIN))
        if self.frame == self.last:
            lines.append(
                (
                    f"End: {describe_ending(route)}.",
                    Style.GOOD if route.outcome == "goal" else Style.BAD,
                )
            )
        else:
            sample = " Under chance this is one sample." if route.world.dynamics.has_chance else ""
            lines.append(
                (f"Next: {world.actions[route.actions[self.frame]].name}.{sample}", Style.DIM)
            )
        return lines

    def _load(self, reel: Reel) -> None:
        self._reel, self.last = reel, reel.route.steps
        self.show(self.frame)
