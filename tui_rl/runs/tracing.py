"""Measures metrics along a replay of a run, so that training itself records nothing for them."""

import math
import time
from collections.abc import Sequence
from functools import partial

import numpy as np

from tui_rl.problems.problem import Problem
from tui_rl.runs.batches import Batches
from tui_rl.runs.curves import Record, Trace, needs_replay, require_curve
from tui_rl.runs.measuring import affordable_points, stride_for
from tui_rl.runs.metrics import EPISODE, Gauge, Metric, Readings
from tui_rl.runs.moments import so_far
from tui_rl.runs.replay import Script, UncheckedRun
from tui_rl.runs.run import NEVER, Run
from tui_rl.support.errors import InputError
from tui_rl.support.progress import report

MOST_POINTS = 1024
# What all the points of a curve may read, in entries of the Q-table.
MOST_ENTRIES = 2**26
BATCH_SECONDS = 0.02


class Tracer:
    """Keeps its replay between calls, and so follows a run that goes on at little cost."""

    def __init__(self, script: Script, metrics: Sequence[Metric], by: str) -> None:
        self._metrics, self._by = metrics, by
        # A choice is found in the present world, since its cell may once have been a wall.
        self._gauges = [metric.gauge(script.problem) for metric in metrics]
        self._gauged: Problem = script.problem
        self._run = script.first_moment(UncheckedRun)
        self._batches = Batches(BATCH_SECONDS)
        effort = self._gauges[0].effort(script.problem)
        self._most = affordable_points(effort, MOST_ENTRIES, MOST_POINTS)
        self._points = {0: self._read()}

    @property
    def reached(self) -> Script:
        return Script.of(self._run)

    def advance(self, script: Script, goal: int, seconds: float = math.inf) -> list[Trace]:
        """Replays towards `goal` episodes or steps of `script`, which `reached` must lead to."""
        run, by, deadline = self._run, self._by, time.monotonic() + seconds
        run.events = list(script.events)
        stride = stride_for(goal, self._most)
        points = {x: read for x, read in self._points.items() if x % stride == 0 or x == goal}
        while (x := so_far(run.position, by)) < goal and time.monotonic() < deadline:
            report()
            if run.ending:
                raise InputError("this run's events do not lead to its last step")
            point = min(x + stride - x % stride, goal)
            if by == EPISODE:
                self._batches.run(partial(run.advance, to_episode=point), NEVER)
            else:
                self._batches.run(run.advance, point - x)
            if so_far(run.position, by) == point:
                points[point] = self._read()
        self._points, xs = points, np.array([*points], np.int64)
        # By metric: its values and its counts, each by point.
        read = np.array([*points.values()]).transpose(1, 2, 0)
        return [
            Trace(xs[1:], np.diff(values), np.diff(counts)) if gauge.counts else Trace(xs, values)
            for gauge, (values, counts) in zip(self._gauges, read, strict=True)
        ]

    def _read(self) -> list[tuple[float, float]]:
        """Each metric's value and count. Those of a mean are totals since the run began."""
        run = self._run
        if self._metrics[0].reads_q and run.problem is not self._gauged:
            self._gauged = run.problem
            self._gauges = [metric.gauge(run.problem) for metric in self._metrics]
        return [_reading(gauge, run) for gauge in self._gauges]


def _reading(gauge: Gauge, run: Run) -> tuple[float, float]:
    if gauge.counts is None:
        return gauge.of_table(run.q), 1.0
    choices = run.tables.visits[gauge.choice_states].sum(axis=0, dtype=np.float64)
    readings = Readings(choices=choices[None])
    return gauge.values(readings).item(), gauge.counts(readings).item()


def trace_of(run: Run, metric: Metric, by: str) -> Trace:
    """A replay takes about as long as the run has trained."""
    require_curve(metric, run.problem)
    if needs_replay(metric, run.problem):
        script = Script.of(run)
        return Tracer(script, [metric], by).advance(script, so_far(run.position, by))[0]
    return Record.of(run).trace(metric, by, run.problem)
