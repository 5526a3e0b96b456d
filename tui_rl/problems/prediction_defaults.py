"""The settings of a prediction that nobody chose. docs/prediction.md gives the reason for each."""

import math
from dataclasses import replace

import numpy as np

from tui_rl.learning.defaults import rounded, usual_cap
from tui_rl.learning.registry import LEARNERS
from tui_rl.maps.model import Map
from tui_rl.problems.defaults import resolve
from tui_rl.problems.given_policy import algorithm_of
from tui_rl.problems.prediction import Prediction
from tui_rl.settings.choices import Choices
from tui_rl.settings.declarations import Rules, Settings
from tui_rl.settings.schedules import Schedule

# Hardly an episode in a hundred million lasts this many times as long as the mean.
LENGTHS_IN_A_CAP = 20
LONGEST_CAP = 1_000_000
# The policy chooses every action, whatever these were set to.
NO_EXPLORING = frozendict(
    explore="epsilon-greedy",
    epsilon=Schedule.constant(0.0),
    temperature=Schedule.constant(1.0),
    ties="first",
)


def resolve_prediction(map: Map, chosen: Choices, rules: Rules, prediction: Prediction) -> Settings:
    truth = prediction.truth
    cap = usual_cap(truth.world)
    if math.isfinite(truth.length):
        cap = max(cap, int(rounded(min(LENGTHS_IN_A_CAP * truth.length, LONGEST_CAP))))
    derived = {"gamma": abs(truth.discount), "initial_q": 0.0, "max_steps": cap}
    fixed = {**derived, **chosen, **NO_EXPLORING, "algorithm": algorithm_of(map, chosen)}
    settings = resolve(map, fixed, rules, truth, distance=1)
    return replace(settings, alpha=chosen.get("alpha") or default_alpha(prediction, settings))


def default_alpha(prediction: Prediction, settings: Settings) -> Schedule:
    """It falls as 1/visits, the more slowly the more targets it takes to span the horizon."""
    predictor, truth = LEARNERS[settings.algorithm].predictor, prediction.truth
    assert predictor
    gamma = settings.gamma
    horizon = min(truth.length, 1 / (1 - gamma) if gamma < 1 else math.inf, LONGEST_CAP)
    reach = min(predictor.reach(settings), horizon)
    # A trace can grow to `reach`, and α times that must not overshoot.
    start = rounded(1 / reach) if predictor.accumulates else 1.0
    dynamics = truth.world.dynamics
    is_sure = dynamics.mean(dynamics.chance)[prediction.scored] == 1
    if is_sure.all() and not np.any(dynamics.deviation):
        return Schedule.constant(start)
    return Schedule("inverse", start, 0.0, max(1.0, rounded(horizon / reach / start)), "visit")
