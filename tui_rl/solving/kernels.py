"""The solver's compiled graph walks. Callers allocate, which keeps compiling short."""

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import Kernel
from tui_rl.jit.priority_queue import Queue, pop, push
from tui_rl.worlds.dynamics import ENDS, GOAL, Dynamics, Flags, Floats, Indices

# Columns of what `follow_paths` finds for a state.
VALUE, RETURN, STEPS = range(3)
# A state's ending is one of these, or the event that ends its path.
UNSEEN, ON_PATH, LOOPS = range(3)
# Smaller numbers lose precision, so a smaller gain may be rounding.
UNDERFLOW = 1e-300


@Kernel
def link_predecessors(dynamics: Dynamics, first: Indices, earlier: Indices) -> None:
    """Chains the outcomes that lead to each state. Links count from 1, and 0 ends a chain."""
    states, actions, outcomes = dynamics.next.shape
    link = 0
    for state in range(states):
        for action in range(actions):
            for outcome in range(outcomes):
                link += 1
                if dynamics.event[state, action, outcome] < ENDS:
                    following = dynamics.next[state, action, outcome]
                    earlier[link] = first[following]
                    first[following] = link


@Kernel
def improve(
    dynamics: Dynamics,
    first: Indices,
    earlier: Indices,
    discount: float,
    tolerance: float,
    values: Floats,
    policy: Indices,
    queue: Queue,
    spent: Flags,
) -> int:
    """Raises `values` by Bellman backups, spreading each gain backwards, best state first.

    Where moves only cost, this is Dijkstra's search, and one call is exact. A state spreads its
    gain once a call, and is then `spent`. Returns the number of gains.
    """
    states, actions, outcomes = dynamics.next.shape
    gains = swept = link = 0
    while True:
        if swept < states * actions:
            pair = swept
            swept += 1
        elif link:
            pair = link - 1 if outcomes == 1 else (link - 1) // outcomes
            link = earlier[link]
        elif queue.size[0]:
            best = pop(queue)
            spent[best], link = True, first[best]
            continue
        else:
            return gains

        state, action = divmod(pair, actions)
        backup = scale = 0.0
        for outcome in range(outcomes):
            chance = dynamics.chance[state if len(dynamics.chance) > 1 else 0, action, outcome]
            reward, ahead = dynamics.reward[state, action, outcome], 0.0
            if dynamics.event[state, action, outcome] < ENDS:
                ahead = discount * values[dynamics.next[state, action, outcome]]
            if chance > 0:
                backup += chance * (reward + ahead)
                scale += chance * (abs(reward) + abs(ahead))
        if backup - tolerance * scale - UNDERFLOW > values[state]:
            gains += 1
            values[state], policy[state] = backup, action
            if not spent[state]:
                push(queue, state, backup)


@Kernel
def follow_paths(
    dynamics: Dynamics,
    policy: Indices,
    roots: Indices,
    discount: float,
    found: Floats,
    endings: NDArray[np.uint8],
    path: Indices,
) -> None:
    """Fills `found` and `endings` for the states on the paths from `roots`, without chance."""
    flip = -1.0 if discount < 0 else 1.0
    for root in roots:
        state, depth, ending = root, 0, LOOPS
        value = total = steps = 0.0
        while endings[state] == UNSEEN:
            endings[state], path[depth] = ON_PATH, state
            depth += 1
            event = dynamics.event[state, policy[state], 0]
            if event >= ENDS:
                ending = event
                break
            state = dynamics.next[state, policy[state], 0]
        if ending == LOOPS and endings[state] == ON_PATH:
            weight = 1.0
            for back in range(depth - 1, -1, -1):
                reward = dynamics.reward[path[back], policy[path[back]], 0]
                value, total = reward + discount * value, reward + flip * total
                weight *= discount
                if path[back] == state:
                    break
            # Without a discount this divides by zero, and gives the infinity of the right sign.
            value = value / (1 - weight) if value else 0.0
            total = total * np.inf if total else 0.0
            steps = np.inf
        elif ending == LOOPS:
            ending = endings[state]
            value, total, steps = found[state, VALUE], found[state, RETURN], found[state, STEPS]
        for back in range(depth - 1, -1, -1):
            state = path[back]
            reward = dynamics.reward[state, policy[state], 0]
            value, total, steps = reward + discount * value, reward + flip * total, steps + 1
            found[state, VALUE], found[state, RETURN], found[state, STEPS] = value, total, steps
            endings[state] = ending


@Kernel
def spread(
    dynamics: Dynamics,
    policy: Indices,
    flip: float,
    horizon: int,
    states: Indices,
    mass: Floats,
    onward: Floats,
) -> tuple[float, float]:
    """An episode's expected return and chance of a goal, by moving `mass` forward step by step.

    `states` lists all that the policy can reach. `onward` starts as zeros.
    """
    expected = wins = 0.0
    sign = 1.0
    for _ in range(horizon):
        left = 0.0
        for state in states:
            share, action = mass[state], policy[state]
            mass[state] = 0.0
            # Smaller shares change no result, and subnormal numbers are slow.
            for outcome in range(dynamics.next.shape[2] if share > 1e-30 else 0):
                row = state if len(dynamics.chance) > 1 else 0
                moved = share * dynamics.chance[row, action, outcome]
                expected += sign * moved * dynamics.reward[state, action, outcome]
                event = dynamics.event[state, action, outcome]
                if event == GOAL:
                    wins += moved
                elif event < ENDS:
                    onward[dynamics.next[state, action, outcome]] += moved
                    left += moved
        if left < 1e-14:
            break
        mass, onward, sign = onward, mass, sign * flip
    return float(expected), float(wins)


@Kernel
def first_best_actions(q: Floats, policy: Indices) -> None:
    """NumPy's `argmax` is slow along short rows."""
    for state in range(q.shape[0]):
        best, first = q[state, 0], 0
        for action in range(1, q.shape[1]):
            if q[state, action] > best:
                best, first = q[state, action], action
        policy[state] = first
