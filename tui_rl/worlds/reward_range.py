"""The range of a world's rewards, from which several defaults follow."""

from typing import NamedTuple

from tui_rl.settings.parsers import LARGEST_REWARD
from tui_rl.worlds.dynamics import ENDS, Dynamics, Flags

# A loss of this many steps' cost is a danger, which an on-policy learner would keep away from.
DANGER = 10


class RewardRange(NamedTuple):
    """The best and worst reward of all, and the best of those that do not end the episode."""

    best: float
    worst: float
    best_move: float

    @classmethod
    def of(cls, dynamics: Dynamics, playable: Flags) -> RewardRange:
        reward, goes_on = dynamics.reward, dynamics.event < ENDS
        if goes_on.all():
            return cls(best := float(reward.max()), float(reward.min()), best)
        counts = dynamics.by_outcome(playable)
        best = float(reward.max(where=counts, initial=-LARGEST_REWARD))
        worst = float(reward.min(where=counts, initial=best))
        return cls(best, worst, float(reward.max(where=goes_on, initial=worst)))

    @property
    def unit(self) -> float:
        """About what one wasted step costs."""
        return abs(self.best_move) or abs(self.best) / 100 or 1.0

    @property
    def worst_in_steps(self) -> float:
        return -self.worst / self.unit

    @property
    def has_danger(self) -> bool:
        return self.worst_in_steps > DANGER
