"""Draws one of any number of outcomes in constant time, by Walker's alias method."""

import math
import secrets
import threading
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined, kernel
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
# More slots than this outgrow a core's nearest cache, and outcomes are then picked ahead.
CACHED_SLOTS = 2000
# A pair's next outcome, and the luck of the one after. The tag says which visit they are for.
AHEAD = np.dtype(
    [("tag", "u8"), ("luck", "u8"), ("reward", "f8"), ("landing", "u4"), ("outcome", "u4")]
)

Picked = tuple[np.uint32, float, np.uint32]
"""The outcome, its mean reward, and its landing."""

_threads = threading.local()


class Sampler(NamedTuple):
    """A ragged world as the loop needs it. `spans` has each pair's first slot, and their number.

    `deviation` is empty where no reward is normal. `ahead` is only a cache, in which tags that
    hold its `number` tell this world's records from those of others.
    """

    spans: Indices
    slots: NDArray[np.void]
    deviation: Floats
    starts: Indices
    start_cumulative: Floats
    ragged: Ragged
    number: Bits
    ahead: NDArray[np.void]

    @classmethod
    def of(cls, dynamics: Dynamics, ragged: Ragged) -> Sampler:
        sizes = np.diff(ragged.first)
        slots, waiting = _aligned(len(dynamics.next), SLOT), np.empty(sizes.max(), np.uint32)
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
            np.uint64(secrets.randbits(64)),
            np.empty(0, AHEAD),
        )

    def for_this_thread(self) -> Sampler:
        """Runs on other threads share the rest of it."""
        if len(self.slots) <= CACHED_SLOTS:
            return self
        if len(getattr(_threads, "ahead", ())) < self.ragged.row.size:
            _threads.ahead = _aligned(self.ragged.row.size, AHEAD)
        return self._replace(ahead=_threads.ahead)


def _aligned(count: int, kind: np.dtype[np.void]) -> NDArray[np.void]:
    room = np.zeros(count * kind.itemsize + CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE :][: count * kind.itemsize].view(kind)


@kernel(lambda first, share, *_: 3 * len(share))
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
def pick_slot(world: Sampler, state: State, action: Action, luck: Bits) -> Picked:
    own = below(luck, world.spans[state, action, 1])
    slot = world.slots[world.spans[state, action, 0] + own]
    side = np.uint32(luck >> np.uint64(32) >= slot["threshold"])
    return np.uint32(slot["alias"] if side else own), slot["reward"][side], slot["landing"][side]


@inlined
def pick_ahead(
    world: Sampler, key: Bits, visits: NDArray[np.int64], state: State, action: Action
) -> Picked:
    """With luck that follows a pair's visits, and not the step, so its next outcome is known now.

    A step then waits for one small record, however many slots there are.
    """
    pair, pairs = signed(state) * visits.shape[1] + action, visits.size
    record, stream = world.ahead[pair], pair + visits[state, action] * pairs
    tag = key + world.number
    if record["tag"] != tag + np.uint64(stream):
        picked, luck = pick_slot(world, state, action, draw(key, stream)), draw(key, stream + pairs)
    else:
        picked, luck = (record["outcome"], record["reward"], record["landing"]), record["luck"]
    record["outcome"], record["reward"], record["landing"] = pick_slot(world, state, action, luck)
    record["tag"], record["luck"] = tag + np.uint64(stream + pairs), draw(key, stream + 2 * pairs)
    own = below(record["luck"], world.spans[state, action, 1])
    coming = signed(world.spans[state, action, 0] + own)
    prefetch(world.slots, slice(coming, coming + 1))
    return picked


@inlined
def unpack(
    world: Sampler, state: State, action: Action, picked: Picked, bits: Bits
) -> tuple[np.uint32, float, State, Any]:
    """The outcome, the reward with any noise, the next state, and the event."""
    outcome, reward, landing = picked
    if len(world.deviation):
        deviation = world.deviation[world.spans[state, action, 0] + outcome]
        reward += deviation * normal(draw(bits, NOISE))
    return outcome, reward, State(landing >> EVENT_BITS), np.uint8(landing & EVENT_MASK)


@inlined
def normal(bits: Bits) -> float:
    """Of mean 0 and deviation 1 (Box and Muller, 1958)."""
    angle = 2 * math.pi * uniform(bits << np.uint64(32))
    return math.sqrt(-2 * math.log(1 - uniform(bits))) * math.cos(angle)
