"""The app's runs, one after another: opening, changing, replacing and saving them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from tui_rl.analysis.findings import unused_settings
from tui_rl.maps.model import Map
from tui_rl.maps.reading import NO_CHOICES
from tui_rl.maps.writing import write_map
from tui_rl.problems.problem import Problem, build_problem
from tui_rl.problems.sources import adjust_map, open_map
from tui_rl.runs.events import Change, Edit, Event
from tui_rl.runs.run import NEVER, Run
from tui_rl.runs.training import extend
from tui_rl.session.background import Background, StoppedError
from tui_rl.session.compiling import Compiler
from tui_rl.session.files import Autosave, FileWatch
from tui_rl.session.launch import Launch
from tui_rl.session.pace import Pace
from tui_rl.session.snapshot import Curves, Snapshot
from tui_rl.session.training import Training, curves_of
from tui_rl.settings.choices import Choices, overlay
from tui_rl.settings.declarations import LENGTHS, SETTINGS, Scope
from tui_rl.storage.archive import read_run
from tui_rl.storage.locks import is_in_use
from tui_rl.storage.saving import Saving
from tui_rl.storage.store import describe, saved_paths
from tui_rl.storage.summary import INTERRUPTED, Summary
from tui_rl.support.errors import InputError
from tui_rl.support.files import describe_os_error, write_text


class Session:
    """Lives on the worker's thread. A request that fails leaves the current run as it was.

    `announce` says what slow thing is under way, and `remark` passes on a message.
    """

    def __init__(
        self, saving: Saving, announce: Callable[[str], None], remark: Callable[[str], object]
    ) -> None:
        self._saving, self._announce, self._remark = saving, announce, remark
        self._compiler = Compiler(announce)
        self._background = Background()
        self._training: Training | None = None
        self._before_edit: Run | None = None
        self._run_number = 0
        self.autosave = Autosave()
        self._pace = Pace(None)
        self._file: FileWatch | None = None
        # Of the map's flags, those that were dropped or written into its file.
        self._void_flags: set[str] = set()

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
        failure = self.autosave.failure
        self.autosave.save_if_due(self._training.timeline.tip)
        changed = self._file is not None and not self._training.is_held and self._file.has_changed()
        if self._file and changed:
            self._read_again(self._file.path)
        if self._file and self._training.watching:
            # Here `paused` says that no process is training the run any more.
            is_left = not is_in_use(self._file.path)
            changed |= is_left != self._training.paused
            self._training.paused = is_left
        rest = self._training.work()
        return 0.0 if rest is None and (changed or failure != self.autosave.failure) else rest

    def snapshot(self) -> Snapshot | None:
        return (
            self._training.snapshot(self._run_number, self.autosave.failure)
            if self._training
            else None
        )

    def begin(self, launch: Launch) -> Summary | None:
        """Opens what `launch` names, or else returns an interrupted run to offer first."""
        if launch.run is None:
            if found := _interrupted_run(launch):
                return found
            self.open_map(launch.map)
        elif launch.watches:
            self.watch_run(launch.run)
        else:
            self.open_run(launch.run, launch.choices, launch.plays, may_watch=launch.plays)
        return None

    def open_map(self, map: Map, reference: Curves | None = None) -> None:
        problem = self._build_problem(map)
        self._start(Run(problem), reference)
        if problem.settings.pace is not None:
            self._pace.chosen = problem.settings.pace
        self._follow(map.path)
        for sentence in unused_settings(problem, map.flags):
            self._remark(sentence)

    def open_run(
        self, path: Path, choices: Choices = NO_CHOICES, plays: bool = False, may_watch: bool = True
    ) -> None:
        """A run that only `plays` stays paused. One that is in use is watched, or else refused."""
        if self.autosave.saver and self.autosave.saver.path == path.absolute():
            self._remark("That run is open already.")
            return
        if may_watch and is_in_use(path):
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
        self._replace(run, Autosave(saver, run if plays else None))
        self.training.set_paused(plays)
        self._pace.chosen = choices.get("pace", self._pace.chosen)
        self._follow(run.first_map.path)

    def watch_run(self, path: Path) -> None:
        watch = FileWatch(path)
        self._replace(self._read(path), Autosave())
        self.training.watching, self._file = True, watch

    def restart(self) -> None:
        self.training.finish_seeking()
        run = self.training.run
        self._start(Run(self._build_problem(run.problem.map) if run.events else run.problem))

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

        scopes = {SETTINGS[name].scope for name in names}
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
            self._void_flags = (self._void_flags | dropped) - set(chosen)
            return
        flags = merged(self._flags())
        if "legend" in names or dropped & {"start", "goal"}:
            map = open_map(map.path or map.name, flags)
        else:
            map = adjust_map(map, chosen)
        self.open_map(
            replace(map, settings=settings, flags=flags), reference=curves_of(training.timeline.tip)
        )

    def apply(self, event: Event) -> None:
        if isinstance(event, Change):
            self._compiler.prepare_loop(self.training.run.problem.with_live(event.choices).variant)
        if left := self._edit(event) if isinstance(event, Edit) else self.training.apply(event):
            self._close(left)
            self.autosave = Autosave(self._saving.saver(left.problem.map.name))
            self._remark("A new run starts here. The old one stays on the chart.")

    def save_map(self, path: Path, force: bool) -> None:
        with _writing():
            write_text(path, write_map(self.training.run.problem.map), force)
        if self._file and self._file.path == path.resolve():
            # The file now holds the flags, and its own saving is no reason to start again.
            self._follow(self._file.path)
            self._void_flags = set(SETTINGS)

    def export(self, paths: Mapping[str, Path], force: bool) -> str:
        """Returns a note for the user, or nothing."""
        # These load SciPy, which would delay the first step.
        from tui_rl.exporting.episodes import episodes_note
        from tui_rl.exporting.files import export_run

        with _writing():
            export_run(self.training.run, paths, force)
        return episodes_note(self.training.run) if "episodes" in paths else ""

    def stop(self) -> None:
        """From any thread. Gives up on slow work, so that `close` comes soon."""
        self._compiler.stop()
        self._background.stop()

    def close(self, interrupted: bool) -> None:
        if self._training:
            self.autosave.close(self._before_edit or self._training.timeline.tip, interrupted)

    def _flags(self) -> Choices:
        """What must be chosen again when the map's file is read again."""
        flags = self.training.timeline.tip.problem.map.flags
        return {name: value for name, value in flags.items() if name not in self._void_flags}

    def _follow(self, path: Path | None) -> None:
        self._file, self._void_flags = FileWatch(path) if path else None, set()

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
        self._compiler.prepare_solver(map)
        self._announce(f"Solving {map.name}…")
        problem = self._background.run(lambda: build_problem(map))
        self._compiler.prepare_loop(problem.variant)
        return problem

    def _read(self, path: Path) -> Run:
        self._announce(f"Reading {path.name}…")
        return self._background.run(lambda: read_run(path))

    def _read_again(self, path: Path) -> None:
        if self.training.watching:
            like = self.training.run
            self.training.follow(self._background.run(lambda: read_run(path, like=like)))
        else:
            self.open_map(open_map(path, self._flags()))
            self._remark(f"{path.name} was saved, so a new run has started.")

    def _start(self, run: Run, reference: Curves | None = None) -> None:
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
        if self.autosave.failure:
            self._remark(self.autosave.failure)


def _interrupted_run(launch: Launch) -> Summary | None:
    if launch.saving != Saving() or not (paths := saved_paths()):
        return None
    latest, map = describe(paths[0]), launch.map
    is_same_map = (latest.name, latest.map_path) == (map.name, str(map.path or ""))
    is_wanted = launch.offers_any_run or is_same_map
    return latest if latest.status == INTERRUPTED and is_wanted else None


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Nothing was written. {describe_os_error(error)}") from None
