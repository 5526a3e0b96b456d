"""Trains a run to its end with no app."""

import time
from collections.abc import Callable

from tui_rl.runs.batches import Batches
from tui_rl.runs.events import Change
from tui_rl.runs.run import NEVER, Run
from tui_rl.settings.choices import Choices
from tui_rl.settings.declarations import LENGTHS

BATCH_SECONDS = 0.05


def train_to_end(run: Run, carry_on: Callable[[], bool] = lambda: True) -> float:
    """Asks `carry_on` before each batch. Returns the seconds trained."""
    began, batches = time.perf_counter(), Batches(BATCH_SECONDS)
    while not run.ending and carry_on():
        batches.run(run.advance, NEVER)
    return time.perf_counter() - began


def extend(run: Run, lengths: Choices) -> None:
    """Gives the run a new total, unless it has that one or has passed it."""
    at = run.position
    wanted = {name: lengths.get(name) for name in LENGTHS}
    passed = any(limit is not None and limit < getattr(at, name) for name, limit in wanted.items())
    same = all(limit == getattr(run.settings, name) for name, limit in wanted.items())
    if lengths and not (passed and run.ending) and (not same or run.ending == "budget"):
        run.apply(Change(dict(lengths)))


def share_done(run: Run) -> float:
    """Of the run's length, or for `episodes auto` of its budget."""
    at, settings = run.position, run.settings
    if run.ending and not run.fault:
        return 1.0
    if run.is_open_ended:
        return min(1.0, (at.steps - run.stage.steps) / run.problem.budget)
    return max(at.episodes / (settings.episodes or NEVER), at.steps / (settings.steps or NEVER))
