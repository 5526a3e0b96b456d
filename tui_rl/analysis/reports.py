"""Results as plain data: what `--json` prints."""

import math
from typing import Any

import numpy as np

from tui_rl.analysis.findings import Finding
from tui_rl.analysis.verdict import TrainingRecord, Verdict
from tui_rl.maps.doubts import guessed_legend
from tui_rl.problems.problem import Problem
from tui_rl.settings.choices import plain_choices
from tui_rl.settings.declarations import Settings
from tui_rl.solving.evaluation import Performance
from tui_rl.solving.route import Route

Report = dict[str, Any]


def finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def settings_report(settings: Settings) -> Report:
    return plain_choices({name: value for name, value in vars(settings).items() if name != "pace"})


def route_report(route: Route, performance: Performance) -> Report:
    world = route.world
    report = {
        "outcome": route.outcome,
        "steps": route.steps,
        "return": route.total,
        "cells": route.cells if world.map.has_picture else None,
        "goal_chance": performance.goal_chance if world.has_goal else None,
        "uncapped_goal_chance": performance.uncapped_goal_chance if world.has_goal else None,
        "expected_steps": finite(performance.steps),
        "expected_return": finite(performance.uncapped_return),
        "sample": world.dynamics.is_stochastic,
        "actions": route.actions,
        "length": route.length,
    }
    if world.map.junctions or not world.map.has_picture:
        report["names"] = [world.space.places.name(place) for place in route.places.tolist()]
    if world.space.agents > 1:
        report["returns"] = [route.total, -route.total if world.competing else route.total]
    return report


def findings_report(findings: list[Finding]) -> list[Report]:
    return [
        {"code": code, "message": message, "advice": plain_choices(advice), **details}
        for code, message, advice, details in findings
    ]


def reading_report(problem: Problem) -> Report:
    map = problem.map
    return {
        "map": map.name,
        "reading": map.reading._asdict(),
        "guessed": guessed_legend(map),
        "rows": map.rows,
        "cols": map.cols,
        "starts": map.starts,
        "goals": map.goals,
        "states": problem.world.dynamics.states,
        "shortest_steps": problem.shortest_steps,
        "settings": settings_report(problem.settings),
    } | ({"agent": problem.author.name} if problem.author else {})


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


def verdict_report(verdict: Verdict) -> Report:
    is_known = verdict.optimal or not verdict.performance.is_uncountable
    report = reading_report(verdict.problem) | {
        "optimal": verdict.optimal,
        "certain": verdict.assessment.certain,
        "regret": finite(verdict.assessment.regret) if is_known else None,
        "greedy_value": finite(verdict.performance.value) if is_known else None,
        "optimal_value": finite(verdict.problem.optimum.uncapped.value),
        "route": route_report(verdict.route, verdict.performance),
        "diagnosis": findings_report(verdict.findings),
    }
    return report | (_training_report(verdict.training) if verdict.training else {})


def _training_report(training: TrainingRecord) -> Report:
    at = training.position
    return {
        "episodes": at.episodes,
        "steps": at.steps,
        "goals_reached": at.goals,
        "mean_return_last_100": training.mean_return,
        "epsilon": training.exploration,
        "stopped_by": training.ending or "request",
    }


def _with_nulls(values: np.ndarray, playable: np.ndarray) -> np.ndarray:
    return np.where(playable & np.isfinite(values), values, np.array(None))
