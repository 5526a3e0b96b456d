"""Draws one of any number of outcomes in constant time, by Walker's alias method."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import Kernel, inlined
from tui_rl.jit.primitives import prefetch, signed
from tui_rl.learning.agent import State
from tui_rl.learning.policies import Action
from tui_rl.learning.randomness import NOISE, Bits, below, draw, uniform
from tui_rl.worlds.dynamics import Dynamics, Floats, Indices, Ragged

# An action has a slot for each outcome, and they are equally likely. A slot gives its own outcome
# below its threshold, and otherwise its alias. All that a step needs is in one cache line.
SLOT = np.dtype([("reward", "f8", 2), ("landing", "u4", 2), ("threshold", "u4"), ("alias", "u4")])
# A landing is the next state, with the event in its lowest bits.
EVENT_BITS = np.uint32(4)
EVENT_MASK = np.uint32(15)
CACHE_LINE = 64
# More slots than this outgrow a core's own cache.
CACHED_SLOTS = 16_000
FEW_OUTCOMES = 4


class Sampler(NamedTuple):
    """A ragged world as the loop needs it. `spans` has each pair's first slot, and their number.

    `deviation` is empty where no reward is normal.
    """

    spans: Indices
    slots: NDArray[np.void]
    deviation: Floats
    starts: Indices
    start_cumulative: Floats
    ragged: Ragged

    @classmethod
    def of(cls, dynamics: Dynamics, ragged: Ragged) -> Sampler:
        sizes = np.diff(ragged.first)
        slots, waiting = _aligned_slots(len(dynamics.next)), np.empty(sizes.max(), np.uint32)
        landing = dynamics.next << EVENT_BITS | dynamics.event
        share = dynamics.chance * np.repeat(sizes, sizes)
        fill_slots(ragged.first, share, dynamics.reward, landing, slots, waiting)
        return cls(
            np.stack([ragged.first[ragged.row], sizes[ragged.row]], axis=2),
            slots,
            np.empty(0) if dynamics.deviation is None else dynamics.deviation,
            dynamics.starts,
            dynamics.start_cumulative,
            ragged,
        )


def _aligned_slots(count: int) -> NDArray[np.void]:
    room = np.empty(count * SLOT.itemsize + CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE :][: count * SLOT.itemsize].view(SLOT)


@Kernel
def fill_slots(
    first: Indices,
    share: Floats,
    reward: Floats,
    landing: Indices,
    slots: NDArray[np.void],
    waiting: Indices,
) -> None:
    """Vose's way. `share` is each outcome's chance in slots, and is used up.

    Outcomes of less than a slot wait at the front of `waiting`, and the others at its back.
    """
    for row in range(len(first) - 1):
        begin, count = signed(first[row]), signed(first[row + 1] - first[row])
        small, large = 0, count
        for outcome in range(count):
            if share[begin + outcome] < 1:
                waiting[small], small = outcome, small + 1
            else:
                waiting[large - 1], large = outcome, large - 1
        for _ in range(count):
            if small:
                own, small = signed(waiting[small - 1]), small - 1
            else:
                own, large = signed(waiting[large]), large + 1
            alias, left = own, share[begin + own]
            if left < 1 and large < count:
                alias = signed(waiting[large])
                share[begin + alias] -= 1 - left
                if share[begin + alias] < 1:
                    waiting[small], small, large = alias, small + 1, large + 1
            slot = slots[begin + own]
            slot["threshold"], slot["alias"] = int(min(left * 2.0**32, 2.0**32 - 1)), alias
            slot["reward"][0], slot["reward"][1] = reward[begin + own], reward[begin + alias]
            slot["landing"][0], slot["landing"][1] = landing[begin + own], landing[begin + alias]


@inlined
def sample(
    world: Sampler, state: State, action: Action, luck: Bits, bits: Bits
) -> tuple[np.uint32, float, State, Any]:
    """The outcome, the reward, the next state, and the event. `luck` picks the outcome."""
    first = world.spans[state, action, 0]
    own = below(luck, world.spans[state, action, 1])
    slot = world.slots[first + own]
    side = np.uint32(luck >> np.uint64(32) >= slot["threshold"])
    outcome, reward = np.uint32(slot["alias"] if side else own), slot["reward"][side]
    if len(world.deviation):
        reward += world.deviation[first + outcome] * normal(draw(bits, NOISE))
    landing = slot["landing"][side]
    return outcome, reward, State(landing >> EVENT_BITS), np.uint8(landing & EVENT_MASK)


@inlined
def luck_of_visit(
    world: Sampler, key: Bits, visits: NDArray[np.int64], state: State, action: Action
) -> Bits:
    """Luck that follows a pair's visits, and not the step, so that its next slot is known now.

    That slot is fetched meanwhile. One slot for each pair then stays in the cache, however many
    outcomes there are.
    """
    pair, visit = signed(state) * visits.shape[1] + action, visits[state, action]
    stream = pair + visit * visits.size
    coming = below(draw(key, stream + visits.size), world.spans[state, action, 1])
    index = signed(world.spans[state, action, 0] + coming)
    prefetch(world.slots, slice(index, index + 1))
    return draw(key, stream)


@inlined
def normal(bits: Bits) -> float:
    """Of mean 0 and deviation 1 (Box and Muller, 1958)."""
    angle = 2 * math.pi * uniform(bits << np.uint64(32))
    return math.sqrt(-2 * math.log(1 - uniform(bits))) * math.cos(angle)
