"""Compiled parts of `returns`. Each takes many policies at once, one to a row."""

import math

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined, kernel
from tui_rl.jit.primitives import signed
from tui_rl.solving.kernels import NO_MASS
from tui_rl.worlds.dynamics import ENDS, Dynamics, Floats, Indices
from tui_rl.worlds.spans import span

UNREACHED = 2**32 - 1
# Smaller shares change no result, and subnormal numbers are slow.
LEAST_SHARE = 1e-30
SETTLED = 1e-13


@inlined
def outcomes_at(dynamics: Dynamics, actions: int, state: int, action: int) -> tuple[int, int, int]:
    """The first entry, the first of its chances, and how many there are."""
    outcomes, is_shared = dynamics.next.shape[-1], dynamics.chance.size < dynamics.next.size
    begin, count = span(dynamics.ragged, outcomes, signed(state) * actions + signed(action))
    return begin, signed(action) * outcomes if is_shared else begin, count


@kernel(lambda dynamics, actions, policies, *_: len(policies) * dynamics.next.size)
def keep_reached(
    dynamics: Dynamics, actions: int, policies: Indices, kept: Indices, queue: Indices
) -> None:
    """`kept` starts as UNREACHED, and gets each policy's action wherever that policy can lead."""
    for row in range(len(policies)):
        end = 0
        for start in dynamics.starts:
            if kept[row, start] == UNREACHED:
                kept[row, start], queue[end], end = policies[row, start], start, end + 1
        done = 0
        while done < end:
            state, done = queue[done], done + 1
            begin, chances, count = outcomes_at(dynamics, actions, state, policies[row, state])
            for outcome in range(count):
                after = dynamics.next.flat[begin + outcome]
                goes_on = dynamics.event.flat[begin + outcome] < ENDS
                can_happen = dynamics.chance.flat[chances + outcome] > 0
                if goes_on and can_happen and kept[row, after] == UNREACHED:
                    kept[row, after], queue[end], end = policies[row, after], after, end + 1


def _most_moves(
    dynamics: Dynamics, actions: int, policies: Indices, flip: float, horizon: int, *_: object
) -> float:
    """Without chance, each start has one path, and a circle is soon seen."""
    if dynamics.is_stochastic:
        return len(policies) * horizon * dynamics.next.size / actions
    return 10 * len(policies) * len(dynamics.starts) * min(horizon, dynamics.states)


@kernel(_most_moves)
def follow_for(
    dynamics: Dynamics,
    actions: int,
    policies: Indices,
    flip: float,
    horizon: int,
    effort: int,
    masses: Floats,
    fronts: NDArray[np.uint32],
    returns: Floats,
) -> None:
    """Each policy's expected return within `horizon` steps, or NaN if that takes over `effort`.

    `masses` has three rows of zeros, and `fronts` three rows that list the states with any mass.
    Two are for this step and the next. The third is kept from an earlier step, ever further back
    (Brent's way), to see whether the chances go round in a cycle.
    """
    for row in range(len(policies)):
        now, size, kept, kept_at, kept_total = 0, 0, 0, 0, 0.0
        for index in range(len(dynamics.starts)):
            start = dynamics.starts[index]
            if masses[now, start] == 0 and dynamics.start_chance[index] > 0:
                fronts[now, size], size = start, size + 1
            masses[now, start] += dynamics.start_chance[index]
        total, sign, step, spent = 0.0, 1.0, 0, 0
        while step < horizon and spent <= effort:
            onward, coming, left = 1 - now, 0, 0.0
            for index in range(size):
                state = fronts[now, index]
                share, masses[now, state] = masses[now, state], 0.0
                begin, chances, count = outcomes_at(dynamics, actions, state, policies[row, state])
                spent += count
                for outcome in range(count):
                    moved = share * dynamics.chance.flat[chances + outcome]
                    total += sign * moved * dynamics.reward.flat[begin + outcome]
                    if moved > LEAST_SHARE and dynamics.event.flat[begin + outcome] < ENDS:
                        after = dynamics.next.flat[begin + outcome]
                        if masses[onward, after] == 0:
                            fronts[onward, coming], coming = after, coming + 1
                        masses[onward, after] += moved
                        left += moved
            now, size, sign, step = onward, coming, sign * flip, step + 1
            if left < NO_MASS:
                step = horizon
            # Only after even steps, since two agents take turns.
            if step % 2 or step == horizon:
                continue
            moved = 0.0 if size == kept else math.inf
            for index in range(size if size == kept else 0):
                moved += abs(masses[now, fronts[now, index]] - masses[2, fronts[now, index]])
            if moved < SETTLED * left:
                rounds = (horizon - step) // (step - kept_at)
                total += rounds * (total - kept_total)
                step += rounds * (step - kept_at)
            if step >= 2 * kept_at:
                for index in range(kept):
                    masses[2, fronts[2, index]] = 0.0
                for index in range(size):
                    fronts[2, index] = state = fronts[now, index]
                    masses[2, state] = masses[now, state]
                kept, kept_at, kept_total = size, step, total
        returns[row] = total if step >= horizon else math.nan
        for index in range(size):
            masses[now, fronts[now, index]] = 0.0
        for index in range(kept):
            masses[2, fronts[2, index]] = 0.0
