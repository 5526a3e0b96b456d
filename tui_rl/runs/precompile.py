"""Compiles all that a run needs, on a world of one state.

Compiling holds the GIL, so the app has it done by `python -m tui_rl.runs.precompile JOB`.
"""

import json
import sys
from typing import Any, NamedTuple

import numpy as np

from tui_rl.jit.kernels import compiling
from tui_rl.learning.environment import environment_of
from tui_rl.learning.history import History
from tui_rl.learning.loop import Variant, training_loop
from tui_rl.learning.parameters import parameters_type
from tui_rl.learning.position import Limits
from tui_rl.learning.recording import Log, recording_loop
from tui_rl.learning.registry import LEARNERS
from tui_rl.learning.tables import Tables
from tui_rl.maps.model import Map
from tui_rl.problems.defaults import explore_of, rules_of
from tui_rl.runs.measuring import UNMET
from tui_rl.runs.metrics import NO_STATES
from tui_rl.settings.algorithms import DEFAULT_ALGORITHM
from tui_rl.solving import kernels
from tui_rl.solving.evaluation import evaluate
from tui_rl.solving.returns import mean_returns, where_reached
from tui_rl.solving.search import Graph
from tui_rl.worlds.building import world_shape
from tui_rl.worlds.dynamics import GOAL, RAGGED, Dynamics
from tui_rl.worlds.processes import allows_everything


class Recording(NamedTuple):
    """All that a comparison needs for one variant of the loop."""

    variant: Variant


Job = int | Variant | Recording
"""The solver for actions with that many outcomes, or one variant of the loop."""


def likely_jobs(map: Map) -> list[Job]:
    """The solver; and the loop, which depends on what the solver finds, but can be guessed."""
    chosen = map.settings
    _, actions, outcomes = world_shape(map, rules_of(map, chosen))
    algorithm, softmax = chosen.get("algorithm", DEFAULT_ALGORITHM), explore_of(chosen) == "softmax"
    per_visit = chosen["alpha"].clock == "visit" if "alpha" in chosen else outcomes != 1
    rows = map.transitions
    disallows = rows is not None and not allows_everything(rows)
    return [outcomes, Variant(algorithm, actions, outcomes, softmax, per_visit, disallows).shared()]


def is_compiled(job: Job) -> bool:
    if isinstance(job, Recording):
        return is_compiled(job.variant) and recording_loop(job.variant).is_cached()
    if isinstance(job, Variant):
        return training_loop(job).is_cached()
    walk = kernels.follow_paths if job == 1 else kernels.spread
    needed = (kernels.link_predecessors, kernels.improve, walk)
    return all(kernel.is_cached() for kernel in needed)


def compile_job(job: Job) -> None:
    """Or loads it from the cache."""
    with compiling():
        if isinstance(job, Recording):
            _compile_recording(job.variant)
        elif isinstance(job, Variant):
            training_loop(job)(*loop_arguments(job))
        else:
            dynamics = _one_state(1, job)
            evaluate(dynamics, Graph(dynamics).nearest_ending().policy, 1.0).performance(1)


def loop_arguments(variant: Variant) -> tuple[Any, ...]:
    learner, parameters = (
        LEARNERS[variant.algorithm],
        np.ones(1, parameters_type(variant.algorithm)),
    )
    dynamics = _one_state(variant.actions or 1, variant.outcomes)
    tables = Tables.around(np.zeros(dynamics.shape), learner, dynamics.next.size, parameters)
    return environment_of(dynamics), tables, parameters, History.blank(), Limits(0, 0, 0)


def _compile_recording(variant: Variant) -> None:
    dynamics, policies = _one_state(1, variant.outcomes), np.zeros((1, 1), np.uint32)
    where_reached(dynamics, policies)
    mean_returns(dynamics, policies, 1.0, 1)
    arguments, never = loop_arguments(variant), np.array([UNMET])
    log = Log.blank(dynamics.shape, False, never, NO_STATES, NO_STATES, never)
    recording_loop(variant)(training_loop(variant).address(*arguments), *arguments, log)


def _one_state(actions: int, outcomes: int) -> Dynamics:
    if outcomes == RAGGED:
        alike = _one_state(1, 2).under(np.ones((1, 1)))
        assert alike.ragged
        return alike._replace(ragged=alike.ragged._replace(row=np.zeros((1, actions), np.uint32)))
    shape, start, sure = (1, actions, outcomes), np.zeros(1, np.uint32), np.ones(1)
    ending, chance = np.full(shape, GOAL, np.uint8), np.full(shape, 1 / outcomes)
    return Dynamics(np.zeros(shape, np.uint32), np.zeros(shape), ending, chance, start, sure, sure)


if __name__ == "__main__":
    plain = json.loads(sys.argv[1])
    match plain:
        case int():
            compile_job(plain)
        case [list() as variant]:
            compile_job(Recording(Variant(*variant)))
        case _:
            compile_job(Variant(*plain))
