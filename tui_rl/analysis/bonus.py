"""Whether the bonus that a learner plans with is what keeps its greedy policy from the optimum."""

import math

import numpy as np

from tui_rl.analysis.narration import entry_name
from tui_rl.analysis.verdict import TrainingRecord, Verdict
from tui_rl.solving.evaluation import evaluate
from tui_rl.support.text import apart


def describe_misleading_bonus(verdict: Verdict, training: TrainingRecord) -> str:
    """Nothing, unless the agent knows the best route and the bonus lifts a wrong move above it."""
    problem, policy = verdict.problem, verdict.policy
    settings, optimum, world = problem.settings, problem.optimum, problem.world
    if "kappa" not in problem.learner.settings or not settings.planning_steps:
        return ""
    best = problem.optimal_route
    if not training.visits[best.states[:-1], best.actions].all():
        return ""
    states = evaluate(world.dynamics, policy, optimum.discount).states
    states = states[~optimum.best_actions[states, policy[states]]]
    moves = world.dynamics.taking(states, policy[states])
    true = moves.action_values(optimum.values, optimum.discount)[:, 0]
    held, loss = verdict.q[states, policy[states]], optimum.values[states] - true
    # A value below the initial one may be optimism that has not worn off, unless one step's bonus
    # covers the loss. Above it, the bonuses of a whole route may add up.
    steps = np.where(held > settings.initial_q, max(best.steps, 1), 1)
    largest = settings.kappa * math.sqrt(training.position.steps) * steps
    is_lifted = (held > optimum.values[states]) & (largest >= loss)
    if not is_lifted.any():
        return ""
    worst = np.flatnonzero(is_lifted)[loss[is_lifted].argmax()]
    entry = entry_name(world, world.space.name(int(states[worst])), policy[states[worst]])
    ours, theirs = apart(float(held[worst]), float(true[worst]))
    return (
        f"planning adds the bonus κ √τ, with κ {settings.kappa:g}, so {entry} is {ours} where it "
        f"is worth {theirs}. The policy heads for moves that have not been tried lately."
    )
