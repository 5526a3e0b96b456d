"""Who makes the session's new runs: one of our learners, the user's agent, or a table's file."""

import math
from dataclasses import replace

from tui_rl.agents.loading import load_agent, split_source
from tui_rl.agents.run import new_run, taken_over
from tui_rl.agents.supervising import LOG
from tui_rl.maps.model import Map
from tui_rl.problems.author import TABLE, Author
from tui_rl.problems.problem import Problem
from tui_rl.runs.run import Run
from tui_rl.session.background import Background
from tui_rl.session.files import FileWatch
from tui_rl.session.jobs import StoppedError
from tui_rl.session.launch import TableFile
from tui_rl.support.progress import CancelledError, report
from tui_rl.support.text import counted, printable
lazy from tui_rl.analysis.accuracy import measure_accuracy
lazy from tui_rl.exporting.reading import read_table

WAITING = "Waiting for your agent"


class Authoring:
    """`author` is None while our learners train."""

    def __init__(self, background: Background) -> None:
        self.author: Author | None = None
        self._background = background
        self._source, self._check = "", ""
        self._file: FileWatch | None = None
        self._helpers: list[FileWatch] = []
        self._table: tuple[TableFile, str] | None = None
        self._is_stale = self._has_named_log = False

    def name_agent(self, source: str, check: str) -> None:
        self._source, self._check = source, check
        self._file = FileWatch(split_source(source)[0])
        self.load()

    def name_table(self, table: TableFile, map: Map) -> None:
        """It stands for each new run, until another map is opened."""
        self._table, self._file = (table, map.name), FileWatch(table.path)

    def choose(self, agent: Author | None) -> None:
        self.author = agent
        if self._table:
            self._table = self._file = None

    def load(self) -> None:
        self._is_stale = False
        if not self._source:
            return
        with self._background.doing(WAITING, is_routine=True):
            self.author = load_agent(self._source, self._check, self._carry_on)
        self._helpers = [FileWatch(file) for file in self.author.neighbours.files]

    def is_stale(self) -> bool:
        """Whether the file, or a module that it has imported beside it, has since been saved."""
        watches = [self._file, *self._helpers] if self._file else []
        self._is_stale |= any(watch.has_changed() for watch in watches)
        return self._is_stale

    def name_for(self, map: Map) -> str:
        """Of whatever makes the runs on `map`. Empty for our learners."""
        if table := self._table_for(map):
            return printable(table.path.name)
        return self.author.name if self.author else ""

    def new_run(self, problem: Problem) -> Run:
        if table := self._table_for(problem.map):
            return self._background.run(
                f"Reading {table.path.name}", lambda: _run_of(table, problem)
            )
        self.choose(self.author)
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

    def _table_for(self, map: Map) -> TableFile | None:
        return self._table[0] if self._table and self._table[1] == map.name else None

    def _carry_on(self) -> bool:
        try:
            report()
        except CancelledError, StoppedError:
            return False
        return not self.is_stale()


def _run_of(file: TableFile, problem: Problem) -> Run:
    # As for `judge`, the table is taken to be what training has left in the map's last world.
    first_map, problem = problem.map, replace(problem, author=None).at_step(math.inf)
    table = read_table(file.path, problem, file.actions, file.transposed)
    accuracy = measure_accuracy(problem, problem.greedy_policy(table.q), table.numbers)
    wrong = f"It has {counted(len(accuracy.wrong), 'wrong state')}, which V shows."
    reading = " ".join([table.reading, *accuracy.describe_errors(table.kind), wrong])
    name = printable(file.path.name)
    author = Author(TABLE, name, table.kind, numbers=table.numbers, reading=reading)
    run = Run(replace(problem, author=author))
    run.first_map = first_map
    run.q[:], run.stage = problem.world.masked(table.q), run.stage._replace(ending="closed")
    return run
