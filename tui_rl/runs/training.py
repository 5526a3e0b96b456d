"""Trains a run to its end with no app."""

import time
from collections.abc import Callable

from tui_rl.learning.loop import STEP_WORK, training_loop
from tui_rl.runs.batches import Batches
from tui_rl.runs.checks import FEWEST_EPISODES
from tui_rl.runs.events import Change
from tui_rl.runs.run import NEVER, Run
from tui_rl.settings.choices import Choices
from tui_rl.settings.declarations import LENGTHS
lazy from tui_rl.runs import precompile

BATCH_SECONDS = 0.05
# Learning takes about states × distance steps, and under chance this many times more.
SWEEPS_UNDER_CHANCE = 100


def train_to_end(run: Run, carry_on: Callable[[], bool] = lambda: True) -> float:
    """Asks `carry_on` before each batch. Returns the seconds trained."""
    if needs_compiled_loop(run):
        precompile.compile_job(run.problem.variant)
    began, batches = time.perf_counter(), Batches(BATCH_SECONDS)
    while not run.ending and carry_on():
        batches.run(run.advance, NEVER)
    return time.perf_counter() - began


def needs_compiled_loop(run: Run) -> bool:
    """Whether the rest of the run is likely to be too long for the interpreter."""
    problem, settings, at = run.problem, run.settings, run.position
    if problem.author or run.ending:
        return False
    dynamics, length = problem.world.dynamics, min(problem.optimum.length, settings.max_steps)
    episodes = (settings.episodes or NEVER) - at.episodes
    steps = min((settings.steps or NEVER) - at.steps, episodes * length)
    if run.is_open_ended:
        sweeps = SWEEPS_UNDER_CHANCE if dynamics.is_stochastic else 1
        steps = FEWEST_EPISODES * length + sweeps * dynamics.states * problem.distance
    work = STEP_WORK * steps * problem.learner.step_cost(settings)
    return not training_loop(problem.variant).interprets(work)


def extend(run: Run, lengths: Choices) -> None:
    """Gives the run a new total, unless it has that one or has passed it."""
    at = run.position
    wanted = {name: lengths.get(name) for name in LENGTHS}
    passed = any(limit is not None and limit < getattr(at, name) for name, limit in wanted.items())
    same = all(limit == getattr(run.settings, name) for name, limit in wanted.items())
    if lengths and not (passed and run.ending) and (not same or run.ending == "budget"):
        run.apply(Change(dict(lengths)))


def share_done(run: Run) -> float:
    """Of the run's length, or for `episodes auto` of its budget."""
    at, settings = run.position, run.settings
    if run.ending and not run.fault:
        return 1.0
    if run.is_open_ended:
        return min(1.0, (at.steps - run.stage.steps) / run.problem.budget)
    return max(at.episodes / (settings.episodes or NEVER), at.steps / (settings.steps or NEVER))
