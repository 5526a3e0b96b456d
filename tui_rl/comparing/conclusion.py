"""Whether a comparison has a winner, and the sentences that say so.

A winner must be ahead of every other row, each by a two-sided test at 95%. That needs no further
correction for the number of rows: among equal ones, it names a winner at most one time in twenty.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.comparing.fairness import rewards_differ, why_unfair, worlds_of
from tui_rl.comparing.pairs import Difference
from tui_rl.comparing.plan import Plan
from tui_rl.comparing.study import study_of
from tui_rl.comparing.tally import Row
from tui_rl.runs.metrics import EPISODES, ERROR, RETURN, STEPS
from tui_rl.support.text import counted, number

# Curves are flat if they have one value at this share of their points.
FLAT = 0.9

Against = Callable[[int], list[Difference]]
"""From a row's index to every row's score less that one's, in the order of the plan."""


class Conclusion(NamedTuple):
    text: str
    winner: Row | None = None


def conclude(rows: Sequence[Row], plan: Plan, against: Against) -> Conclusion:
    """`rows` are ranked."""
    if not rows:
        return Conclusion("No run has finished.")
    if missing := len(plan.maps) - len(rows):
        return Conclusion(
            f"No winner yet: no run has finished for {counted(missing, 'combination')}."
        )
    text, winner = _among_rows(rows, plan)
    if line := _leading_line(rows, plan, against):
        text = f"{line} {text}" if winner else f"{line} Among single combinations, {_lowered(text)}"
    worlds = worlds_of(rows, plan)
    if len(worlds) == 1 and worlds[0]:
        text += f" Every run ended in {worlds[0]}."
    elif len(worlds) > 1 and worlds[0] not in text:
        text += f" Some runs ended in {worlds[0]}, and others in {worlds[-1]}."
    return Conclusion(text, winner)


def _among_rows(rows: Sequence[Row], plan: Plan) -> Conclusion:
    best, *others = rows
    metric, score = best.metric, number(best.score)
    if lacking := [row for row in rows if row.scored < row.seeds]:
        return Conclusion(_describe_lacking(rows, lacking))
    if not others:
        return Conclusion(_describe_alone(best))
    if not metric.best:
        return Conclusion(
            f"The {metric.score} goes from {number(others[-1].score)} for {others[-1].label} "
            f"to {score} for {best.label}. This metric does not say which is better."
        )
    if cause := _why_unranked(rows, plan):
        return Conclusion(f"No winner: {cause}")
    if rivals := [row for row in others if not _is_behind(row, row.versus_best)]:
        named = rivals[0].label if len(rivals) == 1 else f"{len(rivals)} others"
        if all(row.versus_best.is_none for row in rivals):
            cause = f"{best.label} has the same {metric.score} as {named}, on every seed"
        else:
            cause = f"on the same seeds, luck could explain the lead of {best.label} over {named}"
        return Conclusion(f"No clear winner: {cause}.{_better_metric(rows)}")
    lead = f"has the {metric.best} {metric.score}, {score}"
    if metric.is_total:
        lead = (
            f"leads in {metric.noun}, with {score} on average and {number(best.final)} at the end"
        )
    rest = others[0].label if len(others) == 1 else "the rest"
    ahead = f"on the same seeds is clearly ahead of {rest}{_caveat(best, others)}"
    return Conclusion(f"{best.label} {lead}, and {ahead}.", best)


def _why_unranked(rows: Sequence[Row], plan: Plan) -> str:
    is_single = any(row.seeds < 2 for row in rows)
    return why_unfair(rows, plan) or "one seed cannot tell a difference from luck." * is_single


def _is_behind(row: Row, difference: Difference) -> bool:
    return difference.clear_sign == (1 if row.metric.lower_wins else -1)


def _leading_line(rows: Sequence[Row], plan: Plan, against: Against) -> str:
    """In a study: the line that would be the winner at each value, taken by itself."""
    study, metric = study_of(plan, rows), plan.metric
    is_whole = all(row.scored == row.seeds for row in rows)
    if not (study and is_whole and metric.best and len(study.lines) > 1):
        return ""
    (leader,) = (line for line in study.lines if rows[0] in line.rows)
    rest = [line for line in study.lines if line is not leader]
    for column in zip(leader.rows, *(line.rows for line in rest), strict=True):
        differences = against(column[0].index)
        is_ahead = all(_is_behind(row, differences[row.index]) for row in column[1:])
        if not is_ahead or _why_unranked(column, plan):
            return ""
    named = rest[0].label if len(rest) == 1 else "the other lines"
    return f"At every value of {study.setting}, {leader.label} is clearly ahead of {named}."


def _lowered(sentence: str) -> str:
    """Of one that begins with "No"."""
    return f"there is n{sentence[1:]}"


def _describe_alone(row: Row) -> str:
    if row.metric == EPISODES:
        return f"On average, a run of {row.label} finishes {number(row.final)} episodes."
    if row.metric.is_total:
        return f"On average, a run of {row.label} ends with a total reward of {number(row.final)}."
    if row.metric == STEPS:
        return f"On average, an episode of {row.label} takes {number(row.score)} steps."
    return f"{row.label} has a {row.metric.score} of {number(row.score)}, and no rival."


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
    better = "total-reward --by step" if rows[0].settings.steps else "steps"
    return f" The return hardly depends on an episode's length here, so try --metric {better}."


def _caveat(best: Row, others: Sequence[Row]) -> str:
    """Where the lead is fair, but the score is not the whole story."""
    metric = best.metric
    if metric in (STEPS, EPISODES):
        paid_alike = [row for row in others if not rewards_differ([best, row])]
        last = max(paid_alike, key=lambda row: row.mean_return, default=best)
        if last.mean_return_ci[0] > best.mean_return_ci[1]:
            return f", but {last.label} has a higher mean return"
    if metric == ERROR and math.isfinite(best.final):
        last = min(others, key=lambda row: row.final)
        if last.final_ci[1] < best.final_ci[0]:
            return f", but {last.label} ends with a lower error"
    if metric.is_total:
        last = max(others, key=lambda row: row.final)
        if last.final_ci[0] > best.final_ci[1]:
            return f", but {last.label} ends with more"
    return ""
