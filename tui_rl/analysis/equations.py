"""The Bellman equations of a table's entries, and the settings under which they hold."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from tui_rl.analysis.accuracy import reachable
from tui_rl.problems.problem import Problem
from tui_rl.solving.evaluation import evaluate
from tui_rl.worlds.dynamics import ENDS, Dynamics, Event, Flags, Floats, Indices

# Enough to tell, however large the table.
SAMPLE = 2048
# Other settings must leave this many times less unexplained than those in force. Under chance,
# values that are still growing look much like a lower γ, so the fit must be closer.
BETTER, BETTER_UNDER_CHANCE = 30, 1000
# Shares of the range of the values: what a fit may leave, and what is no difference at all.
CLOSE, SAME = 0.01, 1e-4
SPARE_EQUATIONS = 2
# Values that have only begun to spread fit a tiny γ and a small goal together, though loosely.
CLOSER, LOWEST_JOINT_GAMMA = 200, 0.4
PAID_ON = {
    "step_reward": (Event.NONE, Event.TELEPORT),
    "goal_reward": (Event.GOAL,),
    "hole_reward": (Event.HOLE,),
    "cliff_reward": (Event.CLIFF,),
    "bump_reward": (Event.BUMP, Event.CRASH),
}


def sample(states: np.ndarray) -> np.ndarray:
    if len(states) <= SAMPLE:
        return states
    return np.sort(np.random.default_rng(0).choice(states, SAMPLE, replace=False))


@dataclass(frozen=True, eq=False)
class Equations:
    """The table has `held` for each of `states` and `actions`, and `values` for every state."""

    problem: Problem
    values: Floats
    states: np.ndarray
    actions: np.ndarray
    held: Floats

    @classmethod
    def of_policy(cls, problem: Problem, values: Floats, policy: Indices) -> Equations:
        """For the moves that a greedy policy makes, which a learner gets right first."""
        dynamics = problem.world.dynamics
        states = evaluate(dynamics, policy, problem.optimum.discount).states
        if len(states) > SAMPLE:
            moves = dynamics.taking(states, policy[states])
            ending = moves.may(moves.event >= ENDS)[:, 0]
            states = np.union1d(sample(states), sample(states[ending]))
        return cls(problem, values, states, policy[states], values[states])

    @classmethod
    def of_entries(cls, problem: Problem, values: Floats, q: Floats) -> Equations:
        """For every action that is allowed, in the states that can be reached."""
        world = problem.world
        states = sample(np.flatnonzero(reachable(world)))
        allowed = np.ones(q[states].shape, bool) if world.allowed is None else world.allowed[states]
        rows, actions = np.nonzero(allowed)
        return cls(problem, values, states[rows], actions, q[states[rows], actions])

    @cached_property
    def moves(self) -> Dynamics:
        """With a row for each equation. `next` and `ends` are by its outcomes."""
        return self.problem.world.dynamics.taking(self.states, self.actions)

    @property
    def next(self) -> np.ndarray:
        return self.moves.next

    @cached_property
    def ends(self) -> Flags:
        return self.moves.event >= ENDS

    def expected(self, by_outcome: np.ndarray, where: Flags | bool = True) -> Floats:
        return self.moves.mean(np.where(where, by_outcome, 0.0))[:, 0]

    @cached_property
    def ahead(self) -> Floats:
        return self.expected(self.values[self.next], ~self.ends)

    @cached_property
    def target(self) -> Floats:
        return self.expected(self.moves.reward) + self.problem.optimum.discount * self.ahead

    @cached_property
    def residual(self) -> Floats:
        return self.held - self.target

    @cached_property
    def spread(self) -> float:
        return float(np.ptp(self.held))

    @cached_property
    def distinct(self) -> int:
        """Entries that hold the same value are no more evidence than one."""
        width = max(SAME * self.spread, 2 * self.tolerance)
        return len(np.unique(np.round((self.held - self.held.min()) / width))) if width else 1

    @cached_property
    def can_tell(self) -> bool:
        """Without an ending to anchor them, values that are still moving fit other rewards.

        With no goal the rewards are not in question.
        """
        is_finite = np.isfinite(self.residual).all() and np.abs(self.residual).max() < 1e100
        is_anchored = self.ends.any() or not self.problem.world.has_goal
        return bool(is_finite and is_anchored and self.distinct >= SPARE_EQUATIONS)

    @property
    def hold(self) -> bool:
        return self.can_tell and bool(np.abs(self.residual).max() <= SAME * self.spread)

    @cached_property
    def tolerance(self) -> float:
        better = BETTER_UNDER_CHANCE if self.problem.world.dynamics.is_stochastic else BETTER
        unexplained = float(np.abs(self.residual).max())
        onward = self.residual[self.moves.may(~self.ends)[:, 0]]
        if not self.problem.world.has_goal and len(onward):
            # Values that are still growing all fall short alike, so only the differences count.
            unexplained = min(unexplained, float(np.ptp(onward)))
        return min(unexplained / better, CLOSE * self.spread)

    def explained_by(self, change: Floats, closely: bool = False) -> bool:
        """Whether they hold once `change` is added to the targets."""
        return bool(np.abs(self.residual - change).max() <= self.tolerance / CLOSER**closely)

    def can_fit(self, slope: Floats) -> bool:
        """A small world may have one equation that γ or ε enters, and one alone fits any."""
        sizes = np.unique(np.round(slope / (SAME * self.spread)))
        return bool(np.count_nonzero(sizes) >= SPARE_EQUATIONS)

    def _can_show(self, name: str) -> bool:
        """A route meets an ending's reward only once, so one equation must do for that."""
        if name == "gamma":
            return self.can_fit(self.slopes[name])
        needed = SPARE_EQUATIONS if name == "step_reward" else 1
        return bool(np.count_nonzero(self.slopes[name]) >= needed)

    @cached_property
    def slopes(self) -> dict[str, Floats]:
        """By setting: how the targets change with it."""
        world, slopes = self.problem.world, {"gamma": self.ahead}
        if world.map.table or not world.has_goal:
            return slopes
        event, reward = self.moves.event, self.moves.reward
        for name, events in PAID_ON.items():
            lengths = world.lengths if name == "step_reward" else None
            times = 1.0 if lengths is None else lengths[self.states, self.actions, None]
            # A cell with a reward of its own does not follow the setting.
            follows = reward == getattr(self.problem.settings, name) * times
            paid = follows & ((event == events[0]) | (event == events[-1]))
            slopes[name] = self.expected(paid * times)
        return slopes

    def change_with(self, settings: dict[str, float]) -> Floats:
        change = np.zeros(len(self.held))
        for name, value in settings.items():
            change += (value - getattr(self.problem.settings, name)) * self.slopes[name]
        return change

    def other_settings(self) -> dict[str, float]:
        """The fewest changes to γ and the rewards that make them hold, if any do."""
        names = list(filter(self._can_show, self.slopes))
        if not names or self.problem.world.competing:
            return {}
        # Least squares with every setting free is the best that any choice can do.
        left = self.residual - self.change_with(self._fitted(names)[0])
        if np.sqrt(np.mean(left**2)) > self.tolerance:
            return {}
        for count in range(1, min(len(names), self.distinct - SPARE_EQUATIONS) + 1):
            for chosen in combinations(names, count):
                fitted, rank = self._fitted(list(chosen))
                for settings in round_figures(fitted) if rank == count else ():
                    if _is_likely(settings) and self.explained_by(
                        self.change_with(settings), count > 1
                    ):
                        return settings
        return {}

    def _fitted(self, names: list[str]) -> tuple[dict[str, float], int]:
        slopes = np.stack([self.slopes[name] for name in names], axis=1)
        changes, _, rank, _ = np.linalg.lstsq(slopes, self.residual)
        now = [getattr(self.problem.settings, name) for name in names]
        return dict(zip(names, (now + changes).tolist(), strict=True)), int(rank)


def _is_likely(settings: dict[str, float]) -> bool:
    """Free numbers can fit a short route by luck, so they must be such as people choose."""
    lowest = LOWEST_JOINT_GAMMA if len(settings) > 1 else 0
    rewards = [value for name, value in settings.items() if name != "gamma"]
    are_round = all(each.is_integer() or each == float(f"{each:.2g}") for each in rewards)
    return are_round and lowest <= settings.get("gamma", 1) <= 1


def round_figures(fitted: dict[str, float]) -> Iterator[dict[str, float]]:
    """As people choose them, the roundest first."""
    for decimals in range(5):
        yield {name: float(f"{round(value, decimals):.4g}") + 0.0 for name, value in fitted.items()}
