"""Minimax values of a zero-sum game with strictly alternating turns."""

import math

import numpy as np

from tui_rl.solving.evaluation import greedy, policy_values
from tui_rl.support.progress import report
from tui_rl.worlds.dynamics import Dynamics, Floats, Indices, best_of

SETTLED = 1e-14
SWEEPS_PER_SOLVE = 1000


def minimax_values(dynamics: Dynamics, discount: float, values: Floats | None = None) -> Floats:
    """Each state's value to the agent who moves there, by value iteration from `values`."""

    def sweep(values: Floats) -> tuple[Floats, float]:
        latest = best_of(dynamics.action_values(values, discount))
        return latest, float(np.abs(latest - values).max())

    latest, change = np.zeros(dynamics.states) if values is None else values, math.inf
    while True:
        earlier_change = change
        for _ in range(SWEEPS_PER_SOLVE):
            report(is_round=True)
            latest, change = sweep(latest)
            if change <= SETTLED * np.abs(latest).max():
                return latest
        if change >= earlier_change:
            # A contraction always shrinks the change, so what is left is rounding.
            return latest
        # With γ near 1 a drawn game settles slowly, while the greedy policy's values are exact.
        solved = policy_values(dynamics, greedy(dynamics.action_values(latest, discount)), discount)
        latest, change = min((latest, change), sweep(solved), key=lambda pair: pair[1])


def against_best_response(
    dynamics: Dynamics, policy: Indices, agent: int, discount: float, optimum: Floats
) -> float:
    """The first agent's value when `agent` keeps to `policy` and the other answers perfectly."""
    half = dynamics.states // 2
    own = np.arange(agent * half, (agent + 1) * half)

    def bound(part: np.ndarray) -> np.ndarray:
        part = part.copy()
        part[own] = part[own, policy[own], None]
        return part

    bound_game = dynamics._replace(
        next=bound(dynamics.next), reward=bound(dynamics.reward), event=bound(dynamics.event)
    )
    values = minimax_values(bound_game, discount, optimum)
    return float(dynamics.start_chance @ values[dynamics.starts])
