"""Runs a plan on any executor, and ranks what has come back."""

import math
import os
import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from dataclasses import replace

from tui_rl.analysis.findings import unused_settings
from tui_rl.analysis.reports import Report, finite, settings_report
from tui_rl.comparing.jobs import (
    Combination,
    build_problems,
    in_same_world,
    run_seeds,
    seeds_per_job,
)
from tui_rl.comparing.limits import DEFAULT_JOBS, MOST_JOBS
from tui_rl.comparing.plan import Plan, checked_count
from tui_rl.comparing.study import Study, study_of
from tui_rl.comparing.tally import Row, Tally
from tui_rl.comparing.trial import Outcome
from tui_rl.comparing.wording import conclude
from tui_rl.problems.problem import Problem
from tui_rl.support.display import Displayable
from tui_rl.support.errors import InputError

# Runs handed out and not yet tallied. This bounds the memory, and still fills a large cluster.
MOST_RUNS_UNDER_WAY = 1024
POLL_SECONDS = 0.05
STOPPING_SECONDS = 0.25

Job = Future[list[Outcome]]


def local_executor(jobs: int | None = None) -> Executor:
    """Threads are enough, because the compiled loop releases the GIL."""
    if jobs is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        jobs = min(DEFAULT_JOBS, cores or 1)
    return ThreadPoolExecutor(checked_count("jobs", jobs, MOST_JOBS), "comparison")


class Comparison(Displayable):
    """While one thread is in `run`, others may read the rest. `problems` fills as it starts."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.total = len(plan.maps) * len(plan.seeds)
        self.done = 0
        self.problems: list[Problem] = []
        self._tallies: list[Tally] = []
        self._early: dict[tuple[int, int], Outcome] = {}
        self._lock = threading.Lock()

    def prepare(self, carry_on: Callable[[], bool] = lambda: True) -> None:
        """Solves each world, so that a combination that cannot work is refused before any run."""
        building = build_problems(self.plan.maps[len(self.problems) :])
        while len(self.problems) < len(self.plan.maps) and carry_on():
            try:
                author = self.plan.agents[len(self.problems)]
                self.problems.append(replace(next(building), author=author))
            except InputError as error:
                label = f"with {self.plan.labels[len(self.problems)]}: " * bool(self.plan.varied)
                raise InputError(label + error.cause, error.place) from None
        if len(self.problems) == len(self.plan.maps):
            self._share_max_steps()

    def run(self, executor: Executor, carry_on: Callable[[], bool] = lambda: True) -> None:
        """Blocks until every run is done or `carry_on` turns false. A second call starts over."""
        self.prepare(carry_on)
        if len(self.problems) < len(self.plan.maps):
            return
        with self._lock:
            self.done = 0
            self._tallies = [
                Tally(index, self.plan.labels[index], problem.settings, self.plan.metric)
                for index, problem in enumerate(self.problems)
            ]
        stop = threading.Event()
        under_way: dict[Job, tuple[int, range]] = {}
        try:
            self._hand_out(executor, under_way, stop, carry_on)
        finally:
            stop.set()
            self._collect_finished(under_way)

    def notes(self) -> list[str]:
        """Once prepared: a sentence for each list that changes nothing in any combination."""
        sentences = []
        for name in self.plan.varied:
            unused = [unused_settings(problem, {name: None}) for problem in self.problems]
            sentences += unused[0] if unused and all(unused) else []
        return sentences

    def rows(self) -> list[Row]:
        """The combinations that have finished a run, the best score first."""
        with self._lock:
            rows = [tally.row() for tally in self._tallies if tally.seeds]
        sign = 1 if self.plan.metric.lower_wins else -1
        return sorted(rows, key=lambda row: math.inf if math.isnan(row.score) else sign * row.score)

    def study(self) -> Study | None:
        return study_of(self.plan, self.rows())

    def conclusion(self) -> str:
        return conclude(self.rows(), self.plan.varied)

    def report(self) -> Report:
        """What `tui-rl compare --json` prints. The results are in the order of the plan."""
        results = [
            {
                "label": row.label,
                "agent": agent.name if (agent := self.plan.agents[row.index]) else None,
                "rank": rank,
                "settings": settings_report(row.settings),
                "seeds": row.seeds,
                **_figures(row),
            }
            for rank, row in sorted(enumerate(self.rows(), 1), key=lambda each: each[1].index)
        ]
        return {
            "map": self.plan.maps[0].name,
            "metric": self.plan.metric.name,
            "results": results,
            "conclusion": self.conclusion(),
            "runs_done": self.done,
            "runs_planned": self.total,
        }

    def __repr__(self) -> str:
        return f"<Comparison on {self.plan.maps[0].name}. {self.conclusion()}>"

    def _share_max_steps(self) -> None:
        """With no goal, a default that gave one row longer episodes would give it more return."""
        first, caps = self.problems[0], {each.settings.max_steps for each in self.problems}
        is_default = "max_steps" not in first.map.settings
        if len(caps) > 1 and is_default and not (first.world.has_goal or first.prediction):
            cap = min(max(caps), *(each.learner.longest_episode for each in self.problems))
            maps = tuple(map.with_settings({"max_steps": cap}) for map in self.plan.maps)
            self.problems = list(map(in_same_world, self.problems, maps, strict=True))
            self.plan = replace(self.plan, maps=maps, shared_max_steps=cap)

    def _shares(self) -> Iterator[tuple[int, range]]:
        """Seed by seed, so that all the curves fill in together."""
        size, seeds = min(map(seeds_per_job, self.problems)), self.plan.seeds
        for first in range(0, len(seeds), size):
            for index in range(len(self.problems)):
                yield index, seeds[first : first + size]

    def _hand_out(
        self,
        executor: Executor,
        under_way: dict[Job, tuple[int, range]],
        stop: threading.Event,
        carry_on: Callable[[], bool],
    ) -> None:
        combinations = [Combination(problem.map, problem, stop) for problem in self.problems]
        finished: queue.SimpleQueue[Job] = queue.SimpleQueue()
        shares, handed_out = self._shares(), 0
        while self.done < self.total and carry_on():
            untallied = handed_out - self.done + len(self._early)
            if untallied < MOST_RUNS_UNDER_WAY and (share := next(shares, None)):
                index, seeds = share
                job = executor.submit(run_seeds, combinations[index], seeds)
                under_way[job] = share
                job.add_done_callback(finished.put)
                handed_out += len(seeds)
                continue
            try:
                job = finished.get(timeout=POLL_SECONDS)
            except queue.Empty:
                continue
            self._receive(*under_way.pop(job), job.result())

    def _receive(self, index: int, seeds: range, outcomes: list[Outcome]) -> None:
        """An outcome waits for those of earlier seeds, so that who finishes first never matters."""
        tally, first_seed = self._tallies[index], self.plan.seeds[0]
        with self._lock:
            self._early.update(zip(((index, seed) for seed in seeds), outcomes, strict=False))
            while outcome := self._early.pop((index, first_seed + tally.seeds), None):
                tally.add(outcome)
            self.done += len(outcomes)

    def _collect_finished(self, under_way: dict[Job, tuple[int, range]]) -> None:
        """After a stop, tallies every run that did finish."""
        started = [job for job in under_way if not job.cancel()]
        for job in wait(started, STOPPING_SECONDS).done:
            if not job.exception():
                self._receive(*under_way[job], job.result())
        with self._lock:
            for index, seed in sorted(self._early):
                self._tallies[index].add(self._early.pop((index, seed)))


def _figures(row: Row) -> Report:
    figures: Report = {
        "score": finite(row.score),
        "score_ci": [finite(bound) for bound in row.score_ci],
        "mean_return": finite(row.mean_return),
        "mean_return_ci": [finite(bound) for bound in row.mean_return_ci],
        "mean_return_last_100": finite(row.mean_return_last_100),
    }
    if row.rms_error_ci:
        curve = zip(("x", "mean", "low", "high"), row.curve, strict=True)
        return figures | {
            "rms_error": row.rms_error,
            "rms_error_ci": list(row.rms_error_ci),
            "curve": {name: column.tolist() for name, column in curve},
        }
    return figures | {
        "optimal_share": row.optimal_share,
        "episodes_to_optimal": row.episodes_to_optimal,
    }
