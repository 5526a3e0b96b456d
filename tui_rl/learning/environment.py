"""The world's part in the loop: where an episode starts, and what an action leads to."""

from typing import Any

import numpy as np

from tui_rl.jit.kernels import inlined
from tui_rl.jit.primitives import fixed, prefetch
from tui_rl.learning.agent import State
from tui_rl.learning.policies import Action
from tui_rl.learning.randomness import OUTCOME, START, Bits, draw, pick, pick_among_many
from tui_rl.worlds.dynamics import ENDS, Dynamics, Event

# The tables of a world with more Q-values than this outgrow a core's own cache.
CACHED_ENTRIES = 50_000
# By event. Multiplying by this is quicker than a test.
GOES_ON = np.array([event < ENDS for event in Event], np.float64)


@inlined
def has_shape(shape: tuple[int, ...], actions: int, outcomes: int) -> bool:
    return bool(shape[1] == actions and shape[2] == outcomes)


@inlined
def start_state(world: Dynamics, bits: Bits) -> State:
    several = len(world.starts) > 1
    index = pick_among_many(draw(bits, START), world.start_cumulative) if several else 0
    return State(world.starts[index])


@inlined
def draw_outcome(
    world: Dynamics,
    state: State,
    action: Action,
    bits: Bits,
    outcomes: tuple[int, ...],
    usual: tuple[float, ...],
) -> np.uint32:
    """`usual` are the chances of the `outcomes`, where they are the same everywhere."""
    chances = (
        usual if len(world.chance) == 1 else fixed(world.chance[state, action], outcomes, None)
    )
    return pick(draw(bits, OUTCOME), chances)


@inlined
def observe(
    world: Dynamics, visits: np.ndarray, state: State, action: Action, outcome: np.uint32
) -> tuple[float, State, Any]:
    """The reward, the next state, and the event."""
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
    return reward, next_state, event
