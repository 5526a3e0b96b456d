"""What the Reward pane can plot. A chart is a function from a Charted, and a row of CHARTS."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tui_rl.drawing.plot import Band, Kind, Line, Plot
from tui_rl.drawing.scale import round_up
from tui_rl.drawing.styles import Style
from tui_rl.runs.moments import so_far
from tui_rl.session.snapshot import Curves, Snapshot
from tui_rl.support.arrays import moving_average
from tui_rl.support.text import brief, number
from tui_rl.worlds.dynamics import Floats
lazy from tui_rl.runs.metrics import METRICS
lazy from tui_rl.runs.optima import levels

if TYPE_CHECKING:
    from tui_rl.runs.curves import Trace

LONGEST_AVERAGE = 100
# The worst episodes of all may be off the scale, so that they do not flatten the rest.
OUTLIERS = 0.01
# Past this many episodes for each column, their dots would hide the lines.
MOST_DOTS = 4
# A return is a crash if it lies this many times further below the rest than they are apart.
CRASH_GAP = 20
# A share is taken over about this part of the axis.
SHARE_SPAN = 0.04
REFERENCE = Style.SERIES + 3


class Charted(NamedTuple):
    """A run on an axis that counts `by` episode or step, up to `last`, across `width` characters.

    `traces` are what a replay has found of the chart's metric. Of a share, each action has one.
    """

    snapshot: Snapshot
    last: float
    width: int
    by: str = "episode"
    traces: Sequence[tuple[str, Trace]] = ()

    @property
    def now(self) -> int:
        return so_far(self.snapshot.position, self.by)

    @property
    def episodes(self) -> float:
        """How many the axis spans. By step, those to come are not known."""
        return self.last if self.by == "episode" else self.snapshot.farthest("episode")

    @property
    def window(self) -> int:
        """The episodes in a moving average: never fewer than lie in one column of dots."""
        usual = min(LONGEST_AVERAGE, round_up(max(self.episodes / 25, 5)))
        return int(max(usual, round_up(self.episodes / max(2 * self.width, 1))))

    @property
    def share_span(self) -> int:
        """The episodes or steps over which an action's share is taken."""
        stride = self.traces[0][1].stride if self.traces else 1
        return math.ceil(round_up(max(SHARE_SPAN * self.last, 5)) / stride) * stride

    def ends(self, curves: Curves) -> np.ndarray:
        return curves.record.ends(self.by)

    def reference(self, x: np.ndarray, y: Floats) -> Line:
        """Of the run before this one; or the future of a rewound run."""
        is_rewound = self.snapshot.rewound
        shown = (x >= self.now * is_rewound) & (x <= self.last)
        return Line(x[shown], y[shown], REFERENCE, "to come" if is_rewound else "before")

    def past(self, x: np.ndarray, y: Floats, label: str, style: int = Style.SERIES) -> Line:
        return Line(x[x <= self.now], y[x <= self.now], style, label)

    def optimum(self, metric: str, whose: str = "expected") -> list[Line]:
        """A line for each world that the run has been in. `whose` is a prediction's."""
        whose = whose if self.snapshot.problem.prediction else "optimal"
        present = self.snapshot.expected.of_metric(metric)
        lines, label = [], f"{whose} {number(present, 3)}" if math.isfinite(present) else whose
        for begin, end, value in levels(self.snapshot.stretches, metric, self.by, self.last):
            x = np.array([begin, end], np.float64)
            lines.append(Line(x, np.full(2, value), Style.GOOD, label, Kind.DOTTED))
            label = ""
        return lines


class Chart(NamedTuple):
    """Its name is that of its metric, if it has one. One with `by` has only that axis."""

    title: str
    draw: Callable[[Charted], Plot]
    help: str
    by: str = ""


def _bucket(curves: Curves | None) -> int:
    return int(curves.episodes[0]) if curves and len(curves.episodes) else 1


def _moving_median(values: Floats, window: int) -> Floats:
    if not len(values):
        return values
    padded = np.pad(values, (window - 1, 0), constant_values=np.nan)
    # NaN sorts last, so the first windows are merely shorter.
    ordered = np.sort(np.lib.stride_tricks.sliding_window_view(padded, window))
    rows = np.arange(len(values))
    last = np.minimum(rows, window - 1)
    medians: Floats = (ordered[rows, last // 2] + ordered[rows, (last + 1) // 2]) / 2
    return medians


def _above_crashes(returns: Floats, best: float) -> Floats | None:
    """The better half or more, where the others are so far below as to flatten them."""
    ordered = np.sort(returns)
    if len(ordered) < 3 or not math.isfinite(best):
        return None
    gaps = np.diff(ordered[: len(ordered) // 2 + 1])
    rest = ordered[gaps.argmax() + 1 :]
    span = max(rest[-1], best) - min(rest[0], best)
    return rest if 0 < CRASH_GAP * span < gaps.max() else None


def _lines(
    charted: Charted, column: str, window: int, prefix: str = "", by_median: bool = False
) -> list[Line]:
    """A moving average of this run, over the same of the reference."""
    curves, reference = charted.snapshot.curves, charted.snapshot.reference
    # One window for both, so that a shared past is one line.
    bucket = max(_bucket(curves), _bucket(reference))
    window = math.ceil(window / bucket) * bucket

    def averaged(curves: Curves) -> Floats:
        if by_median:
            return _moving_median(getattr(curves, column), window)
        return moving_average(curves.episodes, getattr(curves, column), window // _bucket(curves))

    average = "median" if by_median else "mean"
    label = f"{prefix}{average} of {brief(window)}" if window > 1 else "each episode"
    lines = [Line(charted.ends(curves), averaged(curves), Style.SERIES, label)]
    if reference:
        lines.insert(0, charted.reference(charted.ends(reference), averaged(reference)))
    return lines


def _learning_curve(charted: Charted, title: str, column: str, prefix: str = "") -> Plot:
    """The scale holds the optimum, the present average, and all but the worst few episodes.

    Crashes are left off it too. They would take a mean with them, so the average is then a median.
    """
    snapshot, optimum = charted.snapshot, charted.optimum(title)
    runs = [curves for curves in (snapshot.curves, snapshot.reference) if curves]
    values = np.concatenate([getattr(curves, column) for curves in runs])
    # A bucket of several episodes has only their mean.
    has_episodes = column == "returns" and all(_bucket(curves) == 1 for curves in runs)
    rest = _above_crashes(values, snapshot.expected.expected_return) if has_episodes else None
    lines = _lines(charted, column, charted.window, prefix, by_median=rest is not None)
    held = [float(y) for line in lines for y in line.y[-1:]]
    if rest is not None:
        values, held = rest, []
    if len(values):
        least, most = (0, 1 - OUTLIERS) if column == "steps" else (OUTLIERS, 1)
        held += [
            np.quantile(values, least, method="higher"),
            np.quantile(values, most, method="lower"),
        ]
    held += [line.y[0] for line in optimum]
    return Plot(title, optimum + lines, min(held, default=0.0), max(held, default=1.0))


def _with_episodes(plot: Plot, charted: Charted, low: Floats, high: Floats) -> Plot:
    x = charted.ends(charted.snapshot.curves)
    # With many episodes off the scale, as crashes are, their range would shade all of it.
    is_cut = np.array_equal(low, high) and np.count_nonzero(low < plot.low) > 5 * OUTLIERS * len(x)
    if charted.episodes > MOST_DOTS * charted.width and not is_cut:
        return plot._replace(bands=[Band(x, low, high, Style.SERIES, "range")])
    return plot._replace(lines=[Line(x, low, Style.FAINT, "episodes", Kind.POINTS), *plot.lines])


def _level(charted: Charted, metric: str, label: str, style: int = Style.SERIES) -> list[Line]:
    """Of a metric that stands at some level. Checks fill in what a replay has yet to reach."""
    snapshot = charted.snapshot

    def recorded(curves: Curves) -> tuple[np.ndarray, Floats]:
        return curves.record.trace(METRICS[metric], charted.by, snapshot.problem).curve()

    before = snapshot.reference
    x, y = recorded(before if before and snapshot.rewound else snapshot.curves)
    for _, (traced, values, _) in charted.traces:
        later = x > traced[-1]
        x, y = np.append(traced, x[later]), np.append(values, y[later])
    lines = [charted.past(x, y, label, style)]
    if before and len((other := (x, y) if snapshot.rewound else recorded(before))[0]):
        lines.insert(0, charted.reference(*other))
    return lines


def _holding(title: str, lines: list[Line], *values: float) -> Plot:
    """A plot whose scale holds all of these."""
    held = np.concatenate([values, *(line.y for line in lines)])
    held = held[np.isfinite(held)] if np.isfinite(held).any() else np.zeros(1)
    return Plot(title, lines, float(held.min()), float(held.max()))


def returns(charted: Charted) -> Plot:
    curves, plot = charted.snapshot.curves, _learning_curve(charted, "return", "returns")
    return _with_episodes(plot, charted, curves.lowest, curves.highest)


def steps(charted: Charted) -> Plot:
    curves, plot = charted.snapshot.curves, _learning_curve(charted, "steps", "steps")
    if _bucket(curves) > 1:
        # A bucket keeps only the mean of its episodes' lengths.
        return plot
    return _with_episodes(plot, charted, curves.steps, curves.steps)


def epsilon(charted: Charted) -> Plot:
    lines, settings = _lines(charted, "epsilon", 1), charted.snapshot.problem.settings
    high = max(float(line.y.max(initial=0)) for line in lines)
    return Plot("T" if settings.explore == "softmax" else "ε", lines, 0, high or 1)


def greedy_return(charted: Charted) -> Plot:
    plot = _learning_curve(charted, "return", "returns", "training, ")
    *before, greedy = _level(charted, "greedy-return", "greedy", Style.SERIES + 1)
    # A policy stays as it was until it is next seen.
    x, y = np.repeat([*greedy.x, charted.now], 2)[1:-1], np.repeat(greedy.y, 2)
    lines = [*plot.lines, greedy._replace(x=x, y=y)]
    # Where only the goal pays, every episode returns the same, which gives no scale.
    if math.isclose(plot.low, plot.high):
        return _holding(plot.title, lines)
    # A policy that earns nothing stays on the scale, but not one that loses at every step.
    scores = np.concatenate([line.y for line in (*before, greedy)])
    is_near = (scores >= min(plot.low, 0)) & (scores <= max(plot.high, 0))
    return _holding(plot.title, [], plot.low, plot.high, *scores[is_near])._replace(lines=lines)


def total_reward(charted: Charted) -> Plot:
    return _holding("reward", _level(charted, "total-reward", "total so far"))


def episodes(charted: Charted) -> Plot:
    return _holding("count", _level(charted, "episodes", "episodes so far"))


def error(charted: Charted) -> Plot:
    """The scale leaves out a reference that has diverged."""
    against = "" if charted.snapshot.problem.prediction else " against Q*"
    lines = _level(charted, "error", f"RMS error{against}")
    high, highest = (_holding("", each).high for each in (lines[-1:], lines))
    return Plot("error", lines, 0, min(highest, 2 * high) or 1)


def start_value(charted: Charted) -> Plot:
    lines = _level(charted, "start-value", "estimate at the start")
    return _holding("value", charted.optimum("start-value", "true") + lines)


def action_share(charted: Charted) -> Plot:
    lines = []
    for series, (action, trace) in enumerate(charted.traces):
        x, shares = trace.curve(charted.share_span // trace.stride)
        lines.append(charted.past(x, 100 * shares, action, Style.SERIES + series))
    return Plot("share", lines[::-1], 0, 100, unit="%")


CHARTS = {
    "return": Chart("Reward", returns, "Each episode's return, its average and the optimum"),
    "steps": Chart("Reward · steps", steps, "The length of each episode"),
    "epsilon": Chart("Reward · epsilon", epsilon, "The chance of exploring, or the temperature"),
    "greedy-return": Chart("Greedy return", greedy_return, "The greedy policy's exact return"),
    "error": Chart("Error", error, "The RMS error of the Q-table against Q*"),
    "start-value": Chart("Start value", start_value, "The learner's estimate of the start's value"),
    "action-share": Chart("Actions", action_share, "How often each action is taken at the cursor"),
    "total-reward": Chart("Total reward", total_reward, "All the reward so far"),
    "episodes": Chart("Episodes", episodes, "The episodes so far, by step", by="step"),
}
# A share needs a replay, which only our own learners allow.
AUTHORS_CHARTS = {name: chart for name, chart in CHARTS.items() if name != "action-share"}
PREDICTION_CHARTS = {
    "error": Chart("Error", error, "The RMS error of the estimates against the true values"),
    "return": Chart("Reward", returns, "Each episode's return, its average and its expectation"),
    **{name: CHARTS[name] for name in ("steps", "start-value", "total-reward", "episodes")},
}


def charts_of(snapshot: Snapshot) -> dict[str, Chart]:
    """The first is the usual one."""
    if snapshot.problem.prediction:
        return PREDICTION_CHARTS
    return AUTHORS_CHARTS if snapshot.problem.author else CHARTS
