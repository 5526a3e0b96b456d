"""What each episode came to, in bounded memory."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined
from tui_rl.worlds.dynamics import Floats

KEPT_EPISODES = 2**20
BUCKETS = 2048
RECENT = 128

EPISODE = np.dtype([("return", "f8"), ("steps", "u4"), ("epsilon", "f4")])
# Columns of a bucket. The first three are sums.
RETURN, STEPS, EPSILON, LOWEST, HIGHEST = range(5)
EMPTY_BUCKET = (0.0, 0.0, 0.0, 1e300, -1e300)


class History(NamedTuple):
    """`episodes` holds the first KEPT_EPISODES, and `recent` the last returns, round and round.

    `buckets` cover the whole run, 2 ** `shift` episodes to each.
    """

    episodes: NDArray[np.void]
    recent: Floats
    buckets: Floats
    shift: int

    @classmethod
    def blank(cls) -> History:
        buckets = np.empty((BUCKETS, len(EMPTY_BUCKET)))
        buckets[:] = EMPTY_BUCKET
        return cls(np.zeros(BUCKETS, EPISODE), np.zeros(RECENT), buckets, 0)

    @classmethod
    def summed(cls) -> History:
        """It keeps no episode by itself, and adds them all into one bucket."""
        return cls(np.zeros(0, EPISODE), np.zeros(RECENT), np.array([EMPTY_BUCKET]), 62)

    @property
    def room(self) -> int:
        """The number of episodes at which it must be `doubled`."""
        return BUCKETS << self.shift

    def doubled(self) -> History:
        pairs = self.buckets.reshape(BUCKETS // 2, 2, -1)
        buckets = History.blank().buckets
        merged = buckets[: len(pairs)]
        merged[:, :LOWEST] = pairs[:, :, :LOWEST].sum(axis=1)
        merged[:, LOWEST] = pairs[:, :, LOWEST].min(axis=1)
        merged[:, HIGHEST] = pairs[:, :, HIGHEST].max(axis=1)
        episodes = self.episodes
        if len(episodes) < KEPT_EPISODES:
            episodes = np.zeros(2 * len(episodes), EPISODE)
            episodes.view(np.uint8)[: self.episodes.nbytes] = self.episodes.view(np.uint8)
        return History(episodes, self.recent, buckets, self.shift + 1)

    def extended(self, count: int, returns: Floats, steps: Floats, epsilons: Floats) -> History:
        """With these after the first `count` episodes: `record`, for Python, where that is slow."""
        history, numbers = self, count + np.arange(len(returns))
        while history.room <= count + len(returns):
            history = history.doubled()
        is_kept = numbers < len(history.episodes)
        for name, values in (("return", returns), ("steps", steps), ("epsilon", epsilons)):
            history.episodes[name][numbers[is_kept]] = values[is_kept]
        history.recent[numbers[-RECENT:] % RECENT] = returns[-RECENT:]
        columns, rows = history.buckets.T, numbers >> history.shift
        for column, values in ((RETURN, returns), (STEPS, steps), (EPSILON, epsilons)):
            np.add.at(columns[column], rows, values)
        np.minimum.at(columns[LOWEST], rows, returns)
        np.maximum.at(columns[HIGHEST], rows, returns)
        return history

    def summary(self, count: int) -> tuple[NDArray[np.int64], Floats]:
        """For the first `count` episodes: each bucket's last episode, and its row with means."""
        size = 1 << self.shift
        ends = np.minimum(np.arange(size, count + size, size), count)
        rows = self.buckets[: len(ends)].copy()
        rows[:, :LOWEST] /= np.diff(ends, prepend=0)[:, None]
        return ends, rows

    def mean_of_last(self, count: int, last: int = 100) -> float | None:
        if count == 0:
            return None
        size = min(count, last)
        return float(self.recent.take(np.arange(count - size, count) % RECENT).sum() / size)


@inlined
def record(history: History, episode: int, total: float, steps: int, epsilon: float) -> None:
    index = np.uint64(episode)
    if episode < len(history.episodes):
        row = history.episodes[index]
        row["return"], row["steps"], row["epsilon"] = total, steps, epsilon
    history.recent[index % np.uint64(RECENT)] = total
    bucket = history.buckets[index >> np.uint64(history.shift)]
    bucket[RETURN] += total
    bucket[STEPS] += steps
    bucket[EPSILON] += epsilon
    bucket[LOWEST] = min(bucket[LOWEST], total)
    bucket[HIGHEST] = max(bucket[HIGHEST], total)
