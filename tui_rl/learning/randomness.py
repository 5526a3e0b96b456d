"""Random numbers as a pure function of the seed and the step, so batching cannot change a run."""

import numpy as np

from tui_rl.jit.kernels import inlined
from tui_rl.worlds.dynamics import Floats

Bits = np.uint64
"""64 random bits."""

# What a step's bits are split for. Ties take one stream for each action, and planning one a turn.
NOISE, OUTCOME, START, COIN, PLANNING = range(999, 1004)
# Made once, since in the interpreter that takes longer than the arithmetic.
_GAMMA, _FIRST_MIX = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX, _LOWER = np.uint64(0x94D049BB133111EB), np.uint64(0xFFFFFFFF)
_27, _30, _31, _32 = np.uint64(27), np.uint64(30), np.uint64(31), np.uint64(32)


@inlined
def tie_stream(action: int) -> int:
    return action if action < NOISE else action << 32


@inlined
def draw(bits: Bits, stream: int) -> Bits:
    """Output number `stream` of SplitMix64 (Steele, Lea and Flood, 2014), seeded with `bits`."""
    bits = bits + np.uint64(stream) * _GAMMA
    bits = (bits ^ (bits >> _30)) * _FIRST_MIX
    bits = (bits ^ (bits >> _27)) * _SECOND_MIX
    return bits ^ (bits >> _31)


@inlined
def uniform(bits: Bits) -> float:
    """From 0 up to 1, out of the upper 32 bits."""
    return float(np.int64(bits >> _32) * 2.0**-32)


@inlined
def happens(bits: Bits, chance: float) -> bool:
    """As `uniform(bits) < chance`, with the arithmetic on the side that seldom changes."""
    return bool(np.int64(bits >> _32) < np.int64(chance * 2.0**32))


@inlined
def below(bits: Bits, count: int) -> np.uint32:
    """From 0 up to `count`, out of the lower 32 bits."""
    return np.uint32((bits & _LOWER) * np.uint64(count) >> _32)


@inlined
def pick(bits: Bits, chances: Floats | tuple[float, ...]) -> np.uint32:
    """An index, by its chance."""
    left, picked = uniform(bits), 0
    for index in range(len(chances) - 1):
        left -= chances[index]
        picked += left >= 0
    return np.uint32(picked)


@inlined
def pick_among_many(bits: Bits, cumulative: Floats) -> int:
    """As `pick`, by bisection of the chances' running totals."""
    drawn, low, high = uniform(bits), 0, len(cumulative) - 1
    while low < high:
        middle = (low + high) // 2
        if cumulative[middle] <= drawn:
            low = middle + 1
        else:
            high = middle
    return low
