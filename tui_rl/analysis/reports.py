"""Results as plain data: what `--json` prints."""

import math
from typing import Any

from tui_rl.analysis.changes import changes_report
from tui_rl.analysis.findings import Finding
from tui_rl.analysis.verdict import Verdict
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
    map, rows = problem.map, problem.map.transitions
    return (
        {
            "map": map.name,
            "reading": map.reading._asdict(),
            "guessed": guessed_legend(map),
            "rows": map.rows,
            "cols": map.cols,
            "starts": [rows.states[state] for state in rows.starts] if rows else map.starts,
            "starts_anywhere": not rows.starts if rows else map.starts_anywhere,
            "goals": [rows.states[state] for state in rows.goals] if rows else map.goals,
            "states": problem.world.dynamics.states,
            "shortest_steps": problem.shortest_steps,
            "settings": settings_report(problem.settings),
        }
        | ({"agent": problem.author.name} if problem.author else {})
        | changes_report(problem)
    )


def verdict_report(verdict: Verdict) -> Report:
    is_known = verdict.optimal or not verdict.performance.is_uncountable
    report = reading_report(verdict.problem) | {
        "optimal": verdict.optimal,
        "certain": verdict.assessment.certain,
        "regret": finite(verdict.assessment.regret) if is_known else None,
        "greedy_value": finite(verdict.performance.value) if is_known else None,
        "greedy_return": verdict.returns and verdict.returns.mean,
        "greedy_return_deviation": verdict.returns and verdict.returns.deviation,
        "optimal_value": finite(verdict.problem.optimum.uncapped.value),
        "route": route_report(verdict.route, verdict.performance),
        "diagnosis": findings_report(verdict.findings),
    }
    return report | training_report(verdict)


def training_report(verdict: Verdict) -> Report:
    if not (training := verdict.training):
        return {}
    at, problem = training.position, verdict.problem
    return {
        "episodes": at.episodes,
        "steps": at.steps,
        "goals_reached": at.goals if problem.world.has_goal else None,
        "mean_return_last_100": training.mean_return,
        "epsilon": None if problem.prediction else training.exploration,
        "stopped_by": training.ending or "request",
    }
