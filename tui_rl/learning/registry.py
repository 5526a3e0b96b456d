"""The learners by name."""

from importlib import import_module

from tui_rl.learning.learner import Learner
from tui_rl.settings.algorithms import ALGORITHMS

LEARNERS: dict[str, Learner] = {
    name: import_module(f"{__package__}.learners.{name.replace('-', '_')}").LEARNER
    for name in ALGORITHMS
}
