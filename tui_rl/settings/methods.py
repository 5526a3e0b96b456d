"""The methods of dynamic programming, which the command line lists without loading NumPy."""

from enum import StrEnum

from tui_rl.settings.declarations import SETTINGS, Scope

# Those that make the world. The others are for training.
PLAN_SETTINGS = tuple(
    name for name, each in SETTINGS.items() if each.scope in (Scope.READING, Scope.WORLD)
)


class Method(StrEnum):
    VALUE_ITERATION = "value-iteration"
    POLICY_ITERATION = "policy-iteration"
    POLICY_EVALUATION = "policy-evaluation"

    @property
    def words(self) -> str:
        return self.replace("-", " ")


def usual_method(has_policy: bool) -> Method:
    return Method.POLICY_EVALUATION if has_policy else Method.VALUE_ITERATION
