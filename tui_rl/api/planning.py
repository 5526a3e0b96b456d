"""Dynamic programming, sweep by sweep."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tui_rl.analysis.backup_text import Backup
from tui_rl.analysis.planning import Stage, stage_report, sweep_to_end
from tui_rl.analysis.planning_text import describe_standing, describe_stop
from tui_rl.analysis.reports import Report
from tui_rl.api.loading import load
from tui_rl.api.names import Named
from tui_rl.api.solving import problem_at
from tui_rl.exporting.actions import state_finder
from tui_rl.exporting.names import UNKNOWN
from tui_rl.exporting.plans import export_stage, parse_option, read_procedure
from tui_rl.problems.defaults import gamma_of, rules_of
from tui_rl.problems.sources import MapSource
from tui_rl.settings.choices import parse_choices, public_name
from tui_rl.settings.methods import PLAN_SETTINGS, Method
from tui_rl.settings.parsers import whole
from tui_rl.solving.endless import UnboundedError
from tui_rl.solving.sweep_verdicts import SweepJudge
from tui_rl.solving.sweeps import MOST_SWEEPS, Improvement, Sweep, Sweeps
from tui_rl.support.errors import InputError
from tui_rl.worlds.building import build_world
from tui_rl.worlds.dynamics import Flags, Floats, Indices
from tui_rl.worlds.world import World


@dataclass(frozen=True, eq=False)
class Plan(Named):
    """The values after the last sweep. Arrays are indexed by state, and then by action."""

    stage: Stage

    @property
    def sweeps(self) -> int:
        return self.stage.sweep.number

    @property
    def values(self) -> Floats:
        return self.stage.values

    @property
    def state_values(self) -> dict[str, float]:
        return self._by_name(self.values)

    @property
    def value(self) -> float:
        """As a mean over the starts."""
        dynamics = self.stage.sweeps.world.dynamics
        return float(dynamics.start_chance @ self.values[dynamics.starts])

    @property
    def q(self) -> Floats:
        """One step ahead of `values`."""
        return self.stage.q

    @property
    def best_actions(self) -> Flags:
        """The greedy ones, ties and all."""
        return self.stage.best_actions

    @property
    def policy(self) -> Indices:
        return self.stage.policy

    @property
    def residuals(self) -> Floats:
        """The largest change in each sweep."""
        return self.stage.residuals

    @property
    def errors(self) -> Floats | None:
        """The largest distance from the exact values after each sweep, where there are any."""
        return self.stage.errors

    @property
    def max_error(self) -> float | None:
        return self.stage.max_error

    @property
    def converged(self) -> bool:
        """Whether it has met the tolerance. `max_error` says how far off it still is."""
        return self.stage.has_ended

    @property
    def policy_changes(self) -> int | None:
        """How often policy iteration has changed its policy. None for the other methods."""
        return self.stage.policy_changes

    @property
    def improvements(self) -> list[Improvement]:
        return self.stage.improvements

    @property
    def optimal(self) -> bool | None:
        """Of the greedy policy. None where the return has no bound."""
        return self.stage.standing.optimal if self.stage.standing else None

    @property
    def optimal_from(self) -> int | None:
        return self.stage.standing.since if self.stage.standing else None

    def values_after(self, sweep: int) -> Floats:
        """Those of any sweep up to the last."""
        return self._at(sweep).values.copy()

    def policy_after(self, sweep: int) -> Floats | None:
        """The chances of the actions that the next sweep follows. Value iteration has none."""
        policy = self._at(sweep).policy
        return None if policy is None else policy.copy()

    def backup(self, state: Any, sweep: int | None = None) -> Backup:
        """How a sweep, by default the last, found this state's value. It prints as a sum."""
        sweeps, after = self.stage.sweeps, self._at(self.sweeps if sweep is None else sweep)
        if not after.number:
            raise InputError("sweep 0 has no backup, since its values are the zeros to start from")
        before = sweeps.at(after.number - 1)
        return Backup.of(sweeps, before, after, acting_state(sweeps.world, state))

    def report(self) -> Report:
        """What `--json` prints."""
        return stage_report(self.stage)

    def export(
        self,
        *,
        q_table: str | Path | None = None,
        chart: str | Path | None = None,
        show: Any = None,
        force: bool = False,
    ) -> None:
        """Each file's extension picks its format.

        The chart is of the convergence, or of what `show` lists, such as [1, 2, "values"].
        """
        named = {"q_table": q_table, "chart": chart}
        paths = {name: Path(path) for name, path in named.items() if path}
        export_stage(self.stage, paths, force, show)

    @property
    def _world(self) -> World:
        return self.stage.sweeps.world

    def _at(self, sweep: int) -> Sweep:
        return self.stage.sweeps.at(parse_option("sweep", whole(0, self.sweeps), sweep))

    def __repr__(self) -> str:
        sentences = (describe(self.stage) for describe in (describe_stop, describe_standing))
        return f"<Plan of {self.stage.sweeps.world.map.name}. {' '.join(sentences).strip()}>"


class Planner:
    """The work of `plan` in steps, so that a front end can show its progress and stop it."""

    def __init__(
        self,
        source: MapSource,
        settings: dict[str, Any],
        method: Any,
        sweeps: Any,
        tolerance: Any,
        in_place: Any,
        policy: Any,
        at_step: Any = None,
    ) -> None:
        for name in parse_choices({k: v for k, v in settings.items() if k != "env_args"}):
            if name not in PLAN_SETTINGS:
                raise InputError(f"plan takes no {public_name(name)}, which is for training")
        map = load(source, **settings)
        self.most: int | None = parse_option("sweeps", whole(0, MOST_SWEEPS), sweeps)
        self._past_end = self.most is not None and tolerance is None
        optimum = unbounded = None
        try:
            optimum = problem_at(source, map, at_step, 0).optimum
            world, discount = optimum.world, optimum.discount
        except UnboundedError as error:
            if map.changes:
                # The cause may lie in any of its worlds.
                raise
            world, unbounded = build_world(map, rules_of(map, map.settings)), error.cause
            discount = gamma_of(map.settings, world)
        procedure = read_procedure(world, method, policy, in_place, tolerance)
        self.sweeps = Sweeps(world, discount, procedure, optimum)
        if self.sweeps.is_endless and self.most is None:
            is_optimizing = procedure.method != Method.POLICY_EVALUATION
            cause = unbounded if unbounded and is_optimizing else _endless_policy(self.sweeps)
            raise InputError(f"{cause} With --sweeps N, plan shows the values after N sweeps.")

    def sweep(self, carry_on: Callable[[], bool] = lambda: True) -> None:
        self._last = sweep_to_end(self.sweeps, self.most, self._past_end, carry_on)

    @cached_property
    def plan(self) -> Plan:
        """After `sweep`. This judges the greedy policy."""
        (last, stopped_by), sweeps = self._last, self.sweeps
        judge = SweepJudge(sweeps, sweeps.optimum) if sweeps.optimum else None
        return Plan(Stage.at(sweeps, last, judge, stopped_by))


def acting_state(world: World, name: Any) -> int:
    finder = state_finder(world)
    if (state := finder.find(name)) == UNKNOWN:
        raise finder.unknown(name)
    if not world.playable[state]:
        raise InputError(f"the agent never acts in {world.space.name(state)}, so it has no backup")
    return state


def _endless_policy(sweeps: Sweeps) -> str:
    world, starts = sweeps.world, sweeps.world.dynamics.starts
    start = int(starts[~np.isfinite(sweeps.truth[starts])][0])
    lacks = "sum" if np.isnan(sweeps.truth[start]) else "bound"
    return (
        f"{world.map.name}: this policy's return has no {lacks}, because from "
        f"{world.space.name(start)} it may never end, and gamma is 1. Set gamma below 1."
    )


def plan(
    map: MapSource,
    *,
    method: str | None = None,
    sweeps: int | None = None,
    tolerance: float | None = None,
    in_place: bool = False,
    policy: Any = None,
    at_step: int | None = None,
    **settings: Any,
) -> Plan:
    """Value iteration, policy iteration or policy evaluation, from values of zero.

    `policy` is the one to evaluate or to start from, and by default the random one. A map with
    changes is taken as it begins, or as it is from `at_step`.
    """
    planner = Planner(map, settings, method, sweeps, tolerance, in_place, policy, at_step)
    planner.sweep()
    return planner.plan
