"""A priority queue for compiled code, in plain arrays that can be saved with a run."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined
from tui_rl.support.arrays import are_below, are_numbers


class Queue(NamedTuple):
    """A binary heap from slot 1. `slots` says where each item is, or 0 if it is not queued."""

    heap: NDArray[np.uint32]
    slots: NDArray[np.uint32]
    priority: NDArray[np.float64]
    size: NDArray[np.int64]

    @classmethod
    def blank(cls, items: int) -> Queue:
        heap, slots = np.zeros(items + 1, np.uint32), np.zeros(items, np.uint32)
        return cls(heap, slots, np.zeros(items), np.zeros(1, np.int64))

    def is_valid(self) -> bool:
        queued = self.heap[1:][: self.size[0]]
        return (
            len(queued) == self.size[0] == np.count_nonzero(self.slots)
            and are_below(queued, len(self.slots))
            and np.array_equal(self.slots[queued], np.arange(len(queued)) + 1)
            and are_numbers(self.priority)
        )


@inlined
def push(queue: Queue, item: int, urgency: float) -> None:
    """Queues `item`, or moves it forward if it is there with less urgency."""
    heap, slots, priority, size = queue
    slot = int(slots[item])
    if slot == 0:
        size[0] += 1
        slot = size[0]
    elif priority[item] >= urgency:
        return
    priority[item] = urgency
    while slot > 1 and priority[heap[slot // 2]] < urgency:
        heap[slot] = heap[slot // 2]
        slots[heap[slot]] = slot
        slot //= 2
    heap[slot], slots[item] = item, slot


@inlined
def pop(queue: Queue) -> int:
    """Takes out the most urgent item."""
    heap, slots, priority, size = queue
    first, last = heap[1], heap[size[0]]
    size[0] -= 1
    slot = 1
    while 2 * slot <= size[0]:
        child = 2 * slot
        if child < size[0] and priority[heap[child + 1]] > priority[heap[child]]:
            child += 1
        if priority[heap[child]] <= priority[last]:
            break
        heap[slot] = heap[child]
        slots[heap[slot]] = slot
        slot = child
    heap[slot], slots[last] = last, slot
    slots[first] = 0
    return int(first)
