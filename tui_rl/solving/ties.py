"""Makes a Q-table say which of its tied actions is meant."""

import numpy as np

from tui_rl.solving.evaluation import greedy
from tui_rl.worlds.dynamics import Floats


def preferring(q: Floats, policy: np.ndarray) -> Floats:
    """With the policy's action one last digit ahead, where rounding or a tie would hide it."""
    q, hidden = q.copy(), np.flatnonzero(greedy(q) != policy)
    q[hidden, policy[hidden]] = np.nextafter(q[hidden].max(axis=1), np.inf)
    return q
