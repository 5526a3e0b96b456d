"""What each learner takes for granted about its memory, checked when a run is opened."""

from typing import Any

import numpy as np

from tui_rl.jit.priority_queue import Queue
from tui_rl.learning.monte_carlo import Episode
from tui_rl.learning.one_step import TwoTables
from tui_rl.learning.planning import Model, Sweeper
from tui_rl.learning.tables import Position
from tui_rl.learning.traces import Traces
from tui_rl.support.arrays import are_below, are_numbers


def is_valid_memory(memory: Any, shape: tuple[int, ...], at: Position) -> bool:
    """`shape` is the Q-table's."""
    match memory:
        case None:
            return True
        case TwoTables():
            return are_numbers(memory.tables)
        case Episode():
            moves = memory.moves[: memory.used[0]]
            return _are_moves(moves, memory.used[0], shape, at) and are_numbers(moves["reward"])
        case Traces():
            alive = memory.entries[: memory.used[0]]
            return (
                _are_moves(alive, memory.used[0], shape, at)
                and are_numbers(alive["weight"], largest=1)
                # There is room for one trace of each entry.
                and len(np.unique(alive[["state", "action"]])) == len(alive)
            )
        case Model():
            return _is_valid_model(memory, shape[0], at)
        case Sweeper():
            return (
                _is_valid_model(memory.model, shape[0], at)
                and _are_valid_chains(memory)
                and _is_valid_queue(memory.queue, memory.model)
            )
    raise AssertionError(f"{type(memory).__name__} needs a case here")


def _are_moves(moves: np.ndarray, used: int, shape: tuple[int, ...], at: Position) -> bool:
    """An episode adds at most one with each step, and there is room for no more."""
    return (
        len(moves) == used <= at.episode_steps
        and are_below(moves["state"], shape[0])
        and are_below(moves["action"], shape[1])
    )


def _is_valid_model(model: Model, states: int, at: Position) -> bool:
    seen, tried = model.seen, model.tried[: model.used[0]]
    return (
        are_below(seen["count"], at.steps + 1)
        and are_below(seen["next"], states)
        and are_numbers(seen["reward"])
        and are_numbers(seen["discount"], largest=1)
        and len(tried) == model.used[0]
        and np.array_equal(np.sort(tried), np.flatnonzero(seen["count"].any(axis=1)))
    )


def _are_valid_chains(sweeper: Sweeper) -> bool:
    """Each outcome that was seen is once in the chain of its next state, and every chain ends."""
    seen = sweeper.model.seen.ravel()
    own = np.flatnonzero(seen["count"]) + 1
    earlier, following = seen["earlier"][own - 1], seen["next"][own - 1]
    links = np.concatenate([sweeper.first, earlier])
    chains = np.concatenate([np.arange(len(sweeper.first)), following])[links > 0]
    links = links[links > 0]
    if not (
        np.array_equal(np.sort(links), own) and np.array_equal(seen["next"][links - 1], chains)
    ):
        return False
    # Each round doubles how far along its chain an outcome looks, until it sees the end.
    ahead = np.searchsorted(np.append(0, own), np.append(0, earlier))
    for _ in range(len(own).bit_length()):
        ahead = ahead[ahead]
    return not ahead.any()


def _is_valid_queue(queue: Queue, model: Model) -> bool:
    queued = queue.heap[1:][: queue.size[0]]
    return (
        len(queued) == queue.size[0] == np.count_nonzero(queue.slots)
        and are_below(queued, len(queue.slots))
        and np.array_equal(queue.slots[queued], np.arange(len(queued)) + 1)
        and bool(model.seen["count"][queued].any(axis=1).all())
        and are_numbers(queue.priority)
    )
