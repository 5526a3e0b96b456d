"""Comparisons as a Chart: their curves, or their parameter study."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.comparing import framing
from tui_rl.comparing.comparison import Comparison
from tui_rl.comparing.curves import Curve
from tui_rl.comparing.study import study_of
from tui_rl.comparing.tally import Row
from tui_rl.drawing.chart import Chart, Series, finite_range
from tui_rl.drawing.styles import SERIES_COUNT
from tui_rl.problems.problem import Problem
from tui_rl.runs.metrics import ERROR, STEP, Metric
from tui_rl.settings.choices import public_name, written_value
from tui_rl.support.errors import InputError
from tui_rl.support.text import counted, some
from tui_rl.worlds.dynamics import Floats

# Smoothing ends once the jitter is this share of the scale, or at so few points.
JITTER, FEWEST_POINTS = 0.025, 30
# Near the start, a window is at most this many times smaller than all that came before it.
WINDOWS_BEFORE = 4
# As multiples of the calmest error, and of the largest true value.
DIVERGED_ERROR, DIVERGED_VALUE = 3, 10
ESTIMATES = ("error", "start-value")
LEAST_LOG_RATIO = 8


class _Line(NamedTuple):
    """One row, or in a study one for each value of the setting. `rank` is that of its best."""

    label: str
    rows: Sequence[Row]
    curve: Curve
    rank: int
    dashed: bool


def chart_of(
    *comparisons: Comparison, most: int = SERIES_COUNT, keep: str = "", curves: bool = False
) -> Chart:
    """Several are overlaid, every other one dashed. With `curves`, a study shows its rows' curves.

    Of more than `most` lines it has the best, and always the one called `keep`.
    """
    plans = [each.plan for each in comparisons]
    if len({(plan.metric.written, plan.by, plan.study) for plan in plans}) > 1:
        raise InputError("comparisons share a chart only if metric, by and study are the same")
    metric, study = plans[0].metric, None if curves else plans[0].study
    lines = [
        line._replace(label=", ".join(dict.fromkeys([*prefix, line.label])), dashed=place % 2 == 1)
        for place, (each, prefix) in enumerate(
            zip(comparisons, _prefixes(comparisons), strict=True)
        )
        for line in _lines(each, bool(study))
    ]
    by_rank = sorted(range(len(lines)), key=lambda index: lines[index].rank)
    kept = sorted(by_rank, key=lambda index: lines[index].label != keep)[:most]
    shown = [lines[index] for index in sorted(kept)]
    which = "the best " * bool(metric.best and set(kept) == set(by_rank[:most]))
    notes = [f"{which}{most} of {len(lines):,} lines"] * (len(lines) > most)
    problems = [problem for each in comparisons for problem in each.problems]
    if study:
        chart = _study_chart(shown, metric, public_name(study), problems)
    else:
        chart = _curves_chart(shown, metric, plans[0].by, problems)
    return chart._replace(notes=[*notes, *chart.notes], percent=metric.is_share)


def _lines(comparison: Comparison, is_study: bool) -> list[_Line]:
    """In the order of the plan, so that a line keeps its colour however the ranking changes."""
    rows = comparison.rows()
    if is_study and (study := study_of(comparison.plan, rows)):
        return [
            _Line(label, own, curve, min(map(rows.index, own)), False)
            for label, curve, own in study.lines
        ]
    ranked = sorted(enumerate(rows), key=lambda pair: pair[1].index)
    return [
        _Line(row.label, [row], row.curve, rank, False) for rank, row in ranked if len(row.curve.x)
    ]


def _prefixes(comparisons: Sequence[Comparison]) -> list[list[str]]:
    """For each comparison, what is the same in all of its rows but not in the others'."""

    def constants(comparison: Comparison) -> dict[str, str]:
        map, varied = comparison.plan.maps[0], comparison.plan.varied
        named = {"map": map.name}
        if comparison.problems:
            problem = comparison.problems[0]
            named["algorithm"] = problem.author.name if problem.author else problem.learner.title
        for name, value in map.settings.items():
            named.setdefault(name, f"{public_name(name)} {written_value(name, value)}")
        return {name: words for name, words in named.items() if name not in varied}

    every = list(map(constants, comparisons))
    return [
        [words for name, words in own.items() if any(words != each.get(name) for each in every)]
        for own in every
    ]


def _series(line: _Line, curve: Curve) -> Series:
    low, high = (curve.low, curve.high) if any(row.seeds > 1 for row in line.rows) else (None, None)
    return Series(line.label, curve.x, curve.mean, low, high, dashed=line.dashed)


def _study_chart(
    lines: Sequence[_Line], metric: Metric, setting: str, problems: Sequence[Problem]
) -> Chart:
    series = [_series(line, line.curve) for line in lines]
    chart = Chart(metric.score, setting, series, points=True)
    if not series:
        return chart
    limits = framing.near_the_best(series, metric.lower_wins) if metric.best else chart.y_range
    if metric.name in ESTIMATES and max(map(abs, limits)) > _diverged(problems):
        limits = framing.short_of_divergence(series, _diverged(problems))
    return chart._replace(limits=limits, log_x=_suits_log_axis(chart.xs))


def _suits_log_axis(x: Floats) -> bool:
    """Whether the values above zero span a wide range, and would leave smaller gaps on one."""
    positive = x[x > 0]
    if x[0] < 0 or len(positive) < 3 or positive[-1] < LEAST_LOG_RATIO * positive[0]:
        return False
    linear, logarithmic = (np.diff(at).max() / np.ptp(at) for at in (positive, np.log(positive)))
    return bool(logarithmic < linear)


def _curves_chart(
    lines: Sequence[_Line], metric: Metric, by: str, problems: Sequence[Problem]
) -> Chart:
    title = "RMS error" if metric == ERROR else metric.noun
    if not lines:
        return Chart(title, by, [])
    series, notes = _smoothed(lines, metric, by)
    last = max(float(line.curve.x[-1]) for line in lines)
    series += _optimum(problems, metric, by, last)
    length = problems[0].settings.steps or math.inf
    steps = [
        each.step
        for each in problems[0].map.changes
        if each.step < (last if by == STEP else length)
    ]
    changes = f"the world changes at step {some([f'{step:,}' for step in steps], 3)}"
    marks = [(float(step), changes) for step in steps if by == STEP]
    notes += [changes] * bool(steps and by != STEP)
    limits = _limits(series, metric, problems)
    if not steps and (end := framing.end_of_interest(series, limits)):
        series = [each.up_to(end) for each in series]
        notes.append(f"flat from here to {by} {last:,.0f}")
        last = end
    return Chart(
        title, by, series, limits, notes, marks, x_end=last, log_if_coarse=metric.name == "steps"
    )


def _limits(
    series: Sequence[Series], metric: Metric, problems: Sequence[Problem] = ()
) -> framing.Limits:
    if metric.is_share:
        return 0.0, 1.0
    if metric == ERROR:
        peaks = (float(each.y.max()) for each in series)
        bound = min(DIVERGED_ERROR * min(filter(None, peaks), default=0.0), _diverged(problems))
        return 0.0, framing.short_of_divergence(series, bound)[1]
    if metric.name == "start-value":
        return framing.short_of_divergence(series, _diverged(problems))
    if metric.is_mean or metric.reads_q:
        return framing.past_the_opening(series, metric.lower_wins)
    return framing.whole_range(series)


def _diverged(problems: Sequence[Problem]) -> float:
    """The size beyond which an estimate, or its error, is not worth showing."""
    values = [each.optimum.values for each in problems]
    low, high = finite_range([*values, np.array([each.settings.initial_q for each in problems])])
    return DIVERGED_VALUE * max(-low, high) or math.inf


def _smoothed(lines: Sequence[_Line], metric: Metric, by: str) -> tuple[list[Series], list[str]]:
    """Over the narrowest window that calms the jitter, and a note that says how wide it is.

    A metric that is not a mean has no windows, and stays as it is.
    """
    rows = [line.rows[0] for line in lines]
    longest, shortest = (each(row.curve.x[-1] for row in rows) for each in (max, min))
    widest = min(longest / FEWEST_POINTS, shortest / (2 * WINDOWS_BEFORE))
    shared = sorted(set.intersection(*(set(row.curves.windows) for row in rows)))
    curves = {
        window: [row.curves.curve(window) for row in rows]
        for window in shared
        if window == shared[0] or window <= widest
    }
    curves = {window: each for window, each in curves.items() if all(len(c.x) for c in each)}
    if not curves:
        windows = [window for row in rows for window in row.curves.windows[:1]]
        return [_series(line, line.curve) for line in lines], _means_note(windows, by)

    def joined(windows: Sequence[int]) -> list[Series]:
        return [
            _series(line, _widening({window: curves[window][index] for window in windows}))
            for index, line in enumerate(lines)
        ]

    low, high = _limits(joined(list(curves)), metric)
    calm = (w for w, each in curves.items() if max(map(_jitter, each)) <= JITTER * (high - low))
    last = next(calm, max(curves))
    telling = (w for w, each in curves.items() if any(_starts_to_move(c, w) for c in each))
    first = min(next(telling, last), last)
    windows = [window for window in curves if first <= window <= last]
    return joined(windows), _means_note(windows, by)


def _starts_to_move(curve: Curve, window: int) -> bool:
    """Whether its first points differ by more than luck, and so are worth showing one by one."""
    early = curve.x <= 2 * WINDOWS_BEFORE * window
    return bool(curve.low[early].max(initial=-np.inf) > curve.high[early].min(initial=np.inf))


def _means_note(windows: Sequence[int], by: str) -> list[str]:
    least, most = min(windows, default=1), max(windows, default=1)
    return [f"means of {f'{least:,} to ' * (least < most)}{counted(most, by)}"] * (most > 1)


def _widening(curves: Mapping[int, Curve]) -> Curve:
    """The windows begin narrow, as learning is quickest at first. Each x is a window's middle."""
    parts, start = [], 0.0
    for window, (x, *values) in curves.items():
        end = 2 * WINDOWS_BEFORE * window if window < max(curves) else math.inf
        middles = (np.ceil(x / window - 1) * window + 1 + x) / 2
        parts.append(np.array([middles, *values])[:, (x > start) & (x <= end)])
        start = end
    return Curve(*np.hstack(parts))


def _jitter(curve: Curve) -> float:
    """How far a point usually lies from the middle of its neighbours."""
    return float(np.quantile(np.abs(np.diff(curve.mean, 2)), 0.75)) / 2 if len(curve.x) > 2 else 0.0


def _optimum(problems: Sequence[Problem], metric: Metric, by: str, last: float) -> list[Series]:
    """The level that the metric has for the optimum, if that is the same in every row."""

    def level(problem: Problem) -> float:
        best = problem.optimum.performance
        return best.value if metric.name == "start-value" else best.expected_return

    changes = [change.step for change in problems[0].map.changes]
    if metric.name not in ("greedy-return", "start-value") or (changes and by != STEP):
        return []
    levels, *others = {tuple(map(level, problem.phases())) for problem in problems}
    if others or not np.isfinite(levels).all():
        return []
    edges = np.array([0, *(step for step in changes if step < last), last])
    x, y = edges.repeat(2)[1:-1], np.repeat(levels[: len(edges) - 1], 2)
    return [Series("true value" if problems[0].prediction else "optimal", x, y, reference=True)]
