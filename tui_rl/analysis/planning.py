"""Where dynamic programming stands after some sweeps, and that as plain data."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_rl.analysis.reports import Report, finite
from tui_rl.analysis.solution_report import values_report
from tui_rl.settings.methods import Method
from tui_rl.solving.backups import Lookahead
from tui_rl.solving.sweep_verdicts import Standing, SweepJudge
from tui_rl.solving.sweeps import MOST_SWEEPS, Improvement, Sweep, Sweeps
from tui_rl.solving.ties import preferring
from tui_rl.worlds.dynamics import Flags, Floats, Indices

# A run with no set length gives up after adding this many terms, which takes about a minute.
MOST_TERMS = 5e10
PIECE_SECONDS = 0.1


@dataclass(frozen=True, eq=False)
class Stage:
    """It holds nothing that later sweeps change. With no optimum there is no `standing`.

    `stopped_by` is "tolerance", "sweeps", "limit" or "request".
    """

    sweeps: Sweeps
    sweep: Sweep
    lookahead: Lookahead
    residuals: Floats
    errors: Floats | None
    improvements: list[Improvement]
    standing: Standing | None
    has_ended: bool
    stopped_by: str

    @classmethod
    def at(cls, sweeps: Sweeps, sweep: Sweep, judge: SweepJudge | None, stopped_by: str) -> Stage:
        number = sweep.number
        return cls(
            sweeps,
            sweep,
            sweeps.look_ahead(sweep),
            sweeps.residuals(number),
            sweeps.errors(number),
            [each for each in sweeps.improvements if each.sweep <= number],
            judge.standing(number) if judge else None,
            sweeps.has_ended_by(number),
            stopped_by,
        )

    @cached_property
    def values(self) -> Floats:
        """Once the rest have settled, a state whose value has no bound gets that infinity."""
        sweeps = self.sweeps
        if not self.has_ended:
            return self.sweep.values
        return np.where(sweeps.world.playable & ~sweeps.counted, sweeps.truth, self.sweep.values)

    @cached_property
    def policy(self) -> Indices:
        return self.sweeps.greedy_policy(self.sweep, self.lookahead.greedy)

    @cached_property
    def best_actions(self) -> Flags:
        """The greedy ones. Once the values have converged, they tie as the exact values do."""
        return self.sweeps.settled_ties(self.lookahead) if self.has_ended else self.lookahead.greedy

    @cached_property
    def followed(self) -> Flags | None:
        """The actions of the policy that is being evaluated, unless it takes them all alike."""
        policy, world = self.sweep.policy, self.sweeps.world
        if policy is None:
            return None
        is_likeliest: Flags = policy == policy.max(axis=1, keepdims=True)
        is_alike = is_likeliest if world.allowed is None else is_likeliest | ~world.allowed
        return None if is_alike[world.playable].all() else is_likeliest

    @property
    def is_evaluating(self) -> bool:
        """Whether the values are those of a policy that need not be the greedy one."""
        method = self.sweeps.method
        is_improving = method == Method.POLICY_ITERATION and not self.has_ended
        return is_improving or method == Method.POLICY_EVALUATION

    @cached_property
    def q(self) -> Floats:
        return preferring(self.lookahead.q, self.policy)

    @cached_property
    def max_error(self) -> float | None:
        sweeps = self.sweeps
        if sweeps.is_endless:
            return None
        return float(np.abs(self.sweep.values - sweeps.truth).max(where=sweeps.counted, initial=0))

    @property
    def policy_changes(self) -> int | None:
        return len(self.improvements) if self.sweeps.method == Method.POLICY_ITERATION else None


def sweep_to_end(
    sweeps: Sweeps, most: int | None, past_end: bool, carry_on: Callable[[], bool]
) -> tuple[Sweep, str]:
    """Makes `most` sweeps, or stops sooner at the tolerance unless it is to go `past_end`."""
    wanted = sweep_limit(sweeps) if most is None else most
    goes_on = past_end and sweeps.method != Method.POLICY_ITERATION
    while True:
        sweep = sweeps.towards(wanted, PIECE_SECONDS, goes_on)
        if sweep.number == sweeps.end and not goes_on:
            return sweep, "tolerance"
        if sweep.number == wanted:
            return sweep, "limit" if most is None else "sweeps"
        if not carry_on():
            return sweep, "request"


def sweep_limit(sweeps: Sweeps) -> int:
    return min(MOST_SWEEPS, int(MOST_TERMS // sweeps.bellman.size))


def spans_powers(sizes: Floats) -> bool:
    """Whether a chart of these changes and errors needs a logarithmic scale."""
    above = sizes[sizes > 0]
    return bool(len(above) and above.max() > 1000 * above.min())


def stage_report(stage: Stage) -> Report:
    sweeps, standing = stage.sweeps, stage.standing or Standing(False)
    has_since = standing.since is not None
    world, is_iterating = sweeps.world, stage.policy_changes is not None
    return {
        "map": world.map.name,
        "reading": world.map.reading._asdict(),
        "method": str(sweeps.method),
        "in_place": sweeps.in_place,
        "gamma": abs(sweeps.discount),
        "tolerance": sweeps.tolerance,
        "sweeps": stage.sweep.number,
        "stopped_by": stage.stopped_by,
        "converged": stage.has_ended,
        **values_report(world, stage.values, stage.best_actions),
        "residuals": stage.residuals.tolist(),
        "max_error": None if stage.max_error is None else finite(stage.max_error),
        "policy_changes": stage.policy_changes,
        "improvements": [each._asdict() for each in stage.improvements] if is_iterating else None,
        "optimal": standing.optimal if stage.standing else None,
        "optimal_from": standing.since,
        "optimal_from_is_earliest": standing.is_earliest if has_since else None,
        "stays_optimal": standing.stays if has_since else None,
        "exactly_optimal_from": standing.exact_since,
        "best_everywhere_from": standing.everywhere_since,
    }
