"""Advice as things to choose: what each will do, in words, and the doing of it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tui_rl.analysis.findings import Finding
from tui_rl.analysis.verdict import Verdict
from tui_rl.problems.author import TABLE
from tui_rl.settings.choices import Choices, in_words, overlay, parse_choices
from tui_rl.settings.declarations import LENGTHS


class Changeable(Protocol):
    def change_settings(self, chosen: Choices, dropped: set[str], afresh: bool) -> None: ...


class Cure(NamedTuple):
    text: str
    advice: Choices
    afresh: bool = True

    def apply(self, session: Changeable) -> None:
        session.change_settings(parse_choices(self.advice), set(), self.afresh)


TRAIN_LONGER = Cure("Train longer", {"episodes": "auto"}, afresh=False)


def restarts_for(findings: Sequence[Finding]) -> list[Cure]:
    """One with the advice of them all. Causes come before their effects, and win over them."""
    advice: Choices = {}
    for found in reversed(findings):
        advice = overlay(advice, found.advice)
    return [Cure(f"Start again with {in_words(advice)}", advice)] if advice else []


def cures_for(verdict: Verdict) -> list[Cure]:
    """A run that was stopped short can also simply go on."""
    restarts, author = restarts_for(verdict.findings), verdict.problem.author
    if author and not author.code:
        judgings = [
            each._replace(text=f"Judge it with {in_words(each.advice)}") for each in restarts
        ]
        return judgings if author.kind == TABLE else []
    is_reached = verdict.optimal
    if prediction := verdict.problem.prediction:
        is_reached = prediction.rms_error(verdict.q) <= prediction.tolerance
    if is_reached or not verdict.training or verdict.training.ending != "length":
        return restarts
    return [*(cure for cure in restarts if set(cure.advice) - set(LENGTHS)), TRAIN_LONGER]
