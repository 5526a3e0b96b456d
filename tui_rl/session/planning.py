"""Dynamic programming while training waits, with a frame for each sweep."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tui_rl.session.playback import END, Player
from tui_rl.session.snapshot import Tables
from tui_rl.settings.methods import Method
lazy from tui_rl.analysis.planning import Stage
lazy from tui_rl.exporting.plans import read_procedure
lazy from tui_rl.solving.sweep_verdicts import SweepJudge
lazy from tui_rl.solving.sweeps import MOST_SWEEPS, Sweeps

if TYPE_CHECKING:
    from tui_rl.problems.problem import Problem
    from tui_rl.session.session import Session
    from tui_rl.solving.sweeps import Sweep

# A long way is made in pieces, so that it shows its progress and can be left.
PIECE_SECONDS = 0.1


class PlanChoice(NamedTuple):
    """As the user has typed it. An empty `policy` or `tolerance` is the default."""

    method: Method = Method.VALUE_ITERATION
    in_place: bool = False
    policy: str = ""
    tolerance: str = ""


class Frame:
    """A `stage` as the panes show it. The sweep that comes `next` is None after the last.

    A frame that is only on the way to another has no verdict.
    """

    def __init__(self, problem: Problem, stage: Stage, next: Sweep | None) -> None:
        self.stage, self.next, self.number = stage, next, stage.sweep.number
        if problem.prediction:
            self.tables = Tables(problem, stage.values[:, None], None)
        else:
            q, drawn = problem.world.masked(stage.lookahead.q), stage.policy
            if stage.followed is not None:
                drawn = np.where(stage.followed, q, -np.inf).argmax(axis=1).astype(np.uint32)
            drawn = problem.world.permitted(drawn)
            arrows = stage.best_actions if stage.followed is None else stage.followed
            self.tables = Tables(problem, q, None, stage.values, stage.best_actions, drawn, arrows)


class Planning:
    """The worker's part. Where the run estimates a policy's values, it evaluates that policy."""

    def __init__(self, problem: Problem, choice: PlanChoice) -> None:
        self._problem, prediction = problem, problem.prediction
        world = prediction.world if prediction else problem.world
        method = Method.POLICY_EVALUATION if prediction else choice.method
        policy = None if prediction or method == Method.VALUE_ITERATION else choice.policy or None
        procedure = read_procedure(world, method, policy, choice.in_place, choice.tolerance or None)
        if prediction:
            procedure = procedure._replace(policy=prediction.chances, policy_name=prediction.name)
        optimum = None if prediction else problem.optimum
        self._sweeps = Sweeps(world, problem.optimum.discount, procedure, optimum)
        self._judge = SweepJudge(self._sweeps, optimum) if optimum else None

    def towards(self, wanted: int, to_change: bool) -> tuple[Frame, bool]:
        """With whether it has arrived: at `wanted`, or at the first change of policy from there."""
        sweeps = self._sweeps
        sweep = sweeps.towards(MOST_SWEEPS if to_change else wanted, PIECE_SECONDS)
        if to_change:
            changes = (each.sweep for each in sweeps.improvements if each.sweep >= wanted)
            wanted = next(changes, END)
            sweep = sweeps.at(min(wanted, sweep.number))
        wanted = min(wanted, sweeps.end or MOST_SWEEPS)
        has_arrived = sweep.number == wanted
        stopped_by = "tolerance" if sweep.number == sweeps.end else "sweeps"
        stage = Stage.at(sweeps, sweep, self._judge if has_arrived else None, stopped_by)
        following = sweeps.towards(min(sweep.number + 1, MOST_SWEEPS))
        is_last = following.number == sweep.number
        return Frame(self._problem, stage, None if is_last else following), has_arrived


class SweepPlayer(Player):
    """`shown` is the latest that the worker has reached on its way to `frame`."""

    FOLLOWS_FILE = True
    choice = PlanChoice()
    shown: Frame | None = None
    _planning: Planning | None = None
    _accepted: tuple[PlanChoice, Planning] | None = None
    _is_waiting = _to_change = False

    def choose(self, choice: PlanChoice) -> None:
        """Starts again from zero. If the choice is refused, the one before it goes on."""

        def build(session: Session) -> Planning:
            return Planning(session.training.run.problem, choice)

        def begin(planning: Planning) -> None:
            self._accepted = choice, planning
            if self.choice is choice:
                self._planning = planning
                self._ask()

        def go_back() -> None:
            if self.choice is choice and self._accepted:
                (self.choice, self._planning), self.frame = self._accepted, frame
                self._ask()
            elif self.choice is choice and choice.policy:
                self.choose(choice._replace(policy=""))

        frame = self.frame
        self.choice, self._planning, self.frame, self.last = choice, None, 0, END
        self._is_waiting = self._to_change = False
        self._worker.ask(build, begin, go_back)

    def plan_again(self) -> None:
        """Up to the same sweep, or to the end, in the world that has replaced this one."""
        frame = END if self.frame == self.last else self.frame
        self.shown = self._accepted = None
        self.choose(self.choice._replace())
        self.frame = frame

    def go_to(self, frame: int) -> None:
        self._to_change = False
        super().go_to(frame)
        self._ask()

    def go_to_change(self) -> None:
        """On to policy iteration's next change of policy, or else to the end."""
        self._to_change, self.frame = True, min(self.frame + 1, self.last)
        self._ask()

    def _ask(self) -> None:
        if (planning := self._planning) and not (self._is_waiting or self._is_closed):
            self._is_waiting, asked = True, (min(self.frame, MOST_SWEEPS), self._to_change)
            self._worker.ask(
                lambda session: planning.towards(*asked), partial(self._receive, planning, asked)
            )

    def _receive(
        self, planning: Planning, asked: tuple[int, bool], found: tuple[Frame, bool]
    ) -> None:
        if planning is not self._planning or self._is_closed:
            return
        (self.shown, has_arrived), self._is_waiting = found, False
        is_wanted = asked == (min(self.frame, MOST_SWEEPS), self._to_change)
        if self.shown.next is None:
            self.last = self.shown.number
        if has_arrived and is_wanted:
            self.frame, self._to_change = self.shown.number, False
        else:
            self._ask()
        self._on_move()
