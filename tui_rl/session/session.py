"""The app's runs, one after another: opening, changing, replacing and saving them."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path

from tui_rl.analysis.findings import unused_settings
from tui_rl.analysis.narration import idle_parts
from tui_rl.maps.model import Map
from tui_rl.maps.reading import NO_CHOICES
from tui_rl.maps.writing import write_map
from tui_rl.problems.author import TABLE, Author
from tui_rl.problems.building import build_problem
from tui_rl.problems.given_policy import for_training, keeping_policy
from tui_rl.problems.problem import Problem
from tui_rl.problems.sources import adjust_map, open_map
from tui_rl.runs.curves import require_curve
from tui_rl.runs.events import Change, Edit, Event
from tui_rl.runs.run import NEVER, Run
from tui_rl.runs.training import extend
from tui_rl.session.authoring import Authoring
from tui_rl.session.background import Background
from tui_rl.session.compiling import Compiler
from tui_rl.session.files import Autosave, FileWatch
from tui_rl.session.flags import Flags
from tui_rl.session.following import Following
from tui_rl.session.launch import Launch
from tui_rl.session.pace import Pace
from tui_rl.session.snapshot import Curves, Snapshot
from tui_rl.session.training import Training, curves_of
from tui_rl.settings.choices import Choices, overlay
from tui_rl.settings.declarations import LENGTHS, SETTINGS, Scope, lets_run_go_on
from tui_rl.storage.archive import read_run
from tui_rl.storage.locks import is_in_use
from tui_rl.storage.saving import Saving
from tui_rl.storage.store import describe, saved_paths
from tui_rl.storage.summary import INTERRUPTED, Summary
from tui_rl.support.errors import InputError
from tui_rl.support.files import describe_os_error, write_text
lazy from tui_rl.exporting.files import export_run
lazy from tui_rl.exporting.given_policies import with_policy

NOTHING_WRITTEN = "Nothing was written."


class Session:
    """Lives on the worker's thread. A request that fails or is cancelled leaves the run as it was.

    With `paused`, the first run opens paused.
    """

    def __init__(self, saving: Saving, background: Background, paused: bool = False) -> None:
        self._saving, self._background, self._remark = saving, background, background.remark
        self._opens_paused = paused
        self._compiler = Compiler()
        self._training: Training | None = None
        self._run_number = 0
        self.autosave = Autosave()
        self._pace = Pace(None)
        self._following = Following(background, self._reopen)
        self._flags = Flags()
        self._authoring = Authoring(background)

    @property
    def training(self) -> Training:
        if self._training is None:
            raise InputError("There is no run yet.")
        return self._training

    def work(self) -> float | None:
        """As `Training.work`, with the looking after of files."""
        if self._training is None:
            return None
        failure = self.autosave.failure
        if self.autosave.is_due:
            with self._background.doing("Saving", "The run will be saved later.", is_routine=True):
                self.autosave.save(self._training.timeline.tip)
        changed = self._following.catch_up(self._training)
        if not self._training.is_held and self._authoring.is_stale():
            changed = True
            self._authoring.load()
            self.restart()
            self._remark(
                f"{self.training.run.problem.learner.title} was saved, and has been read again."
            )
        self._authoring.mention_log()
        if self._compiler.is_due:
            with self._compiling():
                self._compiler.catch_up(self._training.run.problem)
        rest = self._training.work()
        return 0.0 if rest is None and (changed or failure != self.autosave.failure) else rest

    def snapshot(self) -> Snapshot | None:
        return (
            self._training.snapshot(self._run_number, self.autosave.failure)
            if self._training
            else None
        )

    def name_agent(self, source: str, check: str) -> None:
        """From now on it makes the new runs, and saving its file restarts them."""
        self._authoring.name_agent(source, check)

    def open_combination(self, map: Map, agent: Author | None) -> None:
        """A row of a comparison, whose learner then makes the new runs."""
        self._authoring.choose(agent)
        self.open_map(map)

    def begin(self, launch: Launch) -> Summary | None:
        """Opens what `launch` names, or else returns an interrupted run to offer first."""
        self._opens_paused |= launch.paused
        if launch.table:
            self._authoring.name_table(launch.table, launch.map)
        if launch.run is None:
            is_plain = not (launch.agent or launch.table or launch.policy)
            if is_plain and (found := _interrupted_run(launch)):
                return found
            self.open_map(self._with_policy(launch.map, launch.policy))
        elif launch.watches:
            self.watch_run(launch.run)
        else:
            self.open_run(
                launch.run, launch.choices, launch.plays, launch.plays, bool(launch.agent)
            )
        if metric := launch.chart.metric:
            require_curve(metric, self.training.run.problem)
        return None

    def open_map(self, map: Map, reference: Curves | None = None) -> None:
        # Solving can take a while, and the file may be saved meanwhile.
        watch = FileWatch(map.path) if map.path else None
        problem = self._build_problem(self._for_training(map))
        self._start(problem, reference)
        if problem.settings.pace is not None:
            self._pace.chosen = problem.settings.pace
        self._following.file, self._flags = watch, Flags()
        for sentence in (*unused_settings(problem, map.flags), *idle_parts(map)):
            self._remark(sentence)

    def open_run(
        self,
        path: Path,
        choices: Choices = NO_CHOICES,
        plays: bool = False,
        may_watch: bool = True,
        by_agent: bool = False,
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
            run = self._authoring.take_over(self._read(path)) if by_agent else self._read(path)
            extend(run, {name: choices[name] for name in LENGTHS if name in choices})
        except BaseException:
            if saver:
                saver.close()
            raise
        reason = run.problem.author.why_not_trainable if run.problem.author else ""
        self._replace(run, Autosave(saver, run if plays or reason else None))
        if plays or reason:
            self.training.set_paused(True)
        if reason and not run.ending:
            self._remark(reason)
        self._pace.chosen = choices.get("pace", self._pace.chosen)
        self._follow(run.first_map.path)

    def watch_run(self, path: Path) -> None:
        watch = FileWatch(path)
        self._replace(self._read(path), Autosave())
        self.training.watching, self._following.file = True, watch

    def restart(self) -> None:
        """A pause is kept, unless the run was over."""
        training, run = self.training, self.training.run
        map = self._for_training(run.edited_map)
        is_same = map is run.problem.map and not run.events
        self._start(run.problem if is_same else self._build_problem(map))
        self.training.set_paused(training.paused and not (run.ending or training.watching))
        self._flags = Flags(self._flags.void_in(run))

    def change_settings(
        self, chosen: Choices, dropped: set[str], afresh: bool = False, policy: str | None = None
    ) -> None:
        """`dropped` go back to their defaults. The run goes on if the scopes allow it.

        A `policy` starts a new run that estimates its values, or if it is empty one that does not.
        """
        others = {name: value for name, value in chosen.items() if name != "pace"}
        if (names := {*chosen, *dropped} - {"pace"}) or policy is not None:
            self._change(names, others, dropped, afresh or policy is not None, policy)
        if "pace" in {*chosen, *dropped}:
            self.training.pace.chosen = chosen.get("pace")

    def _change(
        self, names: set[str], chosen: Choices, dropped: set[str], afresh: bool, policy: str | None
    ) -> None:
        training = self.training
        run, map = training.run, training.run.edited_map

        def merged(below: Choices) -> Choices:
            return overlay(
                {name: value for name, value in below.items() if name not in dropped}, chosen
            )

        settings = {
            name: value
            for name, value in merged(map.settings).items()
            if SETTINGS[name].scope != Scope.READING
        }
        if lets_run_go_on(names, bool(run.ending)) and not afresh:
            for name in LENGTHS:
                if (chosen.get(name) or NEVER) < (done := getattr(run.position, name)):
                    raise InputError(f"This run has had {done:,} {name} already. Press r first.")
            resolved = run.problem.resolved_with(settings)
            self.apply(
                Change({name: getattr(resolved, name) for name in SETTINGS if name in names})
            )
            self._flags.revise(run.events[-1], dropped, set(chosen))
            return
        flags = merged(self._flags.of(run))
        if policy is not None:
            map = replace(map, policy=None)
        if names & {"legend", "layout"} or dropped & {"start", "goal"}:
            map = keeping_policy(open_map(map.path or map.name, flags), map)
            if "layout" in names:
                # What the file sets depends on its dialect.
                settings = {
                    name: each for name, each in map.settings.items() if name not in dropped
                }
        else:
            map = adjust_map(map, chosen)
        map = self._with_policy(replace(map, settings=settings, flags=flags), policy)
        self.open_map(map, reference=curves_of(training.timeline.tip))

    def apply(self, event: Event) -> None:
        training = self.training
        training.run.require_trainable()
        if isinstance(event, Change) and not training.run.problem.author:
            with self._compiling():
                self._compiler.prepare_loop(training.run.problem.with_live(event.choices).variant)
        edited = training.problem_after(event) if isinstance(event, Edit) else None
        if training.timeline.is_rewound:
            self._save_last()
        if left := training.apply(event, edited):
            self._hand_over(Autosave(self._saving.saver(left.problem.map.name)))
            self._remark("A new run starts here. The old one stays on the chart.")

    def save_map(self, path: Path, force: bool) -> None:
        with self.writing(f"Saving {path.name}"):
            write_text(path, write_map(self.training.run.edited_map), force)
        if (file := self._following.file) and file.path == path.resolve():
            # The file now holds the flags, and its own saving is no reason to start again.
            self._following.file, self._flags = FileWatch(file.path), Flags(void=SETTINGS)

    def export(self, paths: Mapping[str, Path], force: bool, **curve: str | None) -> str:
        """Returns a note for the user, or nothing. `curve` has a chart's `metric` and `by`."""
        with self.writing("Exporting"):
            return " ".join(export_run(self.training.run, paths, force, None, **curve))

    def close(self, interrupted: bool) -> None:
        if self._training:
            self.autosave.save_last(self._training.timeline.tip, interrupted)
        self.autosave.close()

    def _follow(self, path: Path | None) -> None:
        self._following.file, self._flags = FileWatch(path) if path else None, Flags()

    def _with_policy(self, map: Map, source: str | None) -> Map:
        if not source:
            return map
        return self._background.run("Reading the policy", lambda: with_policy(map, source))

    def _for_training(self, map: Map) -> Map:
        return for_training(map, self._authoring.name_for(map))

    def _build_problem(self, map: Map) -> Problem:
        with self._compiling():
            self._compiler.prepare_solver(map)
        return self._background.run(f"Solving {map.name}", lambda: build_problem(map))

    def _compiling(self) -> AbstractContextManager[None]:
        return self._background.doing("Compiling the learner, which happens once", is_routine=True)

    def _read(self, path: Path) -> Run:
        return self._background.run(f"Reading {path.name}", lambda: read_run(path))

    def _reopen(self, path: Path) -> Training:
        tip = self.training.timeline.tip
        self.open_map(keeping_policy(open_map(path, self._flags.of(tip)), tip.problem.map))
        return self.training

    def _start(self, problem: Problem, reference: Curves | None = None) -> None:
        if not self._authoring.author:
            with self._compiling():
                self._compiler.prepare_loop(problem.variant)
        run = self._authoring.new_run(problem)
        is_table = run.problem.author_kind == TABLE
        saver = None if is_table else self._saving.saver(problem.map.name)
        self._replace(run, Autosave(saver), reference)

    def _replace(self, run: Run, autosave: Autosave, reference: Curves | None = None) -> None:
        training = Training(run, self._pace, self._background, reference)
        try:
            training.judging.check(run.problem)
            if self._training:
                self._save_last()
        except BaseException:
            autosave.close()
            raise
        self._hand_over(autosave)
        training.begin_slowly()
        training.paused = self._opens_paused and self._training is None
        self._training = training
        self._run_number += 1
        # --out names one run's file, and later runs must not overwrite it.
        self._saving = Saving(never=self._saving.never)

    def _save_last(self) -> None:
        """Comes before anything replaces the run, so that cancelling it loses nothing."""
        with self._background.doing("Saving", outlasts_stop=True):
            self.autosave.save_last(self.training.timeline.tip)

    def _hand_over(self, autosave: Autosave) -> None:
        self.autosave.close()
        if self.autosave.failure:
            self._remark(self.autosave.failure)
        self.autosave = autosave

    @contextmanager
    def writing(self, text: str) -> Iterator[None]:
        """Quitting waits for a file that the user has asked for."""
        try:
            with self._background.doing(text, NOTHING_WRITTEN, outlasts_stop=True):
                yield
        except OSError as error:
            raise InputError(f"{NOTHING_WRITTEN} {describe_os_error(error)}") from None


def _interrupted_run(launch: Launch) -> Summary | None:
    if launch.saving != Saving() or not (paths := saved_paths()):
        return None
    latest, map = describe(paths[0]), launch.map
    is_same_map = (latest.name, latest.map_path) == (map.name, str(map.path or ""))
    is_wanted = launch.offers_any_run or is_same_map
    return latest if latest.status == INTERRUPTED and is_wanted else None
