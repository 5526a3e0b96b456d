"""From which sweep on the greedy policy is optimal, by the rule in `optimality`."""

from typing import NamedTuple

import numpy as np

from tui_rl.solving.optimality import Assessment, Judge
from tui_rl.solving.optimum import Optimum
from tui_rl.solving.sweeps import MOST_SWEEPS, Sweeps, usual_tolerance
from tui_rl.support.progress import report
from tui_rl.worlds.dynamics import Floats, Indices

# What searching, and sweeping on unseen, may cost, in a sweep's terms: a few seconds at most.
EFFORT = 3e9
TERMS_AHEAD = 3e8
# What a look at one sweep and a judging cost: at the least, for each term, and for each state.
LOOKING, JUDGING = (50_000, 5, 0), (2_000_000, 20, 3000)


class SweepVerdict(NamedTuple):
    """On one sweep's greedy policy. It is not `optimal` if that takes luck in breaking ties.

    It is `exact` unless it needs the margin, and `everywhere` if it takes only best actions even in
    the states that it never visits. The same holds of values that differ by less than `leeway`.
    """

    optimal: bool
    exact: bool
    everywhere: bool
    leeway: float


class Standing(NamedTuple):
    """What is known of the greedy policy at one sweep, given the sweeps around it.

    It is optimal from `since` up to `checked_to`, and perhaps earlier unless that `is_earliest`.
    It `stays` so if the values have settled by then. `since` is None if it is not optimal now, or
    stops being so at the later sweep `lapse`. It needs no margin from `exact_since` on, and takes
    a best action in every state from `everywhere_since` on.

    One that is not optimal `is_lucky` if only its order of ties hides that.
    """

    optimal: bool
    exact: bool = False
    since: int | None = None
    is_earliest: bool = True
    exact_since: int | None = None
    everywhere_since: int | None = None
    lapse: int | None = None
    checked_to: int = 0
    stays: bool = False
    is_lucky: bool = False


class SweepJudge:
    """Looks only at sweeps whose greedy actions may differ, and solves only where it must."""

    def __init__(self, sweeps: Sweeps, optimum: Optimum) -> None:
        self._sweeps, self._optimum, self._judge = sweeps, optimum, Judge(optimum)
        self._gaps = optimum.gaps(slice(None))
        self._best = np.ascontiguousarray(self._gaps == 0)
        self._verdicts: dict[int, SweepVerdict] = {}
        self._assessed: dict[int, Assessment] = {}
        self._spent = 0

    def standing(self, number: int) -> Standing:
        """A run that is cut short goes on unseen, to find out whether the policy stays optimal."""
        now = self._verdict(number)
        found = self.assessment(number)
        if not (now.optimal and found.optimal):
            return Standing(False, is_lucky=found.optimal)
        last, is_settled = self._far_ahead_of(number)
        # The largest that any value can have moved between two sweeps is a difference of these.
        moved = np.append(0.0, self._sweeps.residuals(last).cumsum())
        later = self._walk(number, 1, moved, EFFORT / 3)
        if later.failure is not None:
            return Standing(True, now.exact, lapse=later.failure)
        earlier = self._walk(number, -1, moved, EFFORT)
        return Standing(
            True,
            now.exact,
            earlier.reached,
            earlier.failure is not None or earlier.reached == 0,
            earlier.exact if later.exact == later.reached else None,
            earlier.everywhere if later.everywhere == later.reached else None,
            checked_to=later.reached,
            stays=is_settled and later.reached == last,
        )

    def assessment(self, number: int) -> Assessment:
        """Of the greedy policy with its ties broken in the usual way."""
        sweep = self._sweeps.at(number)
        return self._assess(
            self._sweeps.greedy_policy(sweep, self._sweeps.look_ahead(sweep).greedy)
        )

    def _far_ahead_of(self, number: int) -> tuple[int, bool]:
        """A sweep by which the values have settled, and whether that was within reach."""
        sweeps, last = self._sweeps, number
        most = min(number + int(TERMS_AHEAD // sweeps.bellman.size), MOST_SWEEPS)
        if sweeps.tolerance <= (usual := usual_tolerance(sweeps.world)):
            last = max(number, sweeps.towards(most).number)
            return last, sweeps.has_ended_by(last)
        while not (last and sweeps.residuals(last)[-1] < usual):
            last, before = sweeps.towards(min(2 * last + 1, most), past_end=True).number, last
            if last == before:
                # Policy iteration has no sweep after its last.
                return last, last < most
        return last, True

    def _walk(self, number: int, step: int, moved: Floats, effort: float) -> _Walk:
        """From an optimal sweep onwards or back, for as long as they are optimal."""
        last = len(moved) - 1 if step > 0 else 0
        reached, exact, everywhere, is_exact, is_everywhere = number, None, None, True, True
        while (verdict := self._verdict(number)).optimal:
            if step > 0:
                alike = int(np.searchsorted(moved, moved[number] + verdict.leeway, "left")) - 1
                reached = max(number, min(alike, last))
            else:
                alike = int(np.searchsorted(moved, moved[number] - verdict.leeway, "right"))
                reached = min(number, alike)
            if is_exact := is_exact and verdict.exact:
                exact = reached
            if is_everywhere := is_everywhere and verdict.everywhere:
                everywhere = reached
            number = reached + step
            if reached == last or (self._spent > effort and number not in self._verdicts):
                return _Walk(reached, exact, everywhere, None)
        return _Walk(reached, exact, everywhere, number)

    def _verdict(self, number: int) -> SweepVerdict:
        if number not in self._verdicts:
            self._verdicts[number] = self._new_verdict(number)
        return self._verdicts[number]

    def _new_verdict(self, number: int) -> SweepVerdict:
        sweeps, world = self._sweeps, self._optimum.world
        self._spend(LOOKING)
        sweep = sweeps.at(number)
        _, greedy, lead = sweeps.look_ahead(sweep)
        everywhere = not (greedy & ~self._best).any()
        # In a chase the opponent can lead the game to states that these actions never would.
        is_safe = everywhere or not (
            world.competing or sweeps.bellman.may_go_wrong(greedy, self._best)
        )
        optimal = exact = is_safe
        if not is_safe and (world.dynamics.is_stochastic or world.competing):
            unluckiest = np.where(greedy, self._gaps, -1.0).argmax(axis=1).astype(np.uint32)
            found = self._assess(unluckiest)
            optimal, exact = found.optimal, found.exact
        has_ties = np.count_nonzero(greedy) > np.count_nonzero(world.playable)
        if optimal and (sweeps.may_circle or (has_ties and not is_safe)):
            optimal = self._assess(sweeps.greedy_policy(sweep, greedy)).optimal
        # Closer values have some of these greedy actions, and no others. Nothing is known of how
        # far the states that are not counted have moved, nor of where a tie would fall.
        is_steady = np.array_equal(sweeps.counted, world.playable) and not (
            has_ties and sweeps.may_circle
        )
        return SweepVerdict(optimal, exact, everywhere, lead / 2 if is_steady else 0.0)

    def _assess(self, policy: Indices) -> Assessment:
        if (digest := hash(policy.tobytes())) not in self._assessed:
            self._spend(JUDGING)
            self._assessed[digest] = self._judge.assess(policy, effort=0)
        return self._assessed[digest]

    def _spend(self, cost: tuple[int, int, int]) -> None:
        report()
        least, per_term, per_state = cost
        self._spent += least + per_term * self._sweeps.bellman.size + per_state * len(self._gaps)


class _Walk(NamedTuple):
    """The last sweep that was optimal, exactly so, and so everywhere, and the one that failed."""

    reached: int
    exact: int | None
    everywhere: int | None
    failure: int | None
