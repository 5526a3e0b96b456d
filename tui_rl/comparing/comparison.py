"""Runs a plan on any executor, and ranks what has come back."""

import heapq
import itertools
import math
import os
import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from dataclasses import replace

from tui_rl.analysis.findings import unused_settings
from tui_rl.analysis.reports import Report, finite, settings_report
from tui_rl.comparing.conclusion import Conclusion, conclude
from tui_rl.comparing.jobs import (
    Combination,
    build_problems,
    in_same_world,
    run_seeds,
    seeds_per_job,
)
from tui_rl.comparing.limits import DEFAULT_JOBS, MOST_JOBS
from tui_rl.comparing.pairs import Pairs
from tui_rl.comparing.plan import Plan, checked_count
from tui_rl.comparing.scoring import Outcome
from tui_rl.comparing.setup import Setup
from tui_rl.comparing.study import Study, study_of
from tui_rl.comparing.tally import Row, Tally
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
        self._pairs = Pairs(len(plan.maps))
        # By combination and first seed.
        self._early: dict[tuple[int, int], list[Outcome]] = {}
        self._lock = threading.RLock()

    def prepare(self, carry_on: Callable[[], bool] = lambda: True) -> None:
        """Solves each world, so that a combination that cannot work is refused before any run."""
        building = build_problems(self.plan.maps[len(self.problems) :])
        while len(self.problems) < len(self.plan.maps) and carry_on():
            try:
                author = self.plan.agents[len(self.problems)]
                self.problems.append(replace(next(building), author=author))
            except InputError as error:
                raise self._in_row(len(self.problems), error) from None
        if len(self.problems) == len(self.plan.maps):
            self._require_metric()
            self._share_max_steps()

    def run(self, executor: Executor, carry_on: Callable[[], bool] = lambda: True) -> None:
        """Blocks until every run is done or `carry_on` turns false. A second call starts over."""
        self.prepare(carry_on)
        if len(self.problems) < len(self.plan.maps):
            return
        metric, by = self.plan.metric, self.plan.by
        setups = [Setup.of(problem, metric, by) for problem in self.problems]
        with self._lock:
            self.done, self._pairs = 0, Pairs(len(setups))
            self._tallies = [
                Tally(
                    index, self.plan.labels[index], each.problem.settings, metric, by, each.points
                )
                for index, each in enumerate(setups)
            ]
        stop = threading.Event()
        under_way: dict[Job, tuple[int, range]] = {}
        try:
            self._hand_out(
                executor, [Combination(each, stop) for each in setups], under_way, carry_on
            )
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
        sign = 1 if self.plan.metric.lower_wins else -1
        with self._lock:
            scores = {index: each.score for index, each in enumerate(self._tallies) if each.seeds}
            ranked = [index for index, score in scores.items() if not math.isnan(score)]
            ranked.sort(key=lambda index: sign * scores[index])
            ranked += [index for index, score in scores.items() if math.isnan(score)]
            differences = self._pairs.against(ranked[0]) if ranked else []
            return [self._tallies[index].row(differences[index]) for index in ranked]

    def study(self) -> Study | None:
        return study_of(self.plan, self.rows())

    def conclusion(self) -> str:
        return self._concluded()[1].text

    def report(self) -> Report:
        """What `tui-rl compare --json` prints. The results are in the order of the plan."""
        rows, (conclusion, winner) = self._concluded()
        study = study_of(self.plan, rows)
        results = [
            {
                "label": row.label,
                "agent": agent.name if (agent := self.plan.agents[row.index]) else None,
                "rank": rank,
                "settings": settings_report(row.settings),
                "seeds": row.seeds,
                **_figures(row),
                **(_worlds(row) if self.plan.maps[0].changes else {}),
            }
            for rank, row in sorted(enumerate(rows, 1), key=lambda each: each[1].index)
        ]
        return {
            "map": self.plan.maps[0].name,
            "metric": self.plan.metric.written,
            "by": self.plan.by,
            "results": results,
            "study": study.report() if study else None,
            "winner": winner.label if winner else None,
            "conclusion": conclusion,
            "runs_done": self.done,
            "runs_planned": self.total,
        }

    def __repr__(self) -> str:
        return f"<Comparison on {self.plan.maps[0].name}. {self.conclusion()}>"

    def _concluded(self) -> tuple[list[Row], Conclusion]:
        with self._lock:
            rows = self.rows()
            return rows, conclude(rows, self.plan, self._pairs.against)

    def _in_row(self, index: int, error: InputError) -> InputError:
        label = f"with {self.plan.labels[index]}: " * bool(self.plan.varied)
        return InputError(label + error.cause, error.place)

    def _require_metric(self) -> None:
        """A row is named only if the metric suits some other."""
        errors: dict[int, InputError] = {}
        for index, problem in enumerate(self.problems):
            try:
                self.plan.metric.gauge(problem)
            except InputError as error:
                errors[index] = error
        for index, first in errors.items():
            raise first if len(errors) == len(self.problems) else self._in_row(index, first)

    def _share_max_steps(self) -> None:
        """A cap changes an episode's return and steps, so no row may gain by its default.

        Each learner needs the longest of its own. Monte Carlo suffers from a longer one than that,
        and the others hardly notice a shorter, so they all get the shortest of those.
        """
        caps = {(each.settings.algorithm, each.settings.max_steps) for each in self.problems}
        if "max_steps" in self.plan.maps[0].settings or len({cap for _, cap in caps}) == 1:
            return
        cap = min(dict(sorted(caps)).values())
        maps = tuple(map.with_settings({"max_steps": cap}) for map in self.plan.maps)
        self.problems = list(map(in_same_world, self.problems, maps, strict=True))
        self.plan = replace(self.plan, maps=maps, shared_max_steps=cap)

    def _shares(self) -> Iterator[tuple[int, range]]:
        """Seed by seed, so that all the curves fill in together."""
        seeds = self.plan.seeds

        def of_one(index: int, size: int) -> Iterator[tuple[int, range]]:
            return ((index, seeds[first : first + size]) for first in range(0, len(seeds), size))

        each = itertools.starmap(of_one, enumerate(map(seeds_per_job, self.problems)))
        return heapq.merge(*each, key=lambda share: share[1][0])

    def _hand_out(
        self,
        executor: Executor,
        combinations: list[Combination],
        under_way: dict[Job, tuple[int, range]],
        carry_on: Callable[[], bool],
    ) -> None:
        finished: queue.SimpleQueue[Job] = queue.SimpleQueue()
        shares, handed_out = self._shares(), 0
        while self.done < self.total and carry_on():
            untallied = handed_out - self.done + sum(map(len, self._early.values()))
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
            if outcomes:
                self._early[index, seeds[0]] = outcomes
            while (index, first_seed + tally.seeds) in self._early:
                self._tally(index, first_seed + tally.seeds)
            self.done += len(outcomes)

    def _tally(self, index: int, seed: int) -> None:
        outcomes = self._early.pop((index, seed))
        self._tallies[index].add(outcomes)
        self._pairs.add(index, itertools.count(seed), [each.figures.score for each in outcomes])

    def _collect_finished(self, under_way: dict[Job, tuple[int, range]]) -> None:
        """After a stop, tallies every run that did finish."""
        started = [job for job in under_way if not job.cancel()]
        for job in wait(started, STOPPING_SECONDS).done:
            if not job.exception():
                self._receive(*under_way[job], job.result())
        with self._lock:
            for index, seed in sorted(self._early):
                self._tally(index, seed)
            self._pairs.close()


def _worlds(row: Row) -> Report:
    ended = [{"changed_at": step or None, "seeds": seeds} for step, seeds in row.ended_in.items()]
    return {"ended_in": ended}


def _figures(row: Row) -> Report:
    figures: Report = {"scored_seeds": row.scored}
    for name in ("score", "difference", "final", "mean_return"):
        figures[name] = finite(getattr(row, name))
        figures[f"{name}_ci"] = [finite(bound) for bound in getattr(row, f"{name}_ci")]
    figures["mean_return_last_100"] = finite(row.mean_return_last_100)
    if row.rms_error is not None and row.rms_error_ci:
        figures["rms_error"] = finite(row.rms_error)
        figures["rms_error_ci"] = [finite(bound) for bound in row.rms_error_ci]
    elif row.greedy_return is not None and row.greedy_return_sd is not None:
        figures |= {
            "greedy_return": finite(row.greedy_return),
            "greedy_return_sd": finite(row.greedy_return_sd),
            "optimal_share": row.optimal_share,
            "episodes_to_optimal": row.episodes_to_optimal,
        }
    return figures | {"curve": row.curve.report()}
