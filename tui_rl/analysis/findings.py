"""A finding says what is amiss, with this run's numbers and the flags to try."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from tui_rl.learning.registry import LEARNERS
from tui_rl.problems.prediction_defaults import NO_EXPLORING
from tui_rl.problems.problem import Problem
from tui_rl.settings.choices import Choices, in_words, public_name


class Finding(NamedTuple):
    """`advice` holds the settings that the message recommends, as keywords for `train`."""

    code: str
    message: str
    advice: dict[str, Any]
    # Further keys for `--json`.
    details: Mapping[str, Any] = frozendict()

    @property
    def explanation(self) -> str:
        """The message without its flags."""
        return self.message.removesuffix(_flags_to_try(self.advice))


def finding(code: str, explanation: str, **advice: Any) -> Finding:
    return Finding(code, explanation + _flags_to_try(advice), advice)


def _flags_to_try(advice: Choices) -> str:
    flags = " ".join(f"--{in_words({name: value})}" for name, value in advice.items())
    return f" Try {flags}." if advice else ""


def unused_settings(problem: Problem, choices: Choices) -> list[str]:
    """A sentence for each of `choices` that the rest of the settings leave without effect."""
    settings = problem.settings
    reasons = idle_settings(settings.algorithm, settings.explore, problem.prediction is not None)
    return [
        f"{public_name(name)} has no effect, because {reasons[name]}."
        for name in choices
        if name in reasons
    ]


def idle_settings(algorithm: str, explore: str, predicts: bool = False) -> dict[str, str]:
    """Those that such a learner does not use, each with the reason."""
    reasons = {
        name: f"the algorithm is {algorithm}"
        for learner in LEARNERS.values()
        for name in learner.settings
        if name not in LEARNERS[algorithm].settings
    }
    if predicts:
        return reasons | dict.fromkeys(NO_EXPLORING, "the policy chooses the actions")
    return reasons | {"epsilon" if explore == "softmax" else "temperature": f"explore is {explore}"}
