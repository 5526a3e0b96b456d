"""Whether a comparison has a winner, and the sentence that says so.

A winner must be ahead of every other row, each by a two-sided test at 95%. That needs no further
correction for the number of rows: among equal ones, it names a winner at most one time in twenty.
"""

import math
from collections.abc import Sequence

import numpy as np

from tui_rl.comparing.plan import Plan
from tui_rl.comparing.tally import Row
from tui_rl.runs.metrics import ERROR, RETURN, STEP
from tui_rl.settings.declarations import SETTINGS, Scope
from tui_rl.support.text import counted, number

# Curves are flat if they have one value at this share of their points.
FLAT = 0.9
PAID_IN_REWARDS = ("return", "total-reward", "greedy-return")
SO_FAR = ("total-reward", "episodes")


def winner_of(rows: Sequence[Row], plan: Plan) -> Row | None:
    """`rows` are ranked."""
    is_whole = 1 < len(rows) == len(plan.maps) and all(row.scored == row.seeds for row in rows)
    return rows[0] if is_whole and plan.metric.best and not _rivals(rows) else None


def conclude(rows: Sequence[Row], plan: Plan) -> str:
    """`rows` are ranked."""
    if not rows:
        return "No run has finished."
    best, *others = rows
    metric, score = best.metric, number(best.score)
    if missing := len(plan.maps) - len(rows):
        return f"No winner yet: no run has finished for {counted(missing, 'combination')}."
    if lacking := [row for row in rows if row.scored < row.seeds]:
        return _describe_lacking(rows, lacking)
    if not others:
        return f"{best.label} has a {metric.score} of {score}, and no rival."
    if not metric.best:
        return (
            f"The {metric.score} goes from {number(others[-1].score)} for {others[-1].label} "
            f"to {score} for {best.label}. This metric does not say which is better."
        )
    if any(row.seeds < 2 for row in rows):
        return "No winner: one seed cannot tell a difference from luck."
    if not (rivals := _rivals(rows)):
        rest = others[0].label if len(others) == 1 else "the rest"
        return (
            f"{best.label} has the {metric.best} {metric.score}, {score}, and on the same seeds "
            f"is clearly ahead of {rest}{_caveat(best, others, plan.varied)}."
        )
    named = rivals[0].label if len(rivals) == 1 else f"{len(rivals)} others"
    if all(row.versus_best.is_none for row in rivals):
        cause = f"{best.label} has the same {metric.score} as {named}, on every seed"
    else:
        cause = f"on the same seeds, luck could explain the lead of {best.label} over {named}"
    return f"No clear winner: {cause}.{_better_metric(rows)}"


def _rivals(rows: Sequence[Row]) -> list[Row]:
    behind = 1 if rows[0].metric.lower_wins else -1
    return [row for row in rows[1:] if row.versus_best.clear_sign != behind]


def _describe_lacking(rows: Sequence[Row], lacking: Sequence[Row]) -> str:
    """The runs that have a score would be the lucky ones, so they cannot stand for the rest."""
    done = "made a choice in that state" if rows[0].metric.is_share else "finished an episode"
    if not any(row.scored for row in rows):
        return f"No run has {done}."
    count = sum(row.seeds - row.scored for row in lacking)
    whose = lacking[0].label if len(lacking) == 1 else counted(len(lacking), "combination")
    fact = f"{counted(count, 'run')} of {whose} never {done}, so the {rows[0].metric.score} leaves "
    fact += "it out." if count == 1 else "them out."
    if rows[0].metric.is_share:
        return fact
    advice = "Train for longer, or try --metric total-reward --by step."
    return f"{'No winner: ' * (len(rows) > 1)}{fact} {advice}"


def _better_metric(rows: Sequence[Row]) -> str:
    """Where only the goal pays, a quick episode has the same return as a slow one."""
    if rows[0].metric != RETURN or len({row.mean_steps for row in rows}) == 1:
        return ""
    means = np.concatenate([row.curve.mean for row in rows])
    if not len(means) or np.isclose(means, np.median(means)).mean() < FLAT:
        return ""
    return " The return hardly depends on an episode's length here, so try --metric steps."


def _caveat(best: Row, others: Sequence[Row], varied: Sequence[str]) -> str:
    """Where the rows were not set the same task, or the score hides how they ended."""
    metric, settings = best.metric, best.settings
    if metric == ERROR and any(SETTINGS[name].scope == Scope.WORLD for name in varied):
        return ", but the true values themselves differ"
    if metric.name in PAID_IN_REWARDS and any(name.endswith("_reward") for name in varied):
        return ", but the rewards themselves differ"
    if metric != ERROR and "max_steps" in varied:
        return ", but max-steps cuts their episodes at different lengths"
    if metric.name in SO_FAR and (settings.episodes if best.by == STEP else settings.steps):
        return f", but the runs differ in their number of {best.by}s. Set --{best.by}s alone"
    if metric.name in ("steps", "episodes"):
        last = max(others, key=lambda row: row.mean_return)
        if last.mean_return_ci[0] > best.mean_return_ci[1]:
            return f", but {last.label} has a higher mean return"
    if metric == ERROR and math.isfinite(best.final):
        last = min(others, key=lambda row: row.final)
        if last.final_ci[1] < best.final_ci[0]:
            return f", but {last.label} ends with a lower error"
    return ""
