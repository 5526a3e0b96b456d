"""The learners by name."""

from importlib import import_module

from tui_rl.learning.learner import Learner
from tui_rl.settings.algorithms import ALGORITHMS

LEARNERS: dict[str, Learner] = {
    name: import_module(f"{__package__}.learners.{name.replace('-', '_')}").LEARNER
    for name in ALGORITHMS
}
# Those that look for the best policy, and those that estimate the values of a given one.
CONTROLLERS = tuple(name for name, learner in LEARNERS.items() if learner.controls)
PREDICTORS = tuple(name for name, learner in LEARNERS.items() if learner.predictor)
