"""The default reward of a hole or a crash: low enough that the optimum goes for the goal."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tui_rl.maps.model import Map
from tui_rl.problems.defaults import LONGEST_LENGTH, rules_of, usual_hole_reward
from tui_rl.settings.choices import Choices
from tui_rl.settings.declarations import Rules
from tui_rl.settings.parsers import LARGEST_REWARD
from tui_rl.solving.evaluation import Evaluation, evaluate
from tui_rl.solving.iteration import find_optimum, surest_policy
from tui_rl.solving.optimality import TOLERANCE
from tui_rl.solving.optimum import Optimum
from tui_rl.solving.search import Graph
from tui_rl.worlds.building import build_world
from tui_rl.worlds.dynamics import GOAL, Flags
from tui_rl.worlds.world import World


class Attempt(NamedTuple):
    """`falling` is the optimum's chance of an ending that pays `reward`."""

    reward: float
    optimum: Optimum
    falling: float


def lower_hole_reward(chosen: Choices, optimum: Optimum, graph: Graph) -> tuple[Rules, Optimum]:
    """Lowers it until the optimum falls no more often than the surest policy fails.

    Where that would make episodes too long to run, it stops at the last reward that helped.
    """
    world, map = optimum.world, optimum.world.map
    reward, unchanged = usual_hole_reward(map, chosen), (rules_of(map, chosen), optimum)
    if world.competing or map.table or not world.has_goal:
        return unchanged
    falls = (world.dynamics.event > GOAL) & world.playable[:, None, None]
    if not falls.any():
        return unchanged
    usual = evaluate(world.dynamics, optimum.policy, 1.0)
    if _chance_of(falls, usual) <= TOLERANCE:
        return unchanged
    falls = _default_falls(chosen, world, falls, reward)
    best = latest = Attempt(reward, optimum, _chance_of(falls, usual))
    if best.falling <= TOLERANCE:
        return unchanged
    surest = evaluate(world.dynamics, surest_policy(world, graph, optimum.policy), 1.0)
    allowed = 1 - surest.goal_chance + TOLERANCE

    def attempt(reward: float) -> Attempt:
        other = build_world(map, _rules_with(map, chosen, reward))
        found = find_optimum(other, graph, latest.optimum.policy, optimum.discount)
        return Attempt(
            reward, found, _chance_of(falls, evaluate(other.dynamics, found.policy, 1.0))
        )

    while best.falling > allowed and latest.reward > -LARGEST_REWARD:
        reward, latest = latest.reward, attempt(max(10 * latest.reward, -LARGEST_REWARD))
        if LONGEST_LENGTH < latest.optimum.length < np.inf:
            break
        if latest.falling <= allowed:
            # A larger loss only adds noise to what a learner sees.
            milder = (
                attempt(factor * reward) for factor in (2, 5) if factor * reward > latest.reward
            )
            best = next((each for each in milder if each.falling <= allowed), latest)
        elif latest.falling < best.falling - TOLERANCE:
            best = latest
    if best.optimum is optimum:
        return unchanged
    return _rules_with(map, chosen, best.reward), best.optimum


def _rules_with(map: Map, chosen: Choices, reward: float) -> Rules:
    # A patrol that ends nothing pays a hole's reward too, so there the goal must rise instead.
    hurts = any(not patrol.ends and patrol.reward is None for patrol in map.patrols)
    if hurts and "goal_reward" not in chosen:
        return replace(rules_of(map, chosen), goal_reward=-reward)
    return rules_of(map, chosen, reward)


def _default_falls(chosen: Choices, world: World, falls: Flags, reward: float) -> Flags:
    """Those of `falls` that pay the default. Any that the user has priced are theirs to prefer."""
    map = world.map
    other = build_world(map, rules_of(map, chosen, 2 * reward))
    priced: Flags = falls & (other.dynamics.reward != world.dynamics.reward)
    return priced


def _chance_of(endings: Flags, evaluation: Evaluation) -> float:
    states = evaluation.states
    return evaluation.chance_of(endings[states, evaluation.policy[states], None])
