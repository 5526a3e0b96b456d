"""The range of a world's rewards, from which several defaults follow."""

from typing import NamedTuple

from tui_rl.settings.parsers import LARGEST_REWARD
from tui_rl.worlds.dynamics import ENDS, Dynamics, Flags

# A loss of this many steps' cost is a danger, which an on-policy learner would keep away from.
DANGER = 10


class RewardRange(NamedTuple):
    """The best and worst reward of all, and the best of those that do not end the episode.

    `best_repeated` is the best of those moves that can be made again, as taking a prize cannot.
    `once` is the most that the rewards which come only once can add up to.
    """

    best: float
    worst: float
    best_move: float
    best_repeated: float
    once: float = 0.0

    @classmethod
    def of(cls, dynamics: Dynamics, playable: Flags) -> RewardRange:
        reward, goes_on = dynamics.reward, dynamics.event < ENDS
        if goes_on.all():
            return cls(best := float(reward.max()), float(reward.min()), best, best)
        counts = dynamics.by_outcome(playable)
        best = float(reward.max(where=counts, initial=-LARGEST_REWARD))
        worst = float(reward.min(where=counts, initial=best))
        best_move = float(reward.max(where=goes_on, initial=worst))
        return cls(best, worst, best_move, best_move)

    def with_pickups(self, dynamics: Dynamics, repeats: Flags, once: float) -> RewardRange:
        """`repeats` flags the outcomes that take nothing."""
        best = dynamics.reward.max(where=repeats & (dynamics.event < ENDS), initial=self.worst)
        return self._replace(best_repeated=float(best), once=once)

    @property
    def unit(self) -> float:
        """About what one wasted step costs."""
        return abs(self.best_repeated) or abs(self.best) / 100 or 1.0

    @property
    def worst_in_steps(self) -> float:
        return -self.worst / self.unit

    @property
    def has_danger(self) -> bool:
        return self.worst_in_steps > DANGER
