"""A comparison from the command line: what is printed and written before, during and after."""

import logging
import sys
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tui_rl.agents.supervising import LOG
from tui_rl.analysis.narration import describe_reading
from tui_rl.cli.comparison_tables import comparison_tables
from tui_rl.cli.output import ignoring_write_errors, say, show, show_json
from tui_rl.cli.progress import Progress
from tui_rl.cli.results import leave_result
from tui_rl.comparing.cluster import cluster_executor
from tui_rl.comparing.comparison import Comparison, local_executor
from tui_rl.comparing.plan import Plan
from tui_rl.exporting import files
from tui_rl.maps.doubts import guessed_legend
from tui_rl.runs.precompile import Recording, is_compiled
from tui_rl.support.signals import noting_signals
from tui_rl.support.text import counted
lazy from tui_rl.cli.plotting import show_chart
lazy from tui_rl.comparing.charts import chart_of


class Destinations(NamedTuple):
    out: Path | None
    chart: Path | None
    force: bool

    def check(self) -> None:
        files.check_destinations(self.each(), self.force)

    def write(self, comparison: Comparison) -> None:
        files.export_comparison(comparison, self.out, self.force, self.chart)

    def each(self) -> list[tuple[files.Kind, Path]]:
        return files.comparison_destinations(self.out, self.chart)


def run_and_report(
    plan: Plan,
    jobs: int | None,
    scheduler: str | None,
    destinations: Destinations,
    as_json: bool,
    plots: bool,
) -> int:
    comparison, began = Comparison(plan), time.perf_counter()
    comparison.prepare()
    for sentence in comparison.notes():
        say(f"Note: {sentence}")
    # A reader that leaves early, as `head` does, ends the output but not the work for a file.
    with ignoring_write_errors(sys.stdout) as unwritten:
        (say if as_json else show)(f"{plan.maps[0].name}: {comparison.plan.describe()}")
        (say if as_json else show)(describe_reading(plan.maps[0]))
    if unwritten and not destinations.each():
        raise unwritten[0]
    if scheduler is None and not all(
        each.author or is_compiled(Recording(each.variant)) for each in comparison.problems
    ):
        say("Compiling the learners. This happens once.")

    def status() -> tuple[float, str]:
        return comparison.done / comparison.total, _runs_done(comparison)

    failure = None
    with noting_signals() as caught:
        try:
            with _executor(jobs, scheduler) as executor, Progress(status):
                comparison.run(executor, lambda: not caught)
        except ConnectionError as error:
            failure = error
        if comparison.done < comparison.total:
            say(f"Stopped after {_runs_done(comparison)}.")
        seconds = time.perf_counter() - began
        leave_result(comparison)
        # The files come first, and the table is printed even if they cannot be written.
        try:
            if comparison.done:
                destinations.write(comparison)
        finally:
            with ignoring_write_errors(sys.stdout) as unreported:
                _report(comparison, seconds, as_json, plots)
    if comparison.done:
        for _, path in destinations.each():
            say(f"Wrote {path}.")
    if LOG.path:
        say(f"What your agent printed is in {LOG.path}")
    if failure:
        raise failure
    if not caught and (errors := unwritten + unreported):
        raise errors[0]
    return 128 + caught[0] if caught else 0


def _report(comparison: Comparison, seconds: float, as_json: bool, plots: bool) -> None:
    if as_json:
        show_json(comparison.report() | {"compare_seconds": seconds})
    elif comparison.done:
        if plots:
            show_chart(chart_of(comparison))
        show(*comparison_tables(comparison), "", comparison.conclusion())
        if guess := guessed_legend(comparison.plan.maps[0]):
            show(guess)


def _runs_done(comparison: Comparison) -> str:
    return f"{comparison.done:,} of {counted(comparison.total, 'run')}"


@contextmanager
def _executor(jobs: int | None, scheduler: str | None) -> Iterator[Executor]:
    if scheduler is None:
        with local_executor(jobs) as threads:
            yield threads
        return
    with cluster_executor(scheduler) as cluster:
        # Dask logs a traceback for each failure that we report in a line.
        logging.disable(logging.ERROR)
        count = cluster.threads
        say(f"The cluster has {counted(count, 'thread')}." if count else "Waiting for workers.")
        yield cluster
