"""The verdict at this moment, with every finding in full and its cure one key away."""

from functools import partial

from tui_rl.analysis.narration import describe_reading, describe_shortest
from tui_rl.analysis.verdict import Verdict
from tui_rl.analysis.verdict_text import describe_context, describe_verdict
from tui_rl.app.dialogs.menu import Choice, Menu, Paragraph
from tui_rl.app.styles import Style
from tui_rl.maps.doubts import guessed_legend
from tui_rl.session.worker import Worker
from tui_rl.settings.choices import Choices, parse_choices, public_name


def why_menu(verdict: Verdict, worker: Worker, can_restart: bool) -> Menu:
    def follow(advice: Choices) -> None:
        worker.ask(
            lambda session: session.change_settings(parse_choices(advice), set(), afresh=True)
        )

    source, gap = verdict.problem.map, ("", "", Style.PLAIN)
    body: list[Paragraph] = [
        ("", describe_verdict(verdict), Style.GOOD if verdict.optimal else Style.BAD)
    ]
    if context := describe_context(verdict):
        body.append(("", context, Style.PLAIN))
    if guess := guessed_legend(source):
        body.append(("", guess, Style.WARNING))
    choices: list[Choice] = []
    offered: list[Choices] = []
    for found in verdict.findings:
        body += [gap, ("", found.code, Style.KEY), ("", found.message, Style.PLAIN)]
        if found.advice and can_restart and found.advice not in offered:
            offered.append(found.advice)
            text = f"Start again with new {', '.join(map(public_name, found.advice))}"
            choices.append(Choice(str(len(choices) + 1), text, partial(follow, found.advice)))
    about = f"{source.description} {describe_reading(source)} {describe_shortest(verdict.problem)}"
    return Menu("Why", [*body, gap, ("", about.strip(), Style.DIM)], choices)
