"""A comparison that runs on a thread of its own, beside the session's run."""

import threading
from collections.abc import Callable, Iterable, Mapping

from tui_rl.comparing.comparison import Comparison, local_executor
from tui_rl.comparing.jobs import world_settings
from tui_rl.comparing.limits import DEFAULT_SEEDS, MOST_SEEDS
from tui_rl.comparing.plan import Plan, checked_count, plan_comparison
from tui_rl.exporting.given_policies import with_policy
from tui_rl.maps.model import Map
from tui_rl.problems.author import Author
from tui_rl.problems.problem import Problem
from tui_rl.runs.precompile import Recording
from tui_rl.session.compiling import Compiler
from tui_rl.session.session import Session
from tui_rl.support.errors import InputError


def open_for_comparison(session: Session, map: Map, typed: Mapping[str, str]) -> None:
    """Starts a run on the map, with any policy that the flags name and with no agent."""
    session.open_combination(with_policy(map, typed.get("policy")), None)


def plan_typed(map: Map, typed: Mapping[str, str], author: Author | None) -> Plan:
    """From the flags of `compare`, without their dashes. The map has any policy already."""
    lists = {name: text for name, text in typed.items() if name != "policy"}
    metric, by, study = (lists.pop(name, None) for name in ("metric", "by", "study"))
    seeds = checked_count("seeds", lists.pop("seeds", DEFAULT_SEEDS), MOST_SEEDS)
    agents = [author] if author and author.code else []
    return plan_comparison(map, lists, seeds, agents, metric=metric, by=by, study=study)


def require_metric(plan: Plan, built: Iterable[Problem]) -> None:
    """At once, if the first row's world is among those `built`. Otherwise the job will find out."""
    first = plan.maps[0]
    for problem in built:
        map = problem.map
        is_alike = map.grid is first.grid and (map.policy is None) == (first.policy is None)
        if is_alike and world_settings(map) == world_settings(first):
            plan.metric.gauge(problem)
            return


class ComparisonJob:
    """Starts at once, and calls `on_finish` from its thread, with `notes` or `error` set."""

    def __init__(self, plan: Plan, on_finish: Callable[[], object]) -> None:
        self.comparison = Comparison(plan)
        self.activity = self.notes = self.error = ""
        self.is_running, self.is_stopping = True, False
        self._compiler = Compiler(self._announce)
        threading.Thread(target=self._run, args=(on_finish,), daemon=True).start()

    def stop(self) -> None:
        """Keeps the runs that are done."""
        self.is_stopping = True

    def close(self) -> None:
        self.stop()
        self._compiler.stop()

    def _announce(self, activity: str) -> None:
        self.activity = activity

    def _run(self, on_finish: Callable[[], object]) -> None:
        comparison = self.comparison
        try:
            for map in comparison.plan.maps:
                self._compiler.prepare_solver(map)
            comparison.prepare(lambda: not self.is_stopping)
            for problem in comparison.problems:
                if not problem.author:
                    self._compiler.prepare_loop(Recording(problem.variant))
            with local_executor() as executor:
                comparison.run(executor, lambda: not self.is_stopping)
            self.notes = " ".join(comparison.notes())
        except (InputError, MemoryError) as error:
            self.error = str(error) or "Out of memory."
        self.is_running = False
        on_finish()
