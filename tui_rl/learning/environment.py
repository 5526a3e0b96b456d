"""The world's part in the loop: where an episode starts, and what an action leads to."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tui_rl.jit.kernels import inlined
from tui_rl.jit.primitives import fixed, prefetch, signed
from tui_rl.learning.agent import State
from tui_rl.learning.policies import Action
from tui_rl.learning.randomness import OUTCOME, START, Bits, draw, pick, pick_among_many
from tui_rl.learning.sampling import Sampler, pick_ahead, pick_slot, unpack
from tui_rl.worlds.dynamics import ENDS, Dynamics, Event

Environment = Dynamics | Sampler
Transition = tuple[np.uint32, float, State, Any]
"""The outcome, the reward, the next state, and the event."""

# The tables of a world with more Q-values than this outgrow a core's own cache.
CACHED_ENTRIES = 50_000
# By event. Multiplying by this is quicker than a test.
GOES_ON = np.array([event < ENDS for event in Event], np.float64)


def environment_of(dynamics: Dynamics) -> Environment:
    return Sampler.of(dynamics, dynamics.ragged) if dynamics.ragged else dynamics


class Moves(NamedTuple):
    """How the loop uses one kind of environment.

    `fits` guards its arrays, and so tells the compiler their strides. `prepare` reads once what
    `act` would read at each step.
    """

    fits: Callable[[Any, int, int], bool]
    prepare: Callable[[Any, tuple[int, ...], Bits], Any]
    act: Callable[[Any, Any, np.ndarray, State, Action, Bits], Transition]


@inlined
def start_state(world: Environment, bits: Bits) -> State:
    several = len(world.starts) > 1
    index = pick_among_many(draw(bits, START), world.start_cumulative) if several else 0
    return State(world.starts[index])


@inlined
def has_shape(shape: tuple[int, ...], actions: int, outcomes: int) -> bool:
    return bool(shape[1] == actions and shape[2] == outcomes)


@inlined
def arrays_fit(world: Dynamics, actions: int, outcomes: int) -> bool:
    return (
        has_shape(world.next.shape, actions, outcomes)
        and has_shape(world.reward.shape, actions, outcomes)
        and has_shape(world.event.shape, actions, outcomes)
        and has_shape(world.chance.shape, actions, outcomes)
    )


@inlined
def usual_chances(world: Dynamics, outcomes: tuple[int, ...], key: Bits) -> Any:
    """Those of the `outcomes`, where they are the same everywhere."""
    return outcomes, fixed(world.chance[0, 0], outcomes, None)


@inlined
def look_up(
    world: Dynamics, prepared: Any, visits: np.ndarray, state: State, action: Action, bits: Bits
) -> Transition:
    (each_outcome, chances), outcome = prepared, np.uint32(0)
    if len(chances) > 1:
        if len(world.chance) > 1:
            chances = fixed(world.chance[state, action], each_outcome, None)
        outcome = pick(draw(bits, OUTCOME), chances)
    _, actions, outcomes = world.next.shape
    # One flat index serves all of the arrays.
    entry = (state * np.uint64(actions) + action) * np.uint64(outcomes) + outcome
    next_state = world.next.flat[entry]
    reward, event = world.reward.flat[entry], world.event.flat[entry]
    if visits.size > CACHED_ENTRIES:
        # These rows can be on their way while the next action is still being chosen.
        prefetch(world.next, next_state)
        prefetch(world.reward, next_state)
        prefetch(world.event, next_state)
        prefetch(visits, next_state)
    return outcome, reward, next_state, event


@inlined
def spans_fit(world: Sampler, actions: int, outcomes: int) -> bool:
    return has_shape(world.spans.shape, actions, 2)


@inlined
def key_of_visits(world: Sampler, outcomes: tuple[int, ...], key: Bits) -> Bits:
    return draw(~key, OUTCOME)


@inlined
def draw_from_slots(
    world: Sampler, key: Bits, visits: np.ndarray, state: State, action: Action, bits: Bits
) -> Transition:
    if not len(world.ahead):
        picked = pick_slot(world, state, action, draw(bits, OUTCOME))
        return unpack(world, state, action, picked, bits)
    picked = pick_ahead(world, key, visits, state, action)
    outcome, reward, next_state, event = unpack(world, state, action, picked, bits)
    # These can be on their way while the next action is still being chosen.
    first = signed(next_state) * visits.shape[1]
    prefetch(world.ahead, slice(first, first + 1))
    prefetch(world.ahead, slice(first + 2, first + 3))
    prefetch(world.spans, next_state)
    prefetch(visits, next_state)
    return outcome, reward, next_state, event


REGULAR_MOVES = Moves(arrays_fit, usual_chances, look_up)
RAGGED_MOVES = Moves(spans_fit, key_of_visits, draw_from_slots)
