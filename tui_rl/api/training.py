"""Runs: new ones, and those that were saved."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tui_rl.agents.loading import AgentSource, optional_agent
from tui_rl.agents.run import new_run, require_no_error, taken_over
from tui_rl.analysis.findings import Finding
from tui_rl.analysis.prediction_report import prediction_report
from tui_rl.analysis.reports import Report
from tui_rl.api.judging import Judgement
from tui_rl.api.loading import load
from tui_rl.problems.author import Author
from tui_rl.problems.building import build_problem
from tui_rl.problems.given_policy import for_training
from tui_rl.problems.prediction import Prediction
from tui_rl.problems.problem import Problem
from tui_rl.problems.sources import MapSource
from tui_rl.runs.curves import Curve, parse_curve
from tui_rl.runs.run import Run
from tui_rl.runs.tracing import trace_of
from tui_rl.runs.training import extend, train_to_end
from tui_rl.settings.choices import parse_choices
from tui_rl.settings.declarations import Settings
from tui_rl.storage.archive import read_run
from tui_rl.storage.saver import Saver, train_and_save
from tui_rl.storage.store import find_run
from tui_rl.worlds.dynamics import Floats
lazy from tui_rl.exporting.files import export_run
lazy from tui_rl.exporting.given_policies import with_policy

if TYPE_CHECKING:
    from tui_rl.exporting.actions import Order
    from tui_rl.exporting.reading import TableSource


@dataclass(frozen=True, eq=False, repr=False)
class Result(Judgement):
    """A run as it stands, with the verdict on its table."""

    run: Run

    @property
    def settings(self) -> Settings:
        return self.run.settings

    @property
    def state_values(self) -> dict[str, float]:
        """The estimates by name. Among several actions, a state has the value of its best."""
        return self._by_name(self._world.masked(self.q).max(axis=1))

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

    def curve(self, metric: str | None = None, by: str = "episode") -> Curve:
        """`x` and `y`: the metric after so many episodes, or steps, as `compare` measures it.

        A metric of the Q-table or of the actions is found by replaying the run.
        """
        return trace_of(self.run, *parse_curve(metric, by, self.run.problem)).curve()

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
        animation: str | Path | None = None,
        metric: str | None = None,
        by: str | None = None,
        actions: Order | None = None,
        force: bool = False,
    ) -> None:
        """As `tui-rl export`: each file's extension picks its format."""
        named = {"q_table": q_table, "episodes": episodes, "chart": chart, "animation": animation}
        paths = {name: Path(path) for name, path in named.items() if path}
        export_run(self.run, paths, force, actions, metric, by)

    def _by_episode(self, column: str) -> NDArray[Any]:
        return self.run.history.episodes[column][: self.run.position.episodes].copy()


@dataclass(frozen=True, eq=False, repr=False)
class PredictionResult(Result):
    """A run that estimates a policy's values. Arrays are by state, and `q` is `values` as a column.

    It has sought no policy, so `optimal` is None. `route` is one of the policy's episodes.
    """

    prediction: Prediction

    @property
    def optimal(self) -> None:  # type: ignore[override]
        return None

    @property
    def policy(self) -> Floats:  # type: ignore[override]
        """The chance of each action, by state."""
        return self.prediction.chances

    @property
    def values(self) -> Floats:
        return self.q[:, 0]

    @property
    def true_values(self) -> Floats:
        return np.where(self.prediction.world.playable, self.prediction.values, 0.0)

    @property
    def rms_error(self) -> float:
        """Over the states that the policy can reach, and that do not end. So is `max_error`."""
        return self.prediction.rms_error(self.q)

    @property
    def max_error(self) -> float:
        return self.prediction.errors(self.q).largest

    @property
    def error_curve(self) -> tuple[NDArray[np.int64], Floats]:
        """Counts of episodes from 0, and the RMS error after each."""
        return self.run.error_curve()

    def report(self) -> Report:
        return prediction_report(self.prediction, self.verdict)


def result_of(run: Run, known: list[Finding] | None = None) -> Result:
    if prediction := run.problem.prediction:
        return PredictionResult(run.judge(), run, prediction)
    return Result(run.judge(known), run)


def problem_to_train(
    map: MapSource, author: Author | None, policy: TableSource | None = None, **settings: Any
) -> Problem:
    loaded = load(map, **settings)
    given = loaded if policy is None else with_policy(loaded, policy)
    return replace(build_problem(for_training(given, author.name if author else "")), author=author)


def train(
    map: MapSource,
    *,
    policy: TableSource | None = None,
    agent: AgentSource | None = None,
    check: str | None = None,
    **settings: Any,
) -> Result:
    """`agent` is your own class, or its file. Nothing is written, unless the result is saved.

    With a `policy`, such as "random", a table or its file, it estimates that policy's state values.
    """
    author = optional_agent(agent, check)
    return _trained(new_run(problem_to_train(map, author, policy, **settings)))


def _trained(run: Run) -> Result:
    train_to_end(run)
    require_no_error(run)
    return result_of(run)


def open_run(run: str | Path | None = None) -> Result:
    """A saved run's path or id, or a map, meaning its latest run. By default the latest of all."""
    return result_of(read_run(find_run(run)))
