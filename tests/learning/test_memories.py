"""Compiled code checks no bounds, so a saved memory must be refused if it could lead past them."""

import numpy as np
import pytest

from tests.helpers import finished_run
from tui_rl.jit.kernels import interpreting

FAR = 10**6
FIRST_VISIT = {"algorithm": "monte-carlo", "visits": "first"}
N_STEP, PLUS = {"algorithm": "n-step-sarsa"}, {"algorithm": "dyna-q-plus"}


@pytest.mark.parametrize(
    ("settings", "array", "column", "value"),
    [
        (N_STEP, "moves", "state", FAR),
        (N_STEP, "moves", "action", 3),
        # Only `low` can recharge.
        (N_STEP, "moves", ["state", "action"], (0, 2)),
        (N_STEP, "moves", "reward", np.nan),
        (N_STEP, "counts", 0, 5),
        (N_STEP, "counts", 1, 4),
        (N_STEP, "updates", "new", np.inf),
        (PLUS, "known", 0, FAR),
        (PLUS, "known", 0, 2),
        (PLUS, "counts", 0, 6),
        (PLUS, "counts", 1, 0),
        (PLUS, "tried_at", 0, FAR),
        (PLUS, "tried_at", 0, 0),
        (FIRST_VISIT, "earlier", 0, 10),
        (FIRST_VISIT, "earlier", 0, -1),
        (FIRST_VISIT, "moves", "state", FAR),
        (FIRST_VISIT, "firsts", "returns", -1),
        (FIRST_VISIT, "updates", "old", np.nan),
    ],
)
def test_a_memory_that_training_could_not_leave_is_invalid(settings, array, column, value):
    with interpreting():
        run = finished_run("recycling-robot", max_steps=10, steps=60, **settings)
    memory, is_valid = run.tables.memory, run.problem.learner.memory.is_valid
    assert is_valid(memory, run.q, run.position)
    getattr(memory, array)[column] = value
    assert not is_valid(memory, run.q, run.position)
