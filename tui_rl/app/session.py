"""The app's runs, one after another: opening, changing, replacing and saving them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tui_rl.analysis.findings import unused_settings
from tui_rl.app.background import Background, StoppedError
from tui_rl.app.compiling import Compiler
from tui_rl.app.files import Autosave, FileWatch
from tui_rl.app.pace import Pace
from tui_rl.app.snapshot import Curves, Snapshot
from tui_rl.app.training import Training, curves_of
from tui_rl.maps.model import Map
from tui_rl.maps.writing import write_map
from tui_rl.problems.problem import Problem, build_problem
from tui_rl.problems.sources import adjust_map, open_map
from tui_rl.runs.events import Change, Edit, Event
from tui_rl.runs.run import NEVER, Run
from tui_rl.runs.training import extend
from tui_rl.settings.choices import Choices, overlay
from tui_rl.settings.declarations import LENGTHS, SETTINGS, Scope
from tui_rl.storage.archive import read_run
from tui_rl.storage.locks import is_in_use
from tui_rl.storage.saving import Saving
from tui_rl.support.errors import InputError
from tui_rl.support.files import write_text


class Session:
    """Lives on the worker's thread. A request that fails leaves the current run as it was.

    `announce` says what slow thing is under way, and `tell` passes on a message.
    """

    def __init__(
        self, saving: Saving, announce: Callable[[str], None], tell: Callable[[str], object]
    ) -> None:
        self._saving, self._announce, self._tell = saving, announce, tell
        self.compiler = Compiler(announce)
        self._background = Background()
        self._training: Training | None = None
        self._before_edit: Run | None = None
        self._run_number = 0
        self.autosave = Autosave()
        self._pace = Pace(None)
        self._file: FileWatch | None = None
        # What the user chose on top of the map's file, which outlasts reading it again.
        self._flags: Choices = {}

    @property
    def training(self) -> Training:
        if self._training is None:
            raise InputError("There is no run yet.")
        return self._training

    @property
    def activity(self) -> str:
        share = self._training.seeking if self._training else None
        return "" if share is None else f"Replaying up to that moment: {share:.0%}"

    def work(self) -> float | None:
        """As `Training.work`, with the looking after of files."""
        if self._training is None:
            return None
        trouble = self.autosave.trouble
        self.autosave.keep(self._training.timeline.tip)
        changed = self._file is not None and not self._training.is_held and self._file.has_changed()
        if self._file and changed:
            self._read_again(self._file.path)
        if self._file and self._training.watching:
            # Here `paused` says that no process is training the run any more.
            is_left = not is_in_use(self._file.path)
            changed |= is_left != self._training.paused
            self._training.paused = is_left
        rest = self._training.work()
        return 0.0 if rest is None and (changed or trouble != self.autosave.trouble) else rest

    def snapshot(self) -> Snapshot | None:
        return (
            self._training.snapshot(self._run_number, self.autosave.trouble)
            if self._training
            else None
        )

    def open_map(self, map: Map, reference: Curves | None = None) -> None:
        problem = self._build_problem(map)
        self._begin(Run(problem), reference)
        if problem.settings.pace is not None:
            self._pace.chosen = problem.settings.pace
        self._flags, self._file = map.flags, FileWatch(map.path) if map.path else None
        for sentence in unused_settings(problem, map.flags):
            self._tell(sentence)

    def open_run(
        self, path: Path, choices: Choices, only_looks: bool = False, watches_if_busy: bool = False
    ) -> None:
        if self.autosave.saver and self.autosave.saver.path == path.absolute():
            self._tell("That run is open already.")
            return
        if watches_if_busy and is_in_use(path):
            self.watch_run(path)
            return
        saver = self._saving.saver(path.stem, path)
        try:
            run = self._read(path)
            extend(run, {name: choices[name] for name in LENGTHS if name in choices})
        except BaseException:
            if saver:
                saver.close()
            raise
        self._replace(run, Autosave(saver, run if only_looks else None))
        self.training.set_paused(only_looks)
        self._pace.chosen = choices.get("pace", self._pace.chosen)
        source = run.first_map.path
        self._flags, self._file = run.problem.map.flags, FileWatch(source) if source else None

    def watch_run(self, path: Path) -> None:
        watch = FileWatch(path)
        self._replace(self._read(path), Autosave())
        self.training.watching, self._file = True, watch

    def restart(self) -> None:
        self.training.finish_seeking()
        run = self.training.run
        self._begin(Run(self._build_problem(run.problem.map) if run.events else run.problem))

    def change_settings(self, chosen: Choices, dropped: set[str], afresh: bool = False) -> None:
        """`dropped` go back to their defaults. The run goes on if the scopes allow it."""
        training = self.training
        run, map = training.run, training.run.problem.map
        if "pace" in {*chosen, *dropped}:
            self._pace.chosen = chosen.get("pace")
        chosen = {name: value for name, value in chosen.items() if name != "pace"}
        if not (names := {*chosen, *dropped} - {"pace"}):
            return

        def merged(below: Choices) -> Choices:
            return overlay(
                {name: value for name, value in below.items() if name not in dropped}, chosen
            )

        flags, scopes = merged(self._flags), {SETTINGS[name].scope for name in names}
        settings = {
            name: value
            for name, value in merged(map.settings).items()
            if SETTINGS[name].scope != Scope.READING
        }
        if scopes == {Scope.LIVE} and not afresh and (not run.ending or names & set(LENGTHS)):
            for name in LENGTHS:
                if (chosen.get(name) or NEVER) < (done := getattr(run.position, name)):
                    raise InputError(f"This run has had {done:,} {name} already. Press r first.")
            resolved = run.problem.resolved_with(settings)
            self.apply(
                Change({name: getattr(resolved, name) for name in SETTINGS if name in names})
            )
            self._flags = flags
            return
        if "legend" in names or dropped & {"start", "goal"}:
            map = open_map(map.path or map.name, flags)
        else:
            map = adjust_map(map, chosen)
        self.open_map(
            replace(map, settings=settings, flags=flags), reference=curves_of(training.timeline.tip)
        )

    def apply(self, event: Event) -> None:
        if isinstance(event, Change):
            self.compiler.prepare_loop(self.training.run.problem.with_live(event.choices).variant)
        if left := self._edit(event) if isinstance(event, Edit) else self.training.apply(event):
            self._close(left)
            self.autosave = Autosave(self._saving.saver(left.problem.map.name))
            self._tell("A new run starts here. The old one stays on the chart.")

    def save_map(self, path: Path, force: bool) -> None:
        write_text(path, write_map(self.training.run.problem.map), force)
        if self._file and self._file.path == path.resolve():
            # The file now holds the flags, and its own saving is no reason to start again.
            self._flags, self._file = {}, FileWatch(self._file.path)

    def stop(self) -> None:
        """From any thread. Gives up on slow work, so that `close` comes soon."""
        self.compiler.stop()
        self._background.stop()

    def close(self, interrupted: bool) -> None:
        if self._training:
            self.autosave.close(self._before_edit or self._training.timeline.tip, interrupted)

    def _edit(self, edit: Edit) -> Run | None:
        training, tip = self.training, self.training.timeline.tip
        before = tip.copy(sharing=tip)
        try:
            return self._background.run(lambda: training.apply(edit))
        except StoppedError:
            # The solver may still finish, and change the run while it is being saved.
            self._before_edit = before
            raise

    def _build_problem(self, map: Map) -> Problem:
        self.compiler.prepare_solver(map)
        self._announce(f"Solving {map.name}…")
        problem = self._background.run(lambda: build_problem(map))
        self.compiler.prepare_loop(problem.variant)
        return problem

    def _read(self, path: Path) -> Run:
        self._announce(f"Reading {path.name}…")
        return self._background.run(lambda: read_run(path))

    def _read_again(self, path: Path) -> None:
        if self.training.watching:
            like = self.training.run
            self.training.follow(self._background.run(lambda: read_run(path, like=like)))
        else:
            self.open_map(open_map(path, self._flags))
            self._tell(f"{path.name} was saved, so a new run has started.")

    def _begin(self, run: Run, reference: Curves | None = None) -> None:
        self._replace(run, Autosave(self._saving.saver(run.problem.map.name)), reference)

    def _replace(self, run: Run, autosave: Autosave, reference: Curves | None = None) -> None:
        training = Training(run, self._pace, self._background, reference)
        if self._training:
            self._close(self._training.timeline.tip)
        self._training, self.autosave = training, autosave
        self._run_number += 1
        # --out names one run's file, and later runs must not overwrite it.
        self._saving = Saving(never=self._saving.never)

    def _close(self, run: Run) -> None:
        self.autosave.close(run)
        if self.autosave.trouble:
            self._tell(self.autosave.trouble)
