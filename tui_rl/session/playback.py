"""Frames to step through while training waits, such as those of the greedy route."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from tui_rl.session.snapshot import Tables, Trail
from tui_rl.session.worker import Worker
lazy from tui_rl.solving.route import follow

if TYPE_CHECKING:
    from tui_rl.session.session import Session
    from tui_rl.solving.route import Route

END = 2**62
LONGEST_STRIDE = 2**20
LONGEST_CIRCLING = 10_000


class Recording(NamedTuple):
    tables: Tables
    route: Route
    trail: Trail


class Player:
    """`frame` is the one that was asked for, which may be past the end until `last` is known."""

    FOLLOWS_FILE: ClassVar[bool] = False

    def __init__(
        self, worker: Worker, on_move: Callable[[], object], on_refusal: Callable[[], object]
    ) -> None:
        self.frame, self.last, self.stride = 0, END, 1
        self._worker, self._on_move, self._is_closed = worker, on_move, False
        worker.ask(
            lambda session: session.training.hold(True, self.FOLLOWS_FILE), otherwise=on_refusal
        )

    def start(self) -> None:
        self.go_to(0)

    def go_to(self, frame: int) -> None:
        self.frame = max(0, min(frame, self.last))
        self._on_move()

    def change_stride(self, faster: bool) -> None:
        self.stride = min(self.stride * 2, LONGEST_STRIDE) if faster else max(1, self.stride // 2)

    def close(self) -> None:
        self._is_closed = True
        # The run may still be loading, so whether there is one is known only at its turn.
        worker = self._worker
        worker.ask(lambda session: session.training.hold(False) if worker.snapshot else None)


class RoutePlayer(Player):
    """`sample` counts the recordings, each of which has its own luck."""

    recording: Recording | None = None
    sample = 0

    def start(self, state: int | None = None) -> None:
        """From `state`, or from where episodes begin."""
        self.frame, self.last = 0, END
        self.recording, self.sample = None, self.sample + 1
        self._on_move()
        self._worker.ask(partial(_record, start=state, sample=self.sample), self._receive)

    def _receive(self, recording: Recording) -> None:
        self.recording, self.last = recording, recording.route.steps
        self.go_to(self.frame)


def _record(session: Session, start: int | None, sample: int) -> Recording:
    run = session.training.run
    problem = run.problem
    policy, world, settings = problem.greedy_policy(run.q), problem.world, problem.settings
    route = problem.route(policy, start, sample - 1)
    if route.outcome == "loop" and not world.has_goal:
        # With no goal, going round is an ordinary episode.
        steps = max(min(settings.max_steps, LONGEST_CIRCLING), route.steps)
        route = follow(world, policy, route.states[0], steps, settings.seed + sample - 1, False)
    return Recording(Tables(problem, run.q, run.tables.visits), route, Trail.of(route))
