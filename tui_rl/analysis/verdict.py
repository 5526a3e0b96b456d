"""The exact solver's judgement of a Q-table."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.analysis.findings import Finding
from tui_rl.learning.position import Position
from tui_rl.problems.problem import Problem
from tui_rl.solving.evaluation import Performance
from tui_rl.solving.optimality import Assessment
from tui_rl.solving.returns import Returns
from tui_rl.solving.route import Route
from tui_rl.worlds.dynamics import Floats, Indices


class TrainingRecord(NamedTuple):
    """What is known of a table's past, where it was trained here.

    `exploration` is ε or the temperature now, and its schedule was set at `exploration_origin`.
    `ending` is why training has stopped, if it has. The last edit or change was at `changed_at`.
    In a prediction, `cut_share` of the episodes lasted all of max-steps.
    """

    position: Position
    visits: NDArray[np.int64]
    mean_return: float | None
    exploration: float
    exploration_origin: int
    ending: str
    changed_at: int
    cut_share: float = 0.0


class Verdict(NamedTuple):
    """`assessment` and `route` are those of the greedy `policy` of `q`.

    In a prediction that is the one action left, and nothing is `optimal`.
    """

    problem: Problem
    q: Floats
    policy: Indices
    assessment: Assessment
    route: Route
    findings: list[Finding]
    training: TrainingRecord | None
    find_returns: Callable[[], Returns | None] = lambda: None

    @property
    def returns(self) -> Returns | None:
        """Those of the policy's episodes, which are worked out when first asked for."""
        return self.find_returns()

    @property
    def optimal(self) -> bool:
        return self.assessment.optimal

    @property
    def performance(self) -> Performance:
        return self.assessment.performance
