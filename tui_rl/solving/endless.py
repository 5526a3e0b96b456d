"""Walks that never end, and whether they leave an undiscounted return without a value."""

import numpy as np

from tui_rl.solving.evaluation import policy_values
from tui_rl.solving.optimum import Shaped, gaps_in, rounding_in
from tui_rl.solving.search import Graph
from tui_rl.solving.shaping import mean_rewards
from tui_rl.support.errors import InputError
from tui_rl.worlds.dynamics import Dynamics, Event, Flags, Floats, Indices
from tui_rl.worlds.world import World
lazy from tui_rl.solving.chains import components

ADVICE = "Set gamma below 1, or make going round cost something."
FIXED_STEPS = "For the values of N steps, use `tui-rl plan MAP --gamma 1 --sweeps N`."


class UnboundedError(InputError):
    """With γ 1, the best return is infinite or has no sum."""

    def __str__(self) -> str:
        return f"{super().__str__()} {FIXED_STEPS}"


def every_policy_ends(dynamics: Dynamics) -> bool:
    return not Graph(dynamics).endless().any()


def can_idle(dynamics: Dynamics, states: Flags | None = None) -> bool:
    """Whether a walk can go on for ever, among any `states` given, with mean rewards of 0."""
    free = mean_rewards(dynamics) == 0
    return bool(Graph(dynamics).endless(free if states is None else free & states[:, None]).any())


def total_sizes(dynamics: Dynamics, policy: Indices) -> Floats:
    """By state: the expected sum of the policy's mean rewards, without their signs."""
    means = dynamics.by_outcome(np.abs(mean_rewards(dynamics)))
    sizes = np.broadcast_to(means, dynamics.next.shape).copy()
    return policy_values(dynamics._replace(reward=sizes), policy, 1.0)


def is_paid_for_ever(dynamics: Dynamics, policy: Indices) -> Flags:
    """By state: whether the policy's rewards, of either sign, may never stop."""
    paid: Flags = np.isinf(total_sizes(dynamics, policy))
    return paid


def refuse_endless_pay(world: World, values: Floats) -> None:
    if len(endless := np.flatnonzero(np.isposinf(values))):
        raise UnboundedError(
            f"{world.map.name}: the return has no bound, because with gamma 1 the agent can "
            f"be paid for ever from {world.space.name(int(endless[0]))}. {ADVICE}"
        )


def refuse_unless_lost(world: World, graph: Graph, trapped: Flags) -> None:
    """Makes sure that every walk which keeps to the `trapped` states loses without bound.

    Were the agent free to stop anywhere, any other walk would be among its best.
    """
    dynamics = world.dynamics
    paid = dynamics.goes_on & (dynamics.reward > 0) & dynamics.by_outcome(trapped)
    if not paid.any():
        return
    values, policy = np.zeros(dynamics.states), np.zeros(dynamics.states, np.uint32)
    going, seen = np.zeros(dynamics.states, bool), set()
    while graph.improve(dynamics, 1.0, rounding_in(dynamics), values, policy):
        going |= values > 0
        if (digest := hash(policy.tobytes() + going.tobytes())) in seen:
            break
        seen.add(digest)
        moving = dynamics.by_outcome(going)
        stopping = dynamics._replace(
            reward=np.where(moving, dynamics.reward, 0.0),
            event=np.where(moving, dynamics.event, np.uint8(Event.END)),
        )
        values = policy_values(stopping, policy, 1.0)
        refuse_endless_pay(world, values)
    keeping_up = gaps_in(Shaped(dynamics, values), 1.0, slice(None), values) == 0
    _refuse_no_sum(world, _recurrent(graph, keeping_up & trapped[:, None]))


def refuse_better_circling(world: World, graph: Graph, values: Floats, shaped: Shaped) -> None:
    """A circle of best actions pays nothing on balance, which beats a value below 0."""
    losing = np.isfinite(values) & (values < 0)
    if losing.any() and world.rewards.best_move > 0:
        best = (gaps_in(shaped, 1.0, slice(None)) == 0) & np.isfinite(values)[:, None]
        rounding = rounding_in(world.dynamics) * max(world.rewards.best, -world.rewards.worst)
        _refuse_no_sum(world, _recurrent(graph, best) & (values < -rounding))


def _recurrent(graph: Graph, among: Flags) -> Flags:
    """The states that a walk by these actions can come back to for ever: its end components."""
    dynamics = graph.dynamics
    while (among := graph.endless(among)).any():
        labels = components(dynamics, among)
        leaves = dynamics.may(
            dynamics.goes_on & (labels[dynamics.next] != dynamics.by_outcome(labels))
        )
        if not (among & leaves).any():
            break
        among &= ~leaves
    return np.asarray(among.any(axis=1))


def _refuse_no_sum(world: World, circling: Flags) -> None:
    if circling.any():
        raise UnboundedError(
            f"{world.map.name}: the return has no sum, because with gamma 1 the agent can go "
            f"round for ever from {world.space.name(int(circling.argmax()))}, through rewards "
            f"that cancel, as in 1 - 1 + 1 - 1 + … {ADVICE}"
        )
