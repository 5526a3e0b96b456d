"""What is said of a run's world and of its greedy policy. Each is slow, and is found only once."""

from functools import partial
from typing import NamedTuple

from tui_rl.analysis import narration
from tui_rl.analysis.findings import Finding
from tui_rl.analysis.judging import known_before_training
from tui_rl.analysis.verdict import Verdict
from tui_rl.maps.doubts import guess_in_words
from tui_rl.maps.model import Table
from tui_rl.problems.problem import Problem
from tui_rl.runs.run import Run
from tui_rl.session.background import Background
from tui_rl.session.snapshot import Trail
from tui_rl.solving.optimum import Optimum
from tui_rl.support.progress import CancelledError

JUDGING = "Judging the greedy policy"


class Notes(NamedTuple):
    """What can be said of a world before any training."""

    optimum: Optimum
    reading: str
    guess: str
    findings: list[Finding]


class Judgement(NamedTuple):
    verdict: Verdict
    trail: Trail


class Judging:
    """`check` and `judge` raise if cancelled. A snapshot must be made all the same, so `notes`
    and `judgement` do without, and do not try again.
    """

    def __init__(self, background: Background) -> None:
        self._background = background
        self._notes: Notes | None = None
        self._moment: object = None
        self._judgement: Judgement | None = None

    def check(self, problem: Problem, if_cancelled: str = "") -> Notes:
        work = partial(known_before_training, problem)
        return self._note(problem, self._background.run("Checking the map", work, if_cancelled))

    def notes(self, problem: Problem) -> Notes:
        if self._notes and self._notes.optimum is problem.optimum:
            return self._notes
        try:
            return self.check(problem)
        except CancelledError:
            self._background.remark("Cancelled. The map has not been checked.")
            return self._note(problem, [])

    def judge(self, run: Run) -> Judgement:
        moment = _moment_of(run)
        if self._judgement is None or self._moment != moment:
            work = partial(_judge, run, self.notes(run.problem).findings)
            self._judgement, self._moment = self._background.run(JUDGING, work), moment
        return self._judgement

    def judgement(self, run: Run) -> Judgement | None:
        if self._moment != (moment := _moment_of(run)):
            try:
                self.judge(run)
            except CancelledError:
                self._background.remark("Cancelled. The run has no verdict.")
                self._judgement, self._moment = None, moment
        return self._judgement

    def _note(self, problem: Problem, findings: list[Finding]) -> Notes:
        map = problem.map
        is_bundled = map.path is None and not isinstance(map.table, Table) and map.description
        reading = map.description if is_bundled else narration.describe_reading(map)
        shortest = narration.describe_shortest(problem)
        self._notes = Notes(problem.optimum, f"{reading} {shortest}", guess_in_words(map), findings)
        return self._notes


def _moment_of(run: Run) -> object:
    """A driven move after a rewind leads to another table at the same step."""
    return run.problem, run.position.steps, run.events[: run.applied]


def _judge(run: Run, known: list[Finding]) -> Judgement:
    verdict = run.judge(known)
    return Judgement(verdict, Trail.of(verdict.route))
