"""The optimum as plain data: what `solve --json` prints."""

import numpy as np

from tui_rl.analysis.findings import Finding
from tui_rl.analysis.reports import Report, findings_report, finite, reading_report, route_report
from tui_rl.problems.problem import Problem


def solution_report(problem: Problem, findings: list[Finding], with_q: bool) -> Report:
    optimum, world, map = problem.optimum, problem.world, problem.map
    values = None
    if world.dynamics.states == map.grid.size:
        values = _with_nulls(optimum.values, world.playable).reshape(map.grid.shape).tolist()
    report = reading_report(problem) | {
        "optimal_value": finite(optimum.uncapped.value),
        "values": values,
        "route": route_report(problem.optimal_route, problem.optimal_performance),
        "diagnosis": findings_report(findings),
    }
    if map.junctions:
        report["shortest_length"] = problem.shortest.length
    if with_q:
        report["q"] = _with_nulls(optimum.q, world.playable[:, None]).tolist()
        best = optimum.best_actions & world.playable[:, None]
        report["best_actions"] = [np.flatnonzero(tied).tolist() for tied in best]
    return report


def _with_nulls(values: np.ndarray, playable: np.ndarray) -> np.ndarray:
    return np.where(playable & np.isfinite(values), values, np.array(None))
