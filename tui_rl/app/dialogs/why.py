"""The verdict at this moment, with every finding in full and a button for its cure."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Label

from tui_rl.analysis.narration import describe_reading, describe_shortest
from tui_rl.analysis.verdict import Verdict
from tui_rl.analysis.verdict_text import describe_context, describe_verdict
from tui_rl.app.controls.buttons import MouseButton
from tui_rl.app.controls.text import keyed, styled
from tui_rl.app.dialogs.dialog import Dialog, Text
from tui_rl.app.panes.bars import verdict_style
from tui_rl.drawing.styles import Style
from tui_rl.maps.doubts import guess_in_words
from tui_rl.session.cures import cures_for
from tui_rl.session.worker import Worker

# For the findings whose codes do not read as titles.
TITLES = {
    "better-route-untried": "A better route was tried too little",
    "agent-error": "Your agent failed",
    "update-differs": "An update differs from the rule",
    "cap-too-short": "Episodes are cut too short",
}


class Why(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(number), f"follow({number})") for number in range(1, 10)),
        Binding("enter", "follow(1)"),
        Binding("enter,?", "cancel"),
    ]

    def __init__(self, verdict: Verdict, worker: Worker, can_restart: bool) -> None:
        super().__init__("Why", [("escape", "back")])
        self._verdict, self._worker = verdict, worker
        self._cures = cures_for(verdict) if can_restart else []

    def contents(self) -> ComposeResult:
        verdict, map = self._verdict, self._verdict.problem.map
        headline = styled(
            describe_verdict(verdict), verdict_style(verdict.problem, verdict.optimal)
        )
        notes = [(describe_context(verdict), Style.PLAIN), (guess_in_words(map), Style.WARNING)]
        paragraphs = [[headline, *(styled(*note) for note in notes if note[0])]]
        for found in verdict.findings:
            title = TITLES.get(found.code) or found.code.replace("-", " ").capitalize()
            paragraphs.append([styled(title, Style.KEY), styled(found.explanation)])
        about = f"{map.description} {describe_reading(map)} {describe_shortest(verdict.problem)}"
        paragraphs.append([styled(about.strip(), Style.DIM)])
        yield Text(*(Label(Content("\n").join(each), classes="paragraph") for each in paragraphs))
        with VerticalGroup(id="cures"):
            for number, cure in enumerate(self._cures, 1):
                label = keyed(str(number), cure.text)
                yield MouseButton(label, action=f"screen.follow({number})", compact=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "follow" or parameters[0] in range(1, len(self._cures) + 1)

    def action_follow(self, number: int) -> None:
        if self.is_active:
            self.dismiss()
            self._worker.ask(self._cures[number - 1].apply)
