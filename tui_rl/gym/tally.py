"""Adds what a user's loop did to a run: its visits, its episodes and where it stands."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.learning.position import NOTHING, Limits, Position
from tui_rl.learning.schedules import as_dict, level, schedule_record
from tui_rl.runs.run import Run
from tui_rl.settings.schedules import Schedule
from tui_rl.worlds.dynamics import ENDS, GOAL, Flags, Floats

# In the place of an action.
RESET = NOTHING
Counts = NDArray[np.int64]


class Calls(NamedTuple):
    """One element for each call of `step` or `reset`. `state` is the one that it returned."""

    action: Counts
    state: Counts
    reward: Floats
    terminated: Flags
    truncated: Flags

    @classmethod
    def of(cls, log: list[Any]) -> Calls:
        """`log` has the fields of each call in turn."""
        columns = np.fromiter(log, float, len(log)).reshape(-1, len(cls._fields)).T
        action, state = columns[:2].astype(np.int64)
        return cls(action, state, columns[2], columns[3] > 0, columns[4] > 0)

    def some(self, which: slice | Flags) -> Calls:
        action, state, reward, terminated, truncated = self
        return Calls(
            action[which], state[which], reward[which], terminated[which], truncated[which]
        )


class WatchedRun(Run):
    def _train(self, limits: Limits) -> bool:
        """The user's loop takes the steps, and draws the starts."""
        return False


class Tally:
    """An episode lasts until the next reset, since many loops cut or prolong theirs."""

    def __init__(self, run: Run) -> None:
        self._run = run
        # A run's own count must stay below max-steps, which their loop need not.
        self._episode_steps = 0
        self._has_won = self._has_ended = False
        self.has_seen_reward, self.strange_step = False, ""

    def add(self, calls: Calls) -> None:
        """Each step is held against the world that it was taken in."""
        run = self._run
        while True:
            steps, room = (
                np.flatnonzero(calls.action != RESET),
                run.next_change - run.position.steps,
            )
            if len(steps) <= room:
                break
            if cut := steps[room]:
                self._add(calls.some(slice(cut)))
            # The loop's own resets say where episodes end and begin.
            at = run.position
            run.tables.position["episode_steps"] = 0
            run.make_due_change()
            run.tables.position[0] = tuple(at)
            calls = calls.some(slice(cut, None))
        self._add(calls)

    def _add(self, calls: Calls) -> None:
        run, at, is_step = self._run, self._run.position, calls.action != RESET
        steps = calls.some(is_step)
        origins = np.append(at.state, calls.state[:-1])[is_step]
        if (allowed := run.problem.world.allowed) is not None:
            # The environment has taken the first allowed action in place of any other.
            first = allowed[origins].argmax(axis=1)
            steps = steps._replace(
                action=np.where(allowed[origins, steps.action], steps.action, first)
            )
        np.add.at(run.tables.visits, (origins, steps.action), 1)
        self.has_seen_reward |= bool(steps.reward.any())

        # The first is the episode that was under way, and the last the one that now is.
        episode = np.cumsum(~is_step)
        count, episode = episode[-1] + 1, episode[is_step]
        lengths = np.bincount(episode, minlength=count)
        returns = np.bincount(episode, steps.reward, count).astype(float)
        won = np.bincount(episode[self._wins(origins, steps)], minlength=count) > 0
        ends_at = at.steps + np.cumsum(lengths)
        lengths[0] += self._episode_steps
        returns[0] += at.episode_return
        won[0] |= self._has_won
        self._episode_steps, self._has_won = int(lengths[-1]), bool(won[-1])
        self._has_ended = calls.terminated[-1] or calls.truncated[-1]

        over = np.flatnonzero(lengths[:-1])
        schedule = run.settings.exploration
        ticks = (
            ends_at[over] - 1 if schedule.clock == "step" else at.episodes + np.arange(len(over))
        )
        run.history = run.history.extended(
            at.episodes, returns[over], lengths[over].astype(float), _levels(schedule, ticks)
        )
        run.tables.position[0] = tuple(
            Position(
                ends_at[-1],
                at.episodes + len(over),
                at.goals + int(won[over].sum()),
                min(self._episode_steps, run.settings.max_steps - 1),
                returns[-1],
                calls.state[-1],
            )
        )

    def close(self) -> None:
        """The last episode counts if it came to its end."""
        if self._has_ended:
            self.add(Calls.of([RESET, self._run.position.state, 0.0, False, False]))

    def _wins(self, origins: Counts, steps: Calls) -> Flags:
        """It also notes a step that the world cannot take, since the verdict rests on that."""
        world = self._run.problem.world
        if world.dynamics.ragged:
            # Only our own environments have such a world, and it has no goal.
            return np.zeros(len(origins), bool)
        dynamics, taken = world.dynamics, origins * world.dynamics.actions + steps.action
        is_known, wins = ~world.playable[origins], np.zeros(len(taken), bool)
        for outcome in range(dynamics.outcomes):
            following, reward, event = (part[:, :, outcome].flat[taken] for part in dynamics[:3])
            fits = (following == steps.state) & (reward == steps.reward)
            fits &= (event >= ENDS) == steps.terminated
            is_known |= fits
            wins |= fits & (event == GOAL)
        if not (self.strange_step or is_known.all()):
            first = is_known.argmin()
            self.strange_step = (
                f"action {steps.action[first]} led from state {origins[first]} to "
                f"{steps.state[first]} with reward {steps.reward[first]:g}"
            )
        return wins


def _levels(schedule: Schedule, ticks: Counts) -> Floats:
    if schedule.form == "constant":
        return np.full(len(ticks), schedule.start)
    record = as_dict(schedule_record(schedule, 0))
    return np.array([level(record, tick) for tick in ticks.tolist()])
