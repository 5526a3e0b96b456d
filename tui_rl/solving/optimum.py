"""The exact optimum of a World, by policy iteration, and the judgement of a policy against it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_rl.errors import InputError
from tui_rl.solving.evaluation import Worth, greedy, policy_values, worth
from tui_rl.solving.games import against_best_response, minimax_values
from tui_rl.solving.search import Graph
from tui_rl.worlds.dynamics import ENDS, Dynamics, Flags, Floats, Indices
from tui_rl.worlds.world import World

# Relative differences below these are rounding: in sums along a path, and in a linear solve.
PATH_ROUNDING = 1e-13
SOLVE_ROUNDING = 1e-10
# A discount that leaves less than this of a route's last reward can hide a detour.
FLAT = 1e-9
ALLOWANCE_UNDER_CHANCE = 0.01
# Under chance a pass of backups is far cheaper than a linear solve.
PASSES_PER_SOLVE = 8


@dataclass(frozen=True, eq=False)
class Optimum:
    """`policy` ends wherever the true optimum does, even where `values` are flat in float64."""

    world: World
    discount: float
    max_steps: int
    values: Floats
    policy: Indices

    @cached_property
    def worth(self) -> Worth:
        return self.worth_of(self.policy)

    @cached_property
    def q(self) -> Floats:
        return self.world.dynamics.action_values(self.values, self.discount)

    @cached_property
    def best_actions(self) -> Flags:
        """By state and action: whether it ties for the best."""
        best = self.q.max(axis=1, keepdims=True)
        scale = np.abs(self.q) + np.abs(self.world.dynamics.reward[:, :, 0])
        with np.errstate(invalid="ignore"):
            tied: Flags = (self.q == best) | (best - self.q < 10 * _rounding(self.world) * scale)
        return tied

    @cached_property
    def plain_policy(self) -> Indices:
        """The lowest of the tied actions, unless rounding makes that wander."""
        lowest = self.best_actions.argmax(axis=1).astype(np.uint32)
        return lowest if self.is_matched_by(lowest, self.worth_of(lowest)) else self.policy

    @property
    def is_flat(self) -> bool:
        """Whether, without chance, the discount can hide a detour from the optimal route."""
        return self.discount > 0 and self.discount**self.worth.steps < FLAT

    def worth_of(self, policy: Indices, effort: float = 1e9) -> Worth:
        return worth(self.world.dynamics, policy, self.discount, self.max_steps, effort)

    def is_matched_by(self, policy: Indices, its: Worth) -> bool:
        """Whether `policy`, whose worth is `its`, is optimal from the starts."""
        if self.world.competing:
            return self._is_unbeatable(policy, its)
        best = self.worth
        loops_needlessly = its.loops and not best.loops
        hides_a_detour = its.steps > best.steps and self.is_flat
        return its.value >= best.value - self._margin and not (loops_needlessly or hides_a_detour)

    def _is_unbeatable(self, policy: Indices, its: Worth) -> bool:
        """Two poor players can make the right value between them, so each meets a perfect one."""
        margin = max(self._margin, 100 * PATH_ROUNDING * float(np.abs(self.values).max()))
        # This follows from the test below, and costs far less.
        if abs(its.value - self.worth.value) > 2 * margin:
            return False
        answers = (
            against_best_response(self.world.dynamics, policy, agent, self.discount, self.values)
            for agent in (0, 1)
        )
        return all(abs(value - self.worth.value) <= margin for value in answers)

    @cached_property
    def _margin(self) -> float:
        """How far short of V* an optimal policy may fall."""
        if not self.world.dynamics.has_chance:
            return 100 * PATH_ROUNDING * self.worth.magnitude
        return max(ALLOWANCE_UNDER_CHANCE * self._stake(), SOLVE_ROUNDING * abs(self.worth.value))

    def _stake(self) -> float:
        """The size of V*, with a floor where a prize and the costs on the way to it cancel."""
        reward, event = self.world.dynamics.reward, self.world.dynamics.event
        going = reward[event < ENDS]
        idle = float(going.max()) if going.size else 0.0
        prize = float(reward.max())
        stake = max(abs(self.worth.value), min(prize, -idle))
        if self.world.competing:
            return max(stake, prize / 100)
        if self.discount < 1 and idle:
            # Far from a goal, merely wandering comes within 1% of V*. What beats that is at stake.
            return min(stake, abs(self.worth.value - idle / (1 - self.discount)))
        return stake


def find_optimum(
    world: World, graph: Graph, towards_goal: Indices, gamma: float, max_steps: int
) -> Optimum:
    """Starts from `towards_goal`, and leaves it only for what is strictly better."""
    dynamics = world.dynamics
    if world.competing:
        if gamma == 1:
            raise InputError("gamma is 1, but a chase needs less: a game may never end")
        values = minimax_values(dynamics, -gamma)
        policy = greedy(dynamics.action_values(values, -gamma))
        return Optimum(world, -gamma, max_steps, values, policy)

    policy = towards_goal.copy()
    values = policy_values(dynamics, policy, gamma)
    if gamma == 1 and _make_finite(graph, policy, values):
        values = policy_values(dynamics, policy, gamma)
    # Rounding can bring a policy round again, so any that was seen ends the search.
    seen = {hash(policy.tobytes())}
    while True:
        if gamma == 1:
            _refuse_unbounded(world, values)
        raised = values.copy()
        for _ in range(PASSES_PER_SOLVE if dynamics.has_chance else 1):
            if not graph.improve(gamma, _rounding(world), raised, policy):
                # These values meet the Bellman equation, so there is no need to solve again.
                return Optimum(world, gamma, max_steps, raised, policy)
        if (digest := hash(policy.tobytes())) in seen:
            break
        seen.add(digest)
        values = policy_values(dynamics, policy, gamma)
    return Optimum(world, gamma, max_steps, values, policy)


def _rounding(world: World) -> float:
    return SOLVE_ROUNDING if world.dynamics.has_chance else PATH_ROUNDING


def _make_finite(graph: Graph, policy: Indices, values: Floats) -> bool:
    """Mends what improvement cannot see without a discount. Returns whether `policy` changed.

    That is a loss that staying put for free would avoid, and an endless one that needs many
    states to change at once.
    """
    free = _free_for_ever(graph.dynamics)
    can_idle = np.asarray(free.any(axis=1))
    idle = can_idle & (values < 0)
    lost = np.isneginf(values) & ~idle
    if idle.any():
        # All of them, since one that idles may pass through one that had a way out.
        policy[can_idle] = free.argmax(axis=1)[can_idle]
    if lost.any():
        policy[lost] = graph.sure_to_finish(~lost).policy[lost]
    return bool(idle.any() or lost.any())


def _free_for_ever(dynamics: Dynamics) -> Flags:
    """By state and action: whether it begins an endless walk that pays nothing."""
    free: Flags = ((dynamics.reward == 0) & (dynamics.event < ENDS)).all(axis=2)
    while free.any():
        still_free: Flags = free & np.asarray(free.any(axis=1))[dynamics.next].all(axis=2)
        if np.array_equal(still_free, free):
            break
        free = still_free
    return free


def _refuse_unbounded(world: World, values: Floats) -> None:
    dynamics = world.dynamics
    trapped = np.flatnonzero(np.isneginf(values))
    paid = ((dynamics.reward[trapped] > 0) & (dynamics.event[trapped] < ENDS)).any(axis=(1, 2))
    endless = np.concatenate([np.flatnonzero(np.isposinf(values)), trapped[paid]])
    if len(endless):
        raise InputError(
            f"{world.layout.map.name}: the return has no bound, because with gamma 1 the agent can "
            f"be paid for ever from {world.layout.state_name(int(endless[0]))}. "
            "Set gamma below 1, or make going round cost something."
        )
