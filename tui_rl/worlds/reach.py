"""Which states lead to which, under any policy and with any luck."""

import numpy as np
lazy from scipy.sparse import csr_array
lazy from scipy.sparse.csgraph import breadth_first_order

from tui_rl.worlds.dynamics import GOAL, Dynamics, Flags, Indices


def reached_from(dynamics: Dynamics, starts: Indices) -> Flags:
    # An ending leads back to the hub, which adds nothing.
    onward = np.where(dynamics.goes_on, dynamics.next, dynamics.states)
    return _from_hub(_with_hub(dynamics, onward, starts))


def leads_to_goal(dynamics: Dynamics) -> Flags:
    """By state."""
    stays = dynamics.by_outcome(np.arange(dynamics.states, dtype=np.uint32))
    onward = np.where(dynamics.goes_on, dynamics.next, stays)
    onward[dynamics.event == GOAL] = dynamics.states
    return _from_hub(_with_hub(dynamics, onward, dynamics.starts[:0]).T)


def _with_hub(dynamics: Dynamics, onward: Indices, from_hub: Indices) -> csr_array:
    """A graph of the states and one more node. `onward` is by outcome."""
    states, heads = dynamics.states, np.append(onward, from_hub)
    first = np.append(dynamics.entry(np.arange(states), 0), (onward.size, len(heads)))
    edges = (np.ones(len(heads)), heads.astype(np.int32), first.astype(np.int32))
    return csr_array(edges, shape=(states + 1, states + 1))


def _from_hub(graph: csr_array) -> Flags:
    reached = np.zeros(graph.shape[0], bool)
    reached[breadth_first_order(graph, len(reached) - 1, return_predecessors=False)] = True
    return reached[:-1]
