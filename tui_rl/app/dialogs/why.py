"""The verdict at this moment, with every finding in full and its cure one key away."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from tui_rl.app.dialogs.menu import Choice, Menu, Paragraph
from tui_rl.app.inks import Ink
from tui_rl.app.modes.live import Live
from tui_rl.settings.choices import Choices, parse_choices, public_name

if TYPE_CHECKING:
    from tui_rl.analysis.verdict import Verdict
    from tui_rl.app.desk import Desk


def ask_why(desk: Desk) -> None:
    desk.worker.ask(lambda session: session.training.verdict(), partial(_show, desk))


def _show(desk: Desk, verdict: Verdict) -> None:
    from tui_rl.analysis.narration import describe_reading, describe_shortest
    from tui_rl.analysis.verdict_text import describe_verdict
    from tui_rl.maps.doubts import guessed_legend

    def follow(advice: Choices) -> None:
        desk.worker.ask(
            lambda session: session.change_settings(parse_choices(advice), set(), afresh=True)
        )

    source, gap = verdict.problem.map, ("", "", Ink.PLAIN)
    story: list[Paragraph] = [
        ("", describe_verdict(verdict), Ink.GOOD if verdict.optimal else Ink.BAD)
    ]
    if guess := guessed_legend(source):
        story.append(("", guess, Ink.WARNING))
    choices: list[Choice] = []
    for found in verdict.findings:
        story += [gap, ("", found.code, Ink.KEY), ("", found.message, Ink.PLAIN)]
        if found.advice and isinstance(desk.mode, Live):
            choices.append(
                Choice(
                    str(len(choices) + 1),
                    f"Start again with new {', '.join(map(public_name, found.advice))}",
                    partial(follow, found.advice),
                )
            )
    about = f"{source.description} {describe_reading(source)} {describe_shortest(verdict.problem)}"
    desk.app.push_screen(Menu("Why", [*story, gap, ("", about.strip(), Ink.DIM)], choices))
