"""A comparison's rows as a table and as a sentence, the same for every front end."""

import math
from collections.abc import Sequence

from tui_rl.comparing.tally import Row
from tui_rl.runs.metrics import ERROR, RETURN, Metric
from tui_rl.settings.declarations import SETTINGS, Scope
from tui_rl.support.text import number

FOR_CONTROL = (RETURN.score, "±95%", "last 100", "optimal", "by episode")
FOR_PREDICTION = ("mean error", "±95%", "final error", "±95%")


def table_rows(rows: Sequence[Row], metric: Metric = RETURN) -> list[list[str]]:
    """The heading, and then a line for each row."""
    rest = FOR_PREDICTION if metric == ERROR else FOR_CONTROL
    return [["settings", "seeds", *rest], *map(_cells, rows)]


def _cells(row: Row) -> list[str]:
    def with_margin(mean: float, interval: tuple[float, float]) -> list[str]:
        return [number(mean), number(interval[1] - mean, 2) if row.seeds > 1 else "-"]

    cells = [row.label, f"{row.seeds:,}", *with_margin(row.score, row.score_ci)]
    if row.rms_error is not None and row.rms_error_ci:
        return cells + with_margin(row.rms_error, row.rms_error_ci)
    share = row.optimal_share or 0.0
    # Rounding must not pass a few seeds off as none, or most as all.
    shown_share = min(max(share, 0.01), 0.99) if 0 < share < 1 else share
    return [
        *cells,
        number(row.mean_return_last_100),
        f"{shown_share:.0%}",
        "-" if row.episodes_to_optimal is None else f"{row.episodes_to_optimal:,.0f}",
    ]


def conclude(rows: Sequence[Row], varied: Sequence[str]) -> str:
    """`rows` are ranked. A winner's interval lies wholly clear of those of all the others."""
    rows = [row for row in rows if not math.isnan(row.score)]
    if not rows:
        return "No run has finished an episode."
    best, *others = rows
    metric, (low, high) = best.metric, best.score_ci
    if not others:
        return f"{best.label} has a {metric.score} of {number(best.score)}, and no rival."
    if any(row.seeds < 2 for row in rows):
        return "No winner: one seed cannot tell a difference from luck."
    rivals = [row for row in others if row.score_ci[1] >= low and row.score_ci[0] <= high]
    if rivals:
        named = rivals[0].label if len(rivals) == 1 else f"{len(rivals)} others"
        return f"No clear winner: the 95% interval of {best.label} overlaps with {named}."
    return (
        f"{best.label} has the {metric.best} {metric.score}, {number(best.score)}, "
        f"with a 95% interval clear of the rest{_caveat(best, others, varied)}."
    )


def _caveat(best: Row, others: Sequence[Row], varied: Sequence[str]) -> str:
    """Where the rows were not set the same task, or the score hides how they ended."""
    if best.metric == ERROR and any(SETTINGS[name].scope == Scope.WORLD for name in varied):
        return ", but the true values themselves differ"
    if any(name.endswith("_reward") for name in varied):
        return ", but the rewards themselves differ"
    if "max_steps" in varied:
        return ", but max-steps cuts their episodes at different lengths"
    if best.metric == ERROR and best.rms_error_ci:
        last = min(others, key=lambda row: row.rms_error or 0.0)
        if last.rms_error_ci and last.rms_error_ci[1] < best.rms_error_ci[0]:
            return f", but {last.label} ends with a lower error"
    return ""
