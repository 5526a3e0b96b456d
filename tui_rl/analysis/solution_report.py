"""Values and the optimum as plain data: what `solve --json` prints."""

from itertools import pairwise
from typing import Any

import numpy as np

from tui_rl.analysis.findings import Finding
from tui_rl.analysis.reports import Report, findings_report, finite, reading_report, route_report
from tui_rl.problems.problem import Problem
from tui_rl.worlds.dynamics import Flags, Floats
from tui_rl.worlds.world import World


def values_report(world: World, values: Floats, best: Flags | None = None) -> Report:
    """`values` in a grid's shape. Named states get `state_values`, in which an ending is worth 0.

    With the `best` actions flagged, they get `policy` too, for the states that act.
    """
    map = world.map
    if map.has_picture:
        is_grid = world.dynamics.states == map.grid.size
        by_cell = _with_nulls(values, world.playable).reshape(map.grid.shape) if is_grid else None
        return {"values": None if by_cell is None else by_cell.tolist()}
    names = [world.space.name(state) for state in range(len(values))]
    listed = _with_nulls(np.where(world.playable, values, 0.0), True).tolist()
    report: Report = {"values": None, "state_values": dict(zip(names, listed, strict=True))}
    if best is not None:
        actions = np.array([action.name for action in world.actions], object)
        policy = zip(names, _flagged(actions, best & world.playable[:, None]), strict=True)
        report["policy"] = {name: tied for name, tied in policy if tied}
    return report


def solution_report(problem: Problem, findings: list[Finding], with_q: bool) -> Report:
    optimum, world, map = problem.optimum, problem.world, problem.map
    best = optimum.best_actions if with_q or not map.has_picture else None
    report = reading_report(problem) | {
        "optimal_value": finite(optimum.uncapped.value),
        **values_report(world, optimum.values, best),
        "route": route_report(problem.optimal_route, problem.optimal_performance),
        "diagnosis": findings_report(findings),
    }
    if map.junctions:
        report["shortest_length"] = problem.shortest.length
    if with_q:
        playable = world.playable[:, None]
        report["actions"] = [action.name for action in world.actions]
        report["q"] = _with_nulls(optimum.q, playable).tolist()
        numbers = np.arange(len(world.actions))
        report["best_actions"] = _flagged(numbers, optimum.best_actions & playable)
    return report


def _flagged(actions: np.ndarray, flags: Flags) -> list[list[Any]]:
    """For each state, the entries of `actions` that it flags."""
    chosen, ends = actions[np.nonzero(flags)[1]].tolist(), flags.sum(axis=1).cumsum().tolist()
    return [chosen[first:last] for first, last in pairwise([0, *ends])]


def _with_nulls(values: np.ndarray, playable: np.ndarray | bool) -> np.ndarray:
    return np.where(playable & np.isfinite(values), values, np.array(None))
