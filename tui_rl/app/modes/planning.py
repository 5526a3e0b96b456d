"""Dynamic programming, with a frame for each sweep."""

import textwrap
from itertools import product
from typing import ClassVar

from textual.binding import Binding
from textual.widget import Widget

from tui_rl.app.controls.buttons import Offer
from tui_rl.app.controls.footer import Hint
from tui_rl.app.modes.playing import Playing
from tui_rl.app.scene import Scene
from tui_rl.drawing.picture import Span
from tui_rl.drawing.styles import Style
from tui_rl.session.planning import Frame, PlanChoice, SweepPlayer
from tui_rl.settings.methods import Method
from tui_rl.support.errors import InputError
from tui_rl.support.text import counted, number, shortened
lazy from tui_rl.analysis import planning_text
lazy from tui_rl.analysis.backup_text import ActionBackup, Backup
lazy from tui_rl.app.dialogs.planning import plan_form
lazy from tui_rl.app.dialogs.saving import stage_form

DIGITS, MOST_TERMS = 4, 8
# A line gives up its spaces before any of its terms.
TIMES = (" × ", "×")
# A narrower screen gets the short titles.
WIDE = 100
SHORT_TITLES = ("Value iteration", "Policy iteration", "Evaluation")
NARROW = 80
# The lines of the headline, the verdict and the new value, and one for a remark.
ABOVE_ACTIONS = 4


class Planning(Playing):
    TAB, BADGE = "plan", "planning"
    BINDINGS: ClassVar[list[Binding]] = [
        *(
            Binding(str(key), f"mode.choose_method({str(method)!r})", f"Plan by {method.words}")
            for key, method in enumerate(Method, 1)
        ),
        Binding("p", "mode.toggle_in_place", "Sweep in place, or synchronously"),
        Binding("s", "mode.change_plan", "Choose the first policy, and the tolerance"),
        Binding("n", "mode.next_policy", "Sweep on to the next change of policy"),
        Binding("shift+left,H", "mode.move_aside(-1)", "Move the cursor left or right"),
        Binding("shift+right,L", "mode.move_aside(1)", "Move the cursor left or right"),
        Binding("b", "mode.toggle_backup", "Make room for the whole backup, and back"),
        Binding("x", "mode.export_plan", "Export this sweep's Q-table or the chart"),
    ]
    FRAME = "sweep"
    player: SweepPlayer

    def begin(self) -> None:
        self.player = SweepPlayer(self.worker, self.host.redraw, self.host.go_live)
        self.player.choose(PlanChoice())
        self._view_before, self.options.view = self.options.view, "values"
        self.host.panes.screen.add_class("planning")

    def leave(self) -> None:
        super().leave()
        self.options.view = self._view_before
        self.host.panes.screen.remove_class("planning")
        self._bar.styles.height = None

    def scene(self) -> Scene:
        live, frame = super().scene(), self.player.shown
        if frame is None or live.tables is None:
            return live
        start = int(frame.stage.sweeps.world.dynamics.starts[0])
        # With patrols or a second agent, the situation is that in which an episode begins.
        return Scene(live.map, frame.tables, start, shows_agents=False, sweep=frame.stage)

    def heading(self) -> list[Span]:
        """For the header, since the learner and its rates play no part here."""
        if (frame := self.player.shown) is None:
            return []
        stage, sweeps = frame.stage, frame.stage.sweeps
        facts = f"γ {abs(sweeps.discount):g}"
        if sweeps.method == Method.POLICY_EVALUATION and sweeps.policy_name:
            facts += f" π {shortened(sweeps.policy_name, 16)}"
        if stage.sweep.policy is not None and frame.tables.has_choice:
            facts += " · arrows: " + ("greedy" if stage.followed is None else "π")
        return [(f" · {sweeps.method.words.capitalize()}", Style.PLAIN), (f" · {facts}", Style.DIM)]

    def own_hints(self) -> list[Hint]:
        iterates = self._has_choice and self.player.choice.method == Method.POLICY_ITERATION
        return [*[("n", "next policy")] * iterates, ("H L", "cursor"), ("x", "export")]

    def offers(self) -> list[Offer]:
        choice, width = self.player.choice, self.host.panes.app.size.width
        in_place = Offer("p", "In place", "mode.toggle_in_place", choice.in_place)
        if not self._has_choice:
            return [in_place, Offer("s", "Tolerance", "mode.change_plan")]
        titles = [method.words.capitalize() for method in Method]
        titles = titles if width >= WIDE else [*SHORT_TITLES]
        titles = titles if width >= NARROW else [title.split()[0] for title in titles]
        methods = [
            Offer(str(key), title, f"mode.choose_method({str(method)!r})", method == choice.method)
            for key, (method, title) in enumerate(zip(Method, titles, strict=True), 1)
        ]
        return [*methods, in_place, Offer("s", "Policy", "mode.change_plan")]

    def status(self) -> list[Span]:
        if (frame := self.player.shown) is None:
            return [("Starting to plan…", Style.DIM)]
        stage, bar = frame.stage, self._bar.size
        width = max(bar.width - 2, 20)
        is_good = stage.standing and stage.standing.optimal and not stage.is_evaluating
        lines: list[Span] = [(self._headline(frame), Style.BOLD)]
        verdict = [planning_text.describe_standing(stage)]
        if stage.has_ended:
            verdict += planning_text.describe_context(stage)
        if verdict[0]:
            lines.append((" ".join(verdict), Style.GOOD if is_good else Style.PLAIN))
        room = bar.height - sum(len(textwrap.wrap(text, width)) for text, _ in lines)
        return [*lines, *self._backup(frame, width, room)] if room > 0 else lines

    def action_choose_method(self, method: str) -> None:
        if not self._has_choice:
            raise InputError("This run has a given policy, so the only method is evaluation.")
        self._choose(self.player.choice._replace(method=Method(method)))

    def action_toggle_in_place(self) -> None:
        self._choose(self.player.choice._replace(in_place=not self.player.choice.in_place))

    def action_change_plan(self) -> None:
        self.show(plan_form(self.player.choice, self._has_choice, self._choose))

    def action_next_policy(self) -> None:
        if self.player.choice.method != Method.POLICY_ITERATION:
            raise InputError("Only policy iteration changes its policy. 2 chooses it.")
        self._stop()
        self.player.go_to_change()

    def action_move_aside(self, right: int) -> None:
        self.host.panes.action_move_cursor(0, right)

    def action_toggle_backup(self) -> None:
        bar, frame = self._bar, self.player.shown
        if bar.styles.inline.has_rule("height"):
            bar.styles.height = None
        elif frame:
            most = min(len(frame.tables.actions) + ABOVE_ACTIONS, bar.screen.size.height // 2)
            bar.styles.height = max(most, bar.size.height)

    def action_export_plan(self) -> None:
        if frame := self.player.shown:
            self.show(stage_form(frame.stage, self.worker, self.host.say))

    @property
    def _bar(self) -> Widget:
        return self.host.panes.screen.get_widget_by_id("status")

    @property
    def _has_choice(self) -> bool:
        return self.player.shown is None or not self.player.shown.tables.problem.prediction

    def _choose(self, choice: PlanChoice) -> None:
        self._stop()
        self.player.choose(choice)

    def _headline(self, frame: Frame) -> str:
        stage = frame.stage
        if not frame.number:
            return f"sweep 0: {planning_text.describe_method(stage.sweeps)}"
        error = "there are no exact values"
        if stage.max_error is not None:
            error = f"largest error {number(stage.max_error, 3)}"
        if stage.improvements and stage.improvements[-1].sweep == frame.number:
            states = counted(stage.improvements[-1].states, "state")
            news = f"policy change {len(stage.improvements)}, in {states}"
        elif stage.has_ended:
            news = "Converged"
            if stage.policy_changes is not None:
                news += f" after {counted(stage.policy_changes, 'policy change')}"
        else:
            news = f"largest change {number(stage.residuals[-1], 3)}"
        return f"sweep {frame.number:,}: {news}; {error}"

    def _backup(self, frame: Frame, width: int, room: int) -> list[Span]:
        """That of the next sweep, whose numbers are those on the screen."""
        stage, state = frame.stage, self.host.panes.scene().state_at(self.options.cursor)
        if state is None:
            return [("Move the cursor to a state that acts, to see its backup.", Style.DIM)]
        sweeps = stage.sweeps
        backup = Backup.of(sweeps, stage.sweep, frame.next or stage.sweep, state)
        lead = f"{'Next: ' * bool(frame.next)}V({backup.name_of(state)}) ← "
        results = (
            lead + backup.result(most, DIGITS).replace(" × ", times)
            for most, times in product(range(MOST_TERMS, 0, -1), TIMES)
        )
        result = next((text for text in results if len(text) <= width), lead + number(backup.new))
        is_cut = len(backup.actions) >= room
        actions = backup.leading(max(room - 1 - is_cut, 0))
        pad = max((len(action.label) for action in actions), default=0)
        lines: list[Span] = [(result, Style.KEY)]
        lines += [(_sum(backup, action, pad, width), Style.PLAIN) for action in actions]
        if is_cut:
            note = "" if self._bar.styles.inline.has_rule("height") else "  (b writes them out)"
            lines.append((_others(backup, actions, width - len(note)) + note, Style.DIM))
        return lines


def _others(backup: Backup, shown: list[ActionBackup], width: int) -> str:
    """The values of the actions that have no line of their own, for as many as fit."""
    names = {action.name for action in shown}
    for most in range(min(len(backup.actions), len(shown) + MOST_TERMS), len(shown) - 1, -1):
        others = [each for each in backup.leading(most) if each.name not in names]
        listed = [f"{each.label} = {number(each.value, DIGITS)}" for each in others]
        more = len(backup.actions) - most
        if len(line := ", ".join(listed + [counted(more, "more action")] * (more > 0))) <= width:
            break
    return line


def _sum(backup: Backup, action: ActionBackup, pad: int, width: int) -> str:
    """On one line, with as many of its terms as fit, and if there is room the states ahead."""
    start, end = f"{action.label:<{pad}}  ", f" = {backup.total(action, DIGITS)}"
    for most, times in product(range(MOST_TERMS, -1, -1), TIMES):
        products = [backup.product(term, DIGITS) for term in action.terms[:most]]
        more = len(action.terms) - len(products)
        terms = " + ".join(products + [f"{more:,} more"] * (more > 0))
        line = start + terms.replace(" × ", times) + end
        if len(line) <= width:
            break
    ahead = ", ".join(backup.name_of(term.next) for term in action.terms[: len(products)])
    return named if len(named := f"{line}   (to {ahead})") <= width else line
