"""What the learners of a given policy's state values share.

They learn in the world of one action that the policy leaves, so the table's one column is V.
"""

from typing import Any

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Agent, State
from tui_rl.learning.learner import Estimate, LooksAt

NEXT_V = Estimate(LooksAt.ALL, "V(S′)", "V of the next state")


@inlined
def value(agent: Agent[Any], state: State) -> float:
    """V(state)"""
    return float(agent.q[state, 0])
