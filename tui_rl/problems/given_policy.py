"""Whether a run is one of prediction, and by which learner."""

from dataclasses import replace

from tui_rl.learning.registry import LEARNERS, PREDICTORS
from tui_rl.maps.model import GivenPolicy, Map
from tui_rl.problems.defaults import rules_of
from tui_rl.settings.algorithms import DEFAULT_ALGORITHM, DEFAULT_PREDICTOR
from tui_rl.settings.choices import Choices
from tui_rl.support.errors import InputError
from tui_rl.worlds.building import world_shape

# In a world of one action.
ONLY_POLICY = GivenPolicy("")


def for_training(map: Map, author: str = "") -> Map:
    """With the only policy there is, in a world of one action. Refuses a learner that does not fit.

    A policy that is given beats the learner that the map's file names, as any flag would.
    `author` names whatever makes the table in place of our learners.
    """
    is_given = map.policy is not None and map.policy.name != ONLY_POLICY.name
    if author:
        if is_given:
            raise InputError(f"--policy is for the built-in learners, and not for {author}")
        return _with(map, None)
    algorithm = map.settings.get("algorithm")
    learner = LEARNERS[algorithm] if algorithm else None
    if is_given:
        if learner and not learner.predictor and "algorithm" in map.flags:
            *others, last = PREDICTORS
            raise InputError(
                f"{algorithm} looks for the best policy, so it cannot be given one. To estimate "
                f"a policy's values, the algorithm must be {', '.join(others)} or {last}."
            )
        return map
    if learner and not learner.predictor:
        return _with(map, None)
    if world_shape(map, rules_of(map, map.settings))[1] == 1:
        return _with(map, ONLY_POLICY)
    if learner and not learner.controls:
        raise InputError(
            f"{algorithm} estimates the values of a policy, so it needs one. "
            "Give --policy random, or a policy's file."
        )
    return _with(map, None)


def algorithm_of(map: Map, chosen: Choices) -> str:
    algorithm: str = chosen.get("algorithm", DEFAULT_ALGORITHM)
    return DEFAULT_PREDICTOR if map.policy and algorithm not in PREDICTORS else algorithm


def keeping_policy(map: Map, before: Map) -> Map:
    """`map` has been read again. Chances are by number, so they need the same names in order."""
    if before.policy and before.policy.chances is not None and _names(map) != _names(before):
        raise InputError(
            f"{map.name} now has other states or actions, so the policy {before.policy.name} "
            "no longer fits. Open the map with the policy again."
        )
    return _with(map, before.policy)


def _names(map: Map) -> object:
    return (map.transitions.states, map.transitions.actions) if map.transitions else map.grid.shape


def _with(map: Map, policy: GivenPolicy | None) -> Map:
    return map if map.policy is policy else replace(map, policy=policy)
