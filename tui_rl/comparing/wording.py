"""A comparison's rows as a table, the same for every front end."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.comparing.study import Study
from tui_rl.comparing.tally import Interval, Row
from tui_rl.runs.metrics import ERROR, RETURN, Metric
from tui_rl.support.text import number

MARGIN = "±95%"
STUDY_DIGITS = 3


class Column(NamedTuple):
    heading: str
    cell: Callable[[Row], str]


SEEDS = Column("seeds", lambda row: f"{row.seeds:,}")


def column_groups(rows: Sequence[Row], metric: Metric) -> tuple[list[Column], list[Column]]:
    """Those about the whole of the runs, and those about how they ended."""
    heading = "share" if metric.is_share else "mean error" if metric == ERROR else metric.score
    whole = [
        SEEDS,
        *_with_margin(heading, lambda row: (row.score, row.score_ci, row.scored)),
    ]
    if len(rows) != 1:
        whole += _with_margin(
            "vs best" if metric.best else "vs first",
            lambda row: (row.difference, row.difference_ci, row.versus_best.seeds),
            lambda row: row is rows[0],
        )
    final = "final error" if metric == ERROR else "at the end"
    finals = _with_margin(final, lambda row: (row.final, row.final_ci, row.seeds))
    if any(row.rms_error_ci for row in rows):
        errors = _with_margin("final error", _final_error)
        return whole, errors if metric.is_mean or metric == ERROR else finals + errors
    ended = [
        Column("optimal", _optimal_share),
        Column("by episode", _episodes_to_optimal),
        Column("greedy return", lambda row: number(row.greedy_return or 0.0)),
        Column("sd", lambda row: number(row.greedy_return_sd or 0.0, 2) if row.seeds > 1 else "-"),
    ]
    if metric == RETURN:
        ended.append(Column("last 100", lambda row: number(row.mean_return_last_100)))
    elif not metric.is_mean and metric.name != "greedy-return":
        ended.append(finals[0])
    return whole, ended


def table_rows(rows: Sequence[Row], metric: Metric = RETURN) -> list[list[str]]:
    """The heading, and then a line for each row. The most important columns come first."""
    whole, ended = column_groups(rows, metric)
    return cells(rows, whole + ended)


def cells(rows: Sequence[Row], columns: Sequence[Column]) -> list[list[str]]:
    heading = ["settings", *(column.heading for column in columns)]
    return [heading, *([row.label, *(column.cell(row) for column in columns)] for row in rows)]


def study_rows(study: Study, metric: Metric) -> list[list[str]]:
    """A heading with the setting's values, and each line's scores, with a star on its best."""
    values = sorted({value for line in study.lines for value in line.curve.x.tolist()})
    table = [[study.setting, *(f"{value:.10g} " for value in values)]]
    for label, (x, mean, *_), _ in study.lines:
        scores = dict(zip(x.tolist(), mean.tolist(), strict=True))
        best = (min if metric.lower_wins else max)(scores.values()) if metric.best else None
        shown = {at: number(each, STUDY_DIGITS) + " *"[each == best] for at, each in scores.items()}
        table.append([label, *(shown.get(value, "- ") for value in values)])
    return table


def describe_study(study: Study, metric: Metric) -> str:
    """What `study_rows` holds."""
    rows = [row for line in study.lines for row in line.rows]
    margins = [row.score_ci[1] - row.score for row in rows if row.scored > 1]
    finite = [margin for margin in margins if math.isfinite(margin)]
    star = f", with * on the {metric.best} of each line" * bool(metric.best)
    typical = (
        f" A typical 95% interval is ±{number(float(np.median(finite)), 2)}." if finite else ""
    )
    return f"{metric.title} by {study.setting}{star}.{typical}"


def _with_margin(
    heading: str,
    figures: Callable[[Row], tuple[float, Interval, int]],
    is_blank: Callable[[Row], bool] = lambda row: False,
) -> list[Column]:
    """`figures` are a mean, its interval, and the number of seeds."""

    def margin(row: Row) -> str:
        mean, (_, high), seeds = figures(row)
        is_known = seeds > 1 and math.isfinite(mean) and not is_blank(row)
        return number(high - mean, 2) if is_known else "-"

    mean = Column(heading, lambda row: "-" if is_blank(row) else number(figures(row)[0]))
    return [mean, Column(MARGIN, margin)]


def _final_error(row: Row) -> tuple[float, Interval, int]:
    assert row.rms_error is not None
    assert row.rms_error_ci
    return row.rms_error, row.rms_error_ci, row.seeds


def _optimal_share(row: Row) -> str:
    share = row.optimal_share or 0.0
    # Rounding must not pass a few seeds off as none, or most as all.
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def _episodes_to_optimal(row: Row) -> str:
    return "-" if row.episodes_to_optimal is None else f"{row.episodes_to_optimal:,.0f}"
