"""Runs the training loop from point to point, and notes at each what a metric needs.

Going back to Python at each point would take far longer than a small world's episode.
"""

from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import Kernel, inlined
from tui_rl.jit.primitives import call
from tui_rl.learning.history import RETURN, STEPS, History
from tui_rl.learning.learner import NO_MEMORY
from tui_rl.learning.loop import Variant
from tui_rl.learning.parameters import Parameters
from tui_rl.learning.position import Limits, has_reached
from tui_rl.learning.registry import LEARNERS
from tui_rl.learning.schedules import Record
from tui_rl.learning.tables import Tables
from tui_rl.worlds.dynamics import RAGGED, Floats, Indices

# A log holds about this many numbers, and as many greedy actions. That stays in a core's cache.
ROOM = 2**15
# The rows of `Log.numbers`, in the order in which a metric reads them.
ENDED, RETURNS, LENGTHS, EPISODES, TOTAL_REWARD, EPISODE_STEPS, EPISODE_RETURN = NUMBERS = range(7)
# The next `point` and `check`, the `readings` and `notes` in the log, and totals at the last point.
CURSOR = np.dtype(
    [*((name, "i8") for name in ("point", "check", "readings", "notes", "ended")), ("paid", "f8")]
)


class Log(NamedTuple):
    """`points` count steps or episodes, and `checks` count steps. Neither has a last that is met.

    At a point, a reading goes into `numbers`, `q` and `choices`. `chosen` are the choices up to the
    last one. At a check, the greedy policy goes into `policies`, and the episodes into `noted_at`.
    """

    cursor: NDArray[np.void]
    by_step: bool
    points: NDArray[np.int64]
    numbers: Floats
    q_states: Indices
    q: Floats
    choice_states: Indices
    choices: Floats
    chosen: Floats
    checks: NDArray[np.int64]
    policies: Indices
    noted_at: NDArray[np.int64]

    @classmethod
    def blank(
        cls,
        shape: tuple[int, int],
        by_step: bool,
        points: NDArray[np.int64],
        q_states: Indices,
        choice_states: Indices,
        checks: NDArray[np.int64],
        only_best: bool = False,
    ) -> Log:
        """`shape` is that of the Q-table. With `only_best`, `q` gets each row's maximum alone."""
        states, actions = shape
        width = 1 if only_best else actions
        readings = min(len(points), ROOM // (len(NUMBERS) + len(q_states) * width) + 1)
        notes, chosen = min(len(checks), ROOM // states + 1), actions if len(choice_states) else 0
        return cls(
            np.zeros(1, CURSOR),
            by_step,
            points,
            np.empty((len(NUMBERS), readings)),
            q_states,
            np.empty((readings, len(q_states), width)),
            choice_states,
            np.empty((readings, chosen)),
            np.zeros(chosen),
            checks,
            np.empty((notes, states), np.uint32),
            np.empty(notes, np.int64),
        )


@inlined
def take_reading(
    log: Log, at: Record, q: Floats, visits: NDArray[np.int64], bucket: Floats
) -> None:
    cursor = log.cursor[0]
    row = cursor["readings"]
    cursor["paid"] += bucket[RETURN]
    log.numbers[ENDED, row] = at["episodes"] - cursor["ended"]
    log.numbers[RETURNS, row], log.numbers[LENGTHS, row] = bucket[RETURN], bucket[STEPS]
    log.numbers[EPISODES, row] = cursor["ended"] = at["episodes"]
    log.numbers[TOTAL_REWARD, row] = cursor["paid"] + at["episode_return"]
    log.numbers[EPISODE_STEPS, row] = at["episode_steps"]
    log.numbers[EPISODE_RETURN, row] = at["episode_return"]
    bucket[RETURN] = bucket[STEPS] = 0.0
    for index in range(len(log.q_states)):
        values = q[log.q_states[index]]
        if log.q.shape[2] == 1:
            best = values[0]
            for action in range(1, len(values)):
                best = max(best, values[action])
            log.q[row, index, 0] = best
        else:
            for action in range(len(values)):
                log.q[row, index, action] = values[action]
    for action in range(len(log.chosen)):
        chosen = 0
        for index in range(len(log.choice_states)):
            chosen += visits[log.choice_states[index], action]
        log.choices[row, action], log.chosen[action] = chosen - log.chosen[action], chosen
    cursor["readings"] += 1
    cursor["point"] += 1


@inlined
def note_policy(log: Log, at: Record, q: Floats) -> None:
    cursor = log.cursor[0]
    row = cursor["notes"]
    for state in range(q.shape[0]):
        first = 0
        for action in range(1, q.shape[1]):
            if q[state, action] > q[state, first]:
                first = action
        log.policies[row, state] = first
    log.noted_at[row] = at["episodes"]
    cursor["notes"] += 1
    cursor["check"] += 1


def record(
    loop: Any,
    world: Any,
    tables: Tables,
    parameters: Parameters,
    history: History,
    limits: Limits,
    log: Log,
) -> None:
    """Trains up to `limits`, or until the log is full. `history` must be `History.summed`."""
    at, cursor = tables.position[0], log.cursor[0]
    while True:
        if (at["steps"] if log.by_step else at["episodes"]) >= log.points[cursor["point"]]:
            take_reading(log, at, tables.q, tables.visits, history.buckets[0])
        if at["steps"] >= log.checks[cursor["check"]]:
            note_policy(log, at, tables.q)
        is_full = cursor["readings"] == len(log.q) or cursor["notes"] == len(log.policies)
        if is_full or has_reached(at, limits):
            return
        steps, episodes = min(limits.steps, log.checks[cursor["check"]]), limits.episodes
        if log.by_step:
            steps = min(steps, log.points[cursor["point"]])
        else:
            episodes = min(episodes, log.points[cursor["point"]])
        stop = Limits(steps, episodes, limits.goals, limits.watched, limits.forced)
        call(loop, (world, tables, parameters, history, stop))


def recording_loop(variant: Variant) -> Kernel[..., None]:
    """It takes the training loop by its address, so it serves all variants with the same arrays."""
    learner = LEARNERS[variant.algorithm]
    is_plain = learner.memory is NO_MEMORY and not learner.settings
    kind = "plain" if is_plain else variant.algorithm.replace("-", "_")
    return _recording_loop(kind, variant.outcomes == RAGGED)


@cache
def _recording_loop(kind: str, is_ragged: bool) -> Kernel[..., None]:
    # A kernel names its cache after its function, so each needs one of its own.
    return Kernel(FunctionType(record.__code__, globals()), f"{kind}_{is_ragged}")
