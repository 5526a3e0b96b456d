"""Runs: new ones, and those that were saved."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tui_rl.agents.loading import AgentSource, optional_agent
from tui_rl.agents.run import new_run, require_no_error, taken_over
from tui_rl.api.judging import Judgement
from tui_rl.api.loading import load
from tui_rl.problems.problem import build_problem
from tui_rl.problems.sources import MapSource
from tui_rl.runs.run import Run
from tui_rl.runs.training import extend, train_to_end
from tui_rl.settings.choices import parse_choices
from tui_rl.settings.declarations import Settings
from tui_rl.storage.archive import read_run
from tui_rl.storage.saver import Saver, train_and_save
from tui_rl.storage.store import find_run
from tui_rl.worlds.dynamics import Floats
lazy from tui_rl.exporting.files import export_run

if TYPE_CHECKING:
    from tui_rl.exporting.actions import Order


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


def open_run(run: str | Path | None = None) -> Result:
    """A saved run's path or id, or a map, meaning its latest run. By default the latest of all."""
    opened = read_run(find_run(run))
    return Result(opened.judge(), opened)
