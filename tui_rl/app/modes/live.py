"""Training under way: the mode that the app starts in and returns to."""

from typing import ClassVar

from textual.binding import Binding

from tui_rl.app.controls.buttons import Offer
from tui_rl.app.controls.footer import Hint
from tui_rl.app.modes.mode import Mode
from tui_rl.app.panes.bars import live_status
from tui_rl.drawing.picture import Span
lazy from tui_rl.app.dialogs.moments import jump_form, until_menu
lazy from tui_rl.app.dialogs.readings import Readings
lazy from tui_rl.app.dialogs.saving import export_form
lazy from tui_rl.app.dialogs.settings import settings_form
lazy from tui_rl.app.panes.metrics import metric_shown


class Viewing(Mode):
    """For a run that another process trains, which can be looked at but not changed."""

    BINDINGS: ClassVar[list[Binding]] = [
        Binding("o", "mode.open", "Open a map or a saved run, or generate a maze"),
        Binding("x", "mode.export", "Export the Q-table, the episodes or a figure"),
        Binding("escape", "mode.go_back", "Back to three panes and to following the agent"),
    ]

    def status(self) -> list[Span]:
        snapshot = self.worker.snapshot
        return live_status(snapshot, self.host.panes.app.size) if snapshot else []

    def hints(self) -> list[Hint]:
        return [("o", "open"), ("x", "export")]

    def offers(self) -> list[Offer]:
        snapshot = self.worker.snapshot
        if snapshot is None or not (snapshot.findings or snapshot.verdict):
            return []
        if snapshot.fault:
            return [Offer("y", "Read all of it", "screen.open_tab('why')")]
        if snapshot.ending == "cut-off":
            return [Offer("w", "Edit the map", "screen.open_tab('edit')")] * (not snapshot.watching)
        if snapshot.verdict and not (snapshot.optimal or snapshot.problem.prediction):
            return [Offer("y", "Why not?", "screen.open_tab('why')")]
        return [Offer("y", "Read more", "screen.open_tab('why')")] * bool(snapshot.findings)

    def action_open(self) -> None:
        self.show_picker()

    def action_export(self) -> None:
        if snapshot := self.worker.snapshot:
            metric = metric_shown(self.host.panes.scene(), self.options)
            curve = metric.written if metric else None, self.host.panes.chart.by
            self.show(export_form(snapshot.problem.map, self.worker, self.host.say, *curve))

    def action_go_back(self) -> None:
        if self.host.activity and self.host.activity.can_cancel:
            self.worker.cancel()
            return
        self.host.tour.close()
        self.host.panes.go_back()
        self.host.panes.app.clear_notifications()


class Live(Viewing):
    BINDINGS: ClassVar[list[Binding]] = [
        Binding("space", "mode.toggle_pause", "Pause, or go on"),
        Binding("n", "mode.step", "Take one step, and explain it"),
        Binding("e", "mode.finish_episode", "Run to the end of the episode"),
        Binding("u", "mode.run_until", "Run until a moment that you choose from a list"),
        Binding("+,=", "mode.shift_pace(1)", "Train faster"),
        Binding("-,_", "mode.shift_pace(-1)", "Train slower"),
        Binding("m", "mode.full_speed", "Train as fast as possible"),
        Binding("b", "mode.step_back", "Rewind one step"),
        Binding("B", "mode.episode_back", "Rewind one episode"),
        Binding("J", "mode.jump", "Jump to an episode; a click on the chart does too"),
        Binding("r", "mode.restart", "Restart"),
        Binding("s", "mode.change_settings", "Change the settings"),
        Binding("L", "mode.choose_legend", "See the other ways to read the map's file"),
    ]

    def hints(self) -> list[Hint]:
        snapshot = self.worker.snapshot
        usual, export = [("s", "settings"), ("o", "open")], ("x", "export")
        if snapshot is None:
            return [("o", "open")]
        can_rewind = snapshot.problem.author is None
        back = [("b", "rewind")] * can_rewind
        if snapshot.ending:
            return [("r", "restart"), *back, *usual, export, *[("J", "jump")] * can_rewind]
        stepping = [("n", "step"), *back]
        more = [("u", "run until"), ("r", "restart"), export]
        if snapshot.paused:
            return [("space", "go on"), *stepping, *usual, ("e", "episode"), *more]
        return [("space", "pause"), *stepping, *usual, ("+ -", "pace"), ("m", "max"), *more]

    def offers(self) -> list[Offer]:
        offers, snapshot = super().offers(), self.worker.snapshot
        if snapshot and snapshot.guess:
            offers.append(Offer("L", "Check the legend", "mode.choose_legend"))
        # One that does not fit is left to the dialog, since a button must say what it does.
        room = self.host.panes.app.size.width - sum(len(each.text) + 5 for each in offers)
        for index, cure in enumerate(snapshot.cures if snapshot else ()):
            if len(cure.text) + 3 < room:
                room -= len(cure.text) + 3
                offers.append(Offer("", cure.text, f"mode.cure({index})"))
        return offers

    def action_cure(self, index: int) -> None:
        for cure in self.worker.snapshot.cures[index:][:1] if self.worker.snapshot else ():
            self.worker.ask(cure.apply)

    def action_toggle_pause(self) -> None:
        self.worker.ask(lambda session: session.training.toggle_pause())

    def action_step(self) -> None:
        self.worker.ask(lambda session: session.training.step())

    def action_finish_episode(self) -> None:
        self.worker.ask(lambda session: session.training.run_until("episode"))

    def action_run_until(self) -> None:
        if (scene := self.host.panes.scene()).tables:
            state = scene.state_at(self.options.cursor)
            self.show(until_menu(scene.tables.problem.world, state, self.worker))

    def action_shift_pace(self, direction: int) -> None:
        self.worker.ask(lambda session: session.training.pace.shift(direction))

    def action_full_speed(self) -> None:
        self.worker.ask(lambda session: session.training.pace.choose_max())

    def action_step_back(self) -> None:
        self.worker.ask(lambda session: session.training.step_back())

    def action_episode_back(self) -> None:
        self.worker.ask(lambda session: session.training.episode_back())

    def action_jump(self) -> None:
        if snapshot := self.worker.snapshot:
            self.show(jump_form(snapshot.tip.episodes, self.worker))

    def action_restart(self) -> None:
        self.worker.ask(lambda session: session.restart())

    def action_change_settings(self) -> None:
        if snapshot := self.worker.snapshot:
            self.show(settings_form(snapshot, self.worker))

    def action_choose_legend(self) -> None:
        if not (snapshot := self.worker.snapshot):
            return
        if snapshot.problem.map.table:
            self.host.say("No symbol was guessed here, so there is no other reading.")
        else:
            self.show(Readings(snapshot.problem.map, self.host.open_map))
