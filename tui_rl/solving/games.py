"""Minimax values of a zero-sum game with strictly alternating turns."""

import numpy as np

from tui_rl.worlds.dynamics import Dynamics, Floats, Indices, best_of

SETTLED = 1e-14


def minimax_values(dynamics: Dynamics, discount: float, values: Floats | None = None) -> Floats:
    """Each state's value to the agent who moves there, by value iteration from `values`."""
    previous = np.zeros(dynamics.states) if values is None else values
    while True:
        latest: Floats = best_of(dynamics.action_values(previous, discount))
        if np.abs(latest - previous).max() <= SETTLED * np.abs(latest).max():
            return latest
        previous = latest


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
