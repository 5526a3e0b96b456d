"""The solver's compiled graph walks. Callers allocate, which keeps compiling short."""

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import kernel
from tui_rl.jit.primitives import signed
from tui_rl.jit.priority_queue import Queue, pop, push
from tui_rl.worlds.dynamics import ENDS, GOAL, Dynamics, Flags, Floats, Indices
from tui_rl.worlds.spans import pair_of, span

# Columns of what `follow_paths` finds for a state.
VALUE, RETURN, STEPS = range(3)
# A state's ending is one of these, or the event that ends its path.
UNSEEN, ON_PATH, LOOPS = range(3)
# Relative differences below these are rounding: in sums along a path, and in a linear solve.
PATH_ROUNDING = 1e-13
SOLVE_ROUNDING = 1e-10
# Smaller numbers lose precision, so a smaller gain may be rounding.
UNDERFLOW = 1e-300
# In a ragged world, how much of its rewards' sizes counts towards an action's rounding. Their mean
# needs no linear solve, so a large fair bet must not hide a small real gain.
BET_SHARE = PATH_ROUNDING / SOLVE_ROUNDING
# The chance that an episode is still under way, below which none is.
NO_MASS = 1e-14
NEARLY_ALWAYS = 0.8


@kernel(lambda dynamics, *_: dynamics.next.size)
def link_predecessors(dynamics: Dynamics, first: Indices, earlier: Indices) -> None:
    """Chains the outcomes that lead to each state. Links count from 1, and 0 ends a chain."""
    for entry in range(dynamics.next.size):
        if dynamics.event.flat[entry] < ENDS:
            following = dynamics.next.flat[entry]
            earlier[entry + 1] = first[following]
            first[following] = entry + 1


@kernel(lambda dynamics, *_: 10 * dynamics.next.size)
def improve(
    dynamics: Dynamics,
    actions: int,
    chooses_outcomes: bool,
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
    outcomes, is_shared = dynamics.next.shape[-1], dynamics.chance.size < dynamics.next.size
    bet_share = BET_SHARE if dynamics.next.ndim == 1 else 1.0
    gains = swept = link = 0
    while True:
        if swept < dynamics.next.size:
            entry = swept
        elif link:
            entry, link = link - 1, signed(earlier[link])
        elif queue.size[0]:
            best = pop(queue)
            spent[best], link = True, signed(first[best])
            continue
        else:
            return gains

        pair = pair_of(dynamics.ragged, outcomes, entry)
        state, action = divmod(pair, actions)
        begin, count = (entry, 1) if chooses_outcomes else span(dynamics.ragged, outcomes, pair)
        swept = max(swept, begin + count)
        chances = action * outcomes if is_shared else begin
        backup = paid = bets = scale = 0.0
        for outcome in range(count):
            chance = 1.0 if chooses_outcomes else dynamics.chance.flat[chances + outcome]
            reward, ahead = dynamics.reward.flat[begin + outcome], 0.0
            if dynamics.event.flat[begin + outcome] < ENDS:
                ahead = discount * values[dynamics.next.flat[begin + outcome]]
            if chance > 0:
                backup += chance * (reward + ahead)
                paid, bets = paid + chance * reward, bets + chance * abs(reward)
                scale += chance * abs(ahead)
        scale += max(abs(paid), bet_share * bets)
        if backup - tolerance * scale - UNDERFLOW > values[state]:
            gains += 1
            values[state], policy[state] = backup, action
            if not spent[state]:
                push(queue, state, backup)


@kernel(lambda dynamics, *_: 2 * dynamics.next.size)
def keep_endless(
    dynamics: Dynamics, first: Indices, earlier: Indices, kept: Flags, left: Indices, lost: Indices
) -> None:
    """Drops each `kept` action that may lead to a state with none. `left` counts a state's."""
    outcomes, actions, waiting = dynamics.next.shape[-1], kept.shape[1], 0
    for state in range(len(left)):
        if left[state] == 0:
            lost[waiting], waiting = state, waiting + 1
    while waiting:
        waiting -= 1
        link = first[lost[waiting]]
        while link:
            state, action = divmod(pair_of(dynamics.ragged, outcomes, link - 1), actions)
            if kept[state, action]:
                kept[state, action] = False
                left[state] -= 1
                if left[state] == 0:
                    lost[waiting], waiting = state, waiting + 1
            link = earlier[link]


@kernel(lambda dynamics, policy, *_: 3 * len(policy))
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
            weight, size = 1.0, 0.0
            for back in range(depth - 1, -1, -1):
                reward = dynamics.reward[path[back], policy[path[back]], 0]
                value, total = reward + discount * value, reward + flip * total
                weight, size = weight * discount, size + abs(reward)
                if path[back] == state:
                    break
            if abs(total) <= PATH_ROUNDING * size:
                value, total = 0.0 if discount == 1 else value, 0.0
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


@kernel(lambda dynamics, actions, policy, flip, horizon, *_: horizon * dynamics.next.size / actions)
def spread(
    dynamics: Dynamics,
    actions: int,
    policy: Indices,
    flip: float,
    horizon: int,
    states: Indices,
    mass: Floats,
    onward: Floats,
) -> tuple[float, float]:
    """An episode's expected return and chance of a goal, by moving `mass` forward step by step.

    `states` lists all that the policy can reach. `onward` starts as zeros. After an even number of
    steps, `mass` is where they have led.
    """
    outcomes, is_shared = dynamics.next.shape[-1], dynamics.chance.size < dynamics.next.size
    expected = wins = 0.0
    sign = 1.0
    for _ in range(horizon):
        left = 0.0
        for state in states:
            share, action = mass[state], int(policy[state])
            mass[state] = 0.0
            begin, count = span(dynamics.ragged, outcomes, int(state) * actions + action)
            chances = action * outcomes if is_shared else begin
            # Smaller shares change no result, and subnormal numbers are slow.
            for outcome in range(count if share > 1e-30 else 0):
                moved = share * dynamics.chance.flat[chances + outcome]
                expected += sign * moved * dynamics.reward.flat[begin + outcome]
                event = dynamics.event.flat[begin + outcome]
                if event == GOAL:
                    wins += moved
                elif event < ENDS:
                    onward[dynamics.next.flat[begin + outcome]] += moved
                    left += moved
        if left < NO_MASS:
            break
        mass, onward, sign = onward, mass, sign * flip
    return float(expected), float(wins)


@kernel(lambda order, first, following, *_: len(order) + len(following))
def gauss_seidel(
    order: Indices, first: Indices, following: Indices, weights: Floats, pay: Floats, values: Floats
) -> None:
    """V(s) ← pay(s) + Σ weight × V(s′), in place. A state's entries begin at its `first`."""
    for state in order:
        total = pay[state]
        for entry in range(first[state], first[state + 1]):
            total += weights[entry] * values[following[entry]]
        values[state] = total


@kernel(lambda first, following, *_: len(first) + len(following))
def order_backwards(
    first: Indices, following: Indices, weights: Floats, order: Indices, seen: Flags
) -> None:
    """Puts each state after the one that it nearly always leads to, so one sweep serves a path."""
    done = 0
    for root in range(len(order)):
        state, end = root, done
        while not seen[state]:
            seen[state], order[end], end = True, state, end + 1
            for entry in range(first[state], first[state + 1]):
                if weights[entry] > NEARLY_ALWAYS:
                    state = signed(following[entry])
                    break
        for step in range((end - done) // 2):
            order[done + step], order[end - 1 - step] = order[end - 1 - step], order[done + step]
        done = end


@kernel(lambda q, policy: q.size / 4)
def first_best_actions(q: Floats, policy: Indices) -> None:
    """NumPy's `argmax` is slow along short rows."""
    for state in range(q.shape[0]):
        best, first = q[state, 0], 0
        for action in range(1, q.shape[1]):
            if q[state, action] > best:
                best, first = q[state, action], action
        policy[state] = first
