"""Training under way: the mode that the app starts in and returns to."""

from tui_rl.app.modes.driving import Driving
from tui_rl.app.modes.mode import LAST_HINTS, Hint, Mode, key
from tui_rl.app.panes.bars import live_status
from tui_rl.app.picture import Span
from tui_rl.app.styles import Style


class Viewing(Mode):
    """For a run that another process trains, which can be looked at but not changed."""

    TITLE = "With any run"

    def status(self) -> list[Span]:
        snapshot = self.worker.snapshot
        return live_status(snapshot) if snapshot else [("", Style.PLAIN)]

    def hints(self) -> list[Hint]:
        return [
            ("g", "greedy"),
            ("v", "view"),
            ("c", "chart"),
            ("y", "why"),
            ("o", "open"),
            *LAST_HINTS,
        ]

    @key("g", "Step through the greedy policy")
    def play_greedy(self) -> None:
        from tui_rl.app.modes.playback import Playback

        self.desk.enter(Playback(self.desk))

    @key("i", "Watch value iteration, sweep by sweep")
    def iterate_values(self) -> None:
        from tui_rl.app.modes.iteration import Iteration

        self.desk.enter(Iteration(self.desk))

    @key("y", "Ask why: the verdict now, and what to change")
    def ask_why(self) -> None:
        from tui_rl.app.dialogs.why import ask_why

        ask_why(self.desk)

    @key("o", "Open a map or a saved run, or generate a maze")
    def open_picker(self) -> None:
        from tui_rl.app.dialogs.picker import Picker

        self.desk.app.push_screen(Picker(self.desk))

    @key("C", "Compare settings over many seeds")
    def compare(self) -> None:
        from tui_rl.app.dialogs.compare import CompareScreen

        if snapshot := self.worker.snapshot:
            self.desk.app.push_screen(CompareScreen(self.desk, snapshot.problem.map))

    @key("x", "Export the Q-table, the episodes or a figure")
    def export(self) -> None:
        from tui_rl.app.dialogs.saving import ask_to_export

        ask_to_export(self.desk)

    @key("escape", "Back to three panes and to following the agent", "Esc")
    def go_back(self) -> None:
        self.desk.remove_class("filled")
        self.desk.app.clear_notifications()
        self.options.following = True


class Live(Viewing):
    TITLE = "Training"

    def hints(self) -> list[Hint]:
        snapshot = self.worker.snapshot
        usual = [("g", "greedy"), ("v", "view"), ("o", "open"), ("s", "settings"), *LAST_HINTS]
        if snapshot and snapshot.ending:
            return [
                ("r", "restart"),
                *([] if snapshot.optimal and not snapshot.findings else [("y", "why")]),
                *usual[:4],
                ("w", "edit"),
                ("C", "compare"),
                *LAST_HINTS,
            ]
        if snapshot and snapshot.paused:
            return [("space", "go on"), ("n", "step"), ("b", "back"), ("e", "episode"), *usual]
        return [("space", "pause"), ("+/-", "pace"), *usual[:4], ("n", "step"), *LAST_HINTS]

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
        from tui_rl.app.dialogs.moments import ask_until

        ask_until(self.desk)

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
        from tui_rl.app.dialogs.moments import ask_episode

        ask_episode(self.desk)

    @key("r", "Restart")
    def restart(self) -> None:
        self.worker.ask(lambda session: session.restart())

    @key("s", "Change the settings")
    def change_settings(self) -> None:
        from tui_rl.app.dialogs.settings import ask_settings

        ask_settings(self.desk)

    @key("w", "Edit the map while the run goes on")
    def edit(self) -> None:
        from tui_rl.app.modes.editing import Editing

        if (snapshot := self.worker.snapshot) and snapshot.problem.map.table:
            self.desk.say("This world's moves come from Gymnasium, so it cannot be edited.")
        elif snapshot:
            self.desk.enter(Editing(self.desk))

    @key("d", "Drive the agent yourself")
    def drive(self) -> None:
        self.desk.enter(Driving(self.desk))
