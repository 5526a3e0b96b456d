"""What one run of a comparison comes to: its score, and the little else that is kept of it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.comparing.recorder import Recorder
from tui_rl.comparing.setup import Setup
from tui_rl.learning.position import Position
from tui_rl.runs.metrics import ERROR, RETURN, STEP, Readings
from tui_rl.runs.run import Run
from tui_rl.worlds.dynamics import Floats


class Figures(NamedTuple):
    """Of a whole run, with NaN for any that it lacks. `final` is the metric at its end.

    `length` is in episodes or steps, as the curves are. `fall_share` is the share of the episodes
    that ended short of the goal, where the metric needs it.
    """

    score: float
    final: float
    length: float
    mean_return: float
    mean_return_last_100: float
    mean_steps: float
    fall_share: float
    greedy_return: float = math.nan
    rms_error: float = math.nan


class Outcome(NamedTuple):
    """What the recorder has `measured` at each point after 0 that the run reached.

    `changed_at` is the step of the last change that the run met, or 0.
    """

    values: Floats
    counts: Floats | None
    in_hand: Floats | None
    figures: Figures
    changed_at: int
    episodes_to_optimal: int | None


def outcome_of(run: Run, setup: Setup, recorder: Recorder) -> Outcome:
    """Once the recorder has read the run's last moment."""
    at, (values, counts, in_hand) = run.position, recorder.measured()
    length = at.steps if setup.by == STEP else at.episodes
    reached = int(setup.points.at.searchsorted(length, "right"))
    mean_return = lately = mean_steps = fall_share = final = math.nan
    if at.episodes:
        mean_return = recorder.finished_return / at.episodes
        lately = run.history.mean_of_last(at.episodes) or 0.0
        mean_steps = (at.steps - at.episode_steps) / at.episodes
        fall_share = min(recorder.falls(run.tables.visits) / at.episodes, 1.0)
    if counts is None:
        score = _mean_over_run(setup.points.at[:reached], values, length)
        final = float(values[-1])
    else:
        score = mean_return if setup.metric == RETURN else _ratio(values, counts)
        if at.episode_steps > mean_steps:
            score = _with_episode_in_hand(score, setup, at)
    figures, since = (
        Figures(score, final, length, mean_return, lately, mean_steps, fall_share),
        None,
    )
    if prediction := run.problem.prediction:
        error = final if setup.metric == ERROR else prediction.rms_error(run.q)
        figures = figures._replace(rms_error=error)
    else:
        greedy_return, since = recorder.judged(run.q, at.episodes)
        figures = figures._replace(greedy_return=greedy_return)
    return Outcome(
        values[1:reached],
        None if counts is None else counts[1:reached],
        None if in_hand is None else in_hand[1:reached],
        figures,
        run.problem.map.changed_at,
        since,
    )


def _with_episode_in_hand(score: float, setup: Setup, at: Position) -> float:
    """A run that is stuck in its last episode must not be scored by its good ones alone."""
    if not (in_hand := setup.phases[0].gauge.in_hand):
        return score
    steps, paid = np.array([[at.episode_steps], [at.episode_return]], float)
    so_far = in_hand(Readings(episode_steps=steps, episode_return=paid))
    return score + (setup.metric.worse(so_far, score).item() - score) / (at.episodes + 1)


def _ratio(values: Floats, counts: Floats) -> float:
    return float(values.sum() / total) if (total := counts.sum()) else math.nan


def _mean_over_run(points: NDArray[np.int64], values: Floats, length: int) -> float:
    """After each episode or step. One that was not measured lies on the line between two that were.

    `values` has one more than `points` where the run went on past the last of those.
    """
    if not length:
        return math.nan
    if len(points) == length + 1:
        return float(values[1 : length + 1].sum() / length)
    if points[-1] < length:
        points = np.append(points, length)
    gaps, values = np.diff(points), values[: len(points)]
    weights = np.append(gaps - 1, 0) + np.append(0, gaps + 1)
    return float((values * weights)[weights > 0].sum() / 2 / length)
