"""A tutorial's Q-learning on FrozenLake, bare and in `Watch`, from `Watch(...)` to `close()`."""

import time

import gymnasium
import numpy as np

from tests.benchmarks.tools import SEED, took
from tui_rl.gym import Watch

REPEATS = 5
CASES = (
    ("4×4, slippery", 10_000, {}),
    ("4×4, not slippery", 20_000, {"is_slippery": False}),
    ("8×8, slippery", 5_000, {"map_name": "8x8"}),
)


def measure(folder):
    yield "", "Episodes", "Bare", "In `Watch`", "Cost"
    # The first in a process also loads SciPy.
    yield "The first `Watch(...)` and `close()`", "0", "", took(loop(0, {}, is_watched=True)), ""
    for name, episodes, arguments in CASES:
        pairs = [
            [loop(episodes, arguments, is_watched) for is_watched in (False, True)]
            for _ in range(REPEATS)
        ]
        bare, watched = np.min(pairs, axis=0)
        yield name, f"{episodes:,}", took(bare), took(watched), f"{watched / bare - 1:.1%}"


def loop(episodes, arguments, is_watched):
    env, rng = gymnasium.make("FrozenLake-v1", **arguments), np.random.default_rng(SEED)
    env.reset(seed=SEED)
    env.action_space.seed(SEED)
    q = np.zeros((env.observation_space.n, env.action_space.n))
    began = time.perf_counter()
    if is_watched:
        env = Watch(env, q=q, gamma=0.95)
    for episode in range(episodes):
        epsilon = max(0.05, 1 - 2 * episode / episodes)
        state, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            explores = rng.random() < epsilon or not q[state].any()
            action = env.action_space.sample() if explores else np.argmax(q[state])
            following, reward, terminated, truncated, _ = env.step(action)
            q[state, action] += 0.1 * (reward + 0.95 * np.max(q[following]) - q[state, action])
            state = following
    env.close()
    return time.perf_counter() - began
