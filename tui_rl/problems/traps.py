"""Places where no episode can end. Without a discount, the costs there have no bound."""

import numpy as np

from tui_rl.settings.choices import Choices
from tui_rl.solving.evaluation import evaluate
from tui_rl.solving.iteration import surest_policy
from tui_rl.solving.optimality import TOLERANCE
from tui_rl.solving.optimum import Optimum
from tui_rl.solving.search import Graph
from tui_rl.worlds.dynamics import ENDS, Dynamics, Flags, Indices


def trap_on_the_way(optimum: Optimum, graph: Graph, chosen: Choices) -> str:
    """Names a trap that costs without end, if the way to the goal leads past one.

    Where the user gave the hole's reward or γ, the optimum may take a hole instead.
    """
    world, dynamics = optimum.world, optimum.world.dynamics
    lost = np.isneginf(optimum.values)
    if not (world.has_goal and lost.any()):
        return ""
    if not (lost[dynamics.starts].any() or len(_entries(dynamics, lost))):
        return ""
    surest = evaluate(dynamics, surest_policy(world, graph, optimum.policy), 1.0)
    if not lost[dynamics.starts].any():
        best = evaluate(dynamics, optimum.policy, 1.0)
        is_users = world.map.table or not {"gamma", "hole_reward"}.isdisjoint(chosen)
        if is_users or surest.goal_chance - best.goal_chance <= TOLERANCE:
            return ""
    entries = _entries(dynamics, graph.traps())
    on_the_way = entries[np.isin(entries, surest.states)]
    if not len(on_the_way) and not lost[dynamics.starts].any():
        return ""
    trap = int((on_the_way if len(on_the_way) else entries)[0])
    return (
        f"the way to the goal risks a trap at {world.space.name(trap)}, where "
        "no episode can end. With gamma 1, the costs there add up without bound."
    )


def _entries(dynamics: Dynamics, region: Flags) -> Indices:
    """The states of `region` that a move from outside it can lead to."""
    enters = (dynamics.event < ENDS) & region[dynamics.next] & dynamics.by_outcome(~region)
    entries: Indices = dynamics.next[enters]
    return entries
