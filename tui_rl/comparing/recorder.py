"""Keeps what the recording loop notes in one run, and turns it into the metric's values."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.comparing.judging import PolicyJudge
from tui_rl.comparing.setup import Phase, Setup
from tui_rl.learning.recording import Log
from tui_rl.runs.measuring import UNMET
from tui_rl.runs.metrics import STEP, Readings
from tui_rl.solving.evaluation import greedy
from tui_rl.worlds.dynamics import Floats

AT_ONCE = np.array([0, UNMET])


class Noted(NamedTuple):
    """Greedy policies, the episodes after which they were, and the judge of the world then."""

    policies: NDArray[np.unsignedinteger]
    episodes: list[int]
    judge: PolicyJudge


class Recorder:
    """Judging takes longer than a small run's training. So a check only notes the greedy policy,
    and at the end these are judged backwards, as far as the first that is not optimal.
    """

    def __init__(self, setup: Setup) -> None:
        self._setup, self._first_log = setup, _blank_log(setup, setup.phases[0])
        self._cursor, self._chosen = self._first_log.cursor, self._first_log.chosen
        self._action_type = np.min_scalar_type(setup.problem.world.dynamics.actions)
        self.begin()

    def begin(self) -> None:
        self._phases = iter(self._setup.phases)
        self._phase, self.log = next(self._phases), self._first_log
        self._cursor.fill(0)
        self._chosen.fill(0)
        self._values: list[Floats] = []
        self._counts: list[Floats] = []
        self._in_hand: list[Floats] = []
        self._noted: list[Noted] = []
        self._falls = 0.0

    def change_world(self, visits: NDArray[np.int64]) -> None:
        self._take_readings()
        self._take_notes()
        falls, self._phase, self._falls = self.falls(visits), next(self._phases), 0.0
        # The choices so far count by the old world's chances, and not by the new one's.
        self._falls = falls - self.falls(visits)
        log, self._cursor["check"] = _blank_log(self._setup, self._phase), 0
        self.log = log._replace(cursor=self._cursor, chosen=self._chosen)

    def make_room(self) -> None:
        _, _, readings, notes, *_ = self._cursor.item()
        if readings == len(self.log.q):
            self._take_readings()
        if notes == len(self.log.policies):
            self._take_notes()

    def last_log(self) -> Log | None:
        """One that takes a reading at once, unless the run has ended on its last point."""
        self.make_room()
        if self.log.points[self._cursor.item()[0]] == UNMET:
            return None
        self._cursor["point"] = 0
        return self.log._replace(points=AT_ONCE)

    @property
    def finished_return(self) -> float:
        """Of all the episodes that had ended at the last reading."""
        return float(self._cursor.item()[-1])

    def falls(self, visits: NDArray[np.int64]) -> float:
        """How many episodes ended short of the goal. Under chance, how many these choices would."""
        chances = self._phase.falls
        return self._falls + (0.0 if chances is None else float((visits * chances).sum()))

    def measured(self) -> tuple[Floats, Floats | None, Floats | None]:
        """At every reading: the gauge's values, its counts, and a row about the episode in hand.

        That has the steps of the episodes that ended, its own steps, and its own value.
        """
        self._take_readings()
        counts, in_hand = (
            _joined(each) if each else None for each in (self._counts, self._in_hand)
        )
        return _joined(self._values), counts, in_hand

    def judged(self, q: Floats, episodes: int) -> tuple[float, int | None]:
        """The greedy policy's return, and the episode of the check from which it stayed optimal."""
        log, judge, notes = self.log, self._phase.judge, self._cursor.item()[3]
        log.policies[notes], log.noted_at[notes] = greedy(q), episodes
        policies, noted_at = log.policies[: notes + 1], log.noted_at[: notes + 1].tolist()
        keys, since = judge.keys(policies), None
        greedy_return = judge.expected_return(policies[-1], keys[-1])
        while True:
            for optimal in judge.optimal_backwards(policies, keys):
                if not optimal:
                    return greedy_return, since
                since = noted_at.pop()
            if not self._noted:
                return greedy_return, since
            packed, noted_at, judge = self._noted.pop()
            keys = judge.keys(policies := packed.astype(np.uint32))

    def _take_readings(self) -> None:
        if not (count := self._cursor.item()[2]):
            return
        log, gauge = self.log, self._phase.gauge
        readings = Readings._make((*log.numbers[:, :count], log.choices[:count], log.q[:count]))
        self._values.append(gauge.values(readings).copy())
        if gauge.counts:
            self._counts.append(gauge.counts(readings).copy())
        if gauge.in_hand and log.by_step:
            columns = (readings.lengths, readings.episode_steps, gauge.in_hand(readings))
            self._in_hand.append(np.column_stack(columns))
        self._cursor["readings"] = 0

    def _take_notes(self) -> None:
        log, notes = self.log, self._cursor.item()[3]
        policies = log.policies[:notes].astype(self._action_type)
        self._noted.append(Noted(policies, log.noted_at[:notes].tolist(), self._phase.judge))
        self._cursor["notes"] = 0


def _blank_log(setup: Setup, phase: Phase) -> Log:
    shape, gauge = setup.problem.world.dynamics.shape, phase.gauge
    states = (gauge.q_states, gauge.choice_states)
    return Log.blank(
        shape, setup.by == STEP, setup.points.at, *states, phase.checks, gauge.only_best
    )


def _joined(parts: list[Floats]) -> Floats:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)
