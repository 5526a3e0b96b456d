"""Schedules as records, which compiled code can read."""

from typing import Any

import numpy as np

from tui_rl.jit.kernels import inlined
from tui_rl.settings.schedules import CLOCKS, FORMS, Schedule

Record = Any
"""One element of a structured array."""

EXP, LINEAR, INVERSE = range(len(FORMS))
PER_EPISODE, PER_STEP, PER_VISIT = range(len(CLOCKS))

# `origin` is the tick at which the schedule was set.
SCHEDULE = np.dtype(
    [
        *((name, "f8") for name in ("start", "end", "pace", "settles_at")),
        *((name, "i8") for name in ("form", "clock", "origin")),
    ]
)


def schedule_record(schedule: Schedule, origin: int) -> tuple[float, ...]:
    form = list(FORMS).index(schedule.form) if schedule.form in FORMS else EXP
    shape = (schedule.start, schedule.end, schedule.pace, min(schedule.settles_at, 1e300))
    return (*shape, form, CLOCKS.index(schedule.clock), origin)


def as_dict(fields: tuple[float, ...]) -> Record:
    """A schedule's record for `level` in plain Python, which reads a dict far faster."""
    return dict(zip(SCHEDULE.names or (), fields, strict=True))


@inlined
def level(schedule: Record, tick: int) -> float:
    """A schedule's value at one tick of its clock."""
    elapsed = float(tick - schedule["origin"])
    start: float = schedule["start"]
    end: float = schedule["end"]
    pace: float = schedule["pace"]
    if elapsed >= schedule["settles_at"]:
        return end
    if schedule["form"] == INVERSE:
        return start * pace / (pace + elapsed)
    if schedule["form"] == LINEAR:
        return start + (end - start) * elapsed / pace
    return max(end, start * float(pace**elapsed))


@inlined
def current(schedule: Record, at: Record) -> float:
    """Its value at the position `at`."""
    return level(schedule, at["episodes"] if schedule["clock"] == PER_EPISODE else at["steps"])


@inlined
def changes_each_step(schedule: Record, steps: int) -> bool:
    return bool(
        schedule["clock"] == PER_STEP and steps - schedule["origin"] < schedule["settles_at"]
    )
