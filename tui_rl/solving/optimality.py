"""The rule that says whether a policy is optimal. docs/verdict.md gives it in words."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_rl.solving.evaluation import FULL_EFFORT, Evaluation, Performance, evaluate, policy_values
from tui_rl.solving.games import against_best_response
from tui_rl.solving.kernels import PATH_ROUNDING
from tui_rl.solving.optimum import TIE_WIDTH, Optimum, rounding_in
from tui_rl.solving.shaping import ROUNDING, mean_rewards, usual_move
from tui_rl.worlds.dynamics import ENDS, Floats, Indices

TOLERANCE = 0.01
# A mistake is plain if it loses more than this share of the return's standard deviation.
HIDDEN_BY_LUCK = 0.1
# As a share of the values.
CLEAR_LOSS = 1e-6
# Values below this are about to underflow, and then every action looks the same.
SMALLEST_VALUE = 1e-280


class Assessment(NamedTuple):
    """`regret` is V* less the policy's value, worked out so that nothing large cancels.

    An optimal policy is `exact`, or else within the margin. An answer that rounding could have
    turned is not `certain`. Where the return has no sum, the value and the regret are NaN.
    """

    performance: Performance
    optimal: bool
    exact: bool
    regret: float
    certain: bool = True


class Judge:
    def __init__(self, optimum: Optimum) -> None:
        self._optimum, self._dynamics = optimum, optimum.world.dynamics

    def assess(self, policy: Indices, effort: float = FULL_EFFORT) -> Assessment:
        optimum = self._optimum
        evaluation = evaluate(self._dynamics, policy, optimum.discount)
        performance = evaluation.performance(optimum.max_steps, effort, optimum.world.has_goal)
        best = optimum.uncapped
        if optimum.world.competing:
            return self._assess_game(policy, performance)

        may_cancel = optimum.discount == 1 and performance.loops and performance.value > -math.inf
        if may_cancel and evaluation.is_paid_for_ever:
            return Assessment(performance._replace(value=math.nan), False, False, math.nan)
        regret, exact = self._regret(evaluation, performance)
        if self._underflows and performance.steps > best.steps * (1 + self._steps_tolerance):
            return Assessment(performance, False, False, regret, certain=regret > self.margin)
        as_sure = performance.uncapped_goal_chance >= best.uncapped_goal_chance - TOLERANCE
        close = self._dynamics.is_stochastic and regret <= self.margin and as_sure
        if close and not (exact or optimum.world.has_goal):
            close = self._plain_mistakes(evaluation) <= TOLERANCE
        if close and not exact and performance.is_uncountable:
            # The regret is only a lower bound.
            return Assessment(performance, False, False, regret, certain=False)
        blurred = self._dynamics.is_stochastic and abs(regret - self.margin) < optimum.shaped.error
        certain = not (blurred or (self._underflows and (exact or close)))
        return Assessment(performance, exact or close, exact, regret, certain)

    @cached_property
    def margin(self) -> float:
        """The regret that is forgiven under chance: what being 1% slower would cost the optimum.

        Under a discount it is at most 1% of what the optimum gains over wandering for ever. With
        no goal to be slower to, it is 1% of what is at stake.
        """
        optimum, dynamics, gamma = self._optimum, self._dynamics, self._optimum.discount
        if not dynamics.is_stochastic:
            return 0.0
        best = evaluate(dynamics, optimum.policy, gamma)
        if not optimum.world.has_goal:
            return TOLERANCE * self._at_stake(best)
        move = usual_move(dynamics, optimum.world.playable)
        # The last move of an episode has no price of its own, so it counts as a usual one.
        paid = np.where(best.moves.event < ENDS, best.moves.reward, move)
        if gamma == 1:
            cost = best.total(best.mean(np.abs(paid)), 1.0)
            return TOLERANCE * cost if math.isfinite(cost) else 0.0
        gains = best.moves.by_outcome(optimum.gains[best.states])
        cost = best.total(best.mean(np.abs((1 - gamma) * gains - (paid - move))), gamma)
        gain = float(dynamics.start_chance @ optimum.gains[dynamics.starts])
        # An optimum that circles gains next to nothing, and a learner cannot see below rounding.
        circles = optimum.uncapped.endless_chance > TOLERANCE
        rounding = circles * rounding_in(dynamics) * abs(optimum.uncapped.value)
        return max(TOLERANCE * min(cost, abs(gain)), rounding)

    def _at_stake(self, best: Evaluation) -> float:
        """The sizes of the optimum's rewards, or what random actions on its way would give away.

        It is the smaller, since a large reward may be beyond the agent's control, and a large
        loss may be easy to avoid.
        """
        optimum, world = self._optimum, self._optimum.world
        gaps = optimum.gaps(best.states)
        counts = np.isfinite(gaps) & (world.allowed is None or world.allowed[best.states])
        per_step = (gaps.mean(axis=1, where=counts), np.abs(mean_rewards(best.moves)[:, 0]))
        return min(best.total(each, optimum.discount) for each in per_step)

    def _plain_mistakes(self, evaluation: Evaluation) -> float:
        """How many an episode has, on average and discounted: those that no luck would hide."""
        states, optimum = evaluation.states, self._optimum
        taken = (np.arange(len(states)), evaluation.policy[states])
        is_plain = optimum.gaps(states)[taken] > HIDDEN_BY_LUCK * self._deviations[states][taken]
        return evaluation.total(is_plain.astype(np.float64), optimum.discount)

    @cached_property
    def _deviations(self) -> Floats:
        """The standard deviation of the return after each action, or after the best if larger."""
        optimum, dynamics, gamma = self._optimum, self._dynamics, self._optimum.discount
        values = np.where(np.isfinite(optimum.values), optimum.values, 0.0)
        target = dynamics.reward + gamma * values[dynamics.next] * (dynamics.event < ENDS)
        squares = (target - dynamics.by_outcome(dynamics.mean(target))) ** 2
        if dynamics.deviation is not None:
            squares += dynamics.deviation**2
        # Variances add up along an episode as rewards do, with γ² for the discount.
        noise = dynamics._replace(reward=squares)
        after_best = policy_values(noise, optimum.policy, gamma**2)
        variances = np.maximum(noise.action_values(after_best, gamma**2), after_best[:, None])
        deviations: Floats = np.sqrt(variances.clip(min=0))
        return deviations

    def _lost_in_ties(self, evaluation: Evaluation, performance: Performance) -> float:
        """What the values themselves show to be lost, once it is well above their rounding.

        Gaps that pass for ties can add up over a very long episode.
        """
        optimum, best = self._optimum, self._optimum.uncapped
        if not math.isfinite(lost := best.value - performance.value):
            return 0.0
        size = float(np.abs(optimum.values[evaluation.states]).max()) + abs(performance.value)
        horizon = 1 / (1 - optimum.discount) if optimum.discount < 1 else math.inf
        lengths = (min(each.steps, horizon) for each in (performance, best))
        longest = max((each for each in lengths if each < math.inf), default=1.0)
        return lost if lost > size * max(CLEAR_LOSS, 4 * ROUNDING * longest) else 0.0

    def _regret(self, evaluation: Evaluation, performance: Performance) -> tuple[float, bool]:
        """With whether the policy takes only best actions, and collects what they promise."""
        optimum, states = self._optimum, evaluation.states
        gaps = optimum.gaps(states)[np.arange(len(states)), evaluation.policy[states]]
        if optimum.discount == 1 and performance.loops:
            # Circling for free passes up no better action, and yet never gets the reward.
            best = optimum.uncapped.value
            lost = best - performance.value if performance.value < best else 0.0
            collected = lost <= TIE_WIDTH * rounding_in(self._dynamics) * abs(best)
            if not collected or not gaps.any():
                return (0.0 if collected else lost), collected
        regret = evaluation.total(gaps, optimum.discount) if gaps.any() else 0.0
        lost = self._lost_in_ties(evaluation, performance) if self._dynamics.ragged else 0.0
        if lost > 2 * regret:
            return lost, False
        if not gaps.any():
            return 0.0, True
        # With γ 0, nothing after the first move counts.
        return regret, optimum.discount == 0 and regret == 0

    @cached_property
    def _underflows(self) -> bool:
        """Whether the discount shrinks the goal to nothing along the optimum's way."""
        optimum = self._optimum
        if optimum.discount == 1:
            return False
        if 0 < optimum.discount < 1e-20 and math.isfinite(optimum.length):
            # One step can take a value from above the smallest to 0.
            return bool(optimum.discount ** (optimum.length - 1) < SMALLEST_VALUE)
        sizes = np.abs(optimum.gains[evaluate(self._dynamics, optimum.policy, 1.0).states])
        return bool(((sizes > 0) & (sizes < SMALLEST_VALUE)).any())

    @property
    def _steps_tolerance(self) -> float:
        return TOLERANCE if self._dynamics.is_stochastic else PATH_ROUNDING

    def _assess_game(self, policy: Indices, performance: Performance) -> Assessment:
        """Two poor players can make the right value between them, so each meets a perfect one."""
        optimum, dynamics, best = self._optimum, self._dynamics, self._optimum.uncapped.value
        # An endless game's value is divided by 1 - γ², which magnifies its rounding.
        relative = max(100 * PATH_ROUNDING, ROUNDING / (1 + optimum.discount))
        rounding = margin = relative * float(np.abs(optimum.values).max())
        if dynamics.is_stochastic:
            # A drawn game is worth 0, so the prize sets a floor.
            margin = TOLERANCE * max(abs(best), TOLERANCE * float(dynamics.reward.max()), rounding)
        regret = abs(performance.value - best)
        # Past this one of the best responses must win too, and they cost far more to find.
        if regret <= 2 * margin:
            answers = (
                against_best_response(dynamics, policy, agent, optimum.discount, optimum.values)
                for agent in (0, 1)
            )
            regret = max(abs(value - best) for value in answers)
        return Assessment(performance, regret <= margin, regret <= rounding, regret)
