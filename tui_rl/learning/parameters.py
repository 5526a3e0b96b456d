"""The settings that the loop and a learner read, as one record."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.learning.position import Position
from tui_rl.learning.registry import LEARNERS
from tui_rl.learning.schedules import SCHEDULE, schedule_record
from tui_rl.settings.declarations import SETTINGS, Hyperparameters, Settings
from tui_rl.settings.schedules import Schedule

Parameters = NDArray[np.void]
"""An array of one record. `exploration` is the schedule of ε, or of the temperature."""

# The types that a learner's own setting may have.
FIELD_TYPES = {float: "f8", int: "i8", bool: "i8", str: "i8"}


class Origins(NamedTuple):
    """The tick of its clock at which each schedule was set."""

    alpha: int = 0
    exploration: int = 0

    def after_change(self, before: Settings, after: Settings, at: Position) -> Origins:
        """A schedule that has changed starts from now."""
        restarted = {
            name: tick_of(schedule, at)
            for name in self._fields
            if (schedule := getattr(after, name)) != getattr(before, name)
        }
        return self._replace(**restarted)


def tick_of(schedule: Schedule, at: Position) -> int:
    return {"episode": at.episodes, "step": at.steps, "visit": 0}[schedule.clock]


@cache
def parameters_type(algorithm: str) -> np.dtype[np.void]:
    declared = Hyperparameters.__annotations__
    own = [(name, FIELD_TYPES[declared[name]]) for name in LEARNERS[algorithm].settings]
    counts = [(name, "i8") for name in ("max_steps", "seed", "random_ties")]
    reals = [(name, "f8") for name in ("gamma", "initial_q")]
    return np.dtype([("alpha", SCHEDULE), ("exploration", SCHEDULE), *reals, *counts, *own])


def parameters_of(settings: Settings, discount: float, origins: Origins) -> Parameters:
    values = (
        schedule_record(settings.alpha, origins.alpha),
        schedule_record(settings.exploration, origins.exploration),
        discount,
        settings.initial_q,
        settings.max_steps,
        settings.seed,
        settings.ties == "random",
        *(_number(name, getattr(settings, name)) for name in LEARNERS[settings.algorithm].settings),
    )
    return np.array([values], parameters_type(settings.algorithm))


def _number(name: str, value: Any) -> Any:
    """A choice is its place among the options."""
    return SETTINGS[name].options.index(value) if isinstance(value, str) else value
