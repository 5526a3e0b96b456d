"""The starter agent in our loop, beside the same class in a bare loop and in Gymnasium."""

import time
from pathlib import Path
from types import SimpleNamespace

import gymnasium
import numpy as np

import tui_rl
from tests.benchmarks.tools import file_of, maze, trained
from tui_rl.agents.loading import load_agent

STARTER = Path(tui_rl.__file__).parent / "agents" / "starter.txt"
STEPS = 500_000
SETTINGS = {"alpha": 0.1, "gamma": 0.99, "epsilon": 0.1, "initial_q": 0.0}


def measure(folder):
    yield "", "`train`, steps/s", "÷ a bare loop", "In Python, ÷ a bare loop", "÷ Gymnasium"
    code = load_agent(STARTER, None).code
    for name, source in {
        "frozen-lake-4x4": "frozen-lake-4x4",
        "101×101": file_of(maze(101), folder),
    }.items():
        problem = tui_rl.solve(source, **SETTINGS).problem
        timings = [
            (
                trained(source, agent=STARTER, steps=STEPS, **SETTINGS)["train_seconds"],
                timed(tui_rl.train, source, agent=code, steps=STEPS, **SETTINGS),
                timed(bare_loop, code, problem),
            )
            for _ in range(3)
        ]
        command, python, bare = map(min, zip(*timings, strict=True))
        gym = f"{timed(gymnasium_loop, code) / command:.2f}" if source == name else ""
        yield name, f"{STEPS / command:,.0f}", f"{bare / command:.2f}", f"{bare / python:.2f}", gym


def timed(work, *arguments, **keywords):
    began = time.perf_counter()
    work(*arguments, **keywords)
    return time.perf_counter() - began


def agent_of(code, states):
    world = SimpleNamespace(states=states, actions=4)
    return code(world, SimpleNamespace(**SETTINGS), np.random.default_rng(0))


def bare_loop(code, problem):
    """Lists, and outcomes that are drawn ahead. It checks and records nothing."""
    world, cap = problem.world.dynamics, problem.settings.max_steps
    agent, start = agent_of(code, world.states), int(world.starts[0])
    nexts, rewards, ends = world.next.tolist(), world.reward.tolist(), (world.event >= 5).tolist()
    state, length = start, 0
    for outcome in np.random.default_rng(1).integers(world.outcomes, size=STEPS).tolist():
        action = agent.act(state)
        after, ended, length = (
            nexts[state][action][outcome],
            ends[state][action][outcome],
            length + 1,
        )
        agent.learn(state, action, rewards[state][action][outcome], after, ended, length == cap)
        state, length = (start, 0) if ended or length == cap else (after, length)


def gymnasium_loop(code):
    env, agent = gymnasium.make("FrozenLake-v1"), agent_of(code, 16)
    state, _ = env.reset(seed=0)
    for _ in range(STEPS):
        action = agent.act(state)
        after, reward, terminated, truncated, _ = env.step(action)
        agent.learn(state, action, reward, after, terminated, truncated)
        state = env.reset()[0] if terminated or truncated else after
