"""The methods of dynamic programming, which the command line lists without loading NumPy."""

from enum import StrEnum


class Method(StrEnum):
    VALUE_ITERATION = "value-iteration"
    POLICY_ITERATION = "policy-iteration"
    POLICY_EVALUATION = "policy-evaluation"

    @property
    def words(self) -> str:
        return self.replace("-", " ")
