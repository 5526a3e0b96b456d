"""Dynamic programming from zero, as the textbook does it. The solver itself takes a quicker way."""

import math
import time
from array import array
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_rl.settings.methods import Method
from tui_rl.solving.backups import Bellman, Lookahead
from tui_rl.solving.endless import every_policy_ends, is_paid_for_ever, total_sizes
from tui_rl.solving.evaluation import policy_values
from tui_rl.solving.optimum import Optimum
from tui_rl.solving.search import Graph
from tui_rl.solving.shaping import mean_rewards
from tui_rl.solving.sweep_kernels import Watch
from tui_rl.support.errors import InputError
from tui_rl.support.progress import report
from tui_rl.worlds.dynamics import Flags, Floats, Indices, best_of
from tui_rl.worlds.world import World

MOST_SWEEPS = 1_000_000
TOLERANCE = 1e-9
# In tolerances. Evaluation stops short of the exact values, which can set tied actions this apart.
SMALLEST_GAIN = 100
# Policy iteration evaluates no policy for more terms or sweeps than these, but always for the last.
ROUND_TERMS, ROUND_SWEEPS, SHORTEST_ROUND = 1e9, 200_000, 1000
KEPT_BYTES = 64 * 2**20
LONGEST_TRAIL = 16
# Some milliseconds' work, after which the values are kept and the clock is read.
TERMS_AT_ONCE = 5_000_000


class Procedure(NamedTuple):
    """`policy` has chances by state and action. Value iteration has none."""

    method: Method = Method.VALUE_ITERATION
    policy: Floats | None = None
    in_place: bool = False
    tolerance: float | None = None
    policy_name: str = ""


class Sweep(NamedTuple):
    """The values after `number` sweeps, and the `policy` that the next will follow.

    That policy has a value in the `bounded` states, and has been followed since sweep `began`.
    """

    number: int
    values: Floats
    policy: Floats | None
    bounded: Flags
    began: int = 0


class Improvement(NamedTuple):
    """After this sweep, policy iteration changed the action of so many states."""

    sweep: int
    states: int


class Sweeps:
    """Any sweep's values, in bounded memory: it keeps some, and makes the others again.

    `truth` is what they should come to, with no finite number where that has no bound. Such states
    never settle, so they are not `counted`, unless `is_endless`: an episode can start in one.
    `end` is the sweep at which the method stops, once it has been reached.
    """

    def __init__(
        self, world: World, discount: float, procedure: Procedure, optimum: Optimum | None
    ) -> None:
        if world.competing and procedure.method == Method.POLICY_ITERATION:
            raise InputError(
                "policy iteration can go round in circles in a chase, since each side's "
                "improvement undoes the other's. Use value iteration."
            )
        self.world, self.discount, self.optimum = world, discount, optimum
        self.method, policy, self.in_place, tolerance, self.policy_name = procedure
        self.tolerance = usual_tolerance(world) if tolerance is None else tolerance
        self.bellman = Bellman(world, discount)
        self.longest_round = MOST_SWEEPS
        if self.method == Method.POLICY_ITERATION:
            affordable = int(round(ROUND_TERMS / self.bellman.size, -3))
            self.longest_round = min(max(affordable, SHORTEST_ROUND), ROUND_SWEEPS)
        self.end: int | None = None
        self.improvements: list[Improvement] = []
        self._residuals, self._errors = array("d"), array("d")

        policy = None if policy is None else np.array(policy, np.float64, order="C")
        if policy is not None and self.method == Method.POLICY_EVALUATION:
            self.truth = exact_values(world, policy, discount)
        else:
            self.truth = optimum.values if optimum else np.full(world.dynamics.states, np.nan)
        finite = np.isfinite(self.truth)
        self.is_endless = not finite[world.dynamics.starts].all()
        self.counted: Flags = world.playable & (finite | self.is_endless)
        self._finite_truth = np.where(finite, self.truth, 0.0)

        self._newest = Sweep(0, np.zeros(len(finite)), policy, self._bounded_under(policy))
        self._kept, self._spacing = [self._newest], 1
        self._trail: list[Sweep] = []

    @cached_property
    def may_circle(self) -> bool:
        """Whether going round for ever may be free, and so tie with collecting a reward."""
        world = self.world
        is_free = self.discount == 1 and world.rewards.best_move >= 0
        return is_free and not every_policy_ends(world.dynamics)

    @property
    def made(self) -> int:
        return self._newest.number

    @property
    def last_residual(self) -> float:
        return self._residuals[-1] if self._residuals else 0.0

    def residuals(self, up_to: int) -> Floats:
        """The largest change in each sweep."""
        return np.array(self._residuals[:up_to])

    def errors(self, up_to: int) -> Floats | None:
        """The largest distance from the truth after each sweep, if there is a truth."""
        return None if self.is_endless else np.array(self._errors[:up_to])

    def has_ended_by(self, number: int) -> bool:
        return self.end is not None and self.end <= number

    def towards(self, wanted: int, seconds: float = math.inf, past_end: bool = False) -> Sweep:
        """Sweep `wanted`, or an earlier one if the method stops or the time runs out."""
        deadline = time.monotonic() + seconds
        goes_on = past_end and self.method != Method.POLICY_ITERATION
        while self.made < wanted and (self.end is None or goes_on):
            self._extend(wanted)
            if time.monotonic() > deadline:
                break
        return self.at(min(wanted, self.made, wanted if goes_on else self.end or wanted))

    def at(self, number: int) -> Sweep:
        """One that has been made. It keeps the halfway points, so that walking back is quick."""
        self._trail = [each for each in self._trail[-LONGEST_TRAIL:] if each.number <= number]
        known = (*self._kept, *self._trail, self._newest)
        sweep = max((each for each in known if each.number <= number), key=lambda each: each.number)
        while sweep.number < number:
            halfway = (sweep.number + number + 1) // 2
            while sweep.number < halfway:
                sweep = self._again(sweep, halfway)
            self._trail.append(sweep)
        return sweep

    def look_ahead(self, sweep: Sweep) -> Lookahead:
        return self.bellman.look_ahead(sweep.values)

    def greedy_policy(self, sweep: Sweep, greedy: Flags) -> Indices:
        """The first of the `greedy` actions. Policy iteration keeps to its own, if that is one."""
        if sweep.policy is not None and self.method == Method.POLICY_ITERATION:
            own = greedy & (sweep.policy > 0)
            greedy = np.where(own.any(axis=1, keepdims=True), own, greedy)
        return greedy.argmax(axis=1).astype(np.uint32)

    def settled_ties(self, lookahead: Lookahead) -> Flags:
        """The greedy actions, and those that the tolerance alone keeps from tying with them."""
        q, greedy, _ = lookahead
        if self.is_endless:
            return greedy
        if self.optimum and self.method != Method.POLICY_EVALUATION:
            exact = self.optimum.best_actions
        else:
            exact = self.bellman.look_ahead(self._finite_truth).greedy
        is_close = best_of(q)[:, None] - q <= SMALLEST_GAIN * usual_tolerance(self.world)
        is_right = self.counted & (greedy & exact).any(axis=1)
        tied: Flags = greedy | (exact & is_close & is_right[:, None])
        return tied

    def _extend(self, wanted: int) -> None:
        before = self._newest
        sweep, residuals, errors, settled = self._swept(before, wanted, self.end is None)
        if self._ends_round(sweep, settled):
            sweep, changed = self._improved(sweep)
            if changed:
                self.improvements.append(Improvement(sweep.number, changed))
            settled = settled and not changed and bool(sweep.bounded[self.counted].all())
        elif settled and self.method == Method.VALUE_ITERATION:
            settled = not self._heads_for_trap(sweep)
        self._residuals.frombytes(residuals.tobytes())
        self._errors.frombytes(errors.tobytes())
        self._newest = sweep
        if settled:
            self.end = sweep.number
        self._keep(sweep)

    def _heads_for_trap(self, sweep: Sweep) -> bool:
        """A value may stand still only because an endless loss has not spread back to it yet."""
        dynamics, traps = self.world.dynamics, self.world.playable & ~self.counted
        if not traps.any():
            return False
        risky = dynamics.may(dynamics.goes_on & traps[dynamics.next])
        return bool((risky & self.look_ahead(sweep).greedy)[self.counted].any())

    def _again(self, before: Sweep, wanted: int) -> Sweep:
        improves = self.method == Method.POLICY_ITERATION
        sweep, _, _, settled = self._swept(before, wanted, improves)
        return self._improved(sweep)[0] if self._ends_round(sweep, settled) else sweep

    def _ends_round(self, sweep: Sweep, settled: bool) -> bool:
        is_cut = (sweep.number - sweep.began) % self.longest_round == 0
        return self.method == Method.POLICY_ITERATION and (settled or is_cut)

    def _swept(self, before: Sweep, wanted: int, stops: bool) -> tuple[Sweep, Floats, Floats, bool]:
        report()
        awaited, tolerance = self.counted & before.bounded, self.tolerance if stops else -1.0
        watch = Watch(self._finite_truth, self.counted, awaited, float(tolerance))
        in_round = self.longest_round - (before.number - before.began) % self.longest_round
        most = min(wanted - before.number, in_round, max(1, TERMS_AT_ONCE // self.bellman.size))
        values, residuals, errors, settled = self.bellman.sweep(
            before.values, before.policy, self.in_place, watch, most
        )
        sweep = before._replace(number=before.number + len(residuals), values=values)
        return sweep, residuals, errors, settled

    def _improved(self, sweep: Sweep) -> tuple[Sweep, int]:
        """With the number of states whose action has changed.

        A tie changes nothing, since the policy could otherwise change for ever.
        """
        assert sweep.policy is not None
        q, greedy, _ = self.look_ahead(sweep)
        taken = sweep.policy > 0
        behind = best_of(q)[:, None] - q > SMALLEST_GAIN * usual_tolerance(self.world)
        changes = np.flatnonzero(self.counted & (taken & behind & ~greedy).any(axis=1))
        if not len(changes):
            return sweep, 0
        policy = sweep.policy.copy()
        policy[changes] = 0.0
        policy[changes, greedy[changes].argmax(axis=1)] = 1.0
        values = sweep.values
        if self.discount == 1 and not sweep.bounded[self.counted].all():
            # A free loop is worth 0, but would pass round for ever whatever values it was left.
            values = np.where(idles(self.world, policy), 0.0, values)
        bounded = self._bounded_under(policy)
        return Sweep(sweep.number, values, policy, bounded, sweep.number), len(changes)

    def _bounded_under(self, policy: Floats | None) -> Flags:
        """Policy iteration waits for these states alone, since the others would never settle."""
        if policy is None or self.method != Method.POLICY_ITERATION or abs(self.discount) < 1:
            return self.counted
        return has_sum(self.world, policy)

    def _keep(self, sweep: Sweep) -> None:
        if sweep.number - self._kept[-1].number < self._spacing:
            return
        self._kept.append(sweep)
        improves = self.method == Method.POLICY_ITERATION
        size = sweep.values.nbytes * (1 + improves * len(self.world.actions))
        if len(self._kept) > max(4, min(256, KEPT_BYTES // size)):
            self._kept = self._kept[::2]
            self._spacing = self._kept[-1].number // len(self._kept)


def usual_tolerance(world: World) -> float:
    """Where every reward is below 1, it is smaller by as many powers of ten."""
    largest = max(world.rewards.best, -world.rewards.worst)
    return TOLERANCE * 10.0 ** math.floor(math.log10(largest)) if 0 < largest < 1 else TOLERANCE


def exact_values(world: World, policy: Floats, discount: float) -> Floats:
    """They are infinite where they have no bound, and NaN where rewards cancel without end."""
    chain = world.dynamics.under(policy)
    values = policy_values(chain, np.zeros(chain.states, np.uint32), discount)
    if abs(discount) == 1:
        values[np.isfinite(values) & ~has_sum(world, policy)] = np.nan
    return values


def has_sum(world: World, policy: Floats) -> Flags:
    """By state: whether, with no discount, the policy's rewards come to an end."""
    chain = world.dynamics.under(policy)
    return ~is_paid_for_ever(chain, np.zeros(chain.states, np.uint32))


def free_loop(world: World, among: Flags) -> tuple[int, int] | None:
    """A state and an action on a loop of these actions that pays nothing, if there is one."""
    dynamics = world.dynamics
    is_free = world.masked(mean_rewards(dynamics)) == 0
    endless = Graph(dynamics).endless(among & is_free & world.playable[:, None])
    if not endless.any():
        return None
    state, taken = int(endless.any(axis=1).argmax()), dict[int, int]()
    while state not in taken:
        taken[state] = int(endless[state].argmax())
        outcomes = dynamics.outcomes_of(state, taken[state])
        state = int(outcomes.next[outcomes.chance.argmax()])
    return state, taken[state]


def idles(world: World, policy: Floats) -> Flags:
    """By state: whether the policy can go on for ever, and on average is never paid or charged."""
    chain = world.dynamics.under(policy)
    only = np.zeros(chain.states, np.uint32)
    steps = policy_values(chain._replace(reward=np.ones(len(chain.reward))), only, 1.0)
    free: Flags = (total_sizes(chain, only) == 0) & np.isinf(steps)
    return free
