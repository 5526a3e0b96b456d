"""The default reward of a hole or a crash: low enough that the optimum goes for the goal."""

from collections.abc import Iterator

import numpy as np

from tui_rl.parsers import LARGEST_REWARD
from tui_rl.runs.defaults import LONGEST_LENGTH, rules_of, usual_hole_reward
from tui_rl.settings import Choices
from tui_rl.solving.evaluation import evaluate
from tui_rl.solving.iteration import find_optimum, surest_policy
from tui_rl.solving.optimality import TOLERANCE
from tui_rl.solving.optimum import Optimum
from tui_rl.solving.search import Graph
from tui_rl.worlds.dynamics import GOAL, Flags
from tui_rl.worlds.moves import Rules
from tui_rl.worlds.world import World, build_world


def lower_hole_reward(
    chosen: Choices, rules: Rules, optimum: Optimum, graph: Graph
) -> tuple[Rules, Optimum]:
    """Makes it ten times worse until the optimum falls no more often than the surest policy.

    Where that would take episodes too long to run, it stops at the last one that helped.
    """
    world, gamma = optimum.world, optimum.discount
    if world.competing or world.layout.map.table or not _endings_but_goals(world).any():
        return rules, optimum
    if _chance_of(_endings_but_goals(world), optimum) <= TOLERANCE:
        return rules, optimum
    allowed = None
    for lower_rules in _ever_lower(world, chosen):
        lower_world = build_world(world.layout.map, lower_rules)
        if allowed is None:
            # Endings whose rewards the user gave are theirs to prefer.
            falls = _endings_but_goals(world) & (
                lower_world.dynamics.reward != world.dynamics.reward
            )
            falling, latest = _chance_of(falls, optimum), optimum
            if falling <= TOLERANCE:
                break
            surest = evaluate(world.dynamics, surest_policy(world, graph, optimum.policy), 1.0)
            allowed = 1 - surest.goal_chance + TOLERANCE
            if falling <= allowed:
                break
        latest = find_optimum(lower_world, graph, latest.policy, gamma)
        if LONGEST_LENGTH < latest.length < np.inf:
            break
        now_falling = _chance_of(falls, latest)
        if now_falling <= allowed:
            return lower_rules, latest
        if now_falling < falling - TOLERANCE:
            rules, optimum, falling = lower_rules, latest, now_falling
    return rules, optimum


def _ever_lower(world: World, chosen: Choices) -> Iterator[Rules]:
    map = world.layout.map
    reward = usual_hole_reward(map, chosen)
    while reward > -LARGEST_REWARD:
        reward = max(10 * reward, -LARGEST_REWARD)
        yield rules_of(map, chosen, reward)


def _endings_but_goals(world: World) -> Flags:
    return (world.dynamics.event > GOAL) & world.playable[:, None, None]


def _chance_of(endings: Flags, optimum: Optimum) -> float:
    evaluation = evaluate(optimum.world.dynamics, optimum.policy, 1.0)
    return evaluation.chance_of(evaluation.taken(endings))
