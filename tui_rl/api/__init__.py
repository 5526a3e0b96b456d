"""The Python interface. Settings are keywords, such as `max_steps=100` and `lambda_=0.9`.

Comparing and exporting are imported on use, so that plain training never waits for them.
"""

from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tui_rl.agents.loading import AgentSource, listed_agents, optional_agent
from tui_rl.agents.run import new_run, require_no_error, taken_over
from tui_rl.analysis import narration, reports
from tui_rl.analysis.findings import Finding
from tui_rl.analysis.problem_findings import check_problem
from tui_rl.analysis.verdict import Verdict
from tui_rl.analysis.verdict_text import describe_verdict
from tui_rl.maps.model import Map
from tui_rl.problems.problem import Problem, build_problem
from tui_rl.problems.sources import EnvArgs, MapSource, open_map
from tui_rl.runs.run import Run
from tui_rl.runs.training import extend, train_to_end
from tui_rl.settings.choices import parse_choices, python_name
from tui_rl.settings.declarations import SETTINGS, Scope, Settings
from tui_rl.solving.evaluation import greedy
from tui_rl.solving.route import Route
from tui_rl.storage.archive import read_run
from tui_rl.storage.saver import Saver, train_and_save
from tui_rl.storage.store import find_run
from tui_rl.support.text import number
from tui_rl.worlds.dynamics import Flags, Floats, Indices
lazy from tui_rl.comparing.comparison import Comparison, local_executor
lazy from tui_rl.comparing.limits import DEFAULT_SEEDS
lazy from tui_rl.comparing.plan import plan_comparison
lazy from tui_rl.exporting.files import export_run
lazy from tui_rl.exporting.marking import Marker

if TYPE_CHECKING:
    from tui_rl.comparing.comparison import Comparison
    from tui_rl.comparing.plan import Plan
    from tui_rl.exporting.actions import Order
    from tui_rl.exporting.marking import Marked
    from tui_rl.exporting.reading import TableSource


def load(map: MapSource, *, env_args: EnvArgs | None = None, **settings: Any) -> Map:
    """A path, a bundled map's name, `gym:ID`, an environment, a Map, or a map's own text."""
    return open_map(map, parse_choices(settings), env_args)


@dataclass(frozen=True, eq=False)
class Solution:
    """The exact optimum. Arrays are indexed by state, and then by action."""

    problem: Problem

    @property
    def value(self) -> float:
        """V*, as a mean over the starts."""
        return self.problem.optimum.uncapped.value

    @property
    def values(self) -> Floats:
        return self.problem.optimum.values

    @cached_property
    def q(self) -> Floats:
        """Q*. Where rounding or a tie would hide `policy`, its action is one last digit ahead."""
        q, policy = self.problem.optimum.q.copy(), self.policy
        hidden = np.flatnonzero(greedy(q) != policy)
        q[hidden, policy[hidden]] = np.nextafter(q[hidden].max(axis=1), np.inf)
        return q

    @property
    def best_actions(self) -> Flags:
        return self.problem.optimum.best_actions

    @property
    def policy(self) -> Indices:
        return self.problem.optimal_policy

    @property
    def route(self) -> Route:
        return self.problem.optimal_route

    @cached_property
    def findings(self) -> list[Finding]:
        return check_problem(self.problem)

    def __repr__(self) -> str:
        summary = narration.describe_route(self.route)
        if self.problem.world.dynamics.is_stochastic:
            summary = f"value {number(self.value)}; one sample: {summary}"
        return f"<Solution of {self.problem.map.name}: {summary}>"


@dataclass(frozen=True, eq=False)
class Judgement:
    """The solver's verdict on a Q-table."""

    verdict: Verdict

    @property
    def q(self) -> Floats:
        return self.verdict.q

    @property
    def policy(self) -> Indices:
        return self.verdict.policy

    @property
    def optimal(self) -> bool:
        return self.verdict.optimal

    @property
    def value(self) -> float:
        """The greedy policy's exact value, as a mean over the starts."""
        return self.verdict.performance.value

    @property
    def route(self) -> Route:
        return self.verdict.route

    @property
    def findings(self) -> list[Finding]:
        return self.verdict.findings

    def report(self) -> reports.Report:
        """What `--json` prints."""
        return reports.verdict_report(self.verdict)

    def __repr__(self) -> str:
        name = self.verdict.problem.map.name
        return f"<{type(self).__name__} on {name}. {describe_verdict(self.verdict)}>"


@dataclass(frozen=True, eq=False, repr=False)
class TableJudgement(Judgement):
    """The verdict on a table from elsewhere, with how it was read and how far off it is."""

    marked: Marked

    @property
    def kind(self) -> str:
        """One of "q", "values" and "policy"."""
        return self.marked.kind

    @property
    def reading(self) -> str:
        return self.marked.reading

    @property
    def max_error(self) -> float | None:
        return self.marked.accuracy.max_error

    @property
    def rms_error(self) -> float | None:
        return self.marked.accuracy.rms_error

    @property
    def wrong_states(self) -> int:
        return len(self.marked.accuracy.wrong)

    def report(self) -> reports.Report:
        return self.marked.report()


@dataclass(frozen=True, eq=False, repr=False)
class Result(Judgement):
    """A run as it stands, with the verdict on its table."""

    run: Run

    @property
    def settings(self) -> Settings:
        return self.run.settings

    @property
    def visits(self) -> NDArray[np.int64]:
        return self.run.tables.visits

    @property
    def returns(self) -> Floats:
        """Of each episode, up to the first 1,048,576. So are `lengths` and `epsilons`."""
        return self._by_episode("return")

    @property
    def lengths(self) -> NDArray[np.int64]:
        return self._by_episode("steps").astype(np.int64)

    @property
    def epsilons(self) -> NDArray[np.float32]:
        return self._by_episode("epsilon")

    def resume(
        self,
        *,
        episodes: int | str | None = None,
        steps: int | None = None,
        agent: AgentSource | None = None,
        check: str | None = None,
    ) -> Result:
        """A copy that has trained on, up to a new total if one is given.

        An agent's run that has been opened from a file needs its `agent` again.
        """
        author, lengths = optional_agent(agent, check), {"episodes": episodes, "steps": steps}
        run = taken_over(self.run, author) if author else self.run.copy()
        extend(run, parse_choices({name: n for name, n in lengths.items() if n is not None}))
        return _trained(run)

    def save(self, path: str | Path, force: bool = False) -> None:
        saver = Saver.new(self.run.problem.map.name, Path(path), force)
        train_and_save(self.run, saver, carry_on=lambda: False)
        if saver.failure:
            raise OSError(saver.failure)

    def export(
        self,
        *,
        q_table: str | Path | None = None,
        episodes: str | Path | None = None,
        chart: str | Path | None = None,
        actions: Order | None = None,
        force: bool = False,
    ) -> None:
        """As `tui-rl export`: each file's extension picks its format."""
        named = {"q_table": q_table, "episodes": episodes, "chart": chart}
        paths = {name: Path(path) for name, path in named.items() if path}
        export_run(self.run, paths, force, actions)

    def _by_episode(self, column: str) -> NDArray[Any]:
        return self.run.history.episodes[column][: self.run.position.episodes].copy()


def solve(map: MapSource, **settings: Any) -> Solution:
    return Solution(build_problem(load(map, **settings)))


def train(
    map: MapSource, *, agent: AgentSource | None = None, check: str | None = None, **settings: Any
) -> Result:
    """`agent` is your own class, or its file. Nothing is written, unless the result is saved."""
    author = optional_agent(agent, check)
    return _trained(new_run(replace(build_problem(load(map, **settings)), author=author)))


def _trained(run: Run) -> Result:
    train_to_end(run)
    require_no_error(run)
    return Result(run.judge(), run)


def judge(
    map: MapSource,
    table: TableSource,
    *,
    actions: Order | None = None,
    transposed: bool = False,
    **settings: Any,
) -> TableJudgement:
    """`table` is Q-values, state values or a policy: an array, lists, a dict or a file."""
    marked = Marker(build_problem(load(map, **settings)), actions, transposed).mark(table)
    return TableJudgement(marked.verdict, marked)


def judge_all(
    map: MapSource,
    tables: str | Path | Iterable[str | Path],
    *,
    actions: Order | None = None,
    transposed: bool = False,
    out: str | Path | None = None,
    force: bool = False,
    **settings: Any,
) -> list[reports.Report]:
    """A report for each of these files, or for each in a folder. `out` gets them as CSV."""
    paths = [tables] if isinstance(tables, str | Path) else tables
    marker = Marker(build_problem(load(map, **settings)), actions, transposed)
    return marker.mark_all(paths, out, force)


def plan(map: MapSource, *, seeds: int | None = None, **lists: Any) -> Plan:
    """What `compare` would run."""
    agents = listed_agents(lists.pop("agent", None), lists.pop("check", None))
    reading = {"env_args": lists.pop("env_args", None)} | {
        key: lists.pop(key) for key in [*lists] if SETTINGS[python_name(key)].scope == Scope.READING
    }
    count = DEFAULT_SEEDS if seeds is None else seeds
    return plan_comparison(load(map, **reading), lists, count, agents)


def compare(
    map: MapSource,
    *,
    seeds: int | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    **lists: Any,
) -> Comparison:
    """Any setting, or `agent`, may be a list. The runs go to `executor`, or to `jobs` threads."""
    comparison = Comparison(plan(map, seeds=seeds, **lists))
    with nullcontext(executor) if executor else local_executor(jobs) as workers:
        comparison.run(workers)
    return comparison


def open_run(run: str | Path | None = None) -> Result:
    """A saved run's path or id, or a map, meaning its latest run. By default the latest of all."""
    opened = read_run(find_run(run))
    return Result(opened.judge(), opened)
