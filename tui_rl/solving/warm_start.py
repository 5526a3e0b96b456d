"""Modified policy iteration: a cheap way to a nearly best policy, which the solver then proves."""

import numpy as np

from tui_rl.solving.chains import steps_by_row
from tui_rl.solving.evaluation import greedy
from tui_rl.support.progress import report
from tui_rl.worlds.dynamics import ENDS, Dynamics, Floats, Indices, Ragged

MOST_ROUNDS = 12
SWEEPS_A_ROUND = 6


def approach_optimum(dynamics: Dynamics, ragged: Ragged, gamma: float, policy: Indices) -> Floats:
    """Improves `policy` in place, and returns a guess at its values. γ is below 1."""
    steps, states = steps_by_row(dynamics, ragged.first), np.arange(dynamics.states)
    reward = np.add.reduceat(dynamics.chance * dynamics.reward, steps.indptr[:-1])
    row = ragged.row.astype(np.intp)
    values = before = np.zeros(dynamics.states)
    for round in range(MOST_ROUNDS):
        report(is_round=True)
        better = greedy((reward + gamma * (steps @ values))[row])
        if round and np.array_equal(better, policy):
            break
        policy[:] = better
        taken = row[states, policy]
        moves, paid = steps[taken], reward[taken]
        for _ in range(SWEEPS_A_ROUND):
            before, values = values, paid + moves @ (gamma * values)
    if dynamics.event.max() < ENDS:
        # Where nothing ends, what is still missing is soon the same in every state.
        values += gamma / (1 - gamma) * (values - before).mean()
    return values
