"""The verdict on any table."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_rl.analysis import reports
from tui_rl.analysis.findings import Finding
from tui_rl.analysis.verdict import Verdict
from tui_rl.analysis.verdict_text import describe_verdict
from tui_rl.api.loading import load
from tui_rl.api.names import Named
from tui_rl.api.solving import problem_at
from tui_rl.problems.sources import MapSource
from tui_rl.solving.route import Route
from tui_rl.worlds.dynamics import Floats, Indices
from tui_rl.worlds.world import World
lazy from tui_rl.exporting.given_policies import with_policy
lazy from tui_rl.exporting.marking import Marker

if TYPE_CHECKING:
    from tui_rl.exporting.actions import Order
    from tui_rl.exporting.marking import Marked
    from tui_rl.exporting.reading import TableSource


@dataclass(frozen=True, eq=False)
class Judgement(Named):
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
    def greedy_return(self) -> float | None:
        """The exact mean of an episode's undiscounted return, or None if that is too costly."""
        return returns.mean if (returns := self.verdict.returns) else None

    @property
    def greedy_return_deviation(self) -> float | None:
        """The exact standard deviation of that return."""
        return returns.deviation if (returns := self.verdict.returns) else None

    @property
    def route(self) -> Route:
        return self.verdict.route

    @property
    def findings(self) -> list[Finding]:
        return self.verdict.findings

    def report(self) -> reports.Report:
        """What `--json` prints."""
        return reports.verdict_report(self.verdict)

    @property
    def _world(self) -> World:
        return self.verdict.problem.world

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
class EstimateJudgement(TableJudgement):
    """Of estimates of a given policy's values. No policy was sought, so `optimal` is None."""

    @property
    def optimal(self) -> None:  # type: ignore[override]
        return None


def marker_for(
    map: MapSource,
    actions: Order | None,
    transposed: bool,
    policy: TableSource | None = None,
    at_step: Any = None,
    **settings: Any,
) -> Marker:
    """A table comes of training, so a map with changes is by default taken as it ends."""
    given = with_policy(load(map, **settings), policy)
    return Marker(problem_at(map, given, at_step, math.inf), actions, transposed)


def judge(
    map: MapSource,
    table: TableSource,
    *,
    actions: Order | None = None,
    transposed: bool = False,
    policy: TableSource | None = None,
    at_step: int | None = None,
    **settings: Any,
) -> TableJudgement:
    """`table` is Q-values, state values or a policy: an array, lists, a dict or a file.

    With a `policy`, as for `train`, it is held against that policy's true values. A map with
    changes is taken as it ends, or as it is from `at_step`.
    """
    marked = marker_for(map, actions, transposed, policy, at_step, **settings).mark(table)
    return (TableJudgement if policy is None else EstimateJudgement)(marked.verdict, marked)


def judge_all(
    map: MapSource,
    tables: str | Path | Iterable[str | Path],
    *,
    actions: Order | None = None,
    transposed: bool = False,
    policy: TableSource | None = None,
    at_step: int | None = None,
    out: str | Path | None = None,
    force: bool = False,
    **settings: Any,
) -> list[reports.Report]:
    """A report for each of these files, or for each in a folder. `out` gets them as CSV."""
    paths = [tables] if isinstance(tables, str | Path) else tables
    marker = marker_for(map, actions, transposed, policy, at_step, **settings)
    return marker.mark_all(paths, out, force)
