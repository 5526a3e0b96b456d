"""A priority queue for compiled code, in plain arrays that can be saved with a run."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined
from tui_rl.support.arrays import are_below, are_numbers

# Compiled code checks a signed index for being negative, and a bare 1 would make a slot signed.
Slot = np.uint64
ONE = Slot(1)


class Queue(NamedTuple):
    """A binary heap from slot 1. Each slot has an item in `heap`, and that item's `priority`.

    `slots` says where each item is, or 0 if it is not queued.
    """

    heap: NDArray[np.uint32]
    slots: NDArray[np.uint32]
    priority: NDArray[np.float64]
    size: NDArray[np.int64]

    @classmethod
    def blank(cls, items: int) -> Queue:
        heap, slots = np.zeros(items + 1, np.uint32), np.zeros(items, np.uint32)
        return cls(heap, slots, np.zeros(items + 1), np.zeros(1, np.int64))

    def is_valid(self) -> bool:
        queued = self.heap[1:][: self.size[0]]
        return (
            len(queued) == self.size[0] == np.count_nonzero(self.slots)
            and are_below(queued, len(self.slots))
            and np.array_equal(self.slots[queued], np.arange(len(queued)) + 1)
            and are_numbers(self.priority)
        )


@inlined
def put(queue: Queue, slot: Slot, item: int, urgency: float) -> None:
    queue.heap[slot], queue.priority[slot], queue.slots[item] = item, urgency, slot


@inlined
def push(queue: Queue, item: int, urgency: float) -> None:
    """Queues `item`, or moves it forward if it is there with less urgency."""
    heap, slots, priority, size = queue
    slot = Slot(slots[item])
    if slot == 0:
        size[0] += 1
        slot = Slot(size[0])
    elif priority[slot] >= urgency:
        return
    while slot > ONE and priority[slot >> ONE] < urgency:
        parent = slot >> ONE
        put(queue, slot, heap[parent], priority[parent])
        slot = parent
    put(queue, slot, item, urgency)


@inlined
def pop(queue: Queue) -> int:
    """Takes out the most urgent item."""
    heap, slots, priority, size = queue
    end = Slot(size[0])
    first, last, urgency = heap[1], heap[end], priority[end]
    size[0] -= 1
    slot = ONE
    while slot + slot < end:
        child = slot + slot
        # The second child may be `last` itself, which wins only where the loop ends anyway.
        child += Slot(priority[child + ONE] > priority[child])
        if priority[child] <= urgency:
            break
        put(queue, slot, heap[child], priority[child])
        slot = child
    put(queue, slot, last, urgency)
    slots[first] = 0
    return int(first)
