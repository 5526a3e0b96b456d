"""Reporting, exporting and judging on a process of 100,000 named states, against solving it."""

from pathlib import Path

import numpy as np

import tui_rl
from tests.benchmarks.tools import SEED, best, took
from tui_rl.cli.printing import solution_lines
from tui_rl.exporting.marking import Marker
from tui_rl.exporting.policies import policy_from

STATES, ACTIONS, OUTCOMES = 100_000, ("north", "east", "south", "west"), 3


def process():
    """Each state but the first lacks one of the actions."""
    draws = np.random.default_rng(SEED)
    pairs = [(s, a) for s in range(STATES) for at, a in enumerate(ACTIONS) if not s or at != s % 4]
    following = draws.integers(STATES, size=(len(pairs), OUTCOMES)).tolist()
    rewards = draws.normal(size=len(pairs)).round(2).tolist()
    return tui_rl.from_transitions(
        (f"s{state}", action, f"s{each}", 1 / OUTCOMES, reward)
        for (state, action), onward, reward in zip(pairs, following, rewards, strict=True)
        for each in onward
    )


def jobs(folder):
    map = process()
    solution, result = tui_rl.solve(map), tui_rl.train(map, steps=1_000_000)
    problem, marker = solution.problem, Marker(solution.problem)
    yield "Solving", lambda: tui_rl.solve(map).values
    yield "Solving, with its text", lambda: solution_lines(tui_rl.solve(map))
    yield "Solving, with its JSON", lambda: tui_rl.solve(map).report()
    for suffix in ("npy", "csv", "json"):
        path = Path(folder, f"named.{suffix}")
        yield f"Exporting .{suffix}", lambda path=path: result.export(q_table=path, force=True)
        yield f"Judging .{suffix}", lambda path=path: marker.mark(path).report()
    path = Path(folder, "policy.txt")
    chosen = zip(solution.states, solution.policy.tolist(), strict=True)
    path.write_text("".join(f"{state} {solution.actions[action]}\n" for state, action in chosen))
    yield "Reading a policy by name", lambda: policy_from(path, problem.world)


def measure(folder):
    yield f"{STATES:,} named states", "Time", "Against solving"
    solving = None
    for title, work in jobs(folder):
        seconds = best(work)
        solving = solving or seconds
        yield title, took(seconds), f"{seconds / solving:.2f}"
