"""Compiles all that a run needs, on a world of one state.

Compiling holds the GIL, so the app has it done by `python -m tui_rl.runs.precompile`.
"""

import json
import sys

import numpy as np

from tui_rl.jit.compiled import is_cached
from tui_rl.learning.history import History
from tui_rl.learning.loop import Limits, Variant, training_loop
from tui_rl.learning.tables import Tables
from tui_rl.solving import kernels
from tui_rl.solving.evaluation import evaluate
from tui_rl.solving.search import Graph
from tui_rl.worlds.dynamics import GOAL, Dynamics


def is_compiled(variant: Variant) -> bool:
    return is_cached(training_loop(variant))


def is_solver_compiled(outcomes: int) -> bool:
    walk = kernels.spread if outcomes > 1 else kernels.follow_paths
    return all(map(is_cached, (kernels.link_predecessors, kernels.improve, walk)))


def rehearse_solver(outcomes: int) -> None:
    dynamics = _one_state(1, outcomes)
    evaluate(dynamics, Graph(dynamics).shortest(None).policy, 1.0).performance(1)


def rehearse_loop(variant: Variant) -> None:
    training_loop(variant)(*loop_arguments(variant))


def loop_arguments(variant: Variant) -> tuple[Dynamics, Tables, History, Limits]:
    dynamics = _one_state(variant.actions, variant.outcomes)
    tables = Tables.around(np.zeros((1, variant.actions)), variant.algorithm, variant.outcomes, 1)
    return dynamics, tables, History.blank(), Limits(0, 0, 0)


def _one_state(actions: int, outcomes: int) -> Dynamics:
    shape = (1, actions, outcomes)
    ending = np.full(shape, GOAL, np.uint8)
    chance = np.full(shape, 1 / outcomes)
    return Dynamics(
        np.zeros(shape, np.uint32),
        np.zeros(shape),
        ending,
        chance,
        np.zeros(1, np.uint32),
        np.ones(1),
        np.ones(1),
    )


if __name__ == "__main__":
    match json.loads(sys.argv[1]):
        case int(outcomes):
            rehearse_solver(outcomes)
        case fields:
            rehearse_loop(Variant(*fields))
