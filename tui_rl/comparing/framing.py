"""Which values a chart's scale holds, so that a few extreme ones do not flatten the rest."""

from collections.abc import Sequence

import numpy as np

from tui_rl.drawing.chart import Series, finite_range
from tui_rl.drawing.scale import round_up

Limits = tuple[float, float]

# At most this share of a run, and of the area between its curves, may lie off the scale.
OPENING, OPENING_DIFFERENCE = 0.04, 0.25
# The scale goes this much further, to show the climb.
OPENING_ROOM = 0.5
# A scale is cut only if that makes the rest this many times as tall.
WORTH_CUTTING = 1.5
# A study of fewer lines than this is not crowded, and is cut only where it would be very flat.
CROWD, WORTH_CUTTING_FEW = 6, 25.0
# A cut scale is this many times what must show.
ROOM = 1.25
# A curve has settled once it stays within this share of the scale from its last value.
FLAT = 0.02
# A chart stops early only within this share of the run, and never before so many points.
SQUEEZED, LEAST_SHOWN = 0.25, 20


def whole_range(series: Sequence[Series]) -> Limits:
    """The lines, and as much of their bands as takes little more room."""
    low, high = finite_range([each.y for each in series])
    edges = [edge for each in series for edge in (each.y, each.low, each.high) if edge is not None]
    least, most = finite_range(edges)
    # A band may cross zero where the values cannot.
    least, most = max(least, 0.0) if low >= 0 else least, min(most, 0.0) if high <= 0 else most
    room = (ROOM - 1) * (high - low) or np.inf
    return max(least, low - room), min(most, high + room)


def past_the_opening(series: Sequence[Series], lower_wins: bool) -> Limits:
    """Leaves out the poor first episodes, except where it is in them that the curves differ."""
    lines = [each for each in series if not each.reference]
    x = np.unique(np.concatenate([each.x for each in lines]))
    if len(x) < 3:
        return whole_range(series)
    start = OPENING * x[-1]
    spread = np.ptp([np.interp(x, each.x, each.y) for each in lines], axis=0)
    area = np.cumsum((np.where(np.isfinite(spread), spread, 0) * np.gradient(x))[1:])
    if area[-1] > 0:
        start = min(start, x[1 + np.searchsorted(area, OPENING_DIFFERENCE * area[-1])])
    low, high = finite_range(
        [each.y[each.x >= min(max(start, x[1]), each.x[-1])] for each in lines]
    )
    room = OPENING_ROOM * (high - low)
    return _cut(whole_range(series), high + room if lower_wins else low - room, lower_wins)


def short_of_divergence(series: Sequence[Series], bound: float) -> Limits:
    """Holds what lies within `bound` of zero, and shows which way the rest leaves.

    A line that stays within it decides alone, if there is one.
    """
    least, most = whole = whole_range(series)
    sound = [each for each in series if np.abs(each.y).max() <= bound]
    if len(sound) == len(series):
        return whole
    if any(not each.reference for each in sound):
        low, high = whole_range(sound)
    elif len(within := np.concatenate([each.y[np.abs(each.y) <= bound] for each in series])):
        low, high = finite_range([within])
    else:
        return whole
    room = (ROOM - 1) * (high - low or bound)
    return max(least, low - room), min(most, high + room)


def near_the_best(series: Sequence[Series], lower_wins: bool) -> Limits:
    """For a study: it holds the better scores, and the best of every line."""
    sign, whole = 1 if lower_wins else -1, whole_range(series)
    losses = [loss for each in series if len(loss := sign * each.y[np.isfinite(each.y)])]
    if not losses:
        return whole
    best = min(loss.min() for loss in losses)
    is_crowded = len(losses) >= CROWD
    typical = np.quantile(np.concatenate(losses), 0.6 if is_crowded else 0.75, method="lower")
    worst = max(typical, *(loss.min() for loss in losses))
    bound = sign * float(best + ROOM * (worst - best))
    return _cut(whole, bound, lower_wins, WORTH_CUTTING if is_crowded else WORTH_CUTTING_FEW)


def end_of_interest(series: Sequence[Series], limits: Limits) -> float | None:
    """Where a chart may stop, if every curve has settled so early that its course is squeezed."""
    tolerance, moving = FLAT * (limits[1] - limits[0]), 0.0
    for each in series:
        if not np.isfinite(each.y).all():
            return None
        moving = max(moving, each.x[np.abs(each.y - each.y[-1]) > tolerance].max(initial=0))
    end = round_up(
        max(
            2 * moving,
            LEAST_SHOWN * min(each.x[0] for each in series if not each.reference),
            LEAST_SHOWN,
        )
    )
    return end if moving and end <= SQUEEZED * min(each.x[-1] for each in series) else None


def _cut(whole: Limits, bound: float, lower_wins: bool, worth: float = WORTH_CUTTING) -> Limits:
    low, high = (whole[0], bound) if lower_wins else (bound, whole[1])
    return (low, high) if 0 < worth * (high - low) < whole[1] - whole[0] else whole
