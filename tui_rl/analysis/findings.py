"""A finding says what is amiss, with this run's numbers and the flags to try."""

from typing import Any, NamedTuple

from tui_rl.learning.registry import LEARNERS
from tui_rl.problems.problem import Problem
from tui_rl.settings.choices import Choices, public_name


class Finding(NamedTuple):
    """`advice` holds the settings that the message recommends, as keywords for `train`."""

    code: str
    message: str
    advice: dict[str, Any]


def finding(code: str, explanation: str, **advice: Any) -> Finding:
    flags = " ".join(
        f"--{public_name(name)} {str(value).removesuffix('.0')}" for name, value in advice.items()
    )
    return Finding(code, f"{explanation} Try {flags}." if advice else explanation, advice)


def unused_settings(problem: Problem, choices: Choices) -> list[str]:
    """A sentence for each of `choices` that the rest of the settings leave without effect."""
    settings = problem.settings
    reasons = {
        name: f"the algorithm is {settings.algorithm}"
        for learner in LEARNERS.values()
        for name in learner.settings
        if name not in problem.learner.settings
    }
    idle = "epsilon" if settings.explore == "softmax" else "temperature"
    reasons[idle] = f"explore is {settings.explore}"
    return [
        f"{public_name(name)} has no effect, because {reasons[name]}."
        for name in choices
        if name in reasons
    ]
