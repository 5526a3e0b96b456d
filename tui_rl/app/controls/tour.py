"""A short tour below the panes. It takes no key but its own, so training goes on as usual."""

from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Label

from tui_rl.app.controls.buttons import ButtonBar, Offer


class Stop(NamedTuple):
    pane: str
    text: str
    without_goal: str = ""
    in_prediction: str = ""


STOPS = [
    Stop(
        "maze",
        "The agent @ learns to reach a goal by trial and error. An arrow is the action that it now "
        "thinks best. [b]v[/] and [b]V[/] show other views.",
        "The agent @ learns by trial and error which action earns the most in each state. "
        "[b]v[/] and [b]V[/] show other views of the states.",
        "The agent @ follows a given policy, and estimates the value of each state under it. "
        "[b]v[/] and [b]V[/] show other views of the states.",
    ),
    Stop(
        "reward",
        "An episode's return is the sum of its rewards. The dotted line is what the optimal policy "
        "returns. [b]c[/] shows other charts.",
        in_prediction="The chart shows how far the estimates are from the true values. "
        "[b]c[/] shows other charts.",
    ),
    Stop(
        "table",
        "The Q-table is all that the agent knows: a value for each action in each cell. Click a "
        "cell, and press [b]Enter[/] to inspect it.",
        "The Q-table is all that the agent knows: a value for each action in each state. Click a "
        "state, and press [b]Enter[/] to inspect it.",
        "The table has each state's estimate beside its true value. Click a state, and press "
        "[b]Enter[/] to inspect it.",
    ),
    Stop(
        "maze",
        "[b]Space[/] pauses. Then [b]n[/] takes one step and shows its update with the numbers, "
        "and [b]b[/] rewinds it. [b]r[/] starts the run again.",
    ),
    Stop(
        "maze",
        "At the end an exact solver says whether the learned policy is optimal. If it is not, "
        "[b]y[/] says why, and has a button that mends it.",
        in_prediction="At the end an exact solver gives the error of the estimates. [b]y[/] gives "
        "it at any moment.",
    ),
    Stop(
        "maze",
        "One run proves little. [b]C[/] compares settings over many seeds, and [b]o[/] opens "
        "other maps and the textbook's figures.",
    ),
    Stop(
        "maze",
        "The tabs at the top lead to the rest. You can click them, and the keys in the bottom "
        "line. [b]?[/] lists every key.",
    ),
]


class Tour(VerticalGroup):
    """Its screen has the actions `tour` and `close_tour`."""

    def __init__(self) -> None:
        super().__init__()
        self._text, self._buttons = Label(), ButtonBar()
        self._shown = 0

    def compose(self) -> ComposeResult:
        yield from (self._text, self._buttons)

    def offer(self) -> None:
        self.add_class("offered")
        self._buttons.offers = (
            Offer("", "New here?"),
            Offer("T", "Take a short tour", "screen.tour"),
            Offer("Esc", "No thanks", "screen.close_tour"),
        )

    def go_on(self, has_goal: bool, predicts: bool) -> str:
        """Returns the pane that it now speaks of."""
        if self._shown == len(STOPS):
            self.close()
            return "maze"
        pane, text, without_goal, in_prediction = STOPS[self._shown]
        text = in_prediction * predicts or without_goal * (not has_goal) or text
        self._shown += 1
        self.set_classes("begun")
        self._text.update(Content.from_markup(text.replace("[b]", "[b $text-warning]")))
        is_last = self._shown == len(STOPS)
        self._buttons.offers = (
            Offer("", f"Tour, {self._shown} of {len(STOPS)}"),
            Offer("T", "Finish" if is_last else "Next", "screen.tour"),
            Offer("Esc", "Close", "screen.close_tour"),
        )
        return pane

    def close(self) -> None:
        self._shown = 0
        self.set_classes("")
