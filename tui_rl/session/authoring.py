"""Who makes the session's new runs: one of our learners, or the agent in the user's file."""

from dataclasses import replace

from tui_rl.agents.loading import load_agent, split_source
from tui_rl.agents.run import new_run, taken_over
from tui_rl.agents.supervising import LOG
from tui_rl.problems.author import Author
from tui_rl.problems.problem import Problem
from tui_rl.runs.run import Run
from tui_rl.session.background import Background
from tui_rl.session.files import FileWatch
from tui_rl.session.jobs import StoppedError
from tui_rl.support.progress import CancelledError, report

WAITING = "Waiting for your agent"


class Authoring:
    """`author` is None while our learners train."""

    def __init__(self, background: Background) -> None:
        self.author: Author | None = None
        self._background = background
        self._source, self._check = "", ""
        self._file: FileWatch | None = None
        self._is_stale = self._has_named_log = False

    def name_agent(self, source: str, check: str) -> None:
        self._source, self._check = source, check
        self._file = FileWatch(split_source(source)[0])
        self.load()

    def load(self) -> None:
        self._is_stale = False
        with self._background.doing(WAITING, is_routine=True):
            self.author = load_agent(self._source, self._check, self._carry_on)

    def is_stale(self) -> bool:
        """Whether the agent's file has been saved since it was loaded."""
        self._is_stale |= self._file is not None and self._file.has_changed()
        return self._is_stale

    def new_run(self, problem: Problem) -> Run:
        with self._background.doing(WAITING, is_routine=True):
            return new_run(replace(problem, author=self.author), self._carry_on)

    def take_over(self, saved: Run) -> Run:
        assert self.author
        with self._background.doing(WAITING, is_routine=True):
            return taken_over(saved, self.author, self._carry_on)

    def mention_log(self) -> None:
        if LOG.path and self._file and not self._has_named_log:
            self._has_named_log = True
            self._background.remark(f"What your agent prints is in {LOG.path}")

    def _carry_on(self) -> bool:
        try:
            report()
        except (CancelledError, StoppedError):
            return False
        return not self.is_stale()
