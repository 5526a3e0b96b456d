"""The compiled part of dynamic programming. Callers allocate."""

from typing import NamedTuple

import numpy as np

from tui_rl.jit.kernels import inlined, kernel
from tui_rl.worlds.dynamics import Flags, Floats, Indices

# Actions tie if they differ by less than this share of the terms that they add up.
TIE = 1e-13
# A change of less than this share of the largest value may be rounding, and never die away.
ROUNDING = 1e-15
LONG_SUM = np.uint64(8)


class Backups(NamedTuple):
    """Any world's Bellman backups in one flat form: Q = reward + Σ weight × V(next).

    `reward` is the mean by state and action, or -inf where the action is not allowed. The terms
    of the pair state × actions + action lie from `first[pair]` up to `first[pair + 1]`. A weight
    is a chance times the discount. `states` are those that can be occupied.
    """

    states: Indices
    reward: Floats
    first: Indices
    next: Indices
    weight: Floats

    @property
    def size(self) -> int:
        """The terms that one sweep adds up."""
        return len(self.next) + len(self.states) * int(self.reward.shape[1])


class Watch(NamedTuple):
    """A sweep's residual, and its error against `truth`, are the largest of the `counted` states.

    Sweeping stops once none of the `awaited` states has changed by `tolerance`.
    """

    truth: Floats
    counted: Flags
    awaited: Flags
    tolerance: float


@inlined
def term_value(backups: Backups, values: Floats, term: int | np.uint64) -> float:
    value: float = backups.weight[term] * values[backups.next[term]]
    return value


@inlined
def action_value(backups: Backups, values: Floats, state: int, action: int) -> float:
    pair = np.intp(state) * backups.reward.shape[1] + action
    total: float = backups.reward[state, action]
    first, last = np.uint64(backups.first[pair]), np.uint64(backups.first[pair + 1])
    if last - first >= LONG_SUM:
        # Four sums, since each addition to one must wait for the addition before it.
        a = b = c = d = 0.0
        while last - first >= LONG_SUM:
            a += term_value(backups, values, first)
            b += term_value(backups, values, first + np.uint64(1))
            c += term_value(backups, values, first + np.uint64(2))
            d += term_value(backups, values, first + np.uint64(3))
            first += np.uint64(4)
        total += (a + b) + (c + d)
    for term in range(first, last):
        total += term_value(backups, values, term)
    return total


@kernel(lambda backups, *others: len(others[-1]) * backups.size)
def sweep(
    backups: Backups,
    policy: Floats,
    values: Floats,
    spare: Floats,
    watch: Watch,
    residuals: Floats,
    errors: Floats,
) -> tuple[int, bool]:
    """Sweeps `values` up to `len(residuals)` times. Returns how often, and if they have settled.

    An empty `policy` stands for the best action. `spare` is a copy of `values`, or to sweep in
    place the same array. A negative tolerance never stops it.
    """
    before, after, made, settled = values, spare, 0, False
    while made < len(residuals) and not settled:
        residual = error = awaited = largest = 0.0
        for state in backups.states:
            if len(policy):
                value = 0.0
                for action in range(backups.reward.shape[1]):
                    if policy[state, action] > 0:
                        backup = action_value(backups, before, state, action)
                        value += policy[state, action] * backup
            else:
                value = -np.inf
                for action in range(backups.reward.shape[1]):
                    value = max(value, action_value(backups, before, state, action))
            change = abs(value - before[state])
            after[state] = value
            if watch.counted[state]:
                residual = max(residual, change)
                error = max(error, abs(value - watch.truth[state]))
            if watch.awaited[state]:
                awaited, largest = max(awaited, change), max(largest, abs(value))
        residuals[made], errors[made] = residual, error
        before, after, made = after, before, made + 1
        if watch.tolerance > 0:
            settled = awaited < watch.tolerance or awaited <= ROUNDING * largest
        else:
            settled = awaited <= watch.tolerance
    if made % 2:
        for state in backups.states:
            values[state] = before[state]
    return made, settled


@kernel(lambda backups, *_: 2 * backups.size)
def look_ahead(backups: Backups, values: Floats, q: Floats, greedy: Flags) -> float:
    """Fills in `q` and `greedy`. Returns the least by which an action falls short of being so."""
    lead, actions = np.inf, backups.reward.shape[1]
    for state in backups.states:
        best = 0
        for action in range(actions):
            q[state, action] = action_value(backups, values, state, action)
            if q[state, action] > q[state, best]:
                best = action
        pair, size = np.intp(state) * actions + best, abs(backups.reward[state, best])
        for term in range(backups.first[pair], backups.first[pair + 1]):
            size += abs(backups.weight[term] * values[backups.next[term]])
        for action in range(actions):
            behind = q[state, best] - q[state, action]
            greedy[state, action] = behind <= TIE * size
            if behind > TIE * size:
                lead = min(lead, behind)
    return lead


@kernel(lambda backups, *_: backups.size)
def may_go_wrong(
    backups: Backups, greedy: Flags, best: Flags, starts: Indices, seen: Flags, stack: Indices
) -> bool:
    """Whether greedy actions lead from a start to one that is not among the `best`."""
    depth, actions = 0, backups.reward.shape[1]
    for start in starts:
        if not seen[start]:
            seen[start], stack[depth] = True, start
            depth += 1
    while depth:
        depth -= 1
        state = stack[depth]
        for action in range(actions):
            if not greedy[state, action]:
                continue
            if not best[state, action]:
                return True
            pair = np.intp(state) * actions + action
            for term in range(backups.first[pair], backups.first[pair + 1]):
                following = backups.next[term]
                if not seen[following]:
                    seen[following], stack[depth] = True, following
                    depth += 1
    return False
