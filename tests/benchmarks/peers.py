"""Three other ways to run Q-learning. They keep no history, so each does less than the product."""

import ctypes
import random
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np

import tui_rl
from tests.benchmarks.tools import PEER_SETTINGS, best
from tui_rl.worlds.dynamics import ENDS

ALPHA, GAMMA, EPSILON = (PEER_SETTINGS[name] for name in ("alpha", "gamma", "epsilon"))


class Tables(NamedTuple):
    """With no rows for walls, which suits the peers' caches."""

    next: np.ndarray
    reward: np.ndarray
    terminal: np.ndarray
    start: int


def tables_of(map):
    world = tui_rl.solve(map).problem.world
    following, reward, event = (part[:, :, 0] for part in world.dynamics[:3])
    kept = world.playable.copy()
    kept[following[world.playable][event[world.playable] >= ENDS]] = True
    number = (np.cumsum(kept) - 1).astype(np.int32)
    start = int(number[world.dynamics.starts[0]])
    return Tables(number[following[kept]], reward[kept], ~world.playable[kept], start)


def c_rate(world, settings, steps, folder):
    """It is compiled for the way that `settings` break ties."""
    random_ties = int(settings.ties == "random")
    library = f"{folder}/qlearning-{random_ties}.so"
    if not Path(library).exists():
        options = ["-O3", "-march=native", "-shared", "-fPIC", f"-DRANDOM_TIES={random_ties}"]
        source = Path(__file__).with_name("qlearning.c")
        subprocess.run(["cc", *options, source, "-o", library], check=True)
    train = ctypes.CDLL(library).train
    train.argtypes = [ctypes.c_void_p] * 4 + [ctypes.c_long] * 2 + [ctypes.c_double] * 3
    constants = (settings.alpha.start, settings.gamma, settings.epsilon.start)

    def run():
        arrays = (first_table(world, settings), world.next, world.reward, world.terminal)
        train(*(array.ctypes.data for array in arrays), world.start, steps, *constants)

    return steps / best(run, 1)


def first_table(world, settings):
    q = np.zeros(world.next.shape)
    if settings.initial_q:
        q[~world.terminal] = settings.initial_q
    return q


def jax_rate(world, steps):
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    following, reward, terminal = map(jnp.asarray, world[:3])

    def step(carry, draw):
        q, state = carry
        action = jnp.where(draw < EPSILON, (draw / EPSILON * 4).astype(int), jnp.argmax(q[state]))
        landed = following[state, action]
        error = reward[state, action] + GAMMA * jnp.max(q[landed]) - q[state, action]
        # With `q.at[...].add`, this JAX is 15 times slower.
        new = (q[state, action] + ALPHA * error).reshape(1, 1)
        q = jax.lax.dynamic_update_slice(q, new, (state, action.astype(jnp.int32)))
        return (q, jnp.where(terminal[landed], world.start, landed).astype(jnp.int32)), None

    @jax.jit
    def train(key):
        first = (jnp.zeros(following.shape), jnp.int32(world.start))
        return jax.lax.scan(step, first, jax.random.uniform(key, (steps,)))[0][0]

    return steps / best(lambda: train(jax.random.PRNGKey(0)).block_until_ready())


def numpy_steps(world, q, steps, state, alpha=ALPHA, gamma=GAMMA, epsilon=EPSILON):
    """The loop that tutorials teach. Returns the state that it stopped in."""
    for _ in range(steps):
        action = random.randrange(4) if np.random.rand() < epsilon else np.argmax(q[state])
        landed = world.next[state, action]
        target = world.reward[state, action] + gamma * np.max(q[landed])
        q[state, action] += alpha * (target - q[state, action])
        state = world.start if world.terminal[landed] else landed
    return state


def numpy_rate(world, steps=100_000):
    return steps / best(lambda: numpy_steps(world, np.zeros(world.next.shape), steps, world.start))


def numpy_to_shortest_route(world, settings, shortest):
    """With the product's own settings, and its habit of checking after each quarter more."""
    q = first_table(world, settings)
    constants = (settings.alpha.start, settings.gamma, settings.epsilon.start)
    state, steps = world.start, 0
    while True:
        more = max(steps // 4, 1000)
        state, steps = numpy_steps(world, q, more, state, *constants), steps + more
        at = world.start
        for _ in range(shortest):
            at = world.next[at, q[at].argmax()]
        if world.terminal[at]:
            return
