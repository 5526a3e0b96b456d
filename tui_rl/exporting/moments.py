"""Replays a run, and keeps the few moments between which its picture changes most evenly."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tui_rl.runs.batches import Batches
from tui_rl.runs.events import Edit, Scripted
from tui_rl.runs.replay import Script, UncheckedRun
from tui_rl.runs.run import NEVER, Run
from tui_rl.support.progress import report

REPLAY_SECONDS, BATCH_SECONDS = 20, 0.05
# A moment is looked at after this share of the steps since the world last changed, and at least
# so many times in the whole run.
GROWTH, LOOKS = 0.1, 40
# From here on looks are rarer, since each costs about as much as a step for every state.
MANY_STATES = 50_000
# How much the passing of time counts, beside a change of every arrow or of the whole scale.
WEIGHT_OF_TIME = 0.1


class Look[Picture](NamedTuple):
    """`values` are shares of their scale, and `actions` are by the same places or by none."""

    picture: Picture
    values: np.ndarray
    actions: np.ndarray


class Moment[Picture](NamedTuple):
    """`changed_at` is the step at which the world last changed, if it has."""

    steps: int
    episodes: int
    changed_at: int | None
    look: Look[Picture]


class Past[Picture](NamedTuple):
    """The last of `moments` is the run as it stands. A replay may have been `cut_at` a step."""

    moments: list[Moment[Picture]]
    cut_at: int | None


def past_of[Picture](run: Run, look: Callable[[Run], Look[Picture]], most: int) -> Past[Picture]:
    """Memory stays that of `most` moments, however long the run."""
    end, moments = run.position.steps, list[Moment[Picture]]()
    replay = Script.of(run).first_moment(UncheckedRun)
    edits = [each.steps for each in replay.events if isinstance(each.event, Edit | Scripted)]
    changed_at = None
    batches, deadline = Batches(BATCH_SECONDS), time.monotonic() + REPLAY_SECONDS
    # What a frame is worth is how far apart its neighbours would be without it.
    worths: dict[tuple[int, int], float] = {}

    def worth(index: int) -> float:
        before, after = moments[index - 1], moments[index + 1]
        if (key := (before.steps, after.steps)) not in worths:
            worths[key] = _difference(before, after) + _time_between(before, after, end)
        return worths[key]

    def keep(source: Run) -> None:
        at = source.position
        moment = Moment(at.steps, at.episodes, changed_at, look(source))
        if source is run or not moments or _difference(moments[-1], moment):
            moments.append(moment)
        if len(moments) > most:
            del moments[min(range(1, most), key=worth)]

    least_gap = 1 + (min(len(run.q), end // most) if len(run.q) >= MANY_STATES else 0)
    while (at := replay.position.steps) < end and not replay.ending:
        keep(replay)
        if time.monotonic() >= deadline:
            break
        gap = max(least_gap, min(int(GROWTH * (at - (changed_at or 0))), end // LOOKS))
        change = next((step for step in edits if step >= at), NEVER)
        aim = min(at + gap, end, max(change, at + 1))
        while (now := replay.position.steps) < aim and not replay.ending:
            report(now / end)
            batches.run(replay.advance, aim - now)
            if time.monotonic() >= deadline:
                break
        if change < replay.position.steps:
            changed_at = change
    reached, changed_at = replay.position.steps, max(edits, default=None)
    keep(run)
    return Past(moments, reached if reached < end else None)


def _difference[Picture](one: Moment[Picture], other: Moment[Picture]) -> float:
    values = np.abs(np.nan_to_num(one.look.values) - np.nan_to_num(other.look.values))
    turned = np.count_nonzero(one.look.actions != other.look.actions)
    places = max(1, np.count_nonzero(~np.isnan(other.look.values)))
    changed = one.changed_at != other.changed_at
    return float((np.minimum(values, 1).sum() + turned / 4) / places + changed)


def _time_between[Picture](one: Moment[Picture], other: Moment[Picture], end: int) -> float:
    growth = math.log((other.steps + 1) / (one.steps + 1)) / math.log(end + 2)
    return WEIGHT_OF_TIME * (growth + (other.steps - one.steps) / (end + 1))
