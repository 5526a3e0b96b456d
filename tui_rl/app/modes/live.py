"""Training under way: the mode that the app starts in and returns to."""

from tui_rl.app.dialogs.moments import jump_form, until_menu
from tui_rl.app.dialogs.settings import settings_form
from tui_rl.app.keys import key
from tui_rl.app.modes.driving import Driving
from tui_rl.app.modes.editing import Editing
from tui_rl.app.modes.mode import Hint, Mode
from tui_rl.app.modes.playing import Playback, ValueIteration
from tui_rl.app.panes.bars import live_status
from tui_rl.app.picture import Span
from tui_rl.session.editing import RunEditor


class Viewing(Mode):
    """For a run that another process trains, which can be looked at but not changed."""

    HELP_SECTION = "With any run"

    def status(self) -> list[Span]:
        snapshot = self.worker.snapshot
        return live_status(snapshot, self.host.panes.app.size) if snapshot else []

    def hints(self) -> list[Hint]:
        return [("g", "greedy"), ("v", "view"), ("c", "chart"), ("y", "why"), ("o", "open")]

    @key("g", "Step through the greedy policy")
    def play_greedy(self) -> None:
        self.host.enter(Playback(self.host))

    @key("i", "Watch value iteration, sweep by sweep")
    def iterate_values(self) -> None:
        self.host.enter(ValueIteration(self.host))

    @key("y", "Ask why: the verdict now, and what to change")
    def ask_why(self) -> None:
        from tui_rl.app.dialogs.why import why_menu

        self.worker.ask(
            lambda session: session.training.verdict(),
            lambda verdict: self.show(why_menu(verdict, self.worker, isinstance(self, Live))),
        )

    @key("o", "Open a map or a saved run, or generate a maze")
    def open_picker(self) -> None:
        self.show_picker()

    @key("C", "Compare settings over many seeds")
    def compare(self) -> None:
        from tui_rl.app.dialogs.compare import CompareScreen

        if snapshot := self.worker.snapshot:
            self.show(
                CompareScreen(
                    snapshot.problem.map, self.options, self.host.link, self.host.open_map
                )
            )

    @key("x", "Export the Q-table, the episodes or a figure")
    def export(self) -> None:
        from tui_rl.app.dialogs.saving import export_form

        if snapshot := self.worker.snapshot:
            self.show(export_form(snapshot.problem.map, self.worker, self.host.say))

    @key("escape", "Back to three panes and to following the agent", "Esc")
    def go_back(self) -> None:
        self.host.panes.remove_class("filled")
        self.host.panes.app.clear_notifications()
        self.options.following = True


class Live(Viewing):
    HELP_SECTION = "Training"

    def hints(self) -> list[Hint]:
        snapshot = self.worker.snapshot
        usual = [("g", "greedy"), ("v", "view"), ("o", "open"), ("s", "settings")]
        if snapshot and snapshot.ending:
            why = [] if snapshot.optimal and not snapshot.findings else [("y", "why")]
            return [("r", "restart"), *why, *usual, ("w", "edit"), ("C", "compare")]
        if snapshot and snapshot.paused:
            return [("space", "go on"), ("n", "step"), ("b", "back"), ("e", "episode"), *usual]
        return [("space", "pause"), ("+/-", "pace"), *usual, ("n", "step")]

    @key("space", "Pause, or go on")
    def toggle_pause(self) -> None:
        self.worker.ask(lambda session: session.training.toggle_pause())

    @key("n", "Take one step, and explain it")
    def step(self) -> None:
        self.worker.ask(lambda session: session.training.step())

    @key("e", "Run to the end of the episode")
    def finish_episode(self) -> None:
        self.worker.ask(lambda session: session.training.run_until("episode"))

    @key("u", "Run until a goal, an update of the cursor's cell, or an optimal policy")
    def run_until(self) -> None:
        if (scene := self.scene()).tables:
            self.show(until_menu(scene.tables, scene.state, self.options.cursor, self.worker))

    @key("+ =", "Faster")
    def faster(self) -> None:
        self.worker.ask(lambda session: session.training.pace.shift(1))

    @key("- _", "Slower")
    def slower(self) -> None:
        self.worker.ask(lambda session: session.training.pace.shift(-1))

    @key("m", "As fast as possible")
    def full_speed(self) -> None:
        self.worker.ask(lambda session: session.training.pace.choose_max())

    @key("b", "Rewind one step")
    def step_back(self) -> None:
        self.worker.ask(lambda session: session.training.step_back())

    @key("B", "Rewind one episode")
    def episode_back(self) -> None:
        self.worker.ask(lambda session: session.training.episode_back())

    @key("J", "Jump to an episode; a click on the chart does too")
    def jump(self) -> None:
        if snapshot := self.worker.snapshot:
            self.show(jump_form(snapshot.tip_episodes, self.worker))

    @key("r", "Restart")
    def restart(self) -> None:
        self.worker.ask(lambda session: session.restart())

    @key("s", "Change the settings")
    def change_settings(self) -> None:
        if snapshot := self.worker.snapshot:
            self.show(settings_form(snapshot, self.worker))

    @key("w", "Edit the map while the run goes on")
    def edit(self) -> None:
        if snapshot := self.worker.snapshot:
            self.host.enter(Editing(self.host, RunEditor(snapshot.problem.map, self.worker)))

    @key("d", "Drive the agent yourself")
    def drive(self) -> None:
        self.host.enter(Driving(self.host))
